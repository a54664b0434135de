"""The files for a manuscript: numbers, tables, figures, and an example that uses them."""

import json
import zipfile
from collections.abc import Mapping
from pathlib import Path

import jinja2

from ladderlab.atomic import atomic
from ladderlab.publishing import latex
from ladderlab.publishing.listing import Listing
from ladderlab.publishing.names import ascii_path
from ladderlab.publishing.results import Results

_TEMPLATES = Path(__file__).with_name("paper_templates")
_BEST_FORMAT_FIRST = (".pdf", ".png", ".svg")


def paper_files(results: Results, listings: Mapping[str, Listing]) -> dict[str, bytes]:
    """The content of each file, by its path in the folder."""
    macros, figures = latex.Macros(listings.values(), _captions(results)), _figures(results)
    texts = {
        "numbers.tex": macros.definitions(),
        "example.tex": _example(listings, macros, figures),
    }
    for name, listing in listings.items():
        texts |= {
            f"tables/{name}.tex": latex.table(listing),
            f"tables/{name}.csv": listing.as_csv(),
        }
    copies = {path.as_posix(): (results.root / path).read_bytes() for path in figures}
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
    """The words of each figure that was made without its title or its footer."""
    captions = {}
    for path in (path for path in results.files if path.parts[0] == "captions"):
        words = json.loads((results.root / path).read_bytes())
        title, footer = (
            words[part].replace("\N{LEFT-TO-RIGHT MARK}", "") for part in ("title", "footer")
        )
        sentence = title if title.endswith((".", "?", "!")) else f"{title}."
        name = path.relative_to("captions").with_suffix("").as_posix()
        captions["figure", name] = {
            "Title": title,
            "Footer": footer,
            "Caption": f"{sentence} {footer}",
        }
    return captions


def _figures(results: Results) -> list[Path]:
    """Every figure, in the one format that serves LaTeX best."""
    figures = [path for path in results.files if path.parts[0] == "figures"]
    by_format = ([path for path in figures if path.suffix == kind] for kind in _BEST_FORMAT_FIRST)
    return next(filter(None, by_format), [])


def _example(listings: Mapping[str, Listing], macros: latex.Macros, figures: list[Path]) -> str:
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
    prefix = macros.prefixes["board", board["board"]] if board else ""
    return environment.get_template("example.tex").render(
        listings=listings,
        ascii_path=ascii_path,
        captioned={
            name: start for (kind, name), start in macros.prefixes.items() if kind == "figure"
        },
        board=board,
        experiments={
            name: start for (kind, name), start in macros.prefixes.items() if kind == "experiment"
        },
        sweep=listings["sweeps"].rows[0] if board else {},
        macro=lambda name: f"\\{prefix}{name}{{}}",
        figures={p.with_suffix("").as_posix(): p.as_posix() for p in figures if p.suffix != ".svg"},
    )
