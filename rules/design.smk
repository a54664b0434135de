# Boards made to order: independent chains for each brief, and a map of what is possible.


FOR_EXCITEMENT = [name for name, brief in study.briefs.items() if brief.excitement]


wildcard_constraints:
    brief=one_of(study.briefs),


rule anneal_chain:
    """Run one chain, seeded by its index, so that adding chains keeps the old ones."""
    input:
        stamp=plan.stamp("anneal_chain"),
    output:
        trace="results/designs/{brief}/chains/{chain,[0-9]+}-trace.parquet",
        finds="results/designs/{brief}/chains/{chain,[0-9]+}-finds.parquet",
    log:
        "results/logs/anneal_chain/{brief}/{chain}.log",
    conda:
        ENVIRONMENT
    resources:
        **needs(mem_mb=1000, runtime=60),
    params:
        asked=lambda w: study.asked_of(w.brief, but=("title", "chains", "keep")),
        seed=study.config.seed,
    script:
        "../scripts/anneal_chain.py"


checkpoint choose_design:
    """Check the chains' boards with the exact solver, and keep the best few distinct ones."""
    input:
        finds=lambda w: expand(
            rules.anneal_chain.output.finds, **w, chain=range(study.briefs[w.brief].chains)
        ),
        traces=lambda w: expand(
            rules.anneal_chain.output.trace, **w, chain=range(study.briefs[w.brief].chains)
        ),
        stamp=plan.stamp("choose_design"),
    output:
        board="results/designs/{brief}/board.json",
        tables=tables("designs/{brief}", "candidates", "goals", "lengths", "traces"),
    log:
        "results/logs/choose_design/{brief}.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        asked=lambda w: study.asked_of(w.brief),
        seed=study.config.seed,
    script:
        "../scripts/choose_design.py"


rule map_frontier:
    """Search for the lowest and highest standard deviation at each mean."""
    input:
        stamp=plan.stamp("map_frontier"),
    output:
        frontier="results/designs/frontier.parquet",
    log:
        "results/logs/map_frontier.log",
    conda:
        ENVIRONMENT
    resources:
        **needs(mem_mb=1000, runtime=10),
    params:
        seed=study.config.seed,
    script:
        "../scripts/map_frontier.py"


rule map_trade_off:
    """Search for the fewest and the most lead changes at each length of race."""
    input:
        designed=expand(rules.choose_design.output.board, brief=FOR_EXCITEMENT),
        stamp=plan.stamp("map_trade_off"),
    output:
        trade_off="results/designs/trade_off.parquet",
    log:
        "results/logs/map_trade_off.log",
    conda:
        ENVIRONMENT
    resources:
        **needs(mem_mb=1000, runtime=10),
    params:
        seed=study.config.seed,
    script:
        "../scripts/map_trade_off.py"


rule frontier:
    input:
        [*rules.map_frontier.output, *figure_files(study, "plot_frontier")],
    localrule: True


rule trade_off:
    input:
        [*rules.map_trade_off.output, *figure_files(study, "plot_trade_off")],
    localrule: True


rule designs:
    input:
        expand(
            [*rules.choose_design.output, *figure_files(study, "plot_design")], brief=study.briefs
        ),
        [
            expand(rules.anneal_chain.output, brief=name, chain=range(brief.chains))
            for name, brief in study.briefs.items()
        ],
        rules.frontier.input if "frontier" in study.config.design_maps else [],
        rules.trade_off.input if "trade_off" in study.config.design_maps else [],
    localrule: True
