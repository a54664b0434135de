# Every figure, made only from tables: a rule for each group of plot/figures/registry.yaml.

from ladderlab.plot.figures.registry import groups
from ladderlab.workflow.wiring.rules import figure_settings, figure_tables

for drawn in groups().values():

    rule:
        """Draw some figures of the registry."""
        name:
            drawn.rule
        input:
            **figure_tables(study, drawn),
            stamp=plan.stamp(drawn.rule, script="draw_figures"),
        output:
            figures=figure_files(study, drawn.rule, is_output=True),
        log:
            f"{Path('results/logs', drawn.rule, drawn.wildcard)}.log",
        priority: 0 if drawn.wildcard else LAST
        localrule: True
        conda:
            ENVIRONMENT
        params:
            **figure_settings(study, drawn),
        script:
            "../scripts/draw_figures.py"


rule tabulate_examples:
    """Tabulate matrix rows of the invented boards that explain the method."""
    input:
        stamp=plan.stamp("tabulate_examples"),
    output:
        examples="results/examples.parquet",
    log:
        "results/logs/tabulate_examples.log",
    priority: LAST
    localrule: True
    conda:
        ENVIRONMENT
    script:
        "../scripts/tabulate_examples.py"


rule figures:
    input:
        for_drawn_boards(study, *figure_files(study, "plot_board")),
        expand(
            figure_files(study, "plot_tokens"),
            token_board=[name for name in study.figures.boards if name in study.token_boards],
        ),
        figure_files(study, "plot_comparison"),
        rules.tabulate_examples.output,
    localrule: True
