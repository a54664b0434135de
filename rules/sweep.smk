# What one change would do to each board: a jump more or fewer, a moved end, a loaded die.


rule sweep_jumps:
    """Solve each change, and a race of two after the most striking ones or after all."""
    input:
        board=BOARD,
        stamp=plan.stamp("sweep_jumps"),
    output:
        sweep="results/boards/{board}/sweep.parquet",
        raced="results/boards/{board}/sweep_races.parquet",
        moves="results/boards/{board}/moved_ends.parquet",
        faces="results/boards/{board}/die_faces.parquet",
        dice="results/boards/{board}/loaded_dice.parquet",
    log:
        "results/logs/sweep_jumps/{board}.log",
    localrule: study.config.sweep_races != "all"
    conda:
        ENVIRONMENT
    resources:
        **needs(mem_mb=1000, runtime=60),
    params:
        which=study.config.sweep_races,
        exact_states=study.config.exact_states,
        loading=study.config.die_loading,
    script:
        "../scripts/sweep_jumps.py"


rule confirm_sweep:
    """Play the boards with the most striking changes."""
    input:
        board=BOARD,
        sweep=rules.sweep_jumps.output.sweep,
        stamp=plan.stamp("confirm_sweep"),
    output:
        confirmed="results/boards/{board}/sweep_confirmed.parquet",
    log:
        "results/logs/confirm_sweep/{board}.log",
    priority: LAST
    localrule: True
    conda:
        ENVIRONMENT
    params:
        games=lambda w: min(study.games[w.board], 2_000_000),
        seed=study.config.seed,
        turn_cap=study.config.turn_cap,
    script:
        "../scripts/confirm_sweep.py"


rule sweep:
    input:
        for_every_board(study, *rules.sweep_jumps.output, *rules.confirm_sweep.output),
    localrule: True


rule sensitivity:
    input:
        for_every_board(study, *rules.sweep_jumps.output),
        for_drawn_boards(study, *figure_files(study, "plot_board", "moved_ends", "loaded_die")),
    localrule: True
