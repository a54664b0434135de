# Boards on which the player picks one of several dice each turn.

from ladderlab.workflow.choices import check_choice_boards

with plain_errors():
    check_choice_boards(study.choice_boards)


wildcard_constraints:
    choice=one_of(study.choice_boards),


def choice_tables(*tables):
    return [f"results/choices/{{choice}}/{table}.parquet" for table in tables]


rule solve_choices:
    """Find the best die for one player and for two, and play the policies as a check."""
    input:
        ticket=ticket(
            "solve_choices",
            games=lambda wildcards: study.games[wildcards.choice],
            races=settings.races,
            seed=settings.seed,
        ),
        board=lambda wildcards: study.board_file(wildcards.choice),
    output:
        tables=choice_tables("summary", "policy", "race", "checks"),
    log:
        "results/logs/solve_choices/{choice}.log",
    localrule: True
    threads: 1
    resources:
        mem_mb=doubling(2000),
        runtime=doubling(10),
    params:
        job=describe,
    shell:
        RUN_SCRIPT


rule plot_choices:
    """Draw the policy on the board, and what a race does to it."""
    input:
        ticket=ticket("plot_choices", style=FIGURE_SETTINGS),
        tables=choice_tables("policy", "race", "checks"),
    output:
        figures=figure_files(
            "choices/{choice}",
            "policy",
            "race_chances",
            "race_changes",
            "checks",
            category="A choice of dice",
            subcategory="{choice}",
        ),
    log:
        "results/logs/plot_choices/{choice}.log",
    localrule: True
    threads: 1
    resources:
        mem_mb=doubling(1000),
        runtime=doubling(10),
    params:
        job=describe,
    shell:
        RUN_SCRIPT


rule choices:
    input:
        expand(
            [*rules.solve_choices.output, *rules.plot_choices.output], choice=study.choice_boards
        ),
    localrule: True
