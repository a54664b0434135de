# Races of several players on each board, and how exciting they are.

from ladderlab.simulation.limits import DEFAULT_EXACT_STATES

BYTES_A_JOINT_STATE = 130  # about what the Goose takes


wildcard_constraints:
    token_board=one_of(study.token_boards),


rule simulate_races:
    """Play one or more consecutive shards of races, for each number of players."""
    input:
        stamp=plan.stamp("simulate_races"),
    output:
        shards=".snakemake/ladderlab/stored/races/{key}/{first,[0-9]+}-{races,[0-9]+}.parquet",
    log:
        "results/logs/simulate_races/{key}/{first}-{races}.log",
    priority: 1  # a merge follows, and the figures wait for that
    conda:
        ENVIRONMENT
    resources:
        **needs(mem_mb=1000, runtime=60),
    params:
        game=lambda w: study.game_with_key(w.key),
        settings=lambda w: study.race_settings_of(study.name_with_key(w.key)),
    script:
        "../scripts/simulate_races.py"


rule race_players:
    """Solve the race for each number of players, test the stored races, and measure excitement."""
    input:
        board=BOARD,
        shards=stored_games(plan, study.race_files),
        stamp=plan.stamp("race_players"),
    output:
        tables=board_tables("players", "seats", "race_lengths", "pair_wins"),
        excitement="results/boards/{board}/excitement.parquet",
        chance="results/boards/{board}/winning_chance.parquet",
    log:
        "results/logs/race_players/{board}.log",
    priority: 1
    localrule: study.config.exact_states <= DEFAULT_EXACT_STATES
    conda:
        ENVIRONMENT
    resources:
        **needs(
            mem_mb=1000 + BYTES_A_JOINT_STATE * study.config.exact_states // 10**6,
            runtime=30 + study.config.exact_states // 10**6,
        ),
    params:
        exact_states=study.config.exact_states,
        excitement_players=study.config.excitement_players,
        excitement_races=study.config.excitement_races,
        seconds_per_turn=lambda w: study.pace_of(w.board),
        settings=study.race_settings,
    script:
        "../scripts/race_players.py"


rule race_tokens:
    """Tabulate the stored races of a board of several tokens, and measure their excitement."""
    input:
        shards=stored_games(plan, study.race_files),
        stamp=plan.stamp("race_tokens"),
    output:
        tables=board_tables("players", "seats", "race_lengths", "excitement"),
    log:
        "results/logs/race_tokens/{board}.log",
    wildcard_constraints:
        board=one_of(study.token_boards),
    priority: 1
    localrule: True
    conda:
        ENVIRONMENT
    params:
        given=lambda w: study.token_boards[w.board].as_dict(),
        excitement_players=study.config.excitement_players,
        excitement_races=study.config.excitement_races,
        seconds_per_turn=study.config.seconds_per_turn,
        settings=lambda w: study.race_settings_of(w.board),
    script:
        "../scripts/race_tokens.py"


rule sweep_excitement:
    """Solve a race of two after every change of one jump."""
    input:
        board=BOARD,
        stamp=plan.stamp("sweep_excitement"),
    output:
        sweep="results/boards/{board}/sweep_excitement.parquet",
    log:
        "results/logs/sweep_excitement/{board}.log",
    conda:
        ENVIRONMENT
    resources:
        **needs(mem_mb=1000, runtime=60),
    params:
        measures=list(study.config.sweep_excitement or ["lead_changes"]),
    script:
        "../scripts/sweep_excitement.py"


rule players:
    input:
        for_every_board(study, *rules.race_players.output),
        expand(rules.race_tokens.output, board=study.token_boards),
    localrule: True


rule excitement:
    input:
        rules.players.input,
        for_every_board(
            study, *rules.sweep_excitement.output if study.config.sweep_excitement else []
        ),
        for_drawn_boards(study, *figure_files(study, "plot_board", "winning_chance")),
    localrule: True
