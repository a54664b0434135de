"""No job runs past its limit, or holds up a newer one."""

import os
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from ladderlab.base.errors import InputError
from ladderlab.editor.workers import Superseded, Worker


def test_work_past_the_limit_is_ended_and_the_next_job_runs():
    worker = Worker(limit=60)
    first = worker.run(os.getpid)
    worker.limit = 0.2
    with pytest.raises(InputError, match=r"over 0\.2 seconds"):
        worker.run(time.sleep, 600)
    worker.limit = 60
    assert not psutil.pid_exists(first) and worker.run(abs, -3) == 3


def test_a_newer_job_takes_the_place_of_a_slow_one():
    worker = Worker(limit=600)
    with ThreadPoolExecutor() as threads:
        slow = threads.submit(worker.run, time.sleep, 600)
        while not worker._busy.locked():
            time.sleep(0.01)
        assert worker.run(abs, -3) == 3
        assert isinstance(slow.exception(), Superseded)


def test_a_worker_that_dies_is_reported_and_replaced():
    worker = Worker(limit=60)
    with pytest.raises(InputError, match="stopped"):
        worker.run(os._exit, 1)
    assert worker.run(abs, -3) == 3
