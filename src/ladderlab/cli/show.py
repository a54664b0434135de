"""What `ladderlab show` prints."""

import json
import math
import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

from ladderlab.analysis.excitement import Excitement, analyse_excitement, excitement_of
from ladderlab.analysis.games import quick_policy
from ladderlab.analysis.measures import MEASURES, QUICK_SQUARES, SHARES
from ladderlab.analysis.races import analyse_race, usual_race
from ladderlab.analysis.skill import analyse_skill
from ladderlab.base.errors import InputError
from ladderlab.base.estimate import Estimate
from ladderlab.base.fields import whole
from ladderlab.boards.model import Board
from ladderlab.boards.paths import most_players, solve_size
from ladderlab.boards.rolls import checked_seconds
from ladderlab.cli.boards import named_board, values_from
from ladderlab.exact.analysis import Analysis, analyse
from ladderlab.exact.choices.games import solve_game
from ladderlab.exact.choices.solution import solve_choices
from ladderlab.exact.durations import Race
from ladderlab.exact.race_chain import NotSolved
from ladderlab.exact.tables import fraction_statistics, fraction_text, left_out, moments, statistics
from ladderlab.formats.documents import Document
from ladderlab.game.board_games import game_of
from ladderlab.game.games import Game, ModelFile, find_model
from ladderlab.game.policies import as_policies

Figures = dict[str, Any]
_MAX_LISTED, _PREVIEWED_SQUARES = 30, 400
_LEFT_OUT = "left out: too far out to compute in seconds"
_NO_BEST_PLAY = " (best play is solved only for one or two, in a game that is not too large)"
_LENGTHS = (("mode", "mode", 0), ("median", "median", 0.5), ("90% over by", "p90", 0.9))
"""Label, key, and the share of games that must finish for there to be one."""
_WATCHED_RACES, _WATCHED_TURNS = 20_000, 2e6
_MEANINGS = {
    "comeback": " of races are won from last place at half time",
    "waiting_share": " of turns are lost to an overshoot",
}


def gather(
    files: Sequence[str],
    shape: str | None,
    squares: str | None,
    rules: Sequence[str],
    fractions: bool,
    players: str | None,
    seconds_per_turn: float,
    model: str | None = None,
    settings: Sequence[str] = (),
    policies: Sequence[str] = (),
    preview: Callable[[Figures], None] | None = None,
    **asked: str | None,
) -> Figures:
    """The figures of the board or the model that a command line names.

    A large board's moments go first to `preview`, as the rest may take seconds.
    """
    checked_seconds(seconds_per_turn, "--seconds-per-turn")
    asked = {name: value for name, value in asked.items() if value is not None}
    if asked and (model or policies or "position" not in asked):
        raise InputError(f"--{min(asked)} is for a board's --position, with no --model or --policy")
    if model:
        if files or rules or shape or squares or fractions:
            raise InputError("--model takes no board, rules or --fractions; use --set KEY=VALUE")
        return _model(model, settings, players, policies, seconds_per_turn)
    if not files or settings:
        raise InputError("name a board, or a model with --model FILE.py, which --set changes")
    board = named_board(files, shape, squares, rules)
    figures: Figures = board.as_dict() | {"rules_in_words": board.rules.describe()}
    if asked:
        with Document("--position", None).blamed():
            return figures | {"position": _position(board, players, **asked)}
    with Document("--policy", None).blamed():
        if as_policies(policies) and players is None and not board.several_tokens:
            raise InputError("a policy is for a race; add --players 2")
    if board.rules.offers_choice:
        figures |= _choices(board, fractions)
        if players is None:
            return figures
    if board.rules.offers_choice or (board.several_tokens and not fractions):
        with Document("--players", None).blamed():
            game = game_of(board, most_players(board, 2) if players is None else whole(players))
        quick = None if policies else quick_policy(board, game.seats)
        figures |= _under_policies(game, [quick] if quick else policies, seconds_per_turn)
        return figures | ({"positions": solve_size(board).total} if quick else {})
    exact = analyse(board)
    if preview and board.squares > _PREVIEWED_SQUARES:
        preview(figures | moments(exact))
    figures |= statistics(exact) | {"jump_uses": exact.jump_uses}
    figures |= {"left_out": missing} if (missing := left_out(figures)) else {}
    figures |= {"setbacks": exact.setbacks, "worst_setback": exact.worst_setback}
    figures["shortest_rolls"] = exact.shortest.rolls if exact.shortest else []
    if fractions:
        figures |= fraction_statistics(exact)
    if players is not None:
        with Document("--players", None).blamed():
            race = analyse_race(board, players, games=200_000)  # type: ignore[arg-type]
        figures["race"] = _race(race, seconds_per_turn)
    if excitement := _excitement(exact, figures.get("race")):
        figures["excitement"] = excitement
    return figures


def matrices_text(
    names: Sequence[str], latex: bool, as_json: bool, fractions: bool, **named: Any
) -> str:
    """The matrices of one turn, of the board or the model that `gather` would take."""
    model, board = named["model"], [named[key] for key in ("files", "shape", "squares", "rules")]
    if named["players"] or named["policies"] or named["position"] or (latex and as_json):
        fix = "drop --players, --policy, --position or --json"
        raise InputError(f"a matrix is of one token alone, and in one form; {fix}")
    if any(board) if model else named["settings"] or not named["files"]:
        raise InputError("name a board, or a model with --model FILE.py, which --set changes")
    parameters = values_from(named["settings"], "--set")
    exact = (
        analyse(ModelFile(find_model(model)).game(**parameters))
        if model
        else analyse(named_board(*board))
    )
    if latex:
        return "\n".join(f"\\[\n{exact.latex(name, fractions=fractions)}\n\\]" for name in names)
    found = {name: exact._flat_matrix(name, fractions) for name in names}
    for name, matrix in found.items():
        words = matrix.rename(index=_printable, columns=_printable)
        words = words.map(fraction_text) if fractions else words
        found[name] = words.rename_axis(index=None, columns=name)
    if as_json:
        return as_json_text({name: matrix.to_dict("split") for name, matrix in found.items()})
    return "\n\n".join(matrix.to_string(float_format="{:.6g}".format) for matrix in found.values())


def _printable(words: object) -> str:
    return "".join(char if char.isprintable() else " " for char in str(words))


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


def _model(
    name: str, settings: Sequence[str], players: Any, policies: Sequence[str], seconds: float
) -> Figures:
    file, parameters = ModelFile(find_model(name)), values_from(settings, "--set")
    game, picks = file.game(**parameters), list(map(file.policy, policies))
    with Document(str(file.path), None).blamed():
        figures = _under_policies(game_of(game, players), picks, seconds)
    return {"title": " ".join([file.path.stem, *settings]), "parameters": parameters} | figures


def _under_policies(game: Game, policies: Sequence[Any], seconds_per_turn: float) -> Figures:
    """Its race, and what else it has: excitement, and the skill and the error of best play."""
    race = usual_race(game, policies=policies or None)
    figures: Figures = {"race": _race(race, seconds_per_turn) | {"policies": race.policies}}
    if game.seats == 2 or (game.seats > 2 and game.progress):  # else no measure applies
        measure = partial(analyse_excitement, game, policies=policies or race.policies or None)
        figures["excitement"] = _measured(game.seats, measure)
    if "best" in race.policies:
        skill = analyse_skill(game)
        races = {f"{name}_races": played.games for name, played in skill.estimates.items()}
        best = solve_choices(getattr(game, "board", game), 2) if race.games else solve_game(game)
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


def as_json_text(figures: Figures) -> str:
    """Strict JSON, in which an infinite or missing figure is null."""
    return json.dumps(json.loads(json.dumps(figures), parse_constant=lambda _: None), indent=1)


def as_text(figures: Figures) -> str:
    """A title, then one labelled line for each figure."""
    title = _printable(figures["title"])
    return "\n".join([title, *(f"  {label:<18}{text}" for label, text in _lines(figures))])


def _lines(figures: Figures) -> Iterator[tuple[str, str]]:
    if "jumps" in figures:
        yield from _board_lines(figures)
    if position := figures.get("position"):
        yield from _position_lines(position)
    if race := figures.get("race"):
        yield from _race_lines(race)
    if skill := figures.get("skill"):
        chances = "".join(f"{chance:.9f}, " for chance in figures.get("best_seat_wins", ()))
        yield "best play", f"its chances are {chances}proved to within {figures['error']:.1e}"
        yield from _skill_lines(skill)
    if positions := figures.get("positions"):
        yield "best play", f"has {positions:.2g} positions; --policy best solves them, if they fit"
    if excitement := figures.get("excitement"):
        yield from _excitement_lines(excitement)


def _figure(figures: Figures, name: str, form: str) -> str:
    """With its interval if it was simulated, and otherwise in this form."""
    played = Estimate.from_row(figures, name)
    return played.text(percent="%" in form) if played else format(figures[name], form)


def _excitement_lines(found: Figures) -> Iterator[tuple[str, str]]:
    how = found.get("note") or found["method"]
    if found["method"] == "simulated":
        how = f"simulated, {found['races']:,} races, with 95% intervals"
    yield "excitement", f"of {found['players']} players ({how})"
    for name in MEASURES:
        if not math.isnan(found.get(name, math.nan)):
            figure = _figure(found, name, ".2%" if name in SHARES else ".6g")
            yield name.removesuffix("_share").replace("_", " "), figure + _MEANINGS.get(name, "")


def _position_lines(position: Figures) -> Iterator[tuple[str, str]]:
    chance = f"{position['chance']:.6%} before it rolls"
    yield f"seat {position['seat']} wins", f"{chance}, proved to within {position['error']:.1e}"
    for roll, options in position["options"].items():
        best_first = sorted(options, key=options.get, reverse=True)
        moves = (f"from {square}: {options[square]:.6%}" for square in best_first)
        yield f"roll of {roll}", ", ".join(moves) or "no token can move"


def _skill_lines(skill: Figures) -> Iterator[tuple[str, str]]:
    figure = partial(_figure, skill)
    for name, chance in skill.items():
        if name.startswith("best_against_") and name.rpartition("_")[0] not in skill:
            wins = figure(name, ".2%")
            yield f"against {name.removeprefix('best_against_')}", f"best play wins {wins}"
        elif name.endswith("_alone") and name != "best_alone":
            yield f"{name.removesuffix('_alone')} play", f"wins {chance:.2%}"
    empty = f", and {figure('empty_share', '.1%')} of them hardly matter" * (skill["decisions"] > 0)
    yield "decisions", f"{figure('decisions', '.4g')} in a game{empty}"


def _board_lines(figures: Figures) -> Iterator[tuple[str, str]]:
    ladders = sum(end > start for start, end in figures["jumps"])
    snakes = len(figures["jumps"]) - ladders
    special = (
        f", {_counted(len(figures['special']), 'special square')}" if "special" in figures else ""
    )
    goal = f", goal {figures['goal']:,}" if "goal" in figures else ""
    jumps = f"{_counted(ladders, 'ladder')}, {_counted(snakes, 'snake')}"
    yield "board", f"{_counted(figures['squares'], 'square')}, {jumps}{special}{goal}"
    yield "rules", figures["rules_in_words"]
    if figures["assumed"]:
        yield "assumed", _some(figures["assumed"], "; ")
    if "win_probability" not in figures:
        return
    if "ending" not in figures:
        yield "policy alone", "best: the likeliest finish, and then the fewest turns"
    if figures["win_probability"] == 1:
        how = ", with the best choice of ladders" if "declined" in figures else ""
        how = ", choosing the best die" if figures["rules"]["dice"] else how
        yield "mean", f"{figures['mean']:.12g} turns{how}"
        yield "variance", f"{figures['variance']:.12g} (standard deviation {figures['std']:.6g})"
    else:
        yield (
            "chance to finish",
            f"{figures['win_probability']:.12g} alone, so the mean is infinite",
        )
    if "declined" in figures:
        yield "decline ladders", _some(figures["declined"], " ") or "none"
    if "traps" in figures:
        yield from _length_lines(figures)
    elif figures.get("mean_fraction"):
        yield "exact mean", figures["mean_fraction"] + _if_finished(figures)


def _race_lines(race: Figures) -> Iterator[tuple[str, str]]:
    games, figure = race["games"], partial(_figure, race)

    def chance(value: float) -> str:
        if games:
            return Estimate.of_share(round(value * games), games).text(percent=True)
        return f"{100 * value:.2g}%" if 0 < value < 1e-4 else f"{value:.2%}"

    how = f"simulated, {games:,} races, with 95% intervals" if games else "exact"
    label, turns = _counted(race["players"], "player"), figure("mean_turns_if_won", ".6g")
    if race.get("policies"):
        yield "policies", ", ".join(race["policies"]) + _NO_BEST_PLAY * ("no_best_play" in race)
    if not any(race["seat_wins"]):
        yield (
            label,
            f"nobody won any of {games:,} simulated races" if games else "nobody ever wins (exact)",
        )
        return
    means = f"{turns} turns, {figure('minutes_if_won', '.1f')} minutes"
    if math.isfinite(race["mean_rounds"]):
        means = f"{figure('mean_rounds', '.6g')} rounds, {means}"
    elif not math.isfinite(race["mean_turns"]):
        means += " if someone wins"
    yield label, f"{means} ({how})"
    yield "wins by seat", ", ".join(map(chance, race["seat_wins"]))
    if race["players"] > 1:
        gap = Estimate.from_row(race, "seat_gap")
        yield "seat gap", gap.text(percent=True) if gap else chance(race["seat_gap"])
    if race["nobody_wins"]:
        yield "nobody wins", chance(race["nobody_wins"])


def _length_lines(figures: Figures) -> Iterator[tuple[str, str]]:
    if figures["ending"] != "always":
        yield "finished", f"{figures['ending']}, by a player alone"
        yield "squares that trap", _some(figures["traps"], " ") or "none; a turn never ends"
    if figures["ending"] == "never":
        return
    if figures["ending"] == "sometimes":
        yield "mean if finished", f"{figures['mean_if_finished']:.12g} turns"
    if figures["mean_rolls"] != figures["mean"]:
        yield "mean rolls", f"{figures['mean_rolls']:.12g}"
    if "mean_fraction" in figures:
        yield "exact mean", figures["mean_fraction"] + _if_finished(figures)
        yield "exact variance", figures["variance_fraction"] + _if_finished(figures)
    for label, key, share in _LENGTHS:
        unreached = "never" if share >= figures["win_probability"] else _LEFT_OUT
        yield label, unreached if figures[key] is None else f"{figures[key]:,}"
    if worst := figures.get("worst_setback"):
        yield "setbacks", f"{figures['setbacks']:.4g} a game, of up to {_counted(worst, 'square')}"
    ways = figures["shortest_games"]
    ways = _counted(int(ways), "way") if len(ways) <= 20 else f"over 10^{len(ways) - 1} ways"
    rolls = _some(figures["shortest_rolls"], " ")
    yield "shortest game", f"{_counted(figures['minimum'], 'turn')}, in {ways}, such as {rolls}"


def _if_finished(figures: Figures) -> str:
    return "" if figures["win_probability"] == 1 else " if finished"


def _counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def _some(items: Sequence[Any], separator: str) -> str:
    more = f" and {len(items) - _MAX_LISTED:,} more" if len(items) > _MAX_LISTED else ""
    return separator.join(map(str, items[:_MAX_LISTED])) + more
