"""`ladderlab run` in a fork of a process that has imported Snakemake, which takes two seconds."""

import json
import os
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path


def run_preloaded(folder, environment, options):
    """The exit status, and all that was printed."""
    with tempfile.NamedTemporaryFile() as log:
        request = [str(folder), environment, list(map(str, options)), log.name]
        print(json.dumps(request), file=_server().stdin, flush=True)
        return int(_server().stdout.readline()), Path(log.name).read_text()


@cache
def _server():
    """It never imports ladderlab itself, since a project may have its own copy."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    return subprocess.Popen([sys.executable, "-P", __file__], text=True, **pipes)


def _next_request():
    """Serve until the tests end. Only a fork returns, with its request."""
    for line in sys.stdin:
        if not (fork := os.fork()):
            return json.loads(line)
        print(os.waitstatus_to_exitcode(os.waitpid(fork, 0)[1]), flush=True)
    sys.exit()


def _run(folder, environment, options, log):
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    for stream in (1, 2):
        os.dup2(os.open(log, os.O_WRONLY | os.O_APPEND), stream)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    sys.path[:0] = filter(None, environment.get("PYTHONPATH", "").split(os.pathsep))
    sys.dont_write_bytecode = False

    from ladderlab.cli import main

    def become_snakemake(_, command, environment):
        os.environ.update(environment)
        sys.argv = command[command.index("snakemake") :]
        snakemake.cli.main(sys.argv[1:])

    os.execve = become_snakemake
    return main(["run", *options])


if __name__ == "__main__":
    import gc

    import pydantic.main  # noqa: F401
    import snakemake.cli

    gc.freeze()  # or each fork would search all that was imported for garbage
    sys.exit(_run(*_next_request()))
