"""Write the report, the findings with which a run ends, and the files for a manuscript."""

from ladderlab.workflow.script import run_script

import json
from pathlib import Path
from typing import Any

from ladderlab.base.sources import meaning_digest
from ladderlab.plot.figures.registry import groups, leaf_sources
from ladderlab.report.contents import all_listings
from ladderlab.report.findings import headlines
from ladderlab.report.own_results import own_chapter
from ladderlab.report.paper import describe_run, paper_files, write_archive
from ladderlab.report.report import report_page
from ladderlab.report.results import Results
from ladderlab.workflow.receipts import SCRIPTS, code_digest


def publish(
    published: list[Path],
    printable: list[Path],
    config: dict[str, Any],
    tracks: dict[str, Any],
    own: list[dict[str, Any]],
    page: Path,
    findings: Path,
    manifest: Path,
    archive: Path,
) -> dict[Path, bytes]:
    results = Results(page.parent, [*published, *printable], own_chapter(own))
    results.tracks = tracks
    listings, home = all_listings(results), manifest.parent
    paper = {home / name: content for name, content in paper_files(results, listings).items()}
    store = {
        name: results.table(f"boards/{name}/simulation").attrs["store"] for name in results.boards
    }
    record = describe_run(results, paper, {"config": config, "code": _code(), "store": store})
    paper[manifest] = (json.dumps(record, indent=1, ensure_ascii=False) + "\n").encode()
    write_archive(archive, home, paper)
    texts = {page: report_page(results, listings), findings: headlines(listings, results.findings)}
    return paper | {path: text.encode() for path, text in texts.items()}


def _code() -> dict[str, str]:
    """A digest for each rule, with the code that its script loads by name."""
    code = {script.stem: meaning_digest(script) for script in SCRIPTS.glob("*.py")}
    code["publish"] = code_digest("publish", leaf_sources(), meaning_digest)
    for rule, group in groups().items():
        drawings = sorted({entry.source for entry in group.figures.values()})
        code[rule] = code_digest("draw_figures", drawings, meaning_digest)
    return dict(sorted(code.items()))


if __name__ == "__main__":
    run_script(publish, globals()["snakemake"])
