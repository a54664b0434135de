"""`ladderlab show`: the figures of a board or a model, as its JSON has them."""

import math
import re
from argparse import Namespace
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from ladderlab.analysis.excitement import Excitement, analyse_excitement, excitement_of
from ladderlab.analysis.games import quick_policy
from ladderlab.analysis.measures import QUICK_SQUARES
from ladderlab.analysis.races import analyse_race, usual_race
from ladderlab.analysis.skill import analyse_skill
from ladderlab.base.errors import InputError
from ladderlab.base.fields import whole
from ladderlab.boards.model import Board
from ladderlab.boards.paths import most_players, solve_size
from ladderlab.boards.rolls import checked_seconds
from ladderlab.cli.boards import named_board, values_from
from ladderlab.cli.show_text import Figures, as_json_text, as_text, matrices_text
from ladderlab.exact.analysis import Analysis, analyse
from ladderlab.exact.choices.games import solve_game
from ladderlab.exact.choices.solution import solve_choices
from ladderlab.exact.durations import Race
from ladderlab.exact.race_chain import NotSolved
from ladderlab.exact.tables import fraction_statistics, left_out, moments, statistics
from ladderlab.formats.documents import Document
from ladderlab.game.board_games import game_of
from ladderlab.game.games import Game, ModelFile, find_model
from ladderlab.game.policies import as_policies

_PREVIEWED_SQUARES = 400
_OF_A_POSITION = ("position", "seat", "roll", "threads")
_NAME_ONE = "name a board, or a model with --model FILE.py, which --set changes"
_WATCHED_RACES, _WATCHED_TURNS = 20_000, 2e6


def show(asked: Namespace) -> None:
    printed: list[str] = []

    def print_rest(figures: Figures) -> None:
        lines = as_text(figures).split("\n")
        print(*lines[len(printed) :], sep="\n", flush=True)
        printed[:] = lines

    if asked.matrices or asked.latex:
        print(_matrices(asked))
    elif asked.json:
        print(as_json_text(_gather(asked)))
    else:
        print_rest(_gather(asked, preview=print_rest))


def _gather(asked: Namespace, preview: Callable[[Figures], None] | None = None) -> Figures:
    """A large board's moments go first to `preview`, as the rest may take seconds."""
    checked_seconds(asked.seconds_per_turn, "--seconds-per-turn")
    where = {name: value for name in _OF_A_POSITION if (value := getattr(asked, name)) is not None}
    if where and (asked.model or asked.policies or "position" not in where):
        raise InputError(f"--{min(where)} is for a board's --position, with no --model or --policy")
    if asked.model:
        return _model(asked)
    if not asked.files or asked.settings:
        raise InputError(_NAME_ONE)
    board = named_board(asked, *asked.files)
    figures: Figures = board.as_dict() | {"rules_in_words": board.rules.describe()}
    if where:
        with Document("--position", None).blamed():
            return figures | {"position": _position(board, asked.players, **where)}
    with Document("--policy", None).blamed():
        if as_policies(asked.policies) and asked.players is None and not board.several_tokens:
            raise InputError("a policy is for a race; add --players 2")
    if board.rules.offers_choice:
        figures |= _choices(board, asked.fractions)
        return figures if asked.players is None else figures | _board_game(board, asked)
    if board.several_tokens and not asked.fractions:
        return figures | _board_game(board, asked)
    exact = analyse(board)
    if preview and board.squares > _PREVIEWED_SQUARES:
        preview(figures | moments(exact))
    return figures | _without_choices(exact, asked)


def _without_choices(exact: Analysis, asked: Namespace) -> Figures:
    figures: Figures = statistics(exact) | {"jump_uses": exact.jump_uses}
    figures |= {"left_out": missing} if (missing := left_out(figures)) else {}
    figures |= {"setbacks": exact.setbacks, "worst_setback": exact.worst_setback}
    figures["shortest_rolls"] = exact.shortest.rolls if exact.shortest else []
    if asked.fractions:
        figures |= fraction_statistics(exact)
    if asked.players is not None:
        with Document("--players", None).blamed():
            race = analyse_race(exact.board, asked.players, games=200_000)
        figures["race"] = _race(race, asked.seconds_per_turn)
    if excitement := _excitement(exact, figures.get("race")):
        figures["excitement"] = excitement
    return figures


def _board_game(board: Board, asked: Namespace) -> Figures:
    with Document("--players", None).blamed():
        players = most_players(board, 2) if asked.players is None else whole(asked.players)
        game = game_of(board, players)
    quick = None if asked.policies else quick_policy(board, players)
    policies = [quick] if quick else asked.policies
    figures = _under_policies(board, game, policies, asked.seconds_per_turn)
    return figures | ({"positions": solve_size(board).total} if quick else {})


def _matrices(asked: Namespace) -> str:
    if asked.players or asked.policies or asked.position or (asked.latex and asked.json):
        fix = "drop --players, --policy, --position or --json"
        raise InputError(f"a matrix is of one token alone, and in one form; {fix}")
    if _names_a_board(asked) if asked.model else asked.settings or not asked.files:
        raise InputError(_NAME_ONE)
    if asked.model:
        parameters = values_from(asked.settings, "--set")
        exact: Analysis[Any] = analyse(ModelFile(find_model(asked.model)).game(**parameters))
    else:
        exact = analyse(named_board(asked, *asked.files))
    form = "latex" if asked.latex else "json" if asked.json else "text"
    return matrices_text(exact, asked.matrices or ["P"], asked.fractions, form)


def _names_a_board(asked: Namespace) -> bool:
    return bool(asked.files or asked.rules or asked.shape or asked.squares)


def _choices(board: Board, fractions: bool) -> Figures:
    best = solve_choices(board)
    figures = {name: getattr(best, name) for name in ("win_probability", "mean", "variance", "std")}
    figures |= {"declined": list(best.declined)} if board.rules.optional_ladders else {}
    return figures | (fraction_statistics(analyse(best.game)) if fractions else {})


def _position(
    board: Board, players: Any, position: Any, seat: Any = 0, roll: Any = None, threads: Any = 1
) -> Figures:
    """Best play's chance in one position, and after each option of each roll."""
    if not board.several_tokens or players not in (None, "2"):
        raise InputError("it is for two players on a board of several tokens; see docs/tokens.md")
    from ladderlab.exact.choices.tokens import check_position  # Numba is slow to import

    tokens = [re.findall(r"[^\s,\[\]]+", side) for side in re.split(r"[/;]|\] *,", position)]
    check_position(board, tokens, seat, roll)  # before a solve that may be long
    best = solve_choices(board, 2, threads=threads)
    rolls = board.rules.die.faces if roll is None else [whole(roll)]
    options = {each: best.options(tokens, seat, roll=each) for each in rolls}
    chance = best.chance(tokens, seat)
    return {"seat": whole(seat), "chance": chance, "error": best.error, "options": options}


def _model(asked: Namespace) -> Figures:
    if _names_a_board(asked) or asked.fractions:
        raise InputError("--model takes no board, rules or --fractions; use --set KEY=VALUE")
    file, parameters = ModelFile(find_model(asked.model)), values_from(asked.settings, "--set")
    given, picks = file.game(**parameters), list(map(file.policy, asked.policies))
    with Document(str(file.path), None).blamed():
        game = game_of(given, asked.players)
        figures = _under_policies(given, game, picks, asked.seconds_per_turn)
    title = " ".join([file.path.stem, *asked.settings])
    return {"title": title, "parameters": parameters} | figures


def _under_policies(given: Any, game: Game, policies: Sequence[Any], seconds: float) -> Figures:
    """The race of the game that a board or a model gives, its excitement, and any best play."""
    race = usual_race(game, policies=policies or None)
    figures: Figures = {"race": _race(race, seconds) | {"policies": race.policies}}
    if game.seats == 2 or (game.seats > 2 and game.progress):  # else no measure applies
        measure = partial(analyse_excitement, game, policies=policies or race.policies or None)
        figures["excitement"] = _measured(game.seats, measure)
    if "best" in race.policies:
        skill = analyse_skill(game)
        races = {f"{name}_races": played.games for name, played in skill.estimates.items()}
        best = solve_choices(given, 2) if race.games else solve_game(game)
        figures |= {"error": best.error, "skill": skill.row() | races}
        figures |= {"best_seat_wins": best.seat_wins.tolist()} if race.games else {}
    elif race.policies and not policies:
        figures["race"]["no_best_play"] = True
    return figures


def _excitement(exact: Analysis, race: Figures | None) -> Figures | None:
    """For the players of the race that was asked for; or for two, if that takes only a moment."""
    players = race["players"] if race else 2
    if players < 2 or (not race and exact._table.turn_states > QUICK_SQUARES + 1):
        return None
    if exact.ending == "never" and not exact.board.has_rescue:
        return None
    turns = race["mean_turns_if_won"] if race else math.nan
    races = min(_WATCHED_RACES, int(round(_WATCHED_TURNS / turns, -2))) if turns > 0 else 0
    return _measured(players, partial(excitement_of, exact, players, races, 0))


def _measured(players: int, measure: Callable[[], Excitement]) -> Figures:
    try:
        return measure().row()
    except NotSolved as reason:
        return {"players": players, "method": "none", "note": f"not measured, as {reason}"}


def _race(race: Race, seconds_per_turn: float) -> Figures:
    figures: Figures = {
        "players": len(race.seat_wins),
        "method": race.method,
        "seat_wins": race.seat_wins.tolist(),
        "seat_gap": race.seat_gap,
        "mean_rounds": race.mean_rounds,
        "mean_turns": race.mean_turns,
        "minutes": race.minutes(seconds_per_turn) if math.isfinite(race.mean_turns) else math.inf,
        "nobody_wins": race.nobody_wins,
        "mean_turns_if_won": race.turns.mean_if_finished,
        "std_turns_if_won": race.turns.std_if_finished,
        "minutes_if_won": race.minutes(seconds_per_turn),
        "note": race.note,
        "games": race.games,
        "capped": race.capped,
    }
    if found := race.estimates:
        if minutes := race.minutes_estimate(seconds_per_turn):
            found |= {"minutes": minutes, "minutes_if_won": minutes}
        found |= {f"{name}_if_won": found[name] for name in ("mean_turns", "std_turns")}
        for name in filter(found.__contains__, list(figures)):
            figures |= found[name].bounds(name) if math.isfinite(figures[name]) else {}
        figures["seat_wins_low"] = [seat.low for seat in race.seat_estimates]
        figures["seat_wins_high"] = [seat.high for seat in race.seat_estimates]
    return figures
