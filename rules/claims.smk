# The reproduction table: published claims, computed again.

from ladderlab.workflow.claims import models_in


rule check_claims:
    """Compute each claim, and give a verdict."""
    input:
        stamp=plan.stamp("check_claims"),
    output:
        table="results/claims.parquet",
    log:
        "results/logs/check_claims.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        claims=lambda w: study.claims,
        sources=lambda w: models_in(study.claims),
    script:
        "../scripts/check_claims.py"


rule claims:
    input:
        rules.check_claims.output if study.claims else [],
    localrule: True
