"""How Snakemake was called. No other module, and no rule, touches its `workflow` object.

Its user docs name few of that object's attributes, so this only reads them, and only those with no
underscore. `tests/workflow/test_interface.py` holds them to a list.
"""

import builtins
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ladderlab.base.errors import InputError
from ladderlab.formats.documents import Document, read_document, scalar

_QUEUE_NAMES = ("slurm_partition", "slurm_account")


class Invocation:
    """Snakemake picks its executor after parsing, so `executes` and its like are known late."""

    def __init__(self, workflow: Any) -> None:
        self._workflow = workflow
        self.module: str | None = workflow.modifier.namespace
        """The name that a user's Snakefile gives to ladderlab's, if it is loaded as a module."""
        self.source = str(workflow.current_basedir)
        """The folder, or the address, of the Snakefile that is being read."""
        self.is_main: bool = workflow.is_main_process
        """False where Snakemake parses the workflow again, to run one job."""
        self.started_in = Path(workflow.workdir_init)
        self.rule_names = [rule.name for rule in workflow.rules]
        """The user's rules that come before ladderlab's."""
        # The workflow does not tell of these two.
        self.archives = any(option.startswith("--archive") for option in sys.argv)
        self.deletes = any(option.startswith("--delete-a") for option in sys.argv)

    def has_rule_for(self, path: str) -> bool:
        """Ask it once every rule has been read."""
        return any(rule.is_producer(path) for rule in self._workflow.rules)

    def overrides(self) -> Iterator[Document]:
        """The layers of settings above `config/config.yaml`, lowest first."""
        if self.module:
            yield Document("Snakefile, the module's config", dict(self._workflow.config))
        settings = self._workflow.config_settings
        yield from (read_document(Path(path)) for path in settings.configfiles)
        typed = {key: _typed(value) for key, value in settings.config.items() if key == "models"}
        yield Document("--config", dict(settings.config) | typed)

    @property
    def is_overridden(self) -> bool:
        """Whether the command line changes the folder's settings."""
        settings = self._workflow.config_settings
        return bool(settings.configfiles or settings.config)

    @property
    def cores(self) -> int:
        return int(self._workflow.cores)

    @property
    def executes(self) -> bool:
        """False for `--dag`, `--report`, `--unlock` and the like; true for a dry run."""
        return self._workflow.executor_plugin is not None

    @property
    def is_dry(self) -> bool:
        return bool(self._workflow.dryrun)

    @property
    def touches(self) -> bool:
        return bool(self._workflow.touch)

    @property
    def is_local(self) -> bool:
        """Whether jobs run on this machine."""
        return bool(self._workflow.local_exec)

    @property
    def quiet(self) -> set[str]:
        return _names(self._workflow.output_settings.quiet or ())

    @property
    def triggers(self) -> set[str]:
        return _names(self._workflow.rerun_triggers)

    @property
    def deployments(self) -> set[str]:
        return _names(self._workflow.deployment_settings.deployment_method)

    def check_storage(self) -> None:
        if self._workflow.storage_settings.default_storage_provider:
            cause = "its jobs find stored games and receipts on a disk that they share"
            fix = "leave it out, and upload results in a rule of your own, with storage()"
            raise InputError(f"ladderlab takes no default storage provider, as {cause}; {fix}")
        if self._workflow.modifier.modify_path("results/", "output") != "results/":
            raise InputError(
                "Snakefile: ladderlab's module takes no prefix; use --directory instead"
            )

    def check_options(self) -> None:
        """Stop on any option that would be ignored, or could leave a stale number."""
        workflow = self._workflow
        if self.executes and workflow.remote_execution_settings.immediate_submit:
            cause = "it skips local rules and checkpoints, and ladderlab has both"
            raise InputError(f"--immediate-submit: {cause}; leave it out, and run inside tmux")
        if "mtime" not in self.triggers:
            cause = "receipts tell Snakemake of an edit through a file's time"
            raise InputError(f"--rerun-triggers: {cause}; add mtime to the list")
        for rule in workflow.rules if workflow.workflow_settings.cache is not None else ():
            is_cached = rule.name in workflow.workflow_settings.cache or rule.cache.output
            if is_cached and rule.input:
                cause = "its key leaves out the code that ladderlab's scripts import"
                fix = "cache only rules with no input; to share games, copy results/store/"
                raise InputError(f"--cache: rule {rule.name} could be stale, as {cause}; {fix}")
        defaults = workflow.resource_settings.default_resources
        for name in _QUEUE_NAMES if defaults and not self.is_local else ():
            if name in defaults and hasattr(builtins, typed := str(defaults[name].raw)):
                fix = f"""write "{name}='{typed}'" with both kinds of quotes"""
                raise InputError(f"{name}={typed}: Snakemake reads this as Python's {typed}; {fix}")


def _typed(value: Any) -> Any:
    """`--config` leaves nested numbers as text, and no schema says what a model's parameter is."""
    if isinstance(value, dict):
        return {key: item if key == "name" else _typed(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_typed, value))
    return scalar(value) if isinstance(value, str) else value


def _names(choices: Any) -> set[str]:
    return {choice.name.lower() for choice in choices}
