"""A throwaway project in which a test runs the real workflow."""

import os
import re
import shutil
import subprocess
import sys
from collections import Counter

import pandas as pd

from ladderlab.workflow.locations import PIPELINE


class Project:
    """A folder with a config. With `own_code` it runs its own copy of ladderlab, to be edited."""

    def __init__(self, folder, own_code=False):
        self.folder = folder
        self.environment = dict(os.environ)
        self.environment.pop("PYTHONDONTWRITEBYTECODE", None)
        folder.mkdir(parents=True, exist_ok=True)
        if own_code:
            self.environment["PYTHONPATH"] = str(folder / "code/src")
        if own_code and not (folder / "code").exists():
            for part in ("src", "rules", "scripts", "profiles"):
                shutil.copytree(PIPELINE / part, folder / "code" / part)
            shutil.copy(PIPELINE / "Snakefile", folder / "code")

    def copy_to(self, folder):
        shutil.copytree(self.folder, folder)
        return Project(folder, own_code=(folder / "code").exists())

    def write(self, name, text):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(text, encoding="utf-8")

    def edit(self, name, old, new):
        text = (self.folder / name).read_text(encoding="utf-8")
        assert old in text
        self.write(name, text.replace(old, new))

    def table(self, name):
        return pd.read_parquet(self.folder / "results" / f"{name}.parquet")

    def start(self, *arguments, **options):
        return subprocess.Popen(
            [sys.executable, "-m", "ladderlab", *map(str, arguments)],
            cwd=self.folder,
            env=self.environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            **options,
        )

    def ladderlab(self, *arguments, succeeds=True, **options):
        """What a command prints."""
        process = self.start(*arguments, **options)
        output = process.communicate()[0]
        assert (process.returncode == 0) == succeeds, output
        assert "Traceback" not in output, output
        return output

    def run(self, *arguments):
        """Run the pipeline, and count its jobs by rule and wildcards."""
        output = self.ladderlab("run", *arguments, "--cores", 2)
        jobs = re.findall(r"(?m)^(?:local)?rule (\w+):\n((?:    .*\n)+)", output)
        return Counter(
            (rule, "".join(re.findall(r"(?m)^    wildcards: (.*)", details)))
            for rule, details in jobs
            if "    output: " in details
        )

    def fails(self, *arguments, **options):
        return self.ladderlab("run", *arguments, "--cores", 2, succeeds=False, **options)


def rules_of(jobs):
    return {rule for rule, _ in jobs}
