# Campaigns: many boards under a grid of rules, or every pair of changes to one board.

import sys

from ladderlab.workflow.campaigns import plan_campaigns

with plain_errors():
    campaigns, pair_campaigns = plan_campaigns(study.campaigns, ticket)
campaign_with_key = {plan.key: plan for plan in campaigns.values()}
if workflow.is_main_process:
    for name, plan in (campaigns | pair_campaigns).items():
        print(f"Campaign {name}: {plan}", file=sys.stderr)


wildcard_constraints:
    campaign=one_of(campaigns),
    pair_campaign=one_of(pair_campaigns),


def batch_ticket(wildcards):
    # A batch's path covers its boards, settings and code, so the age of its inputs says nothing.
    work = campaign_with_key[wildcards.key].work
    return ancient(ticket.for_job("analyse_batch", wildcards.key, {"work": work}))


def paired_board(wildcards):
    board = pair_campaigns[wildcards.pair_campaign].board
    return ticket.keep(f"paired_boards/{wildcards.pair_campaign}", board.as_dict())


def pair_settings(wildcards):
    plan = pair_campaigns[wildcards.pair_campaign]
    return {"parts": plan.parts, "keep": plan.keep}


rule analyse_batch:
    """Analyse a batch of boards under every combination of rules and players."""
    input:
        ticket=batch_ticket,
        boards=lambda w: ancient(str(campaign_with_key[w.key].batch_file(w.batch))),
    output:
        rows="results/store/{key,[0-9a-f]+}/batch-{batch,[0-9a-f]+}.parquet",
    log:
        "results/logs/analyse_batch/{key}/{batch}.log",
    threads: 1
    resources:
        mem_mb=doubling(1000),
        runtime=doubling(30),
    params:
        job=describe,
    shell:
        RUN_SCRIPT


rule merge_campaign:
    """Stream a campaign's batches into its dataset."""
    input:
        ticket=ticket(
            "merge_campaign",
            key=lambda w: campaigns[w.campaign].key,
            work=lambda w: campaigns[w.campaign].work,
        ),
        index=lambda w: str(campaigns[w.campaign].index),
        batches=lambda w: campaigns[w.campaign].results,
    output:
        dataset="results/campaigns/{campaign}/dataset.parquet",
    log:
        "results/logs/merge_campaign/{campaign}.log",
    localrule: True
    threads: 1
    resources:
        mem_mb=doubling(1000),
        runtime=doubling(10),
    params:
        job=describe,
    shell:
        RUN_SCRIPT


rule summarise_campaign:
    """Count a campaign's outcomes, and sample it for figures."""
    input:
        ticket=ticket("summarise_campaign"),
        dataset=rules.merge_campaign.output.dataset,
    output:
        overview="results/campaigns/{campaign}/overview.parquet",
        sample="results/campaigns/{campaign}/sample.parquet",
    log:
        "results/logs/summarise_campaign/{campaign}.log",
    localrule: True
    threads: 1
    resources:
        mem_mb=doubling(1000),
        runtime=doubling(10),
    params:
        job=describe,
    shell:
        RUN_SCRIPT


rule plot_campaign:
    """Draw a campaign's lengths, and its boards' outcomes."""
    input:
        ticket=ticket(
            "plot_campaign", style=FIGURE_SETTINGS, title=lambda w: campaigns[w.campaign].title
        ),
        overview=rules.summarise_campaign.output.overview,
        sample=rules.summarise_campaign.output.sample,
    output:
        figures=figure_files(
            "campaigns/{campaign}", "lengths", "outcomes", "climb", category="Campaigns"
        ),
    log:
        "results/logs/plot_campaign/{campaign}.log",
    localrule: True
    threads: 1
    resources:
        mem_mb=doubling(1000),
        runtime=doubling(10),
    params:
        job=describe,
    shell:
        RUN_SCRIPT


rule sweep_pairs:
    """Solve one part of the pairs of changes, and keep the strongest."""
    input:
        ticket=ticket("sweep_pairs", plan=pair_settings),
        board=paired_board,
    output:
        pairs="results/campaigns/{pair_campaign}/parts/{part,[0-9]+}.parquet",
    log:
        "results/logs/sweep_pairs/{pair_campaign}/{part}.log",
    threads: 1
    resources:
        mem_mb=doubling(1000),
        runtime=doubling(30),
    params:
        job=describe,
    shell:
        RUN_SCRIPT


rule merge_pairs:
    """Rank the pairs of all parts, and test the effect of crowding a ladder's run-up."""
    input:
        ticket=ticket("merge_pairs", plan=pair_settings),
        board=paired_board,
        parts=lambda w: expand(
            rules.sweep_pairs.output.pairs, **w, part=range(pair_settings(w)["parts"])
        ),
    output:
        pairs="results/campaigns/{pair_campaign}/pairs.parquet",
        run_up="results/campaigns/{pair_campaign}/crowding.parquet",
    log:
        "results/logs/merge_pairs/{pair_campaign}.log",
    localrule: True
    threads: 1
    resources:
        mem_mb=doubling(1000),
        runtime=doubling(10),
    params:
        job=describe,
    shell:
        RUN_SCRIPT


rule plot_pairs:
    """Draw the strongest pairs, and the effect of crowding."""
    input:
        ticket=ticket("plot_pairs", style=FIGURE_SETTINGS),
        pairs=rules.merge_pairs.output.pairs,
        run_up=rules.merge_pairs.output.run_up,
    output:
        figures=figure_files("campaigns/{pair_campaign}", "pairs", "crowding", category="Campaigns"),
    log:
        "results/logs/plot_pairs/{pair_campaign}.log",
    localrule: True
    threads: 1
    resources:
        mem_mb=doubling(1000),
        runtime=doubling(10),
    params:
        job=describe,
    shell:
        RUN_SCRIPT


rule campaigns:
    input:
        expand(rules.plot_campaign.output, campaign=campaigns),
        expand(rules.merge_campaign.output, campaign=campaigns),
        expand(rules.plot_pairs.output, pair_campaign=pair_campaigns),
        expand(rules.merge_pairs.output, pair_campaign=pair_campaigns),
    localrule: True
