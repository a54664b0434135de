# Pictures of each board, made only from its tables, and how every stage names its figures.

from ladderlab.workflow.config import FigureSettings

FIGURE_SETTINGS = settings.figures.model_dump()

# Matplotlib is slow to import, and always has the default font.
if workflow.is_main_process and settings.figures.font != FigureSettings().font:
    from ladderlab.figures.style import check_font

    with plain_errors():
        check_font(settings.figures.font)


def figure_files(folder, *names, category, subcategory=None):
    """A rule's output for some figures: each in every format, and small for the HTML report.

    `folder` is under results/figures/. The categories place them in `snakemake --report`.
    """
    formats = sorted(set(settings.figures.formats), key=["png", "svg", "pdf"].index)
    paths = []
    for name in names:
        stem = f"{folder}/{name}" if folder else name
        shown, *others = (f"results/figures/{stem}.{kind}" for kind in formats)
        paths += [report(shown, category=category, subcategory=subcategory), *others]
        paths.append(f"results/previews/{stem}.webp")
    return paths


def board_figures(names):
    return figure_files("{board}", *names.split(), category="Boards", subcategory="{board}")


def board_animation(name):
    path = f"results/figures/{{board}}/{name}.gif"
    return report(path, category="Boards", subcategory="{board}")


rule plot_board:
    """Draw the figures of one board's exact analysis, sweep and races."""
    input:
        ticket=ticket("plot_board", style=FIGURE_SETTINGS),
        tables=board_tables("exact", "lengths", "occupancy", "transitions", "rule_comparison")
        + board_tables("sweep", "players", "seats", "race_lengths", "pair_wins"),
    output:
        figures=board_figures("board cumulative occupancy matrix matrix_excerpts rule_comparison")
        + board_figures("sweep_map removals players minutes seats race_lengths pair_wins"),
    log:
        "results/logs/plot_board/{board}.log",
    localrule: True
    threads: 1
    resources:
        mem_mb=doubling(1000),
        runtime=doubling(10),
    params:
        job=describe,
    shell:
        RUN_SCRIPT


rule plot_simulation:
    """Draw one board's simulated games against its exact analysis."""
    input:
        ticket=ticket("plot_simulation", style=FIGURE_SETTINGS),
        tables=board_tables(
            "exact", "lengths", "simulation", "simulated_lengths", "simulated_jumps"
        ),
    output:
        figures=board_figures("lengths jump_uses"),
    log:
        "results/logs/plot_simulation/{board}.log",
    localrule: True
    threads: 1
    resources:
        mem_mb=doubling(1000),
        runtime=doubling(10),
    params:
        job=describe,
    shell:
        RUN_SCRIPT


rule animate_board:
    """Animate one board's probability cloud, and its kept race."""
    input:
        ticket=ticket("animate_board", font=settings.figures.font),
        tables=board_tables("occupancy", "kept_race"),
    output:
        cloud=board_animation("cloud"),
        race=board_animation("race"),
    log:
        "results/logs/animate_board/{board}.log",
    localrule: True
    threads: 1
    resources:
        mem_mb=doubling(1000),
        runtime=doubling(10),
    params:
        job=describe,
    shell:
        RUN_SCRIPT


rule plot_comparison:
    """Draw every board's distribution side by side."""
    input:
        ticket=ticket("plot_comparison", style=FIGURE_SETTINGS),
        summary="results/summary.parquet",
        lengths=for_every_board(*board_tables("lengths")),
    output:
        figures=figure_files("", "comparison", category="Overview"),
    log:
        "results/logs/plot_comparison.log",
    localrule: True
    threads: 1
    resources:
        mem_mb=doubling(1000),
        runtime=doubling(10),
    params:
        job=describe,
    shell:
        RUN_SCRIPT


rule tabulate_examples:
    """Tabulate matrix rows of the invented boards that explain the method."""
    input:
        ticket=ticket("tabulate_examples"),
    output:
        examples="results/examples.parquet",
    log:
        "results/logs/tabulate_examples.log",
    localrule: True
    threads: 1
    resources:
        mem_mb=doubling(1000),
        runtime=doubling(10),
    params:
        job=describe,
    shell:
        RUN_SCRIPT


rule plot_examples:
    """Draw the worked examples of the method."""
    input:
        ticket=ticket("plot_examples", style=FIGURE_SETTINGS),
        examples=rules.tabulate_examples.output.examples,
    output:
        figures=figure_files("", "one_roll", "matrix_rows", category="Overview"),
    log:
        "results/logs/plot_examples.log",
    localrule: True
    threads: 1
    resources:
        mem_mb=doubling(1000),
        runtime=doubling(10),
    params:
        job=describe,
    shell:
        RUN_SCRIPT


rule figures:
    input:
        for_every_board(*rules.plot_board.output, *rules.plot_simulation.output),
        for_every_board(*rules.animate_board.output),
        rules.plot_comparison.output,
        rules.plot_examples.output,
    localrule: True
