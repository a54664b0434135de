# Pictures of each board, made only from its tables.


rule plot_board:
    """Draw the figures of one board's exact analysis and sweep."""
    input:
        tables=board_tables(
            "exact", "lengths", "occupancy", "transitions", "rule_comparison", "sweep"
        ),
        changes=board_tables("moved_ends", "die_faces", "loaded_dice"),
        stamp=plan.stamp("plot_board"),
    output:
        figures=figure_files(
            study,
            "{board}",
            "board",
            "cumulative",
            "occupancy",
            "matrix",
            "matrix_excerpts",
            "rule_comparison",
            "sweep_map",
            "removals",
            "moved_ends",
            "loaded_die",
            category="Boards",
        ),
    log:
        "results/logs/plot_board/{board}.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        style=figure_style(study),
    script:
        "../scripts/plot_board.py"


rule plot_games:
    """Draw one board's simulated games and its races, and animate them."""
    input:
        exact=board_tables("exact", "lengths", "occupancy"),
        games=rules.compare_simulation.output.tables,
        races=[*rules.race_players.output.tables, *board_tables("kept_race", "winning_chance")],
        stamp=plan.stamp("plot_games"),
    output:
        figures=figure_files(
            study,
            "{board}",
            "players",
            "minutes",
            "seats",
            "race_lengths",
            "pair_wins",
            "lengths",
            "jump_uses",
            "convergence",
            "winning_chance",
            category="Boards",
        ),
        animations=[
            report(
                f"results/figures/{{board}}/{name}.gif", category="Boards", subcategory="{board}"
            )
            for name in (("cloud", "race") if study.figures.chosen("animations") else ())
        ],
    log:
        "results/logs/plot_games/{board}.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        style=figure_style(study),
    script:
        "../scripts/plot_games.py"


rule plot_comparison:
    """Draw every board's distribution side by side."""
    input:
        summary=rules.summarise.output.summary,
        lengths=for_every_board(study, *board_tables("lengths")),
        stamp=plan.stamp("plot_comparison"),
    output:
        figures=figure_files(study, "", "comparison", category="Overview"),
    log:
        "results/logs/plot_comparison.log",
    priority: LAST
    localrule: True
    conda:
        ENVIRONMENT
    params:
        style=figure_style(study),
    script:
        "../scripts/plot_comparison.py"


rule plot_examples:
    """Tabulate and draw matrix rows of the invented boards that explain the method."""
    input:
        stamp=plan.stamp("plot_examples"),
    output:
        examples="results/examples.parquet",
        figures=figure_files(study, "", "one_roll", "matrix_rows", category="Overview"),
    log:
        "results/logs/plot_examples.log",
    priority: LAST
    localrule: True
    conda:
        ENVIRONMENT
    params:
        style=figure_style(study),
    script:
        "../scripts/plot_examples.py"


rule figures:
    input:
        for_drawn_boards(study, *rules.plot_board.output, *rules.plot_games.output),
        rules.plot_comparison.output,
        rules.plot_examples.output,
    localrule: True
