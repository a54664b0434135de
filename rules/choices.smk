# Boards on which the player picks one of several dice each turn.


wildcard_constraints:
    choice=one_of(study.choice_boards),


rule solve_choices:
    """Find the best die for one player and for two, and play the policies as a check."""
    input:
        stamp=plan.stamp("solve_choices"),
    output:
        tables=tables("choices/{choice}", "summary", "policy", "race", "checks"),
    log:
        "results/logs/solve_choices/{choice}.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        board=lambda w: study.choice_boards[w.choice].as_dict(),
        games=lambda w: study.games[w.choice],
        races=study.config.races,
        seed=study.config.seed,
    script:
        "../scripts/solve_choices.py"


rule choices:
    input:
        expand(
            [*rules.solve_choices.output, *figure_files(study, "plot_choices")],
            choice=study.choice_boards,
        ),
    localrule: True
