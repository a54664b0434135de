# Boards to print and play.

from typing import get_args

from ladderlab.plot.printing.forms import Form
from ladderlab.workflow.wiring.rules import printed_tables


rule print_board:
    """Lay out one board, with its rules card, for A4 and for Letter."""
    input:
        tables=printed_tables(study),
        stamp=plan.stamp("print_board"),
    output:
        a4=report("results/print/{board}/a4.pdf", category="Boards", subcategory="{board}"),
        letter="results/print/{board}/letter.pdf",
        svg="results/print/{board}/board.svg",
        card="results/print/{board}/rules_card.pdf",
    log:
        "results/logs/print_board/{board}.log",
    wildcard_constraints:
        board=one_of(study.drawn),
    priority: LAST
    localrule: True
    conda:
        ENVIRONMENT
    params:
        track=lambda w: study.tracks.get(w.board),
        font=lambda w: study.config.figures.font,
        look=lambda w: study.printing.themes[study.printing.usual_theme],
    script:
        "../scripts/print_board.py"


rule print_form:
    """Print one board in one further form and theme."""
    input:
        tables=printed_tables(study),
        stamp=plan.stamp("print_form"),
    output:
        pdf="results/print/{board}/{theme}/{form}.pdf",
    log:
        "results/logs/print_form/{board}/{theme}/{form}.log",
    wildcard_constraints:
        board=one_of(study.drawn),
        theme=one_of(study.printing.themes),
        form=one_of(get_args(Form)),
    priority: LAST
    localrule: True
    conda:
        ENVIRONMENT
    params:
        track=lambda w: study.tracks.get(w.board),
        font=lambda w: study.config.figures.font,
        look=lambda w: study.printing.themes[w.theme],
        measures=lambda w: study.printing.measures.get((w.board, w.theme, w.form), {}),
    script:
        "../scripts/print_form.py"


rule printouts:
    input:
        expand(rules.print_board.output, board=study.drawn),
        [rules.print_form.output.pdf.format(**each._asdict()) for each in study.printing.measures],
    localrule: True
