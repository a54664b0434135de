# Speed and memory, as ratios to baselines in the same run. It is not part of the default run.

import sys


rule benchmark:
    """Print the benchmarks. On this machine it takes every core, so that no job disturbs its one."""
    log:
        "results/logs/benchmark.log",
    threads: lambda w: plan.invocation.cores if plan.invocation.is_main and plan.invocation.is_local else 1
    resources:
        **needs(mem_mb=4000, runtime=60),
    params:
        python=sys.executable,
    shell:
        "OPENBLAS_NUM_THREADS=1 OMP_NUM_THREADS=1 {params.python:q} -P -m ladderlab.benchmarks"
        " | tee {log:q}"
