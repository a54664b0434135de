"""A throwaway project in which a test runs the real workflow."""

import os
import re
import shutil
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

import pandas as pd
from preloaded import python_for

CHECKOUT = Path(__file__).parents[2]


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
            for part in ("src", "rules", "scripts", "envs", "profiles", "config/themes"):
                shutil.copytree(CHECKOUT / part, folder / "code" / part)
            shutil.copy(CHECKOUT / "Snakefile", folder / "code")

    def copy_to(self, folder, keep_times=True):
        """Without its times, as by `cp -r`, a file's age depends on when it was copied."""
        shutil.copytree(self.folder, folder)
        if not keep_times:
            for age, path in enumerate(sorted(folder.rglob("*"))):
                os.utime(path, (time.time() - 100 - age / 100,) * 2)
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

    def start(self, *arguments, program="ladderlab", python=sys.executable, **options):
        return subprocess.Popen(
            [python, "-P", "-m", program, *map(str, arguments)],
            cwd=self.folder,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            **options,
        )

    def ladderlab(self, *arguments, succeeds=True, preloaded=True, **options):
        """What a command prints."""
        python = python_for(self.environment) if preloaded else sys.executable
        process = self.start(*arguments, python=python, **options)
        output = process.communicate()[0]
        assert (process.returncode == 0) == succeeds, output
        assert "Traceback" not in output, output
        return output

    def snakemake(self, *arguments, **options):
        return self.ladderlab(*arguments, program="snakemake", **options)

    def run(self, *arguments):
        """Run the pipeline, and count its jobs by rule and wildcards."""
        output = self.ladderlab("run", *arguments, "--cores", 1, "--printshellcmds")
        jobs = re.findall(r"(?m)^(?:local)?(?:rule|checkpoint) (\w+):\n((?:    .*\n)+)", output)
        return Counter(
            (rule, "".join(re.findall(r"(?m)^    wildcards: (.*)", details)))
            for rule, details in jobs
            if "    output: " in details
        )

    def tables(self):
        """Every table outside the store, by path."""
        results = self.folder / "results"
        paths = (path for path in results.rglob("*.parquet") if path.parent.parent.name != "store")
        return {str(path.relative_to(results)): pd.read_parquet(path) for path in paths}

    def shards(self):
        return sorted(self.folder.glob("results/store/*/0*.parquet"))

    def program(self, name, script):
        """Put a stand-in for some program first on the path."""
        self.write(f"bin/{name}", f"#!/usr/bin/env bash\n{script}\n")
        (self.folder / "bin" / name).chmod(0o755)
        self.environment["PATH"] = f"{self.folder / 'bin'}{os.pathsep}{os.environ['PATH']}"

    def stored(self):
        """Each file in the store, with what would change if it were played again."""
        files = self.folder.glob("results/store/**/*.parquet")
        return {path.relative_to(self.folder): path.stat().st_ino for path in files}

    def wait_for(self, pattern, process):
        while not any(self.folder.glob(pattern)):
            assert process.poll() is None, process.stdout.read()
            time.sleep(0.01)

    def fails(self, *arguments, **options):
        return self.ladderlab("run", *arguments, "--cores", 2, succeeds=False, **options)


def rules_of(jobs):
    return {rule for rule, _ in jobs}
