# Campaigns: many boards under a grid of rules, or every pair of changes to one board.

from ladderlab.workflow.batches import planned_file

EXPERIMENTS = [name for name, campaign in study.campaigns.items() if campaign.levels]


wildcard_constraints:
    campaign=one_of(study.campaigns),
    experiment=one_of(EXPERIMENTS),
    pair_campaign=one_of(study.pair_campaigns),


rule analyse_batch:
    """Work out a batch of rows that the store lacks."""
    input:
        planned=lambda w: ancient(str(planned_file(w.batch))),
        stamp=plan.stamp("analyse_batch"),
    output:
        rows=".snakemake/ladderlab/stored/{key}/batch-{batch,[0-9a-f]+}.parquet",
    log:
        "results/logs/analyse_batch/{key}/{batch}.log",
    conda:
        ENVIRONMENT
    resources:
        **needs(mem_mb=1000, runtime=30),
    script:
        "../scripts/analyse_batch.py"


rule merge_campaign:
    """Stream a campaign's batches into its dataset, count its outcomes and sample it."""
    input:
        index=lambda w: ancient(str(study.campaigns[w.campaign].index)),
        batches=lambda w: tickets(study.campaigns[w.campaign].results),
        stamp=plan.stamp("merge_campaign"),
    output:
        dataset="results/campaigns/{campaign}/dataset.parquet",
        overview="results/campaigns/{campaign}/overview.parquet",
        sample="results/campaigns/{campaign}/sample.parquet",
    log:
        "results/logs/merge_campaign/{campaign}.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        work=lambda w: study.campaigns[w.campaign].work,
        levels=lambda w: study.campaigns[w.campaign].level_columns,
    script:
        "../scripts/merge_campaign.py"


rule measure_effects:
    """Estimate each factor's effect and each pair's interaction, with intervals over boards."""
    input:
        dataset="results/campaigns/{experiment}/dataset.parquet",
        stamp=plan.stamp("measure_effects"),
    output:
        effects="results/campaigns/{experiment}/effects.parquet",
        cells="results/campaigns/{experiment}/cells.parquet",
    log:
        "results/logs/measure_effects/{experiment}.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        work=lambda w: study.campaigns[w.experiment].work,
        levels=lambda w: study.campaigns[w.experiment].levels,
        response=lambda w: study.campaigns[w.experiment].response,
    script:
        "../scripts/measure_effects.py"


rule sweep_pairs:
    """Solve one part of the pairs of changes, and keep the strongest."""
    input:
        stamp=plan.stamp("sweep_pairs"),
    output:
        pairs="results/campaigns/{pair_campaign}/parts/{part,[0-9]+}.parquet",
    log:
        "results/logs/sweep_pairs/{pair_campaign}/{part}.log",
    conda:
        ENVIRONMENT
    resources:
        **needs(mem_mb=1000, runtime=30),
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
        stamp=plan.stamp("merge_pairs"),
    output:
        pairs="results/campaigns/{pair_campaign}/pairs.parquet",
        run_up="results/campaigns/{pair_campaign}/crowding.parquet",
    log:
        "results/logs/merge_pairs/{pair_campaign}.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        board=lambda w: study.pair_campaigns[w.pair_campaign].board.as_dict(),
        keep=lambda w: study.pair_campaigns[w.pair_campaign].keep,
    script:
        "../scripts/merge_pairs.py"


rule campaigns:
    input:
        expand(rules.merge_campaign.output, campaign=study.campaigns),
        expand(figure_files(study, "plot_campaign"), campaign=study.campaigns),
        expand(rules.measure_effects.output, experiment=EXPERIMENTS),
        expand(figure_files(study, "plot_effects"), experiment=EXPERIMENTS),
        [
            expand(rules.sweep_pairs.output, pair_campaign=name, part=range(campaign.parts))
            for name, campaign in study.pair_campaigns.items()
        ],
        expand(rules.merge_pairs.output, pair_campaign=study.pair_campaigns),
        expand(figure_files(study, "plot_pairs"), pair_campaign=study.pair_campaigns),
    localrule: True
