"""What a number of simulated races came to."""

from dataclasses import dataclass, field

import numpy as np

from ladderlab.simulation.tally import Counts, merged

HISTOGRAMS = ("first_rounds", "first_turns", "last_rounds", "last_turns", "seat_wins")


@dataclass(frozen=True, eq=False)
class RaceRun:
    """Totals over races. The first four fields are histograms, indexed by the value counted."""

    first_rounds: Counts
    """Rounds until someone wins."""
    first_turns: Counts
    """Turns by all players until someone wins."""
    last_rounds: Counts
    """Rounds until everyone has finished."""
    last_turns: Counts
    """Turns until everyone has finished; a player who has finished takes no more."""
    seat_wins: Counts
    games: int
    """The races played, which are fewer than were asked for if they used up their rolls."""
    capped: int
    """Races that were stopped with no winner yet. With any, every figure is cut."""
    unfollowed: int
    """Races that were stopped, won or not. With any, the wait for the last player is unknown."""
    first_rolls: Counts = field(default_factory=lambda: np.zeros(0, np.int64))
    """As `first_turns`. The vector kernel counts none, and the store keeps only several tokens'."""
    last_rolls: Counts = field(default_factory=lambda: np.zeros(0, np.int64))

    @property
    def no_winner(self) -> int:
        """Races that were `drawn` or `capped`."""
        return self.games - int(self.seat_wins.sum())

    @property
    def drawn(self) -> int:
        """Races that nobody could win any more."""
        return self.no_winner - self.capped

    @property
    def not_all_finished(self) -> int:
        """Races in which someone did not finish, including those with no winner."""
        return self.games - int(self.last_rounds.sum())

    def __add__(self, other: "RaceRun") -> "RaceRun":
        names = (*HISTOGRAMS, "first_rolls", "last_rolls")
        return RaceRun(
            **{name: merged(getattr(self, name), getattr(other, name)) for name in names},
            games=self.games + other.games,
            capped=self.capped + other.capped,
            unfollowed=self.unfollowed + other.unfollowed,
        )


def no_races(players: int) -> RaceRun:
    empty = np.zeros(0, np.int64)
    return RaceRun(empty, empty, empty, empty, np.zeros(players, np.int64), 0, 0, 0)
