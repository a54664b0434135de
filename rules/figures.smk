"""Pictures of each board, made only from its tables, and how every stage names its figures."""

FIGURE_SETTINGS = settings.figures.model_dump()


def figure_files(folder, *names, category, subcategory=None):
    """A rule's output for some figures: each in every format, and small for the HTML report.

    `folder` is under results/figures/. The categories place them in `snakemake --report`.
    """
    formats = sorted(set(settings.figures.formats), key=["png", "svg", "pdf"].index)
    paths = []
    for name in names:
        shown, *others = (f"results/figures/{folder}/{name}.{kind}" for kind in formats)
        paths += [report(shown, category=category, subcategory=subcategory), *others]
        paths.append(f"results/previews/{folder}/{name}.webp")
    return paths
