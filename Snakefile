# ladderlab: from board files to a paper's figures. See docs/architecture.md.


include: "rules/study.smk"
include: "rules/figures.smk"
include: "rules/exact.smk"
include: "rules/simulation.smk"
include: "rules/sweep.smk"
include: "rules/players.smk"
include: "rules/mazes.smk"
include: "rules/choices.smk"
include: "rules/design.smk"
include: "rules/summary.smk"
include: "rules/print.smk"
include: "rules/campaigns.smk"
include: "rules/claims.smk"
include: "rules/report.smk"
include: "rules/paper.smk"
include: "rules/benchmark.smk"


rule all:
    default_target: True
    input:
        rules.exact.input,
        rules.simulation.input,
        rules.sweep.input,
        rules.players.input,
        rules.mazes.input,
        rules.choices.input,
        rules.designs.input,
        rules.summarise.output,
        rules.figures.input,
        rules.printouts.input,
        rules.campaigns.input,
        rules.claims.input,
        rules.write_report.output,
        rules.write_paper.output,
    localrule: True
