"""Draw one board's simulated games and its races, and animate them."""

from ladderlab.workflow.script import run_script

from collections.abc import Callable
from pathlib import Path
from typing import Any

from ladderlab.figures import animation, convergence, excitement, jumps, lengths, players
from ladderlab.figures.gifs import save_gif
from ladderlab.figures.style import save_each, use_style
from ladderlab.figures.tables import board_of
from ladderlab.workflow.tables import read_tables

DRAWINGS: dict[str, Callable[..., Any]] = {
    "players": players.players,
    "minutes": players.minutes,
    "seats": players.seats,
    "race_lengths": players.race_lengths,
    "pair_wins": players.pair_wins,
    "lengths": lengths.lengths,
    "jump_uses": jumps.jump_uses,
    "convergence": convergence.convergence,
    "winning_chance": lambda board, tables: excitement.winning_chance(
        board, tables["winning_chance"]
    ),
}
ANIMATIONS = {"cloud": animation.cloud, "race": animation.race}


def plot_games(
    exact: list[Path],
    games: list[Path],
    races: list[Path],
    style: dict[str, Any],
    figures: list[Path],
    animations: list[Path],
) -> None:
    use_style(**style)
    loaded = read_tables([*exact, *games, *races])
    board = board_of(loaded)
    save_each(DRAWINGS, figures, board, loaded)
    use_style(font=style["font"])  # they are for screens, whatever a journal asks
    for path in animations:
        save_gif(ANIMATIONS[path.stem](board, loaded), path)


if __name__ == "__main__":
    run_script(plot_games, globals()["snakemake"])
