"""Solve or play one game under its policies, and measure how much choice matters in it."""

from ladderlab.workflow.script import run_script

from pathlib import Path
from typing import Any

from ladderlab.analysis.game_tables import NO_POLICY, game_tables, policy_table
from ladderlab.analysis.overview import described, model_title
from ladderlab.base.sources import source_file
from ladderlab.boards.model import Board
from ladderlab.formats.documents import Document
from ladderlab.game.games import MAX_STATES, ModelFile
from ladderlab.workflow.tables import write_tables


def analyse_game(
    game: str,
    given: dict[str, Any],
    policies: list[str],
    exact_states: int,
    races: int | None,
    seed: int,
    layers: list[Path],
    refusal: str,
    tables: list[Path],
) -> None:
    how, policy, note = (exact_states, races, seed), NO_POLICY, ""
    if "board" in given:
        board = Board.from_dict(given["board"])
        title, rules, facts = board.title or game, board.rules.describe(), given
        if layers or refusal:
            from ladderlab.workflow.layers import restore_layers  # Numba is slow to import

            restore_layers(board, layers, refusal)
        with Document(f"board '{game}'", None).blamed():
            made = game_tables(board, policies[:2], *how)
    else:
        file = ModelFile(source_file(given["model"]))
        title = model_title(file.path.stem, file.module.__doc__, given["parameters"])
        rules = described(given["parameters"])
        facts = {"model": file.path.name, "parameters": given["parameters"]}
        model = file.game(**given["parameters"])
        if model.max_states == MAX_STATES:  # the file sets no limit of its own
            model.max_states = exact_states
        with Document(f"{file.path}, as '{game}'", None).blamed():
            made = game_tables(model, list(map(file.policy, policies)), *how)
            if hasattr(file.module, "coordinates"):
                policy, note = policy_table(model, file.module.coordinates)
    made["summary"] = made["summary"].assign(name=game, title=title, rules=rules)
    write_tables(tables, made | {"policy": policy}, **facts, title=title, note=note, seed=seed)


if __name__ == "__main__":
    run_script(analyse_game, globals()["snakemake"])
