"""Write the report, the findings with which a run ends, and the files for a manuscript."""

from ladderlab.workflow.script import run_script

import json
from pathlib import Path
from typing import Any

from ladderlab.publishing.contents import all_listings
from ladderlab.publishing.findings import headlines
from ladderlab.publishing.manifest import describe_run
from ladderlab.publishing.paper import paper_files, write_archive
from ladderlab.publishing.report import report_page
from ladderlab.publishing.results import Results
from ladderlab.sources import meaning_digest
from ladderlab.workflow.receipts import SCRIPTS


def publish(
    published: list[Path],
    printable: list[Path],
    config: dict[str, Any],
    page: Path,
    findings: Path,
    manifest: Path,
    archive: Path,
) -> dict[Path, bytes]:
    results, home = Results(page.parent, [*published, *printable]), manifest.parent
    listings = all_listings(results)
    paper = {home / name: content for name, content in paper_files(results, listings).items()}
    code = {script.stem: meaning_digest(script) for script in sorted(SCRIPTS.glob("*.py"))}
    store = {
        name: results.table(f"boards/{name}/simulation").attrs["store"] for name in results.boards
    }
    record = describe_run(results, paper, {"config": config, "code": code, "store": store})
    paper[manifest] = (json.dumps(record, indent=1, ensure_ascii=False) + "\n").encode()
    write_archive(archive, home, paper)
    texts = {page: report_page(results, listings), findings: headlines(listings)}
    return paper | {path: text.encode() for path, text in texts.items()}


if __name__ == "__main__":
    run_script(publish, globals()["snakemake"])
