"""`bootstrap.py` finds a Python that the pins fit, or says at once what is needed."""

import re
import runpy
import tomllib

import pytest
import yaml
from project import CHECKOUT

fitting_python = runpy.run_path(CHECKOUT / "bootstrap.py")["fitting_python"]


@pytest.fixture
def machine(monkeypatch, tmp_path):
    def pretend(system="Linux", processor="x86_64", libc=("glibc", "2.28"), python=(3, 14, 0)):
        monkeypatch.setattr("platform.system", lambda: system)
        monkeypatch.setattr("platform.machine", lambda: processor)
        monkeypatch.setattr("platform.libc_ver", lambda: libc)
        monkeypatch.setattr("sys.version_info", python)
        monkeypatch.setenv("PATH", str(tmp_path))

    return pretend


@pytest.mark.parametrize(
    ("unfit", "message"),
    [
        ({"libc": ("glibc", "2.17")}, "glibc 2.17"),
        ({"libc": ("", "")}, "without glibc"),
        ({"system": "Darwin"}, "an Intel Mac"),
        ({}, "Python 3.11 to 3.13"),
        ({"python": (3, 6, 8)}, "Python 3.11 to 3.13"),
    ],
)
def test_a_machine_without_wheels_is_sent_to_conda(machine, unfit, message):
    machine(**unfit)
    with pytest.raises(SystemExit, match=rf"(?s){message}.*environment\.yml"):
        fitting_python()


def test_another_python_on_the_path_is_used_if_it_runs(machine, tmp_path):
    machine()
    for name, status in (("python3.13", 1), ("python3.12", 0)):
        (tmp_path / name).write_text(f"#!/bin/sh\nexit {status}")
        (tmp_path / name).chmod(0o755)
    assert fitting_python() == str(tmp_path / "python3.12")


def test_the_conda_file_has_the_projects_bounds():
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]["dependencies"]
    listed = yaml.safe_load((CHECKOUT / "environment.yml").read_text())["dependencies"]
    bounded = [item for item in listed[1:] if re.fullmatch(r"[\w-]+>=[\d.,<]+", str(item))]
    assert len(bounded) >= 10
    assert set(bounded) <= set(project)
