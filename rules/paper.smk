# The files for a manuscript.


def provenance(wildcards):
    scripts = sorted(path.stem for path in (PIPELINE / "scripts").glob("*.py"))
    return {
        "config": settings.model_dump(mode="json"),
        "code": {script: ticket.code(script) for script in scripts},
        "store": study.store_keys,
    }


rule write_paper:
    """Write macros, tables, figures, an example paper and the manifest."""
    input:
        ticket=ticket("write_paper", files=digest(PUBLISHED), provenance=provenance),
        published=PUBLISHED,
    output:
        numbers="results/paper/numbers.tex",
        example="results/paper/example.tex",
        folders=[directory("results/paper/tables"), directory("results/paper/figures")],
        manifest="results/paper/manifest.json",
        archive="results/paper.zip",
    log:
        "results/logs/write_paper.log",
    localrule: True
    threads: 1
    resources:
        mem_mb=doubling(1000),
        runtime=doubling(10),
    params:
        job=describe,
    shell:
        RUN_SCRIPT
