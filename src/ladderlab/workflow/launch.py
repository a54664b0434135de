"""Starting Snakemake in a user's folder."""

import argparse
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from ladderlab.base.environment import spare_homes
from ladderlab.formats.locations import PIPELINE

SNAKEFILE = str(PIPELINE / "Snakefile")


def snakemake_command(options: Sequence[str]) -> list[str]:
    """The command for the folder's own Snakefile if it has one, and otherwise for ladderlab's."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--directory", "-d", nargs="?", type=Path)
    parser.add_argument("--configfile", "--configfiles", nargs="*", type=Path, default=[])
    known, _ = parser.parse_known_args(options)
    _check_configfiles(known.configfile)
    own = [(known.directory or Path()) / name for name in ("Snakefile", "workflow/Snakefile")]
    snakefile = next(filter(Path.is_file, own), SNAKEFILE)
    return [sys.executable, "-P", "-m", "snakemake", f"--snakefile={snakefile}", *options]


def snakemake_environment() -> dict[str, str]:
    return os.environ | spare_homes()


def _check_configfiles(paths: Sequence[Path]) -> None:
    """Snakemake reads these before the Snakefile can, and answers a bad one with a traceback."""
    for path in paths:
        from ladderlab.workflow.config import check_override  # slow, and seldom needed

        check_override(path)
