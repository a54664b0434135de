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


rule plot_choices:
    """Draw the policy on the board, and what a race does to it."""
    input:
        tables=tables("choices/{choice}", "policy", "race", "checks"),
        stamp=plan.stamp("plot_choices"),
    output:
        figures=figure_files(
            study,
            "choices/{choice}",
            "policy",
            "race_chances",
            "race_changes",
            "checks",
            category="A choice of dice",
        ),
    log:
        "results/logs/plot_choices/{choice}.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        style=figure_style(study),
    script:
        "../scripts/plot_choices.py"


rule choices:
    input:
        expand(
            [*rules.solve_choices.output, *rules.plot_choices.output], choice=study.choice_boards
        ),
    localrule: True
