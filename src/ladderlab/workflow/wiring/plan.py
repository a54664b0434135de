"""The plan of one run: its study, and which of its jobs are stale.

Snakemake does not see edits to imported code, compares params loosely, and forgets them if
`.snakemake/` is deleted. So each rule has an input function, `plan.stamp`, that asks the job's
receipt. The first call of any of them begins the run, and the run ends when Python does: a module
can register no `onstart` or `onsuccess`, and neither is called when there is nothing to do.
"""

import atexit
import gc
import json
import os
import pickle
import shlex
import shutil
import sys
import tempfile
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import chdir, contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar

from snakemake.io import ancient

from ladderlab.base.environment import as_in_a_job
from ladderlab.base.errors import InputError
from ladderlab.base.sources import PACKAGE, PIPELINE, copy_digest
from ladderlab.formats.locations import PROJECT
from ladderlab.workflow import pruning, receipts
from ladderlab.workflow.config import FigureSettings
from ladderlab.workflow.digests import file_digest
from ladderlab.workflow.edited_files import set_aside
from ladderlab.workflow.receipts import (
    CODE_VARIABLE,
    RUN_VARIABLE,
    STAMP,
    WORKING,
    Job,
    each_path,
    why_stale,
)
from ladderlab.workflow.study import CONFIG, Study
from ladderlab.workflow.wiring import words
from ladderlab.workflow.wiring.dates import STAMP_FOLDER, set_dates
from ladderlab.workflow.wiring.invocation import Invocation

STUDY_VARIABLE = "LADDERLAB_STUDY"
_PATH_VARIABLE = "LADDERLAB_PATH"  # envs/ladderlab.post-deploy.sh has conda's Python look there
_FROM_FILES = {"given", "board", "asked", "layout", "moves", "claims", "look", "work", "levels"}
"""Params that hold a user's board, brief or the like, and so count as inputs."""
_SACCT = """#!/usr/bin/env bash
set -o pipefail
{sacct} "$@" | sed 's/CANCELLED by [0-9]*/CANCELLED/'
"""


class Plan:
    _latest: ClassVar["Plan | None"] = None

    def __init__(self, workflow: Any, rules: Any, checkpoints: Any) -> None:
        gc.freeze()  # or Python searches all of Snakemake's imports for garbage, often and at exit
        self._workflow, self._rules, self.checkpoints = workflow, rules, checkpoints
        self.invocation, self._folder = Invocation(workflow), Path.cwd()
        self._jobs: dict[str, tuple[Job, str | None]] = {}
        """Each job of ladderlab's in the graph, and why it was stale."""
        self._wanted: set[Path] = set()
        self._kept: dict[Path, Path] = {}
        self._has_begun = self._is_refused = False
        os.environ[RUN_VARIABLE] = str(os.getpid())
        os.environ[_PATH_VARIABLE] = str(PACKAGE.parent)
        handed_over = Path(os.environ.get(STUDY_VARIABLE, ""))
        if not self.invocation.is_main and handed_over.is_file():
            self.study: Study = pickle.loads(handed_over.read_bytes())
            return
        _check_same_copy(self.invocation.source)
        self.invocation.check_storage()
        self.study = self._read_study()
        os.environ[STUDY_VARIABLE] = str(self._run_folder / "study.pickle")
        Path(os.environ[STUDY_VARIABLE]).write_bytes(pickle.dumps(self.study))

    @classmethod
    def of(cls, workflow: Any, rules: Any, checkpoints: Any) -> "Plan":
        """A module's Snakefile is parsed once for each `use rule`, and planned once."""
        with plain_errors():
            if not (plan := cls._latest) or plan._workflow is not workflow:
                plan = cls._latest = cls(workflow, rules, checkpoints)
            elif plan.invocation.module != Invocation(workflow).module:
                raise InputError("Snakefile: ladderlab is loaded twice; give each study a folder")
        return plan

    def _read_study(self) -> Study:
        started_in = self.invocation.started_in
        has_moved = not CONFIG.exists() and (started_in / CONFIG.parent).is_dir()
        PROJECT.set(started_in if has_moved else Path())
        with as_in_a_job():  # a precision imports Numba, and a font Matplotlib
            study = Study(list(self.invocation.overrides()))
            if study.config.figures.font != FigureSettings().font:  # that one is always there
                from ladderlab.plot.styling.fonts import check_font  # slow to import

                check_font(study.config.figures.font)
        return study

    @cached_property
    def _run_folder(self) -> Path:
        """Where a job that parses the Snakefile again finds the study as it was at the start."""
        (runs := WORKING.absolute() / "runs").mkdir(parents=True, exist_ok=True)
        folder = Path(tempfile.mkdtemp(dir=runs))
        folder.chmod(runs.stat().st_mode)
        atexit.register(shutil.rmtree, folder, ignore_errors=True)
        return folder

    @property
    def environment(self) -> str | None:
        """The conda environment of every rule. `--archive` would need conda to pack it."""
        invocation = self.invocation
        is_packed_without = invocation.archives and "conda" not in invocation.deployments
        return None if is_packed_without else str(PIPELINE / "envs/ladderlab.yaml")

    def ask_for(self, *results: Iterable[str], optional: Iterable[str] = ()) -> list[str]:
        """Note everything that the config asks for, and give it as one list.

        `optional` results have targets of their own, and are not left over either.
        """
        paths = list(dict.fromkeys(f"{path}" for some in results for path in some))
        self._wanted = {Path(f"{path}") for path in (*paths, *optional)}
        if inventory := os.environ.get(pruning.INVENTORY_VARIABLE):
            in_use = list(map(str, self._in_use()))
            Path(inventory).write_text(json.dumps({"folder": str(self._folder), "in_use": in_use}))
            raise SystemExit(0)
        return paths

    def _in_use(self) -> set[Path]:
        return self._wanted | self.study.stored_files()

    def stamp(
        self, rule: str, check: Callable[[Any], None] | None = None, script: str = ""
    ) -> Callable[[Any], Any]:
        """The input by which a rule's jobs run when they are stale.

        `check` is given a stale job's wildcards, and may refuse it before anything runs.
        `script` is needed where it serves several rules, and so has not this one's name.
        """

        def stamp(wildcards: Any) -> list[Any]:
            if not self.invocation.is_main:
                return [ancient(str(STAMP_FOLDER))]
            with plain_errors():
                self._begin()
                is_stale = self._judge(self._job(rule, script or rule, wildcards))
                if is_stale and check and self.invocation.executes:
                    check(wildcards)
            packed = self.study.files if self.invocation.archives else []
            own = [ancient(str(file)) for file in packed if not file.is_relative_to(PIPELINE)]
            return [str(STAMP_FOLDER) if is_stale else ancient(str(STAMP_FOLDER)), *own]

        return stamp

    def _job(self, rule: str, script: str, wildcards: Any) -> Job:
        """The job as its script will see it."""
        declared, values = getattr(self._rules, rule), dict(wildcards.items())

        def files(given: Any) -> str | list[str]:
            if callable(given):
                return given(wildcards)
            if isinstance(given, str):
                return f"{given}".format(**values)
            return [f"{path}".format(**values) for path in given]

        params = {n: p(wildcards) if callable(p) else p for n, p in declared.params.items()}
        inputs = {name: files(given) for name, given in declared.input.items() if name != STAMP}
        outputs = {name: files(given) for name, given in declared.output.items()}
        return Job.of(script, values | params, inputs, outputs)

    def _judge(self, job: Job) -> bool:
        why, invocation = self._why_stale(job), self.invocation
        if job.name not in self._jobs and not job.stored and not invocation.is_dry:
            if invocation.touches:
                self._check_touch(job, why)
            elif invocation.executes or invocation.deletes:  # a fresh job may follow a stale one
                self._set_aside(job)
        self._jobs[job.name] = job, why
        return bool(why)

    def _why_stale(self, job: Job) -> str | None:
        triggers = self.invocation.triggers
        ignored = set() if "params" in triggers else job.settings.keys() - _FROM_FILES
        return why_stale(job, ignored | ({"code"} - triggers))

    def _check_touch(self, job: Job, why: str | None) -> None:
        """Marking a table of one board as another's would give a wrong number for ever."""
        if why and (made := next(filter(Path.exists, each_path(job.outputs)), None)):
            receipt = job.receipt()
            changed = receipts.changed_settings(job, receipt) if receipt else []
            if changed or not receipt:
                self._is_refused = True
                cause = f"other settings ({', '.join(changed)})" if changed else "no receipt"
                fix = "only an edit to code or to a result can be passed over, so run without it"
                raise InputError(f"--touch: {made} was made with {cause}; {fix}")

    def _set_aside(self, job: Job) -> None:
        """Snakemake deletes a job's outputs before it runs, though a user may have edited them."""
        own = receipts.written_by(job.receipt())
        for path in filter(Path.is_file, each_path(job.outputs)):
            content = file_digest(path)
            is_ours = content == own.get(str(path)) or content in self._written.get(path, ())
            if not is_ours and path not in self._kept:
                self._kept[path] = set_aside(path)
                self._say(words.of_keeping(self._kept), always=True)

    @cached_property
    def _written(self) -> dict[Path, set[str | None]]:
        return receipts.all_written()

    def _begin(self) -> None:
        if self._has_begun:
            return
        self._has_begun, invocation = True, self.invocation
        if Path.cwd() != self._folder:
            raise InputError("Snakefile: `workdir:` comes after ladderlab was loaded; put it first")
        invocation.check_options()
        set_dates(is_real=invocation.executes and not invocation.is_dry)
        if not invocation.executes:
            return
        with as_in_a_job():
            self._say(words.opening(self.study))
        if invocation.deployments:
            os.environ[CODE_VARIABLE] = copy_digest()
        if not invocation.is_local:
            self._tell_slurm_of_cancelled_jobs()
        threading.Thread(target=_cancel_timers_at_the_end, daemon=True).start()
        atexit.register(self._end)

    def _tell_slurm_of_cancelled_jobs(self) -> None:
        """`sacct` says "CANCELLED by <uid>", which the plugin takes for a job that still runs."""
        if sacct := shutil.which("sacct"):
            wrapper = self._run_folder / "sacct"
            wrapper.write_text(_SACCT.format(sacct=shlex.quote(sacct)))
            wrapper.chmod(0o755)
            os.environ["PATH"] = f"{wrapper.parent}{os.pathsep}{os.environ['PATH']}"

    def _end(self) -> None:
        jobs = list(self._jobs.values())
        with chdir(self._folder):
            if self.invocation.is_dry:
                shown = not self.invocation.quiet & {"rules", "reason"}
                self._say(words.of_staleness(jobs) if shown else ())
            elif self.invocation.touches:
                for job, why in () if self._is_refused else jobs:
                    if why and job.receipt() and all(map(Path.exists, each_path(job.outputs))):
                        receipts.accept(job)
            else:
                self._end_real_run([job for job, _ in jobs])

    def _end_real_run(self, jobs: list[Job]) -> None:
        """Give the findings, provided that every result that was asked for is now fresh."""
        is_overridden = self.invocation.is_overridden
        pruning.note_last_run(self._in_use() if is_overridden else None)
        if not (stale := list(filter(self._why_stale, jobs))):
            # `prune` goes by the folder's own config too, which this run has not read as it stands.
            unused = [] if is_overridden else pruning.unused(self._in_use())
            if not self.invocation.deployments:  # or else jobs have packages of their own
                self._say(words.of_versions(jobs))
            self._say(words.closing(jobs, unused, self._wanted))
        for job in stale:
            for file, was in job.receipt().get("outputs", {}).items() if not job.stored else ():
                if self._changed_during_run(job, Path(file), was):
                    print(f"error: {file}: this changed during the run; run again", file=sys.stderr)
                    shutil.rmtree(self._run_folder, ignore_errors=True)
                    os._exit(1)  # Snakemake has chosen its status already

    def _changed_during_run(self, job: Job, file: Path, was: str) -> bool:
        began = (self._run_folder / "study.pickle").stat().st_mtime
        has_run = job.receipt_file.stat().st_mtime > began
        was_fresh = has_run or not self._jobs[job.name][1]
        return was_fresh and file_digest(file) not in (was, None)

    def _say(self, lines: Iterable[str], always: bool = False) -> None:
        if always or "all" not in self.invocation.quiet:
            for line in lines:
                print(line, file=sys.stderr)


@contextmanager
def plain_errors() -> Iterator[None]:
    """Stop on bad input with its message alone."""
    try:
        yield
    except InputError as error:
        message = str(error)
    except OSError as error:
        message = f"{error.filename}: {error.strerror}; mend that and run again"
    else:
        return
    print(f"error: {message}", file=sys.stderr)
    raise SystemExit(1)


def _cancel_timers_at_the_end() -> None:
    """The scheduler leaves a timer running, for which Python would wait a second before it ends."""
    threading.main_thread().join()
    for timer in threading.enumerate():
        if isinstance(timer, threading.Timer):
            timer.cancel()


def _check_same_copy(source: str) -> None:
    """Rules from one version of ladderlab, with the library of another, would be neither."""
    if not (clone := Path(source)).is_dir():
        raise InputError(f"{source}: load workflow/Snakefile from there, or ladderlab.SNAKEFILE")
    if not clone.samefile(PIPELINE) and copy_digest(clone) != copy_digest():
        fix = f"run `pip install --editable {shlex.quote(source)}`, and it will follow the clone"
        raise InputError(f"{clone} differs from the ladderlab installed in {PACKAGE}; {fix}")
