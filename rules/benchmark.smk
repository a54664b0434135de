# Speed and memory, as ratios to baselines in the same run. It is not part of the default run.


rule benchmark:
    """Print the benchmarks. It takes every core, so that no other job disturbs its one."""
    log:
        "results/logs/benchmark.log",
    threads: 1024  # Snakemake lowers this to the cores that it has
    resources:
        mem_mb=doubling(4000),
        runtime=doubling(30),
    shell:
        "OPENBLAS_NUM_THREADS=1 OMP_NUM_THREADS=1 {PYTHON:q} -P -m ladderlab.benchmarks"
        " | tee {log:q}"
