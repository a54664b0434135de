"""A game under some policies: exactly where its states fit, and otherwise by playing it."""

import logging
import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from ladderlab.boards.model import Board
from ladderlab.boards.paths import most_players, solve_size
from ladderlab.exact.choices.games import solve_game, weights_under
from ladderlab.exact.choices.solution import solve_choices
from ladderlab.exact.durations import NEVER, NOT_COUNTED, Duration, Race
from ladderlab.exact.game_chain import game_race
from ladderlab.exact.joint_race import solve_race
from ladderlab.exact.lone_game import LoneGame
from ladderlab.exact.race_chain import NotSolved
from ladderlab.game.board_games import BoardGame, why_no_race
from ladderlab.game.exploring import TooLarge, explored
from ladderlab.game.games import Game
from ladderlab.game.models import table_of
from ladderlab.game.options import Explored
from ladderlab.game.policies import (
    SOLVED,
    NoBestPlay,
    Picker,
    Policy,
    by_seat,
    check_policies,
    following,
    name_of,
    picker,
)
from ladderlab.game.rows import Floats
from ladderlab.simulation.limits import DEFAULT_EXACT_STATES
from ladderlab.simulation.playing import STOPPED, PlayedGames, play_games

if TYPE_CHECKING:
    from ladderlab.simulation.token_kernel import Seating


QUICK_POSITIONS, _SHORT_PATH = 20_000_000, 20
"""As many as are solved in some seconds. A longer path takes more sweeps, so allows fewer."""
_HEEDLESS = "random", "greedy"
"""These policies pick alike wherever the others stand, unless a move meets one."""


def quick_policy(board: Board, players: int, most: int | None = None) -> str | None:
    """Greedy, if best play on a board of several tokens is too much to solve unasked."""
    is_ranked = (
        board.several_tokens and board.rules.tokens > 1 and players == most_players(board, 2) == 2
    )
    if most is None:
        most = QUICK_POSITIONS * _SHORT_PATH // max(len(board.path(0)), _SHORT_PATH)
    return "greedy" if is_ranked and solve_size(board).total > most else None


class Pairing:
    """A game with a policy for each seat."""

    def __init__(self, game: Game, policies: Any) -> None:
        self.game, self.policies = game, by_seat(policies, game.seats)
        check_policies(game, self.policies)
        self._needs_solving = any(policy in SOLVED for policy in self.policies)
        self._fixed = following(game, list(map(self._picker, self.policies, range(game.seats))))
        self._weights: Floats | None = None
        self._has_choices = False
        self._with_tokens = game.board if game.board and game.board.several_tokens else None

    @property
    def compiled(self) -> Board | None:
        """The board, if it has several tokens and the compiled player has these policies."""
        board, known = self._with_tokens, ("random", "greedy", "best" * (self.game.seats == 2))
        is_known = all(policy in known for policy in self.policies)
        return board if board and (board.rules.tokens == 1 or is_known) else None

    @cached_property
    def apart(self) -> LoneGame | None:
        """Each seat's own game, if all play a board alike and none heeds the others."""
        policy, board = self.policies[0], self.game.board
        is_alike = policy in _HEEDLESS and self.policies.count(policy) == self.game.seats > 1
        if not (is_alike and board and not self._with_tokens) or why_no_race(board):
            return None
        alone = BoardGame(board, 1)
        self._has_choices = alone.own.options.size > len(alone.own.options)
        return LoneGame(table_of(alone.model_under(picker(alone, policy, 0))))

    def seating(self) -> "Seating":
        """The policies as the compiled player takes them. It may raise `NoBestPlay`."""
        from ladderlab.exact.choices.tokens import solved_layers  # Numba is slow to import
        from ladderlab.simulation.token_kernel import Solved

        assert self.compiled
        if self.compiled.rules.tokens == 1:  # nobody has anything to pick
            return ["random"] * self.game.seats
        layers = solved_layers(self.compiled) if self._needs_solving else None
        names = map(name_of, self.policies)
        return [Solved(layers.ranks, layers.values) if layers and n == "best" else n for n in names]

    @property
    def names(self) -> tuple[str, ...]:
        """Those of the policies, if any has been asked to pick."""
        asked = self._has_choices or "has chosen" in self._fixed._kept
        asked |= bool(self.compiled and self.compiled.rules.tokens > 1)
        return tuple(map(name_of, self.policies)) if asked else ()

    def exact(self, most: float = math.inf) -> tuple[Explored, Floats]:
        """Its states, and the chance of each option. It raises `NotSolved` if they are too many."""
        # Functions may keep to a small part of a game, and three seats' "best" is refused at once.
        if self._needs_solving:
            narrowed = self.game.seats > 2 and "reply" not in self.policies
        else:
            narrowed = any(map(callable, self.policies))
        game = self._fixed if narrowed and "states" not in self.game._kept else self.game
        try:
            found = explored(game, most)
        except TooLarge as refusal:
            raise NotSolved(refusal.why) from None
        self._has_choices = found.has_choices
        return found, weights_under(found, self.policies)

    def play(self, games: int | None, seed: int, *watching: Any) -> PlayedGames:
        local = all(policy in _HEEDLESS for policy in self.policies)
        played = play_games(self._fixed, games, seed, *watching, local=local)
        if (count := len(played.winner)) < (games or 0):
            logging.getLogger(__name__).warning("Games are long, so only %d were played.", count)
        return played

    def race(self, exact_states: float, games: int | None, seed: int) -> Race:
        """It raises `NotSolved` for a race that is left to the compiled player."""
        try:
            if self.apart and self.apart._table.states <= exact_states:
                race = solve_race(self.apart, self.game.seats, DEFAULT_EXACT_STATES)
                race = replace(race, rounds_to_end=NOT_COUNTED, turns_to_end=NOT_COUNTED)
            else:
                race = game_race(*self.exact(exact_states))
        except NotSolved as reason:
            if self.compiled:
                raise
            race = replace(_played_race(self.game, self.play(games, seed)), unsolved=str(reason))
        return replace(race, policies=self.names)

    @cached_property
    def _ranked(self) -> Any:
        """Best play for two seats with several tokens, if the game is too large to explore."""
        if self._with_tokens and self.game.seats == 2 and not self.game.max_states:
            return solve_choices(self._with_tokens, 2)
        return None

    def _picker(self, policy: Policy, seat: int) -> Picker:
        def as_solved(state: Any, names: Any, options: Any) -> Sequence[float]:
            if policy == "best" and self._ranked:
                worth = [sum(p * self._ranked.chances(to)[seat] for p, to, _ in o) for o in options]
                return np.eye(len(names))[np.argmax(worth)].tolist()
            if policy == "best":
                return solve_game(self.game)._picker(state, names, options)
            try:
                found = explored(self.game)
            except TooLarge as refusal:
                raise NoBestPlay(f"the game is too large ({refusal.why})", "reply") from None
            if self._weights is None:
                self._weights = weights_under(found, self.policies)
            return self._weights[found.graph.options.of(found.numbers[state])].tolist()

        return as_solved if policy in SOLVED else picker(self.game, policy, seat)


def _played_race(game: Game, played: PlayedGames) -> Race:
    games, ended = len(played.winner), played.winner != STOPPED
    wins, capped = np.bincount(played.winner[ended], minlength=game.seats + 1), int((~ended).sum())

    def wait(lengths: np.ndarray) -> Duration:
        return Duration(
            np.bincount(lengths[ended], minlength=1) / games, games=games, cut=capped > 0
        )

    return Race(
        "simulated",
        wins[:-1] / games,
        wait(-(-played.turns // game.seats)) if game.rounds else NOT_COUNTED,
        wait(played.turns),
        NOT_COUNTED,
        NOT_COUNTED,
        nobody_wins=float(wins[-1] / games),
        turns_to_draw=NEVER,
        games=games,
        capped=capped,
        _count_rolls=lambda: (wait(played.rolls), NOT_COUNTED),
    )
