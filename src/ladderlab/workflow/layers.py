"""Files of solved layers: one value for each position, in the order of `game/ranks.py`."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ladderlab.base.errors import InputError
from ladderlab.boards.model import Board
from ladderlab.boards.paths import LayerName, solve_size
from ladderlab.exact.choices.tokens import Layers, Unproved, check_memory, latest
from ladderlab.game.policies import NoBestPlay
from ladderlab.workflow.store import label, layer_named
from ladderlab.workflow.tables import facts_of, read_arrow, write_table


def store_layer(path: Path, board: Board, finished: Sequence[Path], threads: int) -> None:
    """Solve the layer that belongs in a file. One that cannot be proved is stored as its reason."""
    name = layer_named(path)
    size = solve_size(board)
    check_memory(size.bytes_for(name), f"{size.positions[name]:,} positions")
    layers = Layers(board)
    try:
        _read_into(layers, finished).solve(name, threads)
    except Unproved as refusal:
        write_table(path, {"value": np.zeros(0)}, board, unproved=refusal.why, file=label(path))
        return
    facts = {"error": layers.errors[name], "order": _order(layers, name), "file": label(path)}
    write_table(path, {"value": layers.values[layers.spans[name]]}, board, **facts)


def restore_layers(board: Board, paths: Sequence[Path], refusal: str) -> None:
    """Let every question of this job take best play from these files, or else be refused it."""
    if refusal:
        latest[board] = NoBestPlay(refusal)
    elif paths:
        try:
            layers = _read_into(Layers(board), paths)
            for name in layers.spans:  # those too small to be stored
                layers.solve(name)
            latest[board] = layers
        except Unproved as unproved:
            latest[board] = Unproved(unproved.why)


def _read_into(layers: Layers, paths: Sequence[Path]) -> Layers:
    for path in paths:
        table, name = read_arrow(path), layer_named(path)
        facts = facts_of(table)
        if facts.get("file") == label(path) and "unproved" in facts:
            raise Unproved(facts["unproved"])
        if (facts.get("file"), facts.get("order")) != (label(path), _order(layers, name)):
            cause = "it holds another layer, or was solved by code that plays otherwise"
            raise InputError(f"{path}: {cause}; delete its folder and run again")
        parts = [part.to_numpy() for part in table["value"].chunks]
        np.concatenate(parts, out=layers.values[layers.spans[name]])
        layers.errors[name] = facts["error"]
    return layers


def _order(layers: Layers, name: LayerName) -> str:
    """A digest of the sides and their moves. Keys ignore the code, so this tells if it differs."""
    ranks = layers.ranks
    ways = (ranks.ways[field] for field in ranks.ways.dtype.names)
    parts = ranks.steps, ranks.met, ranks.row[name[1]], *ways
    return hashlib.sha256(b"".join(part.tobytes() for part in parts)).hexdigest()[:20]
