"""Run a command in the project's own environment, which is made from pinned versions if need be.

python3 bootstrap.py snakemake --cores all
python3 bootstrap.py pytest
"""

import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent
ENVIRONMENT = CHECKOUT / ".venv"
PROGRAMS = ENVIRONMENT / "bin"
PINS = CHECKOUT / "requirements.txt"


def make_environment() -> None:
    """Install again only when the pins, the project's metadata or its folder have changed."""
    recipe = PINS.read_bytes() + (CHECKOUT / "pyproject.toml").read_bytes() + bytes(CHECKOUT)
    stamp, wanted = ENVIRONMENT / "made-from", hashlib.sha256(recipe).hexdigest()
    if stamp.exists() and stamp.read_text() == wanted:
        return
    print(f"Installing into {ENVIRONMENT}; this takes a minute or so.", file=sys.stderr)
    install = [str(PROGRAMS / "python"), "-m", "pip", "install", "--quiet", "--no-deps"]
    for step in (
        [sys.executable, "-m", "venv", "--clear", str(ENVIRONMENT)],
        [*install, "--disable-pip-version-check", "-r", str(PINS), "-e", str(CHECKOUT)],
    ):
        if subprocess.call(step):
            sys.exit("error: could not make the environment; mend the cause above and run again")
    stamp.write_text(wanted)


def main(command: "list[str]") -> None:
    if sys.version_info < (3, 11):  # noqa: UP036 (this file must load on an older one to say so)
        sys.exit("error: ladderlab needs Python 3.11 or later; run this with a newer one")
    make_environment()
    os.environ["PATH"] = f"{PROGRAMS}{os.pathsep}{os.environ.get('PATH', '')}"
    os.environ["VIRTUAL_ENV"] = str(ENVIRONMENT)
    if command and not shutil.which(command[0]):
        sys.exit(f"error: no command '{command[0]}'; try snakemake, ladderlab or pytest")
    if command:
        os.execvp(command[0], command)


if __name__ == "__main__":
    main(sys.argv[1:])
