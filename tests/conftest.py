import gc
import os
from pathlib import Path

import matplotlib as mpl
import pytest
from hypothesis import HealthCheck, settings

import ladderlab

# Tests run side by side, one to a core.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    """Files that run the workflow go first, so that no core ends with a long one alone."""
    items.sort(key=lambda item: not hasattr(item.module, "Project"))


def pytest_collection_finish():
    """As in a job: Python would otherwise search every import for garbage, and often."""
    gc.freeze()
    gc.set_threshold(50_000)


@pytest.fixture(scope="module", autouse=True)
def _own_matplotlib_settings():
    """A style that one file of tests applies must not reach the next."""
    with mpl.rc_context():
        yield


@pytest.fixture(scope="session")
def shipped():
    """Read one of the boards in config/boards by name."""
    folder = Path(__file__).parents[1] / "config" / "boards"
    return lambda name: ladderlab.read_board(folder / f"{name}.yaml")
