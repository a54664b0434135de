"""What every script of the workflow does around its one function.

A script imports this before anything else. Libraries read the environment as they are imported,
and a receipt must name the code as it was no later than when it was imported.
"""

import errno
import gc
import importlib.util
import inspect
import os
import signal
import sys
import threading
import time
import traceback
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn

from ladderlab.base.environment import job_environment
from ladderlab.base.errors import CheckFailed, InputError
from ladderlab.base.sources import (
    PACKAGE,
    copy_digest,
    is_model,
    local_files,
    source_file,
    text_digest,
)
from ladderlab.workflow import receipts
from ladderlab.workflow.edited_files import replace_files
from ladderlab.workflow.receipts import CODE_VARIABLE, RUN_VARIABLE, SOURCES, STAMP, Job

_CONSOLE_VARIABLE = "LADDERLAB_CONSOLE"  # set by the logger plugin, which reads the logs itself
_DISK_FULL = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_WATCH_SECONDS = 0.2
_OBJECTS_BETWEEN_COLLECTIONS = 50_000  # about one figure; Python's own 700 costs a tenth of drawing
_WARNED: dict[str, str] = {}  # each message so far, and its kind

Function = Callable[..., Mapping[Path, bytes] | None]


def run_script(function: Function, snakemake: Any) -> NoReturn:
    """Call `function` with whichever wildcards, params, inputs and outputs its arguments name.

    It may return files to be written for it, which need not be outputs: no rule could know all
    their names, and a `directory()` output would be deleted with whatever a user had put in it.
    """
    gc.freeze()
    gc.enable()
    signal.signal(signal.SIGINT, signal.default_int_handler)
    settings = {**dict(snakemake.wildcards.items()), **dict(snakemake.params.items())}
    inputs = {name: files for name, files in snakemake.input.items() if name != STAMP}
    job = Job.of(function.__name__, settings, inputs, snakemake.output)
    log, terminal = Path(snakemake.log[0]), os.dup(2)
    with log.open("w") as file:
        for stream in (1, 2):
            os.dup2(file.fileno(), stream)
    problem = _attempt(lambda: _run(function, job), job.rule, log)
    with suppress(OSError):  # the disk may be full
        print(f"error: {problem}\n" if problem else "", end="", flush=True)
        sys.stderr.flush()
    if _CONSOLE_VARIABLE not in os.environ:
        lines = log.read_text("utf-8", errors="replace").splitlines()
        said = [line for line in lines if line.startswith("warning: ")]
        said += [f"error: {problem}"] if problem else []
        os.write(terminal, "".join(f"{line}\n" for line in said).encode(errors="replace"))
    os._exit(bool(problem))  # unloading the compiled libraries takes longer than most jobs


def _run(function: Function, job: Job) -> None:
    if CODE_VARIABLE in os.environ and os.environ[CODE_VARIABLE] != copy_digest():
        fix = "build its environment or container again"
        raise InputError(f"{PACKAGE}: this job's ladderlab is not the one that runs it; {fix}")
    offered = {**job.settings, **job.inputs, **job.outputs}
    arguments = {
        name: offered[name] for name in inspect.signature(function).parameters.keys() & offered
    }
    if job.stored:
        if not job.stored.exists():
            function(**arguments)
        receipts.ticket_for(job.stored).touch()
        return
    start, before = receipts.starting_point(job), receipts.written_by(job.receipt())
    modules = _watch_modules() if any(map(is_model, job.settings.get(SOURCES, ()))) else set()
    further = function(**arguments) or {}
    start["inputs"] |= receipts.contents(_unfollowed(job, modules))
    if "MissingFont" in _WARNED.values():
        start["fonts"] = receipts.installed_fonts()
    if further:
        written = set(map(str, receipts.each_path(job.outputs))) - set(map(str, further))
        replace_files(further, {f: was for f, was in before.items() if f not in written})
    receipts.write_receipt(job, start, further)


def _watch_modules() -> set[str]:
    """A set that gains the file of each module that runs from now on."""
    files = set[str]()

    def hear(event: str, details: tuple[Any, ...]) -> None:
        if event == "exec":
            files.add(getattr(details[0], "co_filename", ""))

    sys.addaudithook(hear)
    return files


def _unfollowed(job: Job, modules: set[str]) -> Iterator[Path]:
    """A user's modules that a model found by other means than an import from its own folder."""
    models = map(source_file, filter(is_model, job.settings.get(SOURCES, ())))
    followed = {file.resolve() for model in models for file in local_files(model)}
    homes = PACKAGE.resolve(), Path(os.__file__).resolve().parent
    for file in (Path(name).resolve() for name in sorted(modules)):
        is_installed = {"site-packages", "dist-packages"} & {*file.parts}
        if not (is_installed or file in followed or any(map(file.is_relative_to, homes))):
            yield from filter(Path.is_file, [Path(os.path.relpath(file))])


def _attempt(work: Callable[[], None], rule: str, log: Path) -> str | None:
    """Do the work, and give its one message if it fails."""
    try:
        work()
    except (InputError, CheckFailed) as error:
        return str(error)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno else error
        full = error.errno in _DISK_FULL
        fix = "free some space (see `ladderlab prune`)" if full else "mend that"
        return f"{error.filename}: {cause}; {fix} and run again"
    except MemoryError:
        return f"{rule} ran out of memory; use fewer cores, or a larger machine"
    except KeyboardInterrupt:
        return f"{rule} was stopped; run again"
    except Exception as error:
        traceback.print_exc()
        return f"{rule} met a fault in ladderlab, {error!r}; report it with {log}"
    return None


def _prepare_process(script: Path) -> None:
    gc.disable()  # until the imports are done, which leave no garbage
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # until then, Ctrl+C would give a traceback
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    text_digest(receipts.SCRIPTS / script.name)
    wanted = job_environment()
    os.environ.clear()
    os.environ.update(wanted)
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
    if sys.warnoptions:
        warnings.resetwarnings()
    _show_own_warnings()
    _defer_numpys_tools()
    threading.Thread(target=_end_with_the_run, daemon=True).start()


def _defer_numpys_tools() -> None:
    """SciPy imports all of NumPy's names, and these take a tenth of a job's start though unused."""
    import numpy as np

    for name in ("f2py", "testing"):
        if (spec := importlib.util.find_spec(f"numpy.{name}")) and spec.loader:
            spec.loader = importlib.util.LazyLoader(spec.loader)
            module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
            spec.loader.exec_module(module)
            setattr(np, name, module)


def _show_own_warnings() -> None:
    """Write each of ladderlab's warnings once, in the form that reaches the terminal."""
    usual = warnings.showwarning

    def show(message: Any, category: type[Warning], *place: Any) -> None:
        if not category.__module__.startswith("ladderlab."):
            usual(message, category, *place)
        elif str(message) not in _WARNED:
            _WARNED[str(message)] = category.__name__
            print(f"warning: {message}")

    warnings.showwarning = show  # type: ignore[assignment]


def _end_with_the_run() -> None:
    """A job that outlived a killed run could overwrite the results of the next."""
    run = int(os.environ.get(RUN_VARIABLE, os.getpid()))
    try:
        os.kill(run, 0)
    except OSError:
        return  # a container may hide it
    with suppress(OSError):
        while True:
            time.sleep(_WATCH_SECONDS)
            os.kill(run, 0)
    os._exit(1)


if hasattr(getattr(_main := sys.modules["__main__"], "snakemake", None), "scriptdir"):
    _prepare_process(Path(str(_main.__file__)))
