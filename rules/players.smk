# Races of several players on each board.


rule race_players:
    """Solve and play the race for each number of players."""
    input:
        ticket=ticket(
            "race_players",
            max_players=settings.max_players,
            races=settings.races,
            seconds_per_turn=settings.seconds_per_turn,
            seed=settings.seed,
            turn_cap=settings.turn_cap,
        ),
        board=board_file,
    output:
        tables=board_tables("players", "seats", "race_lengths", "pair_wins"),
    log:
        "results/logs/race_players/{board}.log",
    localrule: True
    threads: 1
    resources:
        mem_mb=doubling(1000),
        runtime=doubling(10),
    params:
        job=describe,
    shell:
        RUN_SCRIPT


rule players:
    input:
        for_every_board(*rules.race_players.output),
    localrule: True
