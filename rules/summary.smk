# One table across all boards.


rule summarise:
    """Give each board a row, and stop the run if a simulation disagrees with its chain."""
    input:
        ticket=ticket("summarise", boards=study.names, choice_boards=list(study.choice_boards)),
        exact=for_every_board(*board_tables("exact")),
        simulated=for_every_board(*board_tables("simulation")),
        choices=expand("results/choices/{name}/summary.parquet", name=study.choice_boards),
    output:
        summary="results/summary.parquet",
    log:
        "results/logs/summarise.log",
    localrule: True
    threads: 1
    resources:
        mem_mb=doubling(500),
        runtime=doubling(10),
    params:
        job=describe,
    shell:
        RUN_SCRIPT
