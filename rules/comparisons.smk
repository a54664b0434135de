# Boards or rule sets side by side, against a baseline.


wildcard_constraints:
    comparison=one_of(study.comparisons),


rule compare_boards:
    """Set some boards beside the first of them."""
    input:
        designed=lambda w: expand(BOARD, board=study.comparisons[w.comparison].designed),
        stamp=plan.stamp("compare_boards"),
    output:
        tables=tables("comparisons/{comparison}", "differences", "seats", "lengths"),
    log:
        "results/logs/compare_boards/{comparison}.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        given=lambda w: study.comparisons[w.comparison].boards,
        race=lambda w: study.comparisons[w.comparison].race,
    script:
        "../scripts/compare_boards.py"


rule comparisons:
    input:
        expand(rules.compare_boards.output, comparison=study.comparisons),
        expand(figure_files(study, "plot_side_by_side"), comparison=study.comparisons),
    localrule: True
