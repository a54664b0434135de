# PyRat: each maze solved, each saved game reviewed, and the course's claims checked.

from ladderlab.workflow.mazes import MazePlan, shipped_maze

with plain_errors():
    maze_plan = MazePlan(study.mazes, ticket)
    if workflow.is_main_process:
        maze_plan.check_sizes()


wildcard_constraints:
    maze=one_of(study.mazes),


def maze_file(wildcards):
    return maze_plan.maze_file(wildcards.maze)


def maze_memory(wildcards, attempt):
    return maze_plan.megabytes(wildcards.maze) + 1000 * attempt


def maze_tables(*tables):
    return [f"results/mazes/{{maze}}/{table}.parquet" for table in tables]


def maze_figures(*names):
    folder = "mazes/{maze}"
    return figure_files(folder, *names, category="PyRat", subcategory="{maze}")


rule solve_maze:
    """Solve one maze, play out a sure win, and review the game if the maze came from one."""
    input:
        ticket=ticket("solve_maze", moves=lambda wildcards: maze_plan.moves.get(wildcards.maze)),
        maze_file=maze_file,
    output:
        tables=maze_tables("summary", "starts", "forced_win", "review"),
    log:
        "results/logs/solve_maze/{maze}.log",
    threads: 1
    resources:
        mem_mb=maze_memory,
        runtime=doubling(30),
    params:
        job=describe,
    shell:
        RUN_SCRIPT


rule plot_maze:
    """Draw a maze, its winning regions and a sure win."""
    input:
        ticket=ticket("plot_maze", style=FIGURE_SETTINGS),
        tables=maze_tables("summary", "starts", "forced_win"),
    output:
        figures=maze_figures("maze", "regions", "forced_win"),
    log:
        "results/logs/plot_maze/{maze}.log",
    localrule: True
    threads: 1
    resources:
        mem_mb=doubling(1000),
        runtime=doubling(10),
    params:
        job=describe,
    shell:
        RUN_SCRIPT


rule plot_review:
    """Show where a saved game was won and lost."""
    input:
        ticket=ticket("plot_review", style=FIGURE_SETTINGS),
        review="results/mazes/{maze}/review.parquet",
    output:
        figures=maze_figures("review"),
    log:
        "results/logs/plot_review/{maze}.log",
    localrule: True
    threads: 1
    resources:
        mem_mb=doubling(1000),
        runtime=doubling(10),
    params:
        job=describe,
    shell:
        RUN_SCRIPT


rule check_course:
    """Check what the PyRat course says about winning positions."""
    input:
        ticket=ticket(
            "check_course",
            small=lambda wildcards: shipped_maze("4x3-3-cheeses"),
            full_size=lambda wildcards: shipped_maze("15x11-7-cheeses"),
        ),
    output:
        claims="results/mazes/claims.parquet",
    log:
        "results/logs/check_course.log",
    localrule: True
    threads: 1
    resources:
        mem_mb=doubling(1000),
        runtime=doubling(10),
    params:
        job=describe,
    shell:
        RUN_SCRIPT


rule measure_growth:
    """Solve the course's size of maze with more and more cheese."""
    input:
        ticket=ticket("measure_growth", seed=settings.seed),
    output:
        growth="results/mazes/growth.parquet",
    log:
        "results/logs/measure_growth.log",
    localrule: True
    threads: 1
    resources:
        mem_mb=doubling(1000),
        runtime=doubling(10),
    params:
        job=describe,
    shell:
        RUN_SCRIPT


rule plot_growth:
    """Draw the arena's size and the solving time against the number of cheeses."""
    input:
        ticket=ticket("plot_growth", style=FIGURE_SETTINGS),
        growth=rules.measure_growth.output.growth,
    output:
        figures=figure_files("mazes", "growth", category="PyRat"),
    log:
        "results/logs/plot_growth.log",
    localrule: True
    threads: 1
    resources:
        mem_mb=doubling(500),
        runtime=doubling(10),
    params:
        job=describe,
    shell:
        RUN_SCRIPT


rule mazes:
    input:
        expand([*rules.solve_maze.output, *rules.plot_maze.output], maze=study.mazes),
        expand(rules.plot_review.output, maze=maze_plan.moves),
        # These two belong to the shipped study, as the reproduction table does.
        [*rules.check_course.output, *rules.plot_growth.output] if study.claims else [],
    localrule: True
