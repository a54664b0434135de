# Each board, from the user's file or from the designer, and its exact analysis.


wildcard_constraints:
    board=one_of(study.names),


rule write_board:
    """Write one board. A comment or a new order in its file changes nothing here."""
    input:
        designed=lambda w: [study.design_file(w.board)] if w.board in study.designed else [],
        stamp=plan.stamp("write_board"),
    output:
        board=BOARD,
    log:
        "results/logs/write_board/{board}.log",
    priority: 1  # all else waits for it
    localrule: True
    conda:
        ENVIRONMENT
    params:
        given=lambda w: study.boards[w.board].as_dict() if w.board in study.boards else None,
    script:
        "../scripts/write_board.py"


rule analyse_board:
    """Solve one board's chain, and again under each finish rule and spinner size."""
    input:
        board=BOARD,
        stamp=plan.stamp("analyse_board"),
    output:
        summary="results/boards/{board}/exact.parquet",
        details=board_tables("lengths", "squares", "jumps", "route", "occupancy", "transitions"),
        comparison="results/boards/{board}/rule_comparison.parquet",
    log:
        "results/logs/analyse_board/{board}.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        fractions=study.config.fractions,
        largest_spinner=study.config.largest_spinner,
    script:
        "../scripts/analyse_board.py"


rule boards:
    input:
        for_every_board(study, BOARD),
    localrule: True


rule exact:
    input:
        for_every_board(study, *rules.analyse_board.output),
    localrule: True
