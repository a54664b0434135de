"""The rules of a board in a player's words, and how long it takes to play."""

from collections.abc import Iterator

from ladderlab.board.model import Board
from ladderlab.board.rules import Rules
from ladderlab.figures.tables import Tables, ending_note, only_row
from ladderlab.figures.wording import duration, whole

_USUAL_PLAYERS = (2, 3, 4, 6)


def instructions(board: Board) -> list[str]:
    """How to play, a sentence or two for each rule that is in force."""
    rules = board.rules
    start = f"on square {rules.start}" if rules.start else "off the board"
    finish = {
        "stay": "You need the exact number: if you roll too high, stay where you are.",
        "overshoot": "You need not roll the exact number.",
        "bounce": "If you roll too high, count back from the end with what is left.",
    }[rules.finish]
    return [
        f"Start {start}. Take turns to roll {_die(rules)} and move that many squares.",
        *_jump_rules(board),
        *_house_rules(rules),
        f"The first to reach {board.squares:,} wins. {finish}",
    ]


def _die(rules: Rules) -> str:
    written = rules.die.as_written()
    if isinstance(written, int):
        return "a die" if written == 6 else f"a die or spinner of 1 to {written}"
    if isinstance(written, str):
        return "{} dice of {} sides, add them,".format(*written.split("d"))
    if isinstance(written, list):
        return f"a {rules.die}"
    chances = zip(rules.die.faces, rules.die.chances, strict=True)
    listed = ", ".join(f"{face}: {100 * chance:.3g}%" for face, chance in chances)
    return f"a weighted die ({listed})" if len(written) <= 24 else f"a {rules.die}"


def _jump_rules(board: Board) -> Iterator[str]:
    if board.ladders:
        yield "Land at the foot of a ladder, and climb to its top."
    if board.snakes:
        yield "Land on the head of a snake, and slide to its tail."
    if board.jumps.keys() & board.jumps.values():
        then = "take that one too" if board.rules.chain_jumps else "stay there"
        yield f"If one of them brings you to the start of another, {then}."


def _house_rules(rules: Rules) -> Iterator[str]:
    if rules.enter_on is not None:
        yield f"You must roll {rules.enter_on} to leave the start, and then you move that many."
    if rules.extra_roll_on is not None:
        back = f"square {rules.restart_on}" if rules.restart_on else "the start"
        third = {
            "play": "",
            "end_turn": " A third in a row is not moved, and ends your turn.",
            "cancel": " A third in a row sends you back to where your turn began.",
            "restart": f" A third in a row sends you to {back}, and ends your turn.",
        }[rules.three_in_a_row]
        yield f"Roll {rules.extra_roll_on}, and you roll again.{third}"
    if rules.capture:
        yield "End a move on another player, and they go back to the start."


def playing_times(tables: Tables) -> list[tuple[str, str, str]]:
    """For a few usual numbers of players: the mean time, and that within which 90% of games end."""
    races = tables["players"][tables["players"].minutes.notna()]
    usual = races[races.players.isin(_USUAL_PLAYERS)]
    return [
        (str(race.players), duration(race.minutes), duration(race.minutes_p90))
        for race in (usual if len(usual) else races).itertuples()
    ]


def time_note(tables: Tables) -> str:
    """What the playing times rest on, or what is known in their place."""
    mean = only_row(tables["exact"])["mean_if_finished"]
    pace = f"At {tables['players'].attrs['seconds_per_turn']:g} seconds a turn."
    alone = f"One player needs {whole(mean)} turns on average." if mean else ""
    return " ".join(
        filter(None, [pace * bool(playing_times(tables)), ending_note(tables) or alone])
    )
