"""ladderlab: from board files to a paper's figures. See docs/architecture.md."""


include: "rules/study.smk"
include: "rules/figures.smk"
include: "rules/exact.smk"
include: "rules/simulation.smk"
include: "rules/sweep.smk"
include: "rules/players.smk"
include: "rules/summary.smk"


rule all:
    default_target: True
    input:
        rules.exact.input,
        rules.simulation.input,
        rules.sweep.input,
        rules.players.input,
        rules.summarise.output,
    localrule: True
