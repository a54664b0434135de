"""A run does not depend on what it finds around it."""

import subprocess
import sys

import pytest
from project import CHECKOUT, Project

FIGURE = "results/figures/one_roll.png"
KERNEL = """
from ladderlab.base.compiled import kernel

@kernel
def double(number):
    return 2 * number

print(double(21), sum(double.stats.cache_hits.values()))
"""


@pytest.mark.slow
def test_a_notebooks_settings_and_a_read_only_home_change_nothing(tmp_path):
    plain, odd = Project(tmp_path / "plain"), Project(tmp_path / "odd")
    odd.write("matplotlibrc", "font.size: 30\nsavefig.dpi: 10")
    odd.write("yaml.py", "raise SystemExit('this is the user\\'s own module')")
    for name in ("XDG_CACHE_HOME", "XDG_CONFIG_HOME", "MPLCONFIGDIR"):
        odd.environment.pop(name, None)
    odd.environment |= {
        "MPLBACKEND": "module://matplotlib_inline.backend_inline",
        "HOME": "/dev/null/home",  # not even root can write here
        "NUMBA_CACHE_DIR": "/dev/null/numba",
        "NUMBA_DISABLE_JIT": "1",
        "LC_ALL": "C",
    }
    settings = ["--config", "boards=[store]", "games=99", "figures={font: DejaVu Serif}"]
    plain.run(FIGURE, *settings)
    snakefile = f"--snakefile={CHECKOUT / 'Snakefile'}"
    output = odd.snakemake(snakefile, FIGURE, "results/summary.parquet", "--cores", 1, *settings)
    assert (odd.folder / FIGURE).read_bytes() == (plain.folder / FIGURE).read_bytes()
    assert "Matplotlib" not in output


def test_a_damaged_cache_of_machine_code_is_written_again_and_serves_a_copy(tmp_path):
    project = Project(tmp_path)
    project.environment["NUMBA_CACHE_DIR"] = str(tmp_path / "cache")

    def call(script="double.py"):
        project.write(script, KERNEL)
        command = [sys.executable, tmp_path / script]
        return subprocess.check_output(command, env=project.environment, text=True).split()

    assert call() == ["42", "0"]
    for kind in ("nbi", "nbc"):
        (file,) = tmp_path.glob(f"cache/**/*.{kind}")
        file.write_bytes(b"")
        assert call() == ["42", "0"]
    assert call("copy/double.py") == ["42", "1"]


def test_with_the_compiler_switched_off_a_command_works_and_the_library_says_why_not(tmp_path):
    project = Project(tmp_path)
    project.environment["NUMBA_DISABLE_JIT"] = "1"
    assert "simulated" in project.ladderlab("show", "store", "--players", 3)
    command = [sys.executable, "-c", "import ladderlab; ladderlab.simulate"]
    done = subprocess.run(command, env=project.environment, capture_output=True, text=True)
    assert "InputError: NUMBA_DISABLE_JIT is set" in done.stderr


def test_a_folder_with_no_config_is_told_that_it_gets_the_default(tmp_path):
    output = Project(tmp_path).ladderlab("run", "exact", "--dry-run", "--directory", "mistyped")
    assert f"no config/config.yaml in {tmp_path / 'mistyped'}" in output
    assert "shipped default" in output
