"""A run's headline results, in sentences. The first board stands for the rest."""

import textwrap
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, NamedTuple

import pandas as pd

from ladderlab.base.estimate import MARK, Estimate
from ladderlab.plot.styling.wording import (
    NEVER_FINISHED,
    NO_DRAWS,
    change,
    duration,
    finished_alone,
    marked,
    number,
    pace,
    play_in_words,
    share,
    spelt_out,
    whole,
)
from ladderlab.report.listing import Listing, text

Row = Mapping[str, Any]


class Finding(NamedTuple):
    """A figure to remember, a sentence about it, and the section of the report behind it."""

    figure: str
    sentence: str
    section: str


def findings(listings: Mapping[str, Listing], added: Iterable[Finding] = ()) -> list[Finding]:
    """Those from the listings that a run has, with the chapters' after the designs."""

    def read_off(**by_listing: Callable[[list[Row]], Iterator[Finding]]) -> Iterator[Finding]:
        for name in filter(listings.__contains__, by_listing):
            yield from by_listing[name](list(listings[name].rows))

    return [
        *read_off(boards=_length, simulations=_simulation, sweeps=_sweep),
        *read_off(races=_race, excitement=_excitement, token_races=_race, designs=_designs),
        *added,
        *read_off(overview=_skill, choices=_choices, campaigns=_campaigns),
        *read_off(experiments=_experiments, verdicts=_verdicts),
    ]


def in_a_sentence(board: Row) -> str:
    """How long a board takes, from its row of the `boards` listing."""
    if board["ending"] == "never":
        return NEVER_FINISHED
    if board["ending"] == "sometimes":
        ends, mean = finished_alone(board["win_probability"]), number(board["mean_if_finished"])
        return f"{ends} Those take {mean} turns on average."
    half = "" if pd.isna(board["median"]) else f"half end by turn {whole(board['median'])}, and "
    return (
        f"One player needs {number(board['mean'])} turns on average; "
        f"{half}the shortest game takes {whole(board['minimum'])}."
    )


def headlines(listings: Mapping[str, Listing], added: Iterable[Finding] = ()) -> str:
    """The findings for a terminal, after a line for each board."""
    boards = listings["boards"].rows if "boards" in listings else []
    width = max((len(row["board"]) for row in boards), default=0)
    lines = [f"{'Turns':{width}}  {'mean':>9} {'SD':>9} {'median':>7}  rules"] * bool(boards)
    for row in boards:
        figures = f"{number(row['mean']):>9} {number(row['std']):>9} {whole(row['median']):>7}"
        lines.append(f"{row['board']:{width}}  {figures}  {row['rules']}")
    told = (
        textwrap.fill(f"- {f.sentence}", 99, subsequent_indent="  ")
        for f in findings(listings, added)
    )
    return "\n".join([*lines, "", *told, ""])


def _length(boards: list[Row]) -> Iterator[Finding]:
    first = boards[0]
    figure = (
        f"{number(first['mean'])} turns" if first["ending"] == "always" else "May not end alone"
    )
    named = f"That is on the board “{text(first['title'])}”"
    sentence = f"{in_a_sentence(first)} {named}. Its rules: {spelt_out(first['rules'])}."
    yield Finding(figure, sentence, "boards")


def _simulation(boards: list[Row]) -> Iterator[Finding]:
    # A run stops before its report if any simulation disagrees.
    if total := sum(int(row["games"]) for row in boards):
        games = whole(total)
        gaps = [abs(row["z"]) for row in boards if not pd.isna(row["z"])]
        gap = f" (at most {number(max(gaps))} standard errors apart)" if gaps else ""
        pooled = sum(int(r["games"]) for r in boards if r["simulation_method"] == "multinomial")
        some = "all" if pooled == total else whole(pooled)
        method = f", {some} by the multinomial method" if pooled else ""
        played = f"As a check, the computer played {games} simulated games{method}"
        sentence = f"{played}. They agree with the exact answers{gap}."
        if cut := sum(int(row["cut"]) for row in boards if row.get("cut", 0) > 0):
            sentence += f" The turn cap cut {whole(cut)} short, so both sides are of cut games."
        yield Finding(f"{games} games", sentence, "boards")


def _sweep(boards: list[Row]) -> Iterator[Finding]:
    row = boards[0]
    if row["ending"] != "always":
        return
    for count, tried, jump, words in (
        ("helpful_snakes", "added_snakes", "best_snake", "snakes {} shorten"),
        ("harmful_ladders", "added_ladders", "worst_ladder", "ladders {} lengthen"),
    ):
        if jump in row:
            effect = f"{change(row[f'{jump}_change'])} turns"
            added = words.format(f"that could be added to {text(row['title'])}")
            sentence = f"{whole(row[count])} of the {whole(row[tried])} {added} the game"
            strongest = f"The one from {row[jump].replace('→', 'to')} does so most, with {effect}."
            yield Finding(effect, f"{sentence}. {strongest}", "sweep")


def _race(boards: list[Row]) -> Iterator[Finding]:
    row = boards[0]
    if not pd.isna(row["two_player_minutes"]):
        edge = marked(row, "two_player_first_seat", share)
        time = marked(row, "two_player_minutes", duration)
        figure, sentence = edge, f"With two players on {text(row['title'])}, the first wins "
        if pd.notna(row["best_first_seat"]):
            figure = share(row["best_first_seat"])
            sentence += f"{figure} of games under best play, which is proved. That seat wins "
        sentence += f"{edge} of games"
        sentence += f" under {play_in_words(row['play'])}" if row["play"] else ""
        game = "A game"
        if (row["two_player_nobody_wins"] or 0) > NO_DRAWS:
            last, nobody = (
                marked(row, f"two_player_{n}", share) for n in ("last_seat", "nobody_wins")
            )
            sentence, game = f"{sentence}, the second {last}, and nobody {nobody}", "A win"
        timed = f"{game} takes {'about ' * (MARK not in time)}{time}"
        timed += f" {pace(2, row['seconds_per_turn'])}."
        simulated = Estimate.from_row(row, "two_player_first_seat")
        note = f" {simulated.note}" if simulated else ""
        yield Finding(figure, f"{sentence}. {timed}{note}", "tokens" if row["play"] else "players")


def _excitement(boards: list[Row]) -> Iterator[Finding]:
    row = boards[0]
    if row["lead_changes"] > 0:
        changes, comebacks = marked(row, "lead_changes"), marked(row, "comeback", share)
        lead = f"The lead changes hands {changes} times in a race of two on {text(row['title'])}"
        simulated = Estimate.from_row(row, "lead_changes")
        note = f" {simulated.note}" if simulated else ""
        sentence = f"{lead}, and {comebacks} of races are won from behind at half time.{note}"
        yield Finding(f"{changes} lead changes", sentence, "excitement")


def _designs(goals: list[Row]) -> Iterator[Finding]:
    briefs = {goal["brief"] for goal in goals}
    missed = sorted({goal["brief"] for goal in goals if goal["missed"]})
    met = f"{len(briefs) - len(missed)} of {len(briefs)}"
    misses = f" Missed: {', '.join(missed)}." if missed else ""
    meaning = "A brief is a wish list for a board, such as how long it should take."
    sentence = f"{meaning} The designer met every goal of {met} briefs.{misses}"
    yield Finding(f"{met} boards to order", sentence, "designs")


def _skill(games: list[Row]) -> Iterator[Finding]:
    if contested := [row for row in games if row["decisions"] > 0 < row["best_against_random"]]:
        row = max(contested, key=lambda row: row["best_against_random"])
        chance = marked(row, "best_against_random", share)
        sentence = f"Skill counts most in {text(row['title'])}, where the best play beats random"
        simulated = Estimate.from_row(row, "best_against_random")
        note = f" {simulated.note}" if simulated else ""
        yield Finding(chance, f"{sentence} play in {chance} of games.{note}", "skill")


def _choices(boards: list[Row]) -> Iterator[Finding]:
    turns = f"{number(boards[0]['mean'])} turns"
    sentence = f"With the best choices, {text(boards[0]['title'])} takes {turns} on average."
    yield Finding(turns, sentence, "positions")


def _campaigns(campaigns: list[Row]) -> Iterator[Finding]:
    cases = whole(sum(int(row["cases"]) for row in campaigns))
    names = ", ".join(row["campaign"] for row in campaigns)
    sentence = "A campaign tries many boards or rules in turn."
    sentence += f" These ({names}) analysed {cases} cases."
    yield Finding(f"{cases} cases", sentence, "campaigns")


def _experiments(experiments: list[Row]) -> Iterator[Finding]:
    for row in experiments:
        sentence = f"The experiment “{row['experiment']}” asks what changes the {row['response']}."
        sentence += f" {spelt_out(row['answer'])}"
        yield Finding(f"{whole(row['boards'])} random boards", sentence, "campaigns")


def _verdicts(verdicts: list[Row]) -> Iterator[Finding]:
    counts = {row["verdict"]: row["claims"] for row in verdicts}
    listed = ", ".join(f"{verdict} {count}" for verdict, count in counts.items())
    figure = f"{counts.get('confirmed', 0)} of {sum(counts.values())} confirmed"
    yield Finding(
        figure, f"Verdicts on {sum(counts.values())} published claims: {listed}.", "claims"
    )
