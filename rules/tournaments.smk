# Tournaments: PyRat bots against each other, over seeded mazes.

from ladderlab.workflow.tournaments import bots_megabytes

MATCH_WORK = {key: work for each in study.tournaments.values() for key, work in each.work.items()}


wildcard_constraints:
    tournament=one_of(study.tournaments),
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
        shards=lambda w: tickets(path for _, path in study.tournaments[w.tournament].shards),
        stamp=plan.stamp("merge_tournament"),
    output:
        tables=tables("tournaments/{tournament}", "matches", "pairings", "standings", "lost_wins"),
    log:
        "results/logs/merge_tournament/{tournament}.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        seats=lambda w: study.tournaments[w.tournament].shards,
        about=lambda w: study.tournaments[w.tournament].about,
    script:
        "../scripts/merge_tournament.py"


rule plot_tournament:
    """Draw the win rates with their intervals."""
    input:
        tables=tables("tournaments/{tournament}", "standings", "pairings"),
        stamp=plan.stamp("plot_tournament"),
    output:
        figures=figure_files(study, "tournaments/{tournament}", "rates", category="PyRat"),
    log:
        "results/logs/plot_tournament/{tournament}.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        style=figure_style(study),
    script:
        "../scripts/plot_tournament.py"


rule tournaments:
    input:
        expand(
            [*rules.merge_tournament.output, *rules.plot_tournament.output],
            tournament=study.tournaments,
        ),
    localrule: True
