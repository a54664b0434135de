"""`snakemake --logger ladderlab`: a run's progress, its warnings, and each failure once.

Snakemake imports every plugin at every start, so this imports nothing of ladderlab's. The file in
`.snakemake/log/` still gets everything, and so does the terminal with `-p`, `-n` or `--verbose`.
"""

import logging
import os
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from snakemake_interface_logger_plugins.base import LogHandlerBase
from snakemake_interface_logger_plugins.common import LogEvent

_CONSOLE_VARIABLE = "LADDERLAB_CONSOLE"  # tells ladderlab's jobs to leave the terminal to this
_OWN_INPUT = ".snakemake/ladderlab/"
_PROGRESS_LINES = 10
_WORTH_SAYING = ("Nothing to be done", "Trying to restart", "Creating", "Pulling")
_WORK_BEGINS = (LogEvent.WORKFLOW_STARTED, LogEvent.JOB_INFO)  # `--list` and its like send neither
# What Snakemake adds to a failure that is told already.
_ECHOES = (
    "Exiting because a job execution failed",
    "At least one job did not complete",
    "CalledProcessError in",
)


class LogHandler(LogHandlerBase):
    writes_to_stream = True
    writes_to_file = has_filter = has_formatter = needs_rulegraph = False

    def __post_init__(self) -> None:
        asked = self.common_settings
        self._may_be_brief = not (
            asked.verbose
            or asked.printshellcmds
            or asked.debug_dag
            or asked.show_failed_logs
            or asked.dryrun
        )
        self._is_brief = False
        self._stream = sys.stdout if asked.stdout else sys.stderr
        self._running: dict[int, Any] = {}
        self._said: set[str] = set()
        self._bar: Any = None
        self._lines_shown = 0
        if self._may_be_brief and not asked.quiet:  # which would hide from this the end of a job
            os.environ[_CONSOLE_VARIABLE] = "1"
        else:
            os.environ.pop(_CONSOLE_VARIABLE, None)

    def emit(self, record: Any) -> None:
        event, text = getattr(record, "event", None), str(record.msg)
        if event in _WORK_BEGINS or text.startswith("Assuming unrestricted"):
            self._is_brief = self._may_be_brief
        if not self._is_brief:
            self._write(self.format(record), gap=event == LogEvent.JOB_INFO)
        elif event == LogEvent.JOB_INFO:
            self._started(record)
        elif event == LogEvent.JOB_FINISHED:
            self._finished(self._running.pop(record.job_id, None))
        elif event == LogEvent.RUN_INFO:
            self._begin(sum(n for rule, n in record.stats.items() if rule != "total"))
        elif event == LogEvent.PROGRESS:
            self._advance(record.done, record.total)
        elif event == LogEvent.JOB_ERROR:
            self._failed(record)
        elif record.levelno >= logging.WARNING:
            if not any(echo in text for echo in _ECHOES):
                self._say_once(self.format(record))
        elif text.startswith("Terminating"):
            self._running.clear()  # they fail because they were stopped
            self._write(text)
        elif text.startswith(_WORTH_SAYING) or not _is_snakemakes(record):
            self._write(self.format(record))

    def close(self) -> None:
        bar, self._bar = self._bar, None
        if bar is not None:
            bar.close()
        super().close()

    def _begin(self, total: int) -> None:
        if self._stream.isatty():
            from tqdm import tqdm

            layout = "{n_fmt} of {total_fmt} jobs |{bar:20}| {elapsed}{postfix}"
            self._bar = tqdm(total=total, bar_format=layout, dynamic_ncols=True, file=self._stream)
            threading.Thread(target=self._keep_time, daemon=True).start()
        else:
            self._write(f"Running {total:,} job{'s' * (total > 1)}; -p shows each.")

    def _keep_time(self) -> None:
        """A long job sends no records, and a stopped clock looks like a hang."""
        while (bar := self._bar) is not None:
            bar.refresh()
            time.sleep(1)

    def _advance(self, done: int, total: int) -> None:
        if self._bar is not None:
            self._bar.total, self._bar.n = total, done
            self._name_running()
        elif (lines := done * _PROGRESS_LINES // total) > self._lines_shown:
            self._lines_shown = lines
            self._write(f"{done:,} of {total:,} jobs done")

    def _name_running(self) -> None:
        if self._bar is not None:
            self._bar.set_postfix_str(", ".join(map(_name, self._running.values())))

    def _started(self, job: Any) -> None:
        self._running[job.jobid] = job
        self._write(job.rule_msg or "")
        self._name_running()

    def _finished(self, job: Any) -> None:
        if job and _is_ladderlabs(job):
            for line in _log_of(job).splitlines():
                if line.startswith("warning: "):
                    self._say_once(line)

    def _failed(self, record: Any) -> None:
        job = self._running.pop(record.jobid, None)
        if job is None:
            return  # Snakemake tells of a failure again as it ends
        if not _is_ladderlabs(job):
            self._write(self.format(record))
            return
        _, found, message = f"\n{_log_of(job)}".partition("\nerror: ")
        if not found:
            cause = (
                record.rule_msg or "it left no message, so it may have been killed or out of memory"
            )
            self._say_once(f"error: {_name(job)} failed: {cause}")
        elif _CONSOLE_VARIABLE in os.environ:
            self._say_once(f"error: {message.strip()}")

    def _say_once(self, text: str) -> None:
        if text not in self._said:
            self._said.add(text)
            self._write(text)

    def _write(self, text: str, gap: bool = False) -> None:
        if text in ("", "None"):
            return
        if self._bar is not None:
            self._bar.write(text, file=self._stream)
        else:
            with suppress(BrokenPipeError):
                print("\n" * gap + text, file=self._stream, flush=True)


def _is_snakemakes(record: logging.LogRecord) -> bool:
    """Whether Snakemake or a plugin wrote it, and not a user's Snakefile."""
    source = Path(record.pathname)
    in_package = (
        p.name.startswith("snakemake") and (p / "__init__.py").exists() for p in source.parents
    )
    return any(in_package)


def _is_ladderlabs(job: Any) -> bool:
    return any(_OWN_INPUT in file for file in job.input)


def _name(job: Any) -> str:
    return " ".join([job.rule_name, *job.wildcards.values()])


def _log_of(job: Any) -> str:
    with suppress(OSError, IndexError):
        return Path(job.log[0]).read_text("utf-8", errors="replace")
    return ""
