"""Parquet tables that say what they are: format version, board, rules and seed."""

import json
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pyarrow as pa
import pyarrow.parquet as pq
from pyarrow.json import ReadOptions, read_json

from ladderlab import __version__
from ladderlab.base.atomic import atomic
from ladderlab.base.errors import InputError
from ladderlab.boards.model import Board

if TYPE_CHECKING:
    import pandas as pd

FORMAT_VERSION = 1
_WRITING: dict[str, Any] = {"compression": "zstd", "write_page_checksum": True}


def load_board(path: Path) -> Board:
    """The board in a job's `board` input."""
    return Board.from_dict(json.loads(path.read_text("utf-8")))


def write_table(path: Path, table: Any, board: Board | None = None, /, **facts: Any) -> None:
    """Write a DataFrame, an Arrow table or a mapping of columns. Each fact is stored as JSON."""
    if hasattr(table, "iloc"):
        table = pa.Table.from_pandas(table, preserve_index=False)
    table = pa.table(table).replace_schema_metadata(_metadata(board, facts))
    with atomic(path) as partial:
        pq.write_table(table, partial, **_WRITING)


def table_of_rows(names: Sequence[str], rows: Iterable[Sequence[int | str]]) -> pa.Table:
    """Arrow imports pandas to read Python's values, which takes longer than most shards."""
    lines = (json.dumps(dict(zip(names, row, strict=True))) for row in rows)
    return read_json(pa.BufferReader("\n".join(lines).encode()), ReadOptions(use_threads=False))


def write_tables(
    paths: Iterable[Path], tables: Mapping[str, Any], *about: Any, **facts: Any
) -> None:
    """Write to each path the table that has its name, as `write_table` does."""
    for path in paths:
        write_table(path, tables[path.stem], *about, **facts)


def write_stream(path: Path, parts: Iterable[pa.Table], schema: pa.Schema, **facts: Any) -> None:
    """Write tables end to end, holding one at a time."""
    schema = schema.with_metadata(_metadata(None, facts))
    with atomic(path) as partial, pq.ParquetWriter(partial, schema, **_WRITING) as writer:
        for part in parts:
            writer.write_table(part)


def _metadata(board: Board | None, facts: Mapping[str, Any]) -> dict[str, str]:
    described = {"board": board.as_dict(), "rules": board.rules.as_dict()} if board else {}
    everything = {"format_version": FORMAT_VERSION, "ladderlab": __version__, **described, **facts}
    return {key: json.dumps(value, sort_keys=True) for key, value in everything.items()}


def read_arrow(path: Path) -> pa.Table:
    """A table, checked against its page checksums."""
    try:
        with pq.ParquetFile(path, page_checksum_verification=True) as file:
            table = file.read(use_threads=False)
    except (pa.ArrowException, OSError):
        raise _damaged(path) from None
    version = (table.schema.metadata or {}).get(b"format_version", b"")
    if not version.isdigit():
        raise InputError(f"{path}: not written by ladderlab; move it away and run again")
    if int(version) > FORMAT_VERSION:
        raise InputError(f"{path}: written in the newer format {int(version)}; upgrade ladderlab")
    return table


def _damaged(path: Path) -> InputError:
    return InputError(f"{path}: missing, cut short or damaged; delete it and run again")


def facts_of(table: pa.Table) -> dict[str, Any]:
    """What a table's metadata says."""
    return {key.decode(): json.loads(value) for key, value in table.schema.metadata.items()}


def read_facts(path: Path) -> dict[str, Any]:
    """What a file's metadata says, without reading its rows."""
    try:
        metadata = pq.read_schema(path).metadata or {}
        return {key.decode(): json.loads(value) for key, value in metadata.items()}
    except (pa.ArrowException, OSError, ValueError):
        raise _damaged(path) from None


def read_table(path: Path) -> "pd.DataFrame":
    """A table, with its metadata in `attrs`."""
    table = read_arrow(path)
    frame = table.to_pandas(use_threads=False)
    facts = facts_of(table).items()
    frame.attrs = {key: _Shared(fact) if isinstance(fact, dict) else fact for key, fact in facts}
    return frame


class _Shared(dict[str, Any]):
    """A fact that is only read. pandas would copy it in depth for every column that is taken."""

    def __deepcopy__(self, copies: dict[int, Any]) -> "_Shared":
        return self


def read_tables(paths: Iterable[Path], track: Any = None) -> dict[str, "pd.DataFrame"]:
    """Tables by name, as `write_tables` takes them. Their board is put on the `track`, if any."""
    tables = {path.stem: read_table(path) for path in paths}
    for table in tables.values() if track else ():
        if "board" in table.attrs:
            table.attrs["board"]["track"] = track
    return tables
