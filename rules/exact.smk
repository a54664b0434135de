# The exact analysis of each board.


rule analyse_board:
    """Solve one board's chain."""
    input:
        ticket=ticket("analyse_board", fractions=settings.fractions),
        board=board_file,
    output:
        summary="results/boards/{board}/exact.parquet",
        details=board_tables("lengths", "squares", "jumps", "route", "occupancy", "transitions"),
    log:
        "results/logs/analyse_board/{board}.log",
    localrule: True
    threads: 1
    resources:
        mem_mb=doubling(1000),
        runtime=doubling(10),
    params:
        job=describe,
    shell:
        RUN_SCRIPT


rule compare_rules:
    """Solve one board under each finish rule and spinner size."""
    input:
        ticket=ticket("compare_rules", largest_spinner=settings.largest_spinner),
        board=board_file,
    output:
        comparison="results/boards/{board}/rule_comparison.parquet",
    log:
        "results/logs/compare_rules/{board}.log",
    localrule: True
    threads: 1
    resources:
        mem_mb=doubling(1000),
        runtime=doubling(10),
    params:
        job=describe,
    shell:
        RUN_SCRIPT


rule exact:
    input:
        for_every_board(*rules.analyse_board.output, *rules.compare_rules.output),
    localrule: True
