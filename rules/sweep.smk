# What one jump more or fewer would do to each board.


rule sweep_jumps:
    """Solve every removal and every legal addition."""
    input:
        ticket=ticket("sweep_jumps"),
        board=board_file,
    output:
        sweep="results/boards/{board}/sweep.parquet",
    log:
        "results/logs/sweep_jumps/{board}.log",
    localrule: True
    threads: 1
    resources:
        mem_mb=doubling(1000),
        runtime=doubling(10),
    params:
        job=describe,
    shell:
        RUN_SCRIPT


rule confirm_sweep:
    """Play the boards with the most striking changes."""
    input:
        ticket=ticket(
            "confirm_sweep",
            games=lambda w: min(study.games[w.board], 2_000_000),
            seed=settings.seed,
            turn_cap=settings.turn_cap,
        ),
        board=board_file,
        sweep=rules.sweep_jumps.output.sweep,
    output:
        confirmed="results/boards/{board}/sweep_confirmed.parquet",
    log:
        "results/logs/confirm_sweep/{board}.log",
    localrule: True
    threads: 1
    resources:
        mem_mb=doubling(1000),
        runtime=doubling(10),
    params:
        job=describe,
    shell:
        RUN_SCRIPT


rule sweep:
    input:
        for_every_board(*rules.sweep_jumps.output, *rules.confirm_sweep.output),
    localrule: True
