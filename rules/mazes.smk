# PyRat: each maze solved, each saved game reviewed, and the course's claims checked.

from ladderlab.pyrat.planning import shipped_maze

MAZES, RUN = study.leaves["pyrat"].mazes, plan.invocation


wildcard_constraints:
    maze=one_of(MAZES),


rule solve_maze:
    """Solve one maze, play out a sure win, and review the game if the maze came from one."""
    input:
        stamp=plan.stamp(
            "solve_maze", check=lambda w: MAZES[w.maze].check_memory(RUN.is_local, RUN.is_dry)
        ),
    output:
        tables=tables("mazes/{maze}", "summary", "starts", "odds", "forced_win", "review"),
    log:
        "results/logs/solve_maze/{maze}.log",
    conda:
        ENVIRONMENT
    resources:
        **needs(mem_mb=1000, runtime=30, fixed_mb=lambda w: MAZES[w.maze].megabytes),
    params:
        layout=lambda w: MAZES[w.maze].maze.as_dict(),
        moves=lambda w: MAZES[w.maze].moves,
    script:
        "../scripts/solve_maze.py"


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


rule mazes:
    input:
        expand([*rules.solve_maze.output, *figure_files(study, "plot_maze")], maze=MAZES),
        expand(
            figure_files(study, "plot_review"),
            maze=[n for n, p in MAZES.items() if p.moves is not None],
        ),
        # These belong to the shipped study, as the reproduction table does.
        rules.check_course.output if study.claims else [],
        [*rules.measure_growth.output, *figure_files(study, "plot_growth")] if study.claims else [],
    localrule: True
