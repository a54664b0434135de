# Monte Carlo: shards in the store, merged and compared with the exact answer.


def shard_ticket(wildcards):
    # The key already covers the settings and the code, so the ticket's age says nothing.
    return ancient(ticket.for_job("simulate_shards", wildcards.key, study.shard_settings))


def shard_board(wildcards):
    path = study.game_file(wildcards.key)
    return path if path.startswith("results/designs/") else ancient(path)


rule simulate_shards:
    """Play one or more consecutive shards."""
    input:
        ticket=shard_ticket,
        board=shard_board,
    output:
        shards="results/store/{key,[0-9a-f]+}/{first,[0-9]+}-{games,[0-9]+}.parquet",
    log:
        "results/logs/simulate_shards/{key}/{first}-{games}.log",
    threads: 1
    resources:
        mem_mb=doubling(500),
        runtime=doubling(60),
    params:
        job=describe,
    shell:
        RUN_SCRIPT


rule compare_simulation:
    """Merge a board's shards, and test them against its chain."""
    input:
        ticket=ticket(
            "compare_simulation",
            key=lambda w: study.store_keys[w.board],
            games=lambda w: study.games[w.board],
            **study.shard_settings,
        ),
        board=board_file,
        shards=lambda w: study.shard_files(w.board),
    output:
        tables=board_tables("simulation", "simulated_lengths", "simulated_jumps"),
    log:
        "results/logs/compare_simulation/{board}.log",
    localrule: True
    threads: 1
    resources:
        mem_mb=doubling(1000),
        runtime=doubling(10),
    params:
        job=describe,
    shell:
        RUN_SCRIPT


rule keep_games:
    """Keep some games, and one race of two players, move by move."""
    input:
        ticket=ticket(
            "keep_games", games=settings.kept_games, seed=settings.seed, turn_cap=settings.turn_cap
        ),
        board=board_file,
    output:
        tables=board_tables("kept_games", "kept_race"),
    log:
        "results/logs/keep_games/{board}.log",
    localrule: True
    threads: 1
    resources:
        mem_mb=doubling(1000),
        runtime=doubling(10),
    params:
        job=describe,
    shell:
        RUN_SCRIPT


rule simulation:
    input:
        for_every_board(*rules.compare_simulation.output, *rules.keep_games.output),
    localrule: True
