import psutil
import pytest

from ladderlab.base.memory import total_memory

MACHINE = psutil.virtual_memory().total
V2 = "0::/slurm/job_7/step_0\n"
V1 = "5:cpu,cpuacct:/other\n4:memory:/slurm/job_7\n1:name=systemd:/\n0::/\n"


@pytest.mark.parametrize(
    ("groups", "files", "expected"),
    [
        (V2, {"slurm/job_7/step_0/memory.max": 300, "slurm/job_7/memory.max": 500}, 300),
        (V2, {"slurm/job_7/step_0/memory.max": "max", "slurm/job_7/memory.max": 500}, 500),
        (V2, {"slurm/job_8/memory.max": 100, "slurm/memory.max": "max"}, MACHINE),
        (V2, {"memory.max": 700}, 700),  # a container sees its own cgroup as the root
        (None, {"memory.max": 700}, 700),
        (V1, {"memory/slurm/job_7/memory.limit_in_bytes": 400}, 400),
        (V1, {"memory/slurm/memory.limit_in_bytes": 600, "memory/other/memory.max": 1}, 600),
        (V1, {"memory/memory.limit_in_bytes": 2**63 - 4096}, MACHINE),
        (None, {}, MACHINE),
    ],
)
def test_our_own_cgroup_and_those_above_it_bind(tmp_path, groups, files, expected):
    tree = {f"sys/fs/cgroup/{name}": f"{limit}\n" for name, limit in files.items()}
    for name, text in (tree | ({"proc/self/cgroup": groups} if groups else {})).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert total_memory(tmp_path, {}) == expected


@pytest.mark.parametrize(
    ("environment", "expected"),
    [
        ({"SLURM_MEM_PER_NODE": "200"}, 200 * 2**20),
        ({"SLURM_MEM_PER_CPU": "50", "SLURM_CPUS_ON_NODE": "4"}, 200 * 2**20),
        ({"SLURM_MEM_PER_CPU": "50"}, 50 * 2**20),
        ({"SLURM_MEM_PER_NODE": "0"}, MACHINE),
        ({"SLURM_MEM_PER_NODE": "lots"}, MACHINE),
    ],
)
def test_slurms_grant_binds_where_no_cgroup_does(tmp_path, environment, expected):
    assert total_memory(tmp_path, environment) == expected
