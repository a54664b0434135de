"""Play one pair of bots on some consecutive mazes."""

from ladderlab.workflow.script import run_script

from pathlib import Path
from typing import Any

from ladderlab.pyrat.tournaments.play import play_pair, probe
from ladderlab.pyrat.tournaments.spec import Conditions, Entrant
from ladderlab.workflow.store import label
from ladderlab.workflow.tables import write_table


def play_matches(
    pair: list[dict[str, str]], conditions: dict[str, Any], first: str, mazes: str, matches: Path
) -> None:
    entrants, numbers = [Entrant(**bot) for bot in pair], range(int(first), int(first) + int(mazes))
    played = play_pair(entrants, Conditions(**conditions), numbers)
    probes = {bot.shipped: probe(bot.shipped) for bot in entrants if bot.shipped}
    write_table(matches, played, **conditions, probes=probes, file=label(matches))


if __name__ == "__main__":
    run_script(play_matches, globals()["snakemake"])
