# Boards to print and play.


rule print_board:
    """Lay out one board, with its rules card, for A4 and for Letter."""
    input:
        ticket=ticket("print_board", font=settings.figures.font),
        tables=board_tables("exact", "players"),
    output:
        a4=report("results/print/{board}/a4.pdf", category="Boards", subcategory="{board}"),
        letter="results/print/{board}/letter.pdf",
        svg="results/print/{board}/board.svg",
        card="results/print/{board}/rules_card.pdf",
    log:
        "results/logs/print_board/{board}.log",
    localrule: True
    threads: 1
    resources:
        mem_mb=doubling(1000),
        runtime=doubling(10),
    params:
        job=describe,
    shell:
        RUN_SCRIPT


rule printouts:
    input:
        for_every_board(*rules.print_board.output),
    localrule: True
