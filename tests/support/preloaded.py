"""A stand-in for Python, whose commands and jobs are forks of a process that has their imports.

Imports take two seconds of a run and one of a job, which is most of a small one. Tests that signal
a run, limit it or set its environment get ordinary processes, as do an install's and Slurm's.
"""

import atexit
import gc
import marshal
import os
import pkgutil
import runpy
import select
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from contextlib import suppress
from functools import cache
from importlib import import_module
from pathlib import Path

LIBRARIES = """
snakemake.cli snakemake.script snakemake_executor_plugin_slurm snakemake.report.html_reporter
smart_open polars pyarrow.dataset pyarrow.pandas_compat
matplotlib.backends.backend_pdf matplotlib.backends.backend_svg fontTools.subset
"""
"""Those that are imported late, or by Snakemake. ladderlab's own modules bring the others."""
LEFT_OUT = ("__main__", "benchmarks", "editor", "engine_player", "script", "student_process")
"""Parts of ladderlab that no job needs, or that act as they are imported."""
PYTHON = """#!{python} -IS
import marshal, os, sys, _socket
words = sys.argv[1 + (sys.argv[1] == "-P") :]
if words[:2] not in (["-m", "ladderlab"], ["-m", "snakemake"]):
    if ".snakemake/scripts/" not in words[0]:
        os.execv({python!r}, [{python!r}, *sys.argv[1:]])
server = _socket.socket(_socket.AF_UNIX)
server.connect({address!r})
streams = b"".join(stream.to_bytes(4, sys.byteorder) for stream in (0, 1, 2))
server.sendmsg([b"!"], [(_socket.SOL_SOCKET, _socket.SCM_RIGHTS, streams)])
server.sendall(marshal.dumps((os.getcwd(), dict(os.environ), words)))
server.shutdown(_socket.SHUT_WR)
sys.exit(int(server.recv(8)))
"""
READ_LATE = ("PATH", "PYTHONPATH", "PYTHONDONTWRITEBYTECODE", "PYTEST_CURRENT_TEST")
READ_LATE += ("SNAKEMAKE_OUTPUT_CACHE",)
"""Variables that no library reads as it is imported, so that a fork can still be given them."""


def python_for(environment):
    """The stand-in, if it can have this environment."""
    changed = {name for name, _ in set(environment.items()) ^ set(os.environ.items())}
    return sys.executable if changed.difference(READ_LATE) else _server().python


@cache
def _server():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    server = subprocess.Popen([sys.executable, "-P", __file__], text=True, **pipes)
    server.python = server.stdout.readline().strip()
    return server


def _preload():
    os.environ.update(MPLBACKEND="agg", PYDANTIC_DISABLE_PLUGINS="1", OMP_NUM_THREADS="1")
    gc.disable()
    for library in LIBRARIES.split():
        with suppress(ModuleNotFoundError):  # Snakemake imports Polars only if it is there
            import_module(library)
    _import_all(import_module("ladderlab"))
    sys.modules["numba"].njit(lambda: 0)()  # it loads its own parts for the first kernel
    gc.freeze()  # or each fork would search all that was imported for garbage
    gc.enable()


def _import_all(package):
    for _, name, is_package in pkgutil.iter_modules(package.__path__):
        if name not in LEFT_OUT:
            module = import_module(f"{package.__name__}.{name}")
            if is_package:
                _import_all(module)


def _serve():
    """Print the stand-in, and serve it until the tests end. A fork returns with its client."""
    folder = Path(tempfile.mkdtemp())
    listener = socket.create_server(str(folder / "socket"), family=socket.AF_UNIX)
    python = folder / "python"
    python.write_text(PYTHON.format(python=sys.executable, address=listener.getsockname()))
    python.chmod(0o755)
    print(python, flush=True)
    sys.executable = str(python)
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    while sys.stdin not in select.select([sys.stdin, listener], [], [])[0]:
        client = listener.accept()[0]
        if not os.fork():
            return client
        client.close()
    shutil.rmtree(folder)
    sys.exit()


def _take_over(client):
    """Become what the client would have been, and give its arguments.

    That is in a second fork, since a script ends without returning and its status must be sent.
    """
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    if fork := os.fork():
        client.sendall(b"%d" % os.waitstatus_to_exitcode(os.waitpid(fork, 0)[1]))
        os._exit(0)
    for stream, theirs in enumerate(socket.recv_fds(client, 1, 3)[1]):
        os.dup2(theirs, stream)
        os.close(theirs)
    sys.stdout, sys.stderr = (os.fdopen(stream, "w", 1, closefd=False) for stream in (1, 2))
    folder, environment, words = marshal.load(client.makefile("rb"))
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    sys.dont_write_bytecode = False
    paths = list(filter(None, environment.get("PYTHONPATH", "").split(os.pathsep)))
    sys.path[:0] = paths
    usual, tempfile.tempdir = tempfile.gettempdir(), None
    if paths or tempfile.gettempdir() != usual:  # it may have its own copy, or its own caches
        for name in [name for name in sys.modules if name.startswith("ladderlab")]:
            del sys.modules[name]
    return words


def _run(words):
    if words[0] == "-m":
        sys.argv = words[1:]
        runpy.run_module(words[1], run_name="__main__", alter_sys=True)
    else:
        sys.argv = words
        sys.path.insert(0, str(Path(words[0]).parent))
        runpy.run_path(words[0], run_name="__main__")


def _end_at_once():
    """The last thing at exit. Unloading all that was imported would take longer than a dry run."""
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(status)


if __name__ == "__main__":
    status = 1
    atexit.register(_end_at_once)
    try:
        _preload()
        _run(_take_over(_serve()))
        status = 0
    except SystemExit as end:
        status = end.code if isinstance(end.code, int) else int(end.code is not None)
        raise
