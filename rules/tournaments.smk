# Tournaments: PyRat bots against each other, over seeded mazes.

from ladderlab.pyrat.planning import bots_megabytes

TOURNAMENTS = study.leaves["pyrat"].tournaments
MATCH_WORK = {key: work for each in TOURNAMENTS.values() for key, work in each.work.items()}


wildcard_constraints:
    tournament=one_of(TOURNAMENTS),
    pairing=one_of(MATCH_WORK),


rule play_matches:
    """Play one pair of bots on some consecutive mazes."""
    input:
        stamp=plan.stamp("play_matches"),
    output:
        matches=".snakemake/ladderlab/stored/{pairing}/matches-{first,[0-9]+}-{mazes,[0-9]+}.parquet",
    log:
        "results/logs/play_matches/{pairing}/{first}-{mazes}.log",
    conda:
        ENVIRONMENT
    resources:
        **needs(mem_mb=1000, runtime=60, fixed_mb=lambda w: bots_megabytes(MATCH_WORK[w.pairing])),
    params:
        pair=lambda w: MATCH_WORK[w.pairing]["pair"],
        conditions=lambda w: MATCH_WORK[w.pairing]["conditions"],
    script:
        "../scripts/play_matches.py"


rule merge_tournament:
    """Gather a tournament's matches, and work out the win rates."""
    input:
        shards=lambda w: tickets(path for _, path in TOURNAMENTS[w.tournament].shards),
        stamp=plan.stamp("merge_tournament"),
    output:
        tables=tables("tournaments/{tournament}", "matches", "pairings", "standings", "lost_wins"),
    log:
        "results/logs/merge_tournament/{tournament}.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        seats=lambda w: TOURNAMENTS[w.tournament].shards,
        about=lambda w: TOURNAMENTS[w.tournament].about,
    script:
        "../scripts/merge_tournament.py"


rule tournaments:
    input:
        expand(
            [*rules.merge_tournament.output, *figure_files(study, "plot_tournament")],
            tournament=TOURNAMENTS,
        ),
    localrule: True
