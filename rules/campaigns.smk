# Campaigns: many boards under a grid of rules, or every pair of changes to one board.

from ladderlab.workflow.batches import planned_file
from ladderlab.workflow.wiring.rules import doubling, figure_files, figure_style, one_of, study_of

study = study_of(workflow)
EXPERIMENTS = [name for name, plan in study.campaigns.items() if plan.levels]


wildcard_constraints:
    campaign=one_of(study.campaigns),
    experiment=one_of(EXPERIMENTS),
    pair_campaign=one_of(study.pair_campaigns),


rule analyse_batch:
    """Work out a batch of rows that the store lacks."""
    input:
        planned=lambda w: planned_file(w.batch),
    output:
        rows="results/store/{campaign_key,[0-9a-f]{20}}/batch-{batch,[0-9a-f]{20}}.parquet",
    log:
        "results/logs/analyse_batch/{campaign_key}/{batch}.log",
    resources:
        mem_mb=doubling(1000),
        runtime=doubling(30),
    params:
        permanent=True,
    script:
        "../scripts/analyse_batch.py"


rule merge_campaign:
    """Stream a campaign's batches into its dataset."""
    input:
        index=lambda w: study.campaigns[w.campaign].index,
        batches=lambda w: study.campaigns[w.campaign].results,
    output:
        dataset="results/campaigns/{campaign}/dataset.parquet",
    log:
        "results/logs/merge_campaign/{campaign}.log",
    localrule: True
    params:
        work=lambda w: study.campaigns[w.campaign].work,
        levels=lambda w: study.campaigns[w.campaign].level_columns,
    script:
        "../scripts/merge_campaign.py"


rule summarise_campaign:
    """Count a campaign's outcomes, and sample it for figures."""
    input:
        dataset=rules.merge_campaign.output.dataset,
    output:
        overview="results/campaigns/{campaign}/overview.parquet",
        sample="results/campaigns/{campaign}/sample.parquet",
    log:
        "results/logs/summarise_campaign/{campaign}.log",
    localrule: True
    params:
        work=lambda w: study.campaigns[w.campaign].work,
    script:
        "../scripts/summarise_campaign.py"


rule measure_effects:
    """Estimate each factor's effect and each pair's interaction, with intervals over boards."""
    input:
        dataset="results/campaigns/{experiment}/dataset.parquet",
    output:
        effects="results/campaigns/{experiment}/effects.parquet",
        cells="results/campaigns/{experiment}/cells.parquet",
    log:
        "results/logs/measure_effects/{experiment}.log",
    localrule: True
    params:
        work=lambda w: study.campaigns[w.experiment].work,
        levels=lambda w: study.campaigns[w.experiment].levels,
        response=lambda w: study.campaigns[w.experiment].response,
    script:
        "../scripts/measure_effects.py"


rule plot_effects:
    """Draw an experiment's effects, and the means that they come from."""
    input:
        effects=rules.measure_effects.output.effects,
        cells=rules.measure_effects.output.cells,
    output:
        figures=figure_files(
            study, "campaigns/{experiment}", "effects", "cells", category="Campaigns"
        ),
    log:
        "results/logs/plot_effects/{experiment}.log",
    localrule: True
    params:
        style=figure_style(study),
        title=lambda w: study.campaigns[w.experiment].title,
    script:
        "../scripts/plot_effects.py"


rule plot_campaign:
    """Draw a campaign's lengths, and its boards' outcomes."""
    input:
        overview=rules.summarise_campaign.output.overview,
        sample=rules.summarise_campaign.output.sample,
    output:
        figures=figure_files(
            study, "campaigns/{campaign}", "lengths", "outcomes", "climb", category="Campaigns"
        ),
    log:
        "results/logs/plot_campaign/{campaign}.log",
    localrule: True
    params:
        style=figure_style(study),
        title=lambda w: study.campaigns[w.campaign].title,
    script:
        "../scripts/plot_campaign.py"


rule sweep_pairs:
    """Solve one part of the pairs of changes, and keep the strongest."""
    output:
        pairs="results/campaigns/{pair_campaign}/parts/{part,[0-9]+}.parquet",
    log:
        "results/logs/sweep_pairs/{pair_campaign}/{part}.log",
    resources:
        mem_mb=doubling(1000),
        runtime=doubling(30),
    params:
        board=lambda w: study.pair_campaigns[w.pair_campaign].board.as_dict(),
        part_count=lambda w: study.pair_campaigns[w.pair_campaign].parts,
        keep=lambda w: study.pair_campaigns[w.pair_campaign].keep,
    script:
        "../scripts/sweep_pairs.py"


rule merge_pairs:
    """Rank the pairs of all parts, and test the effect of crowding a ladder's run-up."""
    input:
        parts=lambda w: expand(
            rules.sweep_pairs.output, **w, part=range(study.pair_campaigns[w.pair_campaign].parts)
        ),
    output:
        pairs="results/campaigns/{pair_campaign}/pairs.parquet",
        run_up="results/campaigns/{pair_campaign}/crowding.parquet",
    log:
        "results/logs/merge_pairs/{pair_campaign}.log",
    localrule: True
    params:
        board=lambda w: study.pair_campaigns[w.pair_campaign].board.as_dict(),
        keep=lambda w: study.pair_campaigns[w.pair_campaign].keep,
    script:
        "../scripts/merge_pairs.py"


rule plot_pairs:
    """Draw the strongest pairs, and the effect of crowding."""
    input:
        pairs=rules.merge_pairs.output.pairs,
        run_up=rules.merge_pairs.output.run_up,
    output:
        figures=figure_files(
            study, "campaigns/{pair_campaign}", "pairs", "crowding", category="Campaigns"
        ),
    log:
        "results/logs/plot_pairs/{pair_campaign}.log",
    localrule: True
    params:
        style=figure_style(study),
    script:
        "../scripts/plot_pairs.py"


rule campaigns:
    input:
        expand(rules.merge_campaign.output, campaign=study.campaigns),
        expand(rules.summarise_campaign.output, campaign=study.campaigns),
        expand(rules.plot_campaign.output, campaign=study.campaigns),
        expand(rules.measure_effects.output, experiment=EXPERIMENTS),
        expand(rules.plot_effects.output, experiment=EXPERIMENTS),
        [
            expand(rules.sweep_pairs.output, pair_campaign=name, part=range(plan.parts))
            for name, plan in study.pair_campaigns.items()
        ],
        expand(rules.merge_pairs.output, pair_campaign=study.pair_campaigns),
        expand(rules.plot_pairs.output, pair_campaign=study.pair_campaigns),
    localrule: True
