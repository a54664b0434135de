"""The files for a manuscript: numbers, tables, figures, an example, and a manifest of the run."""

import hashlib
import io
import json
import platform
import re
import unicodedata
import zipfile
from collections.abc import Mapping
from importlib import metadata
from pathlib import Path, PurePosixPath
from typing import Any

import jinja2
import pyarrow.parquet as pq

from ladderlab import __version__
from ladderlab.base.atomic import atomic
from ladderlab.plot.figures.registry import entries_in
from ladderlab.report import latex
from ladderlab.report.listing import Listing, titled
from ladderlab.report.results import Results
from ladderlab.workflow.receipts import package_versions

_TEMPLATES = Path(__file__).with_name("paper_templates")
_BEST_FORMAT_FIRST = (".pdf", ".png", ".svg")
_UNUSED = ("previews", "print")
"""Folders that only the report draws on."""
_FACTS = ("ladderlab", "seed", "rules")


def paper_files(results: Results, listings: Mapping[str, Listing]) -> dict[str, bytes]:
    """The content of each file, by its path in the folder."""
    macros, figures = latex.Macros(listings.values(), _captions(results)), _figures(results)
    texts = {
        "numbers.tex": macros.definitions(),
        "example.tex": _example(results, listings, macros, list(figures)),
    }
    for name, listing in listings.items():
        texts |= {
            f"tables/{name}.tex": latex.table(listing),
            f"tables/{name}.csv": listing.as_csv(),
        }
    copies = {path.as_posix(): file.read_bytes() for path, file in figures.items()}
    files = {name: content.encode() for name, content in texts.items()} | copies
    return {ascii_path(name): content for name, content in files.items()}


def write_archive(path: Path, folder: Path, files: Mapping[Path, bytes]) -> None:
    """Zip some files of a folder, with no dates, so that the same files give the same bytes."""
    with atomic(path) as partial, zipfile.ZipFile(partial, "w") as archive:
        for file in sorted(files):
            entry = zipfile.ZipInfo(file.relative_to(folder).as_posix())
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, files[file], zipfile.ZIP_DEFLATED, compresslevel=1)


def _captions(results: Results) -> dict[tuple[str, str], dict[str, str]]:
    """The words of each figure that does not show them itself."""
    words_of = {e.name: (e.title, e.caption) for e in results.exhibits if e.image}
    for path in (path for path in results.files if path.parts[0] == "captions"):
        words = json.loads((results.root / path).read_bytes())
        title, footer = (
            words[part].replace("\N{LEFT-TO-RIGHT MARK}", "") for part in ("title", "footer")
        )
        words_of[path.relative_to("captions").with_suffix("").as_posix()] = title, footer
    return {
        ("figure", name): {"Title": title, "Footer": footer, "Caption": titled(title, footer)}
        for name, (title, footer) in words_of.items()
    }


def _figures(results: Results) -> dict[Path, Path]:
    """Every figure, in the one format that serves LaTeX best, by its path in the folder."""
    figures = [path for path in results.files if path.parts[0] == "figures"]
    by_format = ([path for path in figures if path.suffix == kind] for kind in _BEST_FORMAT_FIRST)
    files = {path: results.root / path for path in next(filter(None, by_format), [])}
    for exhibit in results.exhibits:
        if file := exhibit.pdf or exhibit.image:
            files[Path("figures", exhibit.name + file.suffix.lower())] = file
    return files


def _example(
    results: Results, listings: Mapping[str, Listing], macros: latex.Macros, figures: list[Path]
) -> str:
    # LaTeX's own braces and per cent signs leave no room for Jinja's usual marks.
    environment = jinja2.Environment(
        block_start_string="<%",
        block_end_string="%>",
        variable_start_string="<<",
        variable_end_string=">>",
        comment_start_string="<#",
        comment_end_string="#>",
        loader=jinja2.FileSystemLoader(_TEMPLATES),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    board = listings["boards"].rows[0] if "boards" in listings else None
    prefix = macros.prefixes_of("board")[board["board"]] if board else ""
    return environment.get_template("example.tex").render(
        listings=listings,
        entries_in=entries_in,
        exhibits=results.exhibits,
        in_paper=[name for chapter in results.chapters for name in chapter.in_paper],
        ascii_path=ascii_path,
        captioned=macros.prefixes_of("figure"),
        board=board,
        experiments=macros.prefixes_of("experiment"),
        sweep=listings["sweeps"].rows[0] if board else {},
        macro=lambda name: f"\\{prefix}{name}{{}}",
        figures={p.with_suffix("").as_posix(): p.as_posix() for p in figures if p.suffix != ".svg"},
    )


def ascii_name(name: str) -> str:
    """A file name that arXiv will not rename, which would hide it from LaTeX.

    `échelle` is `echelle-` and a digest, which keeps it apart from `echelle` and `échellé`.
    """
    if name.isascii():
        return name
    plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    digest = hashlib.sha256(name.encode()).hexdigest()[:8]
    return f"{re.sub(r'[^A-Za-z0-9_]+', '-', plain).strip('-') or 'board'}-{digest}"


def ascii_path(path: str) -> str:
    whole = PurePosixPath(path)
    parts = map(ascii_name, whole.with_suffix("").parts)
    return "/".join(parts) + whole.suffix


def describe_run(
    results: Results, written: Mapping[Path, bytes], run: Mapping[str, Any]
) -> dict[str, Any]:
    """`run` is what only the Snakefile knows: the config, the code and the store's folders."""
    files = [results.root / path for path in results.files if path.parts[0] not in _UNUSED]
    versions = {"snakemake": metadata.version("snakemake"), **package_versions()}
    return {
        "versions": {"ladderlab": __version__, "python": platform.python_version(), **versions},
        **run,
        "boards": results.table("summary").attrs["board"],
        "files": {
            path.relative_to(results.root).as_posix(): _describe(path, written)
            for path in sorted([*files, *written])
        },
    }


def _describe(path: Path, written: Mapping[Path, bytes]) -> dict[str, Any]:
    """A file's hash, and for a table the version, seed and rules that it was made with."""
    with io.BytesIO(written[path]) if path in written else path.open("rb") as file:
        sha256 = hashlib.file_digest(file, "sha256").hexdigest()
    facts = pq.read_schema(path).metadata if path.suffix == ".parquet" else {}
    known = {fact: json.loads(facts[fact.encode()]) for fact in _FACTS if fact.encode() in facts}
    return {"sha256": sha256, **known}
