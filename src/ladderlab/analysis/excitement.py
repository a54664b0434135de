"""How exciting a race is: exactly for two players, and from races that are played for more."""

import logging
import math
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from typing import TYPE_CHECKING, Any, Literal, cast

from ladderlab.analysis.games import Pairing
from ladderlab.analysis.measures import MAX_MEETING_STATES, MAX_STATES, NEED_CHANCES
from ladderlab.analysis.played_excitement import Counted, count_excitement, estimates, watch_tokens
from ladderlab.analysis.races import MAX_PLAYERS, TOKEN_RACES
from ladderlab.base.errors import InputError
from ladderlab.base.estimate import Estimate
from ladderlab.base.fields import shown, suggestion
from ladderlab.boards.model import Board
from ladderlab.exact.analysis import analyse
from ladderlab.exact.excitement import TwoPlayerRace, standing
from ladderlab.exact.game_chain import TwoSeatGame
from ladderlab.exact.lone_game import LoneGame
from ladderlab.exact.race_chain import ListedChain, NotSolved
from ladderlab.exact.storage import MAX_SPARSE_MOVES, Limits, choose_chain
from ladderlab.game.board_games import game_of, is_game
from ladderlab.game.games import Game
from ladderlab.game.models import Model
from ladderlab.game.policies import by_seat
from ladderlab.simulation.limits import MAX_SEED, checked, checked_cap
from ladderlab.simulation.playing import STOPPED

if TYPE_CHECKING:
    import pandas as pd

MAX_GAMES, _USUAL_RACES = 10**7, 10**5
_LIMITS = Limits(
    states_apart=MAX_STATES, states_meeting=MAX_MEETING_STATES, listed_moves=MAX_SPARSE_MOVES
)


@dataclass(frozen=True, repr=False)
class Excitement:
    """What a race is like to watch. A figure that is not known is NaN."""

    players: int
    method: Literal["exact", "simulated"]
    mean_turns: float = math.nan
    """All players' turns, until one wins or nobody can."""
    lead_changes: float = math.nan
    favourite_changes: float = math.nan
    suspense: float = math.nan
    surprise: float = math.nan
    comeback: float = math.nan
    waiting_share: float = math.nan
    games: int | None = None
    """How many races were played; None if the figures are exact."""
    note: str = ""
    """Why they were played, or why one that applies is NaN."""
    _estimates: Mapping[str, Estimate] = field(default_factory=dict)

    def __repr__(self) -> str:
        how = f"{self.games:,} simulated races, 95% intervals" if self.games else self.method
        known = [name for name in FIGURES if not math.isnan(getattr(self, name))]
        figures = ", ".join(f"{name} {self._text(name)}" for name in known)
        return f"<Excitement of {self.players} players ({how}): {figures}>"

    def _text(self, name: str) -> str:
        estimate = self._estimates.get(name)
        return estimate.text() if estimate else f"{getattr(self, name):.6g}"

    def interval(self, name: str) -> tuple[float, float]:
        """The 95% interval of a figure. Both ends of an exact one are the figure itself."""
        if name not in FIGURES:
            raise InputError(f"there is no figure {shown(name)}; {suggestion(name, FIGURES)}")
        estimate = self._estimates.get(name)
        return (estimate.low, estimate.high) if estimate else (getattr(self, name),) * 2

    def table(self) -> "pd.DataFrame":
        """One row, as in the pipeline's table `excitement`."""
        import pandas as pd  # slow to import

        return pd.DataFrame([self.row()])

    def row(self) -> dict[str, Any]:
        """The figures as plain values, each that can be simulated with the ends of its interval."""
        row: dict[str, Any] = {"players": self.players, "method": self.method}
        row["races"] = self.games or 0
        for name in FIGURES:
            plain = Estimate(getattr(self, name), math.nan, math.nan, 0)
            estimate = self._estimates.get(name, plain)
            row |= {name: plain.value} if name in NEED_CHANCES else estimate.columns(name)
        return row


FIGURES = tuple(each.name for each in fields(Excitement) if each.type is float)


def analyse_excitement(
    board: Board | Model | Game,
    players: int | None = None,
    *,
    policies: Any = None,
    games: int | float | None = None,
    seed: int = 0,
    turn_cap: int | float | None = None,
) -> Excitement:
    """A race's `lead_changes`, `favourite_changes`, `suspense`, `surprise`, and more.

    `comeback` is the chance that the winner was last at half time, and `waiting_share` the share
    of turns lost to an overshoot. For two players all are exact. For more, or on a very large
    board, `games` races are played with `seed`, and the three that need winning chances are NaN.
    There are two players by default, and 100,000 games. `policies` are as for `analyse_race`.
    """
    games = None if games is None else checked("games", games, 1, MAX_GAMES)
    seed = checked("seed", seed, 0, MAX_SEED)
    if is_game(board):
        pairing = Pairing(game_of(board, players), policies)
        if pairing.game.seats < 2:
            fix = "use analyse_race for its length"
            raise InputError(f"a game of one seat has no race to watch; {fix}")
        return excitement_of(pairing, pairing.game.seats, games, seed, checked_cap(turn_cap))
    by_seat(policies, MAX_PLAYERS)  # there is nothing to pick, but a wrong name is still wrong
    players = checked("players", 2 if players is None else players, 2, MAX_PLAYERS)
    games = games or _USUAL_RACES
    found = excitement_of(analyse(board), players, games, seed, checked_cap(turn_cap))
    if found.games and found.games < games:
        logging.getLogger(__name__).warning("Races are long, so only %d were played.", found.games)
    return found


def excitement_of(
    race: LoneGame | Pairing,
    players: int,
    games: int | None,
    seed: int,
    turn_cap: int | None = None,
) -> Excitement:
    """Exact if it can be, and otherwise from so many races. It may raise `NotSolved`."""
    race = (isinstance(race, Pairing) and race.apart) or race
    try:
        if players > 2:
            raise NotSolved("only two players are solved")
        return solve_excitement(race)
    except NotSolved as reason:
        if games == 0:
            raise NotSolved(f"{reason}, and no races were played") from None
        note = f"Not solved, as {reason}."
    return replace(play_excitement(race, players, games, seed, turn_cap), note=note)


def solve_excitement(race: LoneGame | Pairing, names: tuple[str, ...] = FIGURES) -> Excitement:
    """These figures of a race of two, exactly. It may raise `NotSolved`."""
    solved = TwoSeatGame(*race.exact()) if isinstance(race, Pairing) else two_player_race(race)
    figures = {name: getattr(solved, name) for name in names if name not in _unknown(race)}
    unknown = math.isnan(figures.get("comeback", 0))
    return Excitement(2, "exact", **figures, note="Too long to follow for comebacks." * unknown)


def play_excitement(
    race: LoneGame | Pairing,
    players: int,
    games: int | None,
    seed: int,
    turn_cap: int | None = None,
) -> Excitement:
    """The figures that can be counted. Races that are not played to their end raise `NotSolved`."""
    unknown = _unknown(race)
    if isinstance(race, LoneGame):
        if turn_cap and (race.minimum or 0) > turn_cap:
            raise NotSolved(f"no race ends within {turn_cap:,} rounds; raise turn_cap")
        how = players, games or _USUAL_RACES, seed, turn_cap
        counted = count_excitement(race._table, standing(race), *how)
    elif race.compiled:
        counted, _ = watch_tokens(
            race.compiled, race.seating(), games or TOKEN_RACES, seed, turn_cap
        )
        unknown = set()
    else:
        played = race.play(games, seed, turn_cap, race.game.progress is not None)
        rounds = played.turns // (players if race.game.rounds else 1)
        watched = played.lead_changes, played.comeback > 0, played.winner == STOPPED
        counted = Counted(rounds, played.turns, 0 * rounds, *watched)
    if capped := int(counted.capped.sum()):
        races = f"{capped:,} of {len(counted.capped):,} races of {players} were still going"
        fix = "raise turn_cap" if turn_cap else "set a turn_cap far above that to wait for them"
        raise NotSolved(
            f"{races} after {counted.rounds.max():,} rounds; {fix}, or shorten the game"
        )
    found = {name: each for name, each in estimates(counted).items() if name not in unknown}
    values: dict[str, Any] = {name: estimate.value for name, estimate in found.items()}
    return Excitement(players, "simulated", **values, games=len(counted.turns), _estimates=found)


def _unknown(race: LoneGame | Pairing) -> set[str]:
    """Only a board's table says which moves overshoot, and with no `progress` nobody leads."""
    if isinstance(race, LoneGame):
        return set() if race._table.board else {"waiting_share"}
    return {"waiting_share", *(() if race.game.progress else ("lead_changes", "comeback"))}


def two_player_race(exact: LoneGame) -> TwoPlayerRace:
    """The race of two, with nothing worked out yet. It raises `NotSolved` if that is too large."""
    chain = choose_chain(exact, exact._table.starts_for(2), _LIMITS)
    return TwoPlayerRace(cast(ListedChain, chain), standing(exact))
