# The report, and the files for a manuscript.

from ladderlab.plot.figures.registry import leaf_sources
from ladderlab.workflow.wiring.rules import check_own_files

PUBLISHED = published(
    rules.summarise.output,
    rules.exact.input,
    rules.simulation.input,
    rules.sweep.input,
    rules.sensitivity.input,
    rules.comparisons.input,
    rules.players.input,
    rules.excitement.input,
    rules.figures.input,
    rules.designs.input,
    rules.mazes.input,
    rules.tournaments.input,
    rules.choices.input,
    rules.models.input,
    rules.overview.input,
    rules.campaigns.input,
    rules.claims.input,
)


rule publish:
    """Put everything on one page, and write macros, tables, figures and a manifest for a paper."""
    input:
        published=PUBLISHED,
        printable=expand(f"{rules.print_board.output.a4}", board=study.drawn),
        own_files=list(study.own_files),
        stamp=plan.stamp("publish", check=lambda w: check_own_files(plan)),
    output:
        page=report("results/report.html", category="Overview"),
        findings="results/headlines.txt",
        numbers="results/paper/numbers.tex",
        example="results/paper/example.tex",
        manifest="results/paper/manifest.json",
        archive="results/paper.zip",
    log:
        "results/logs/publish.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        config=lambda w: study.config.model_dump(mode="json", exclude={"extra"}),
        tracks=lambda w: study.tracks,
        own=lambda w: [result.as_setting() for result in study.config.publish],
        sources=leaf_sources(),
    script:
        "../scripts/publish.py"
