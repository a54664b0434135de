# The report, and the words with which a run ends.

import sys

from ladderlab.workflow.digests import digest

PUBLISHED = [
    *rules.summarise.output,
    *rules.exact.input,
    *rules.simulation.input,
    *rules.sweep.input,
    *rules.players.input,
    *rules.figures.input,
    *rules.designs.input,
    *rules.mazes.input,
    *rules.choices.input,
    *rules.campaigns.input,
    *expand(rules.summarise_campaign.output.overview, campaign=campaigns),
    *rules.claims.input,
]
# As plain paths, without the marks that they carry as other rules' outputs.
PUBLISHED = [f"{path}" for path in PUBLISHED if Path(path).suffix]


rule write_report:
    """Put everything that the config asked for on one page."""
    input:
        ticket=ticket("write_report", files=digest(PUBLISHED)),
        published=PUBLISHED,
    output:
        page=report("results/report.html", category="Overview"),
        closing_words="results/headlines.txt",
    log:
        "results/logs/write_report.log",
    localrule: True
    threads: 1
    resources:
        mem_mb=doubling(1000),
        runtime=doubling(10),
    params:
        job=describe,
    shell:
        RUN_SCRIPT


onsuccess:
    # After a run for some other target, the headlines may be old.
    if any(job.name == "write_report" for job in workflow.dag.jobs):
        page, closing_words = map(Path, rules.write_report.output)
        print(
            f"\n{closing_words.read_text('utf-8')}\nReport: {page.resolve()}\n", file=sys.stderr
        )
