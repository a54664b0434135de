"""How much choice matters: what best play gains on other policies, and how often it decides."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from ladderlab.analysis.games import Pairing
from ladderlab.analysis.played_excitement import share_of, watch_tokens
from ladderlab.analysis.races import analyse_race
from ladderlab.base.errors import InputError
from ladderlab.base.estimate import Estimate
from ladderlab.boards.model import Board
from ladderlab.exact.choices.games import solve_game
from ladderlab.exact.durations import Race
from ladderlab.exact.game_chain import GameChain
from ladderlab.exact.race_chain import NotSolved
from ladderlab.game.board_games import game_of, is_game
from ladderlab.game.games import Game
from ladderlab.game.models import Model
from ladderlab.game.policies import EMPTY_DECISION, Policy, as_policies, check_policies, name_of
from ladderlab.simulation.limits import MAX_SEED, checked

_RACES = 50_000
"""For each figure of a board whose best play is solved, but whose states are too many to list."""


@dataclass(frozen=True)
class Skill:
    """What the choices of a game are worth."""

    best_against: Mapping[str, float]
    """For two seats: the chance that best play beats each policy, over both orders of seats."""
    decisions: float
    """The mean times in a game, under best play, that a player has two options or more."""
    empty_share: float
    """The share of those in which no option changes the chance of winning by over 0.001."""
    alone: Mapping[str, float] = field(default_factory=dict)
    """For one seat: the chance of a win under "best" and under each policy."""
    method: Literal["exact", "simulated"] = "exact"
    estimates: Mapping[str, Estimate] = field(default_factory=dict)
    """The figures that were simulated, by their names in `row`."""

    def row(self) -> dict[str, Any]:
        """The figures as plain values, with the ends of any intervals."""
        row: dict[str, Any] = {f"best_against_{name}": p for name, p in self.best_against.items()}
        row |= {f"{name}_alone": chance for name, chance in self.alone.items()}
        row |= {"decisions": self.decisions, "empty_share": self.empty_share}
        for name, estimate in self.estimates.items():
            row |= estimate.columns(name)
        return row


def analyse_skill(
    board: Board | Model | Game, players: int | None = None, *, against: Any = None, seed: int = 0
) -> Skill:
    """`best_against` each policy, the number of `decisions` in a game, and their `empty_share`.

    `against` lists policies: by default "random", and "greedy" if the game has `progress`.
    `seed` is for any races that have to be played.
    """
    seed = checked("seed", seed, 0, MAX_SEED)
    if isinstance(board, Board) and not is_game(board):
        return _without_choices(analyse_race(board, players, seed=seed), _rivals(against, board))
    game = game_of(board, players)
    rivals = _rivals(against, game)
    check_policies(game, list(rivals.values()))
    try:
        found, weights = (best := Pairing(game, "best")).exact()
    except NotSolved:
        if best.compiled and best.names:
            return _played(best, best.compiled, rivals, seed)
        found = None  # playing it is refused at the first choice
    if found is None or not found.has_choices:
        return _without_choices(analyse_race(game, seed=seed), rivals)
    graph, worth = found.graph, solve_game(game)._worth
    moves = GameChain(graph.under(weights), game.seats).state_visits * (graph.options.lengths > 1)
    empty = graph.most(worth) + graph.most(-worth) <= EMPTY_DECISION
    decisions = float(moves.sum())
    counts = decisions, float(moves @ empty) / decisions if decisions else math.nan

    def wins(seat: int, *policies: Policy) -> float:
        found, weights = Pairing(game, policies).exact()
        return float(GameChain(found.graph.under(weights), game.seats).seat_wins[seat])

    if game.seats == 1:
        alone = {name: wins(0, policy) for name, policy in ({"best": "best"} | rivals).items()}
        return Skill({}, *counts, alone)
    beats = {name: (wins(0, "best", p) + wins(1, p, "best")) / 2 for name, p in rivals.items()}
    return Skill(beats, *counts)


def _played(best: Pairing, board: Board, rivals: Mapping[str, Policy], seed: int) -> Skill:
    _, (decisions, empty) = watch_tokens(board, best.seating(), _RACES, seed, None)
    found = {"decisions": Estimate.of_values(decisions, of="races")}
    found["empty_share"] = share_of(empty, decisions)
    one, other = ((seed + later) % (MAX_SEED + 1) for later in (1, 2))
    for name, rival in rivals.items():
        games = None if callable(rival) else _RACES // 2
        first = analyse_race(best.game, policies=["best", rival], games=games, seed=one)
        second = analyse_race(best.game, policies=[rival, "best"], games=first.games, seed=other)
        played = 2 * (first.games or 0)
        wins = round((first.seat_wins[0] + second.seat_wins[1]) / 2 * played)
        found[f"best_against_{name}"] = Estimate.of_share(wins, played, of="races")
    against = {name: found[f"best_against_{name}"].value for name in rivals}
    counts = found["decisions"].value, found["empty_share"].value
    return Skill(against, *counts, method="simulated", estimates=found)


def usual_rivals(game: Board | Game) -> list[Policy]:
    return ["random", "greedy"] if isinstance(game, Board) or game.progress else ["random"]


def _rivals(against: Any, game: Board | Game) -> dict[str, Policy]:
    policies = usual_rivals(game) if against is None else as_policies(against)
    rivals = {name_of(policy): policy for policy in policies}
    if any(rivals[name_of(policy)] != policy for policy in policies):
        raise InputError("two policies in `against` have one name; define each with its own")
    return rivals


def _without_choices(race: Race, rivals: Mapping[str, Policy]) -> Skill:
    """Every policy plays alike."""
    seats, won = len(race.seat_wins), race.estimates.get("win_probability")
    if seats > 2:
        return Skill({}, 0.0, math.nan, method=race.method)
    names = ["best", *rivals] if seats == 1 else list(rivals)
    chances = dict.fromkeys(names, (1 - race.nobody_wins) / seats)
    label = "{}_alone" if seats == 1 else "best_against_{}"
    estimates = {label.format(name): won.scaled(1 / seats) for name in names} if won else {}
    against, alone = ({}, chances) if seats == 1 else (chances, {})
    return Skill(against, 0.0, math.nan, alone, race.method, estimates)
