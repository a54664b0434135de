# The report, and the files for a manuscript.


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
    rules.campaigns.input,
    rules.claims.input,
)


rule publish:
    """Put everything on one page, and write macros, tables, figures and a manifest for a paper."""
    input:
        published=PUBLISHED,
        printable=for_every_board(study, f"{rules.print_board.output.a4}"),
        stamp=plan.stamp("publish"),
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
        config=study.config.model_dump(mode="json", exclude={"extra"}),
    script:
        "../scripts/publish.py"
