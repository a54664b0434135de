# Boards made to order: independent chains for each brief, and a map of what is possible.

from ladderlab.design.brief import read_study_brief

with plain_errors():
    briefs = {
        name: read_study_brief(path, settings.seconds_per_turn)
        for name, path in study.briefs.items()
    }


wildcard_constraints:
    brief=one_of(briefs),


def brief_without(*keys):
    """A brief's settings, less those that a job does not use."""

    def asked(wildcards):
        brief = briefs[wildcards.brief]
        timed = any(goal.quantity.in_minutes for goal in brief.goals)
        unused = keys if timed else (*keys, "players", "seconds_per_turn")
        return {key: value for key, value in brief.as_dict().items() if key not in unused}

    return asked


def of_every_chain(path):
    return lambda w: expand(path, brief=w.brief, chain=range(briefs[w.brief].chains))


rule anneal_chain:
    """Run one chain, seeded by its index, so that adding chains keeps the old ones."""
    input:
        ticket=ticket(
            "anneal_chain", asked=brief_without("title", "chains", "keep"), seed=settings.seed
        ),
    output:
        trace="results/designs/{brief}/chains/{chain,[0-9]+}-trace.parquet",
        finds="results/designs/{brief}/chains/{chain,[0-9]+}-finds.parquet",
    log:
        "results/logs/anneal_chain/{brief}/{chain}.log",
    threads: 1
    resources:
        mem_mb=doubling(1000),
        runtime=doubling(60),
    params:
        job=describe,
    shell:
        RUN_SCRIPT


rule choose_design:
    """Check the chains' boards with the exact solver, and keep the best few distinct ones."""
    input:
        ticket=ticket("choose_design", asked=brief_without(), seed=settings.seed),
        finds=of_every_chain(rules.anneal_chain.output.finds),
        traces=of_every_chain(rules.anneal_chain.output.trace),
    output:
        board="results/designs/{brief}/board.json",
        boards=directory("results/designs/{brief}/boards"),
        tables=[
            f"results/designs/{{brief}}/{table}.parquet"
            for table in ("candidates", "goals", "lengths", "traces")
        ],
    log:
        "results/logs/choose_design/{brief}.log",
    localrule: True
    threads: 1
    resources:
        mem_mb=doubling(1000),
        runtime=doubling(10),
    params:
        job=describe,
    shell:
        RUN_SCRIPT


rule plot_design:
    """Draw a search, and its boards beside their lengths."""
    input:
        ticket=ticket("plot_design", style=FIGURE_SETTINGS),
        tables=rules.choose_design.output.tables,
    output:
        figures=figure_files(
            "designs/{brief}", "boards", "search", category="Designs", subcategory="{brief}"
        ),
    log:
        "results/logs/plot_design/{brief}.log",
    localrule: True
    threads: 1
    resources:
        mem_mb=doubling(1000),
        runtime=doubling(10),
    params:
        job=describe,
    shell:
        RUN_SCRIPT


rule map_frontier:
    """Search for the lowest and highest standard deviation at each mean."""
    input:
        ticket=ticket("map_frontier", seed=settings.seed),
    output:
        frontier="results/designs/frontier.parquet",
    log:
        "results/logs/map_frontier.log",
    threads: 1
    resources:
        mem_mb=doubling(1000),
        runtime=doubling(10),
    params:
        job=describe,
    shell:
        RUN_SCRIPT


rule plot_frontier:
    """Draw the frontier, with every board marked on it."""
    input:
        ticket=ticket("plot_frontier", style=FIGURE_SETTINGS, boards=study.names),
        frontier=rules.map_frontier.output.frontier,
        exact=for_every_board(*board_tables("exact")),
    output:
        figures=figure_files("designs", "frontier", category="Designs"),
    log:
        "results/logs/plot_frontier.log",
    localrule: True
    threads: 1
    resources:
        mem_mb=doubling(1000),
        runtime=doubling(10),
    params:
        job=describe,
    shell:
        RUN_SCRIPT


rule designs:
    input:
        expand([*rules.choose_design.output, *rules.plot_design.output], brief=briefs),
        rules.plot_frontier.output if briefs else [],
    localrule: True
