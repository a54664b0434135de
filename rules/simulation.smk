# Monte Carlo: shards in the store, merged and compared with the exact answer.

from ladderlab.workflow.store import KEY_DIGITS


wildcard_constraints:
    key=f"[0-9a-f]{{{KEY_DIGITS}}}",


rule simulate_shards:
    """Play one or more consecutive shards."""
    input:
        stamp=plan.stamp("simulate_shards"),
    output:
        shards=".snakemake/ladderlab/stored/{key}/{first,[0-9]+}-{games,[0-9]+}.parquet",
    log:
        "results/logs/simulate_shards/{key}/{first}-{games}.log",
    priority: 1  # a merge follows, and the figures wait for that
    conda:
        ENVIRONMENT
    resources:
        **needs(mem_mb=500, runtime=60),
    params:
        game=lambda w: study.game_with_key(w.key),
        settings=study.shard_settings,
    script:
        "../scripts/simulate_shards.py"


rule compare_simulation:
    """Merge a board's shards, test them against its chain, and keep some games move by move."""
    input:
        board=BOARD,
        shards=stored_games(plan, study.shard_files),
        stamp=plan.stamp("compare_simulation"),
    output:
        tables=board_tables("simulation", "simulated_lengths", "simulated_jumps", "convergence"),
        kept=board_tables("kept_games", "kept_race"),
    log:
        "results/logs/compare_simulation/{board}.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        settings=study.shard_settings,
        games=study.config.kept_games,
    script:
        "../scripts/compare_simulation.py"


rule summarise:
    """Give each board a row, and stop the run if a simulation disagrees with its chain."""
    input:
        exact=for_every_board(study, *board_tables("exact")),
        simulated=for_every_board(study, *board_tables("simulation")),
        choices=expand("results/choices/{name}/summary.parquet", name=study.choice_boards),
        stamp=plan.stamp("summarise"),
    output:
        summary="results/summary.parquet",
    log:
        "results/logs/summarise.log",
    priority: LAST
    localrule: True
    conda:
        ENVIRONMENT
    script:
        "../scripts/summarise.py"


rule simulation:
    input:
        for_every_board(study, *rules.compare_simulation.output),
    localrule: True
