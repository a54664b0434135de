# ladderlab: from board files to a paper's figures. See docs/architecture.md.

from ladderlab.workflow.wiring.dates import tickets
from ladderlab.workflow.wiring.plan import Plan
from ladderlab.workflow.wiring.rules import (
    BOARD,
    LAST,
    board_tables,
    figure_files,
    for_drawn_boards,
    for_every_board,
    needs,
    one_of,
    published,
    stored_games,
    tables,
)

plan = Plan.of(workflow, rules, checkpoints)
study, ENVIRONMENT = plan.study, plan.environment


envvars:
    "LADDERLAB_STUDY",  # set by the plan, so that a cluster's jobs get the study as it is now


include: "rules/boards.smk"
include: "rules/simulation.smk"
include: "rules/sweep.smk"
include: "rules/races.smk"
include: "rules/comparisons.smk"
include: "rules/print.smk"
include: "rules/design.smk"
include: "rules/mazes.smk"
include: "rules/tournaments.smk"
include: "rules/games.smk"
include: "rules/campaigns.smk"
include: "rules/claims.smk"
include: "rules/figures.smk"
include: "rules/publishing.smk"
include: "rules/benchmark.smk"


# In a user's Snakefile, a rule that comes before this module keeps its name and stays the default.
rule all:
    name:
        "all_results" if "all" in plan.invocation.rule_names else "all"
    default_target: not plan.invocation.rule_names
    input:
        plan.ask_for(
            PUBLISHED,
            rules.publish.output,
            rules.printouts.input,
            rules.boards.input,
            optional=[*rules.frontier.input, *rules.trade_off.input],
        ),
    localrule: True
