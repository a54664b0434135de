# The reproduction table: published claims, computed again.

from ladderlab.workflow.claims import gather_claims

with plain_errors():
    published_claims = gather_claims(study.claims.values())


rule check_claims:
    """Compute each claim, and give a verdict."""
    input:
        ticket=ticket("check_claims", claims=published_claims),
    output:
        table="results/claims.parquet",
    log:
        "results/logs/check_claims.log",
    localrule: True
    threads: 1
    resources:
        mem_mb=doubling(1000),
        runtime=doubling(10),
    params:
        job=describe,
    shell:
        RUN_SCRIPT


rule claims:
    input:
        rules.check_claims.output if study.claims else [],
    localrule: True
