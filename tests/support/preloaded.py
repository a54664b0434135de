"""`ladderlab run` and its jobs, each in a fork of a process that has imported their libraries.

Imports take two seconds of a run and half a second of a job, which is most of a small one. Neither
server imports ladderlab itself, since a project may have its own copy. Tests that call `snakemake`,
that signal a run or that set the environment get ordinary processes.
"""

import gc
import json
import marshal
import os
import runpy
import select
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from functools import cache
from importlib import import_module
from pathlib import Path

JOBS_IMPORT = """
snakemake.script pydantic.main pandas pyarrow.parquet pyarrow.dataset pyarrow.pandas_compat
scipy.linalg scipy.special scipy.sparse.csgraph scipy.sparse.linalg yaml jinja2 numba
matplotlib.figure matplotlib.backends.backend_agg matplotlib.backends.backend_pdf fontTools.subset
"""
PYTHON = """#!{python} -IS
import marshal, os, socket, sys
if ".snakemake/scripts/" not in sys.argv[1]:
    os.execv({python!r}, [{python!r}, *sys.argv[1:]])
server = socket.socket(socket.AF_UNIX)
server.connect({address!r})
socket.send_fds(server, [b"!"], [0, 1, 2])
server.sendall(marshal.dumps((os.getcwd(), dict(os.environ), sys.argv[1])))
server.shutdown(socket.SHUT_WR)
sys.exit(int(server.recv(8)))
"""
"""What Snakemake takes for Python. It hands a job's script to the server of jobs."""
READ_LATE = ("PATH", "PYTHONPATH", "PYTHONDONTWRITEBYTECODE", "PYTEST_CURRENT_TEST")
"""Variables that no library reads as it is imported, so that a fork can still be given them."""


def run_preloaded(folder, environment, options):
    """The exit status, and all that was printed."""
    changed = {name for name, _ in set(environment.items()) ^ set(os.environ.items())}
    python = sys.executable if changed.difference(READ_LATE) else _python_of_jobs()
    with tempfile.NamedTemporaryFile() as log:
        request = [str(folder), environment, python, list(map(str, options)), log.name]
        print(json.dumps(request), file=_server("runs").stdin, flush=True)
        return int(_server("runs").stdout.readline()), Path(log.name).read_text()


@cache
def _server(kind):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    return subprocess.Popen([sys.executable, "-P", __file__, kind], text=True, **pipes)


@cache
def _python_of_jobs():
    return _server("jobs").stdout.readline().strip()


def _enter(folder, environment):
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    sys.path[:0] = filter(None, environment.get("PYTHONPATH", "").split(os.pathsep))
    sys.dont_write_bytecode = False
    tempfile.tempdir = None


def _serve_runs():
    """Serve until the tests end. Only a fork leaves the loop, with its request."""
    import pydantic.main  # noqa: F401
    import snakemake.cli

    gc.freeze()  # or each fork would search all that was imported for garbage
    for line in sys.stdin:
        if not (fork := os.fork()):
            folder, environment, python, options, log = json.loads(line)
            break
        print(os.waitstatus_to_exitcode(os.waitpid(fork, 0)[1]), flush=True)
    else:
        return 0
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    for stream in (1, 2):
        os.dup2(os.open(log, os.O_WRONLY | os.O_APPEND), stream)
    _enter(folder, environment)

    from ladderlab.cli import main

    def become_snakemake(_, command, environment):
        os.environ.update(environment)
        sys.executable, sys.argv = python, command[command.index("snakemake") :]
        snakemake.cli.main(sys.argv[1:])

    os.execve = become_snakemake
    return main(["run", *options])


def _serve_jobs():
    """Print the stand-in for Python, and serve it until the tests end."""
    os.environ.update(MPLBACKEND="agg", PYDANTIC_DISABLE_PLUGINS="1", OMP_NUM_THREADS="1")
    for module in JOBS_IMPORT.split():
        import_module(module)
    sys.modules["numba"].njit(lambda: 0)()  # it loads its own parts for the first kernel
    gc.freeze()
    folder = Path(tempfile.mkdtemp())
    listener = socket.create_server(str(folder / "socket"), family=socket.AF_UNIX)
    python = folder / "python"
    python.write_text(PYTHON.format(python=sys.executable, address=listener.getsockname()))
    python.chmod(0o755)
    print(python, flush=True)
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    while sys.stdin not in select.select([sys.stdin, listener], [], [])[0]:
        with listener.accept()[0] as client:
            if not os.fork():
                return _run_job(client)
    return shutil.rmtree(folder)


def _run_job(client):
    """In a second fork, since a script ends without returning and its status must be sent."""
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    if fork := os.fork():
        client.sendall(b"%d" % os.waitstatus_to_exitcode(os.waitpid(fork, 0)[1]))
        os._exit(0)
    for stream, theirs in enumerate(socket.recv_fds(client, 1, 3)[1]):
        os.dup2(theirs, stream)
    folder, environment, script = marshal.load(client.makefile("rb"))
    _enter(folder, environment)
    sys.path.insert(0, str(Path(script).parent))
    sys.argv = [script]
    runpy.run_path(script, run_name="__main__")


if __name__ == "__main__":
    sys.exit(_serve_runs() if sys.argv[1] == "runs" else _serve_jobs())
