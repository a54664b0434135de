"""A user's program from format version 1. It uses every documented name, argument and flag.

Run it in a copy of `v1/`. It prints JSON; `answers.json` is what commit c6927b2 printed.
No answer is ever edited to suit a later change.
"""

import contextlib
import io
import json
import runpy
import sys
from unittest import mock

import numpy as np

import ladderlab
from ladderlab import Board, InputError, Rules

answers = {}


def note(name, thing, attributes):
    for attribute in attributes.split():
        answers[f"{name}.{attribute}"] = getattr(thing, attribute)


def command(line):
    with (
        mock.patch.object(sys, "argv", ["ladderlab", *line.split()]),
        contextlib.redirect_stdout(io.StringIO()) as printed,
    ):
        try:
            runpy.run_module("ladderlab", run_name="__main__")
        except SystemExit as ending:
            assert not ending.code, line
    return printed.getvalue()


board = ladderlab.read_board(path="config/boards/garden.yaml")
note("board", board, "squares jumps ladders snakes title source columns assumed")
bare = ladderlab.read_board("config/boards/bare.csv", squares=16, rules={"die": 2})
(again,) = ladderlab.read_boards(
    "config/boards/bare.csv", squares=16, rules={"die": 2}, repair=True
)
assert bare == again == Board(16, {4: 14, 13: 6}, {"die": 2}, "Title", "Source", 4, ("assumed",))
assert len({board, board.with_jumps(board.jumps)}) == 1

rules = Rules(
    start=1,
    finish="overshoot",
    die="2d2",
    dice=(),
    chain_jumps=False,
    enter_on=3,
    extra_roll_on=4,
    three_in_a_row="restart",
    restart_square=2,
    capture=True,
)
note("rules", rules, "start finish dice chain_jumps enter_on extra_roll_on three_in_a_row")
note("rules", rules, "restart_square capture")
assert isinstance(rules.describe(), str)
housed = Board(squares=30, jumps={5: 19, 27: 8}, rules=rules)
assert housed != housed.with_rules(capture=False)

for name, game in {
    "garden": board,
    "housed": housed,
    "trap": Board(9, {7: 1, 8: 1}, {"die": 2}),
}.items():
    exact = ladderlab.analyse(board=game)
    note(name, exact, "ending win_probability mean variance std mean_if_finished mean_rolls")
    note(name, exact, "minimum median mode traps jump_uses turns_left")
exact = ladderlab.analyse(board)
assert exact.tail < 1e-9
answers["exact"] = [exact.pmf[:9], exact.quantile(0.9), exact.shortest.rolls, str(exact.fractions)]
answers["sweep"] = ladderlab.sweep_jumps(board=board).nsmallest(3, "mean").to_dict("list")

variants = {
    "plain": board,
    "housed": housed,
    "large": Board(144, {3: 90, 140: 17}),
    "weighted": bare.with_rules(die={1: 0.321, 2: 0.679}),
    **{
        third: Board(100, {4: 14, 98: 78}, {"extra_roll_on": 6, "three_in_a_row": third})
        for third in ("play", "end_turn", "cancel", "restart")
    },
}
for name, game in variants.items():
    run = ladderlab.simulate(game, games=2500, seed=3, shard_games=1000, turn_cap=60, threads=2)
    note(f"run.{name}", run, "counts mean capped trapped jump_uses games rolls")

for name, game, players in (("apart", board, 3), ("capture", housed, 2)):
    race = ladderlab.analyse_race(board=game, players=players, games=100, seed=1)
    note(f"race.{name}", race, "method seat_wins mean_rounds mean_turns")
    answers[f"race.{name}.quantiles"] = race.turns.quantile(0.9), race.rounds.quantile(0.5)

brief = ladderlab.read_brief(path="config/briefs/quick.yaml").changed(iterations=20)
best = ladderlab.design_board(brief=brief, seed=1, loss=lambda exact: exact.std)
assert best.board.jumps[4] == 12 and best.loss > 0 and "mean" in best.figures
assert len(best.misses) < 9 and all(other.loss >= best.loss for other in best.runners_up)

solution = ladderlab.solve_maze(
    maze=ladderlab.read_maze(path="config/mazes/corridor.yaml"), memory=4e9
)
note("verdict", solution.verdict(rat=0, python=3, cheese=[1], score=(0, 0)), "winner turns")
note("advice", solution.advice("rat"), "move guaranteed scoring_move avoids_loss")
with contextlib.suppress(InputError):  # the engine is an optional extra
    ladderlab.pyrat_bot(name="first")

choices = ladderlab.solve_choices(board=ladderlab.read_board("config/boards/two-dice.json"))
note("choices", choices, "mean variance std win_probability policy turns_left win_chances")
note("choices.sure", choices.sure, "turns die")
note("choices.race", choices.race, "win_probability win_chances policy gain")
note("choices.race.sure", choices.race.sure, "turns die")

try:
    Board(10, {3: 30})
except ValueError as error:
    answers["error"] = isinstance(error, InputError)

flags = "--squares 16 --start 1 --finish bounce --die 3 --rule extra_roll_on=3 --fractions"
shown = json.loads(command(f"show bare.csv --json {flags} --players 2 --seconds-per-turn 7"))
answers["show"] = {
    key: value for key, value in shown.items() if key not in ("assumed", "rules_in_words")
}
assert "Garden" in command("show garden")
assert ladderlab.__version__ in command("--version")
command("init elsewhere")
command("prune --configfile config/config.yaml")
command("prune --delete")

print(json.dumps(answers, default=lambda value: np.asarray(value).tolist(), indent=0))
