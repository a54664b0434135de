# Games that are played under policies: models, and boards on which the player picks.

SOLVES = {game.layers[0].parent.name: game.solve for game in study.played.values() if game.layers}
DRAWN_MODELS = [name for name, game in study.played.items() if game.is_drawn]


wildcard_constraints:
    game=one_of(study.played),
    model=one_of(DRAWN_MODELS),
    choice=one_of(study.choice_boards),


def layer_of(wildcards):
    return int(wildcards.most), int(wildcards.least)


rule solve_layer:
    """Solve the positions in which two seats have so many tokens home."""
    input:
        finished=lambda w: tickets(SOLVES[w.key].needs(layer_of(w))),
        stamp=plan.stamp("solve_layer"),
    output:
        layer=".snakemake/ladderlab/stored/layers/{key}/{most,[0-9]+}-{least,[0-9]+}.parquet",
    log:
        "results/logs/solve_layer/{key}/{most}-{least}.log",
    priority: 1
    conda:
        ENVIRONMENT
    threads: 8
    resources:
        **needs(
            mem_mb=1000,
            runtime=120,
            fixed_mb=lambda w: SOLVES[w.key].size.bytes_for(layer_of(w)) // 10**6,
        ),
    params:
        game=lambda w: SOLVES[w.key].board.game(),
    script:
        "../scripts/solve_layer.py"


rule analyse_game:
    """Solve or play one game under its policies, and measure how much choice matters in it."""
    input:
        layers=lambda w: tickets(study.played[w.game].layers),
        stamp=plan.stamp("analyse_game"),
    output:
        tables=tables(
            "games/{game}", "summary", "seats", "lengths", "excitement", "skill", "policy"
        ),
    log:
        "results/logs/analyse_game/{game}.log",
    priority: 1  # a model's size is not known until it has run
    conda:
        ENVIRONMENT
    resources:
        **needs(mem_mb=1000, runtime=60, fixed_mb=lambda w: study.played[w.game].megabytes),
    params:
        given=lambda w: study.played[w.game].given,
        sources=lambda w: study.played[w.game].sources,
        policies=lambda w: study.played[w.game].policies,
        exact_states=lambda w: study.played[w.game].exact_states,
        races=lambda w: study.played[w.game].races,
        refusal=lambda w: study.played[w.game].refusal,
        seed=study.config.seed,
    script:
        "../scripts/analyse_game.py"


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


rule tabulate_overview:
    """Give each board and model a row: its length, its seats, and how much choice matters."""
    input:
        boards=for_every_board(study, *board_tables("players", "seats", "excitement")),
        games=expand("results/games/{game}/summary.parquet", game=study.played),
        stamp=plan.stamp("tabulate_overview"),
    output:
        overview="results/overview.parquet",
    log:
        "results/logs/tabulate_overview.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        race={
            "exact_states": study.config.exact_states,
            "games": study.config.races,
            "seed": study.config.seed,
        },
    script:
        "../scripts/tabulate_overview.py"


rule models:
    input:
        expand(rules.analyse_game.output, game=[n for n, g in study.played.items() if g.sources]),
        expand(figure_files(study, "plot_model"), model=DRAWN_MODELS),
    localrule: True


rule overview:
    input:
        rules.tabulate_overview.output,
        expand(rules.analyse_game.output, game=study.played),
        figure_files(study, "plot_overview") if study.played else [],
    localrule: True


rule choices:
    input:
        expand(rules.analyse_game.output, game=study.choice_boards),
        expand(
            [*rules.solve_choices.output, *figure_files(study, "plot_choices")],
            choice=study.choice_boards,
        ),
    localrule: True
