# PyRat: each maze solved, each saved game reviewed, and the course's claims checked.

from ladderlab.workflow.mazes import shipped_maze
from ladderlab.workflow.wiring.rules import check_memory


wildcard_constraints:
    maze=one_of(study.mazes),


rule solve_maze:
    """Solve one maze, play out a sure win, and review the game if the maze came from one."""
    input:
        stamp=plan.stamp("solve_maze", check=lambda w: check_memory(plan, w.maze)),
    output:
        tables=tables("mazes/{maze}", "summary", "starts", "odds", "forced_win", "review"),
    log:
        "results/logs/solve_maze/{maze}.log",
    conda:
        ENVIRONMENT
    resources:
        **needs(mem_mb=1000, runtime=30, fixed_mb=lambda w: study.mazes[w.maze].megabytes),
    params:
        layout=lambda w: study.mazes[w.maze].maze.as_dict(),
        moves=lambda w: study.mazes[w.maze].moves,
    script:
        "../scripts/solve_maze.py"


rule plot_maze:
    """Draw a maze, its winning regions, its odds and a sure win."""
    input:
        tables=tables("mazes/{maze}", "summary", "starts", "odds", "forced_win"),
        stamp=plan.stamp("plot_maze"),
    output:
        figures=figure_files(
            study, "mazes/{maze}", "maze", "regions", "odds", "forced_win", category="PyRat"
        ),
    log:
        "results/logs/plot_maze/{maze}.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        style=figure_style(study),
    script:
        "../scripts/plot_maze.py"


rule plot_review:
    """Show where a saved game was won and lost."""
    input:
        review="results/mazes/{maze}/review.parquet",
        stamp=plan.stamp("plot_review"),
    output:
        figures=figure_files(study, "mazes/{maze}", "review", category="PyRat"),
    log:
        "results/logs/plot_review/{maze}.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        style=figure_style(study),
    script:
        "../scripts/plot_review.py"


rule check_course:
    """Check what the PyRat course says about winning positions."""
    input:
        stamp=plan.stamp("check_course"),
    output:
        claims="results/mazes/claims.parquet",
    log:
        "results/logs/check_course.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        small=lambda w: shipped_maze("4x3-3-cheeses"),
        full_size=lambda w: shipped_maze("15x11-7-cheeses"),
    script:
        "../scripts/check_course.py"


rule measure_growth:
    """Solve the course's size of maze with more and more cheese."""
    input:
        stamp=plan.stamp("measure_growth"),
    output:
        growth="results/mazes/growth.parquet",
    log:
        "results/logs/measure_growth.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        seed=study.config.seed,
    script:
        "../scripts/measure_growth.py"


rule plot_growth:
    """Draw the arena's size and the solving time against the number of cheeses."""
    input:
        growth=rules.measure_growth.output.growth,
        stamp=plan.stamp("plot_growth"),
    output:
        figures=figure_files(study, "mazes", "growth", category="PyRat"),
    log:
        "results/logs/plot_growth.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        style=figure_style(study),
    script:
        "../scripts/plot_growth.py"


rule mazes:
    input:
        expand([*rules.solve_maze.output, *rules.plot_maze.output], maze=study.mazes),
        expand(
            rules.plot_review.output,
            maze=[n for n, p in study.mazes.items() if p.moves is not None],
        ),
        # These belong to the shipped study, as the reproduction table does.
        rules.check_course.output if study.claims else [],
        [*rules.measure_growth.output, *rules.plot_growth.output] if study.claims else [],
    localrule: True
