"""Measurement briefs, and refusing those that contradict themselves."""

import json
import subprocess
import sys

import pytest

from ladderlab import InputError, read_brief
from ladderlab.design.brief import Brief
from ladderlab.formats.locations import PIPELINE

SHIPPED = sorted((PIPELINE / "config" / "briefs").glob("*.yaml"))


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "mine.yaml").write_text(text)
        return read_brief(tmp_path / "mine.yaml")

    return read


def test_defaults_are_the_published_constraints(read):
    brief = read("targets: {mean: 45}")
    assert (brief.title, brief.ladder_range, brief.snake_range) == ("mine", (5, 10), (5, 10))
    assert brief.spans_rows and brief.closed == {1, 100}


def test_keys_and_numbers_may_be_typed_loosely(read):
    loose = read("Targets: {Mean: '45', P50: 40}\nSpan rows: false\nladders: 6\npinned: [[4, 14]]")
    tidy = read(
        "targets: {mean: 45, median: 40}\nspan_rows: false\nladders: [6, 6]\npinned: {4: 14}"
    )
    assert loose == tidy


@pytest.mark.parametrize("written", ["[2, 4]", "2 to 4", "2-4", "2 – 4"])
def test_players_may_be_written_as_on_a_box(read, written):
    assert read(f"players: {written}").players == (2, 4)


@pytest.mark.parametrize("path", SHIPPED, ids=lambda path: path.stem)
def test_a_brief_survives_a_ticket(path):
    brief = read_brief(path).changed(pinned={4: 25}, rules={"die": {1: 0.31, 2: 0.69}})
    mud = {"count": 2, "hold": [1, 6], "label": "Mud"}
    brief = brief.changed(players=[2, 4], place=[mud, *brief.place])
    assert Brief.parse(json.loads(json.dumps(brief.as_dict()))) == brief


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "holds no brief"),
        ("target: {mean: 4}", "line 1.*did you mean 'targets'"),
        ("squares: 50\ntargets:\n  meen: 4", "line 3.*did you mean 'mean'"),
        ("targets: 45", "names no quantity"),
        ("targets: {mean: long}", "valid number"),
        ("targets: {mean: -3}", "greater than or equal to 0"),
        ("targets: {mean: 0.2}", "shorter than one turn"),
        ("ladders: [7, 5]", "not a range"),
        ("squares: 200000", "limit of 100,000"),
        ("players: [4, 2]", "not a range"),
        ("players: 0-3", "use 1 to 30"),
        ("at_least: {comeback: 40}", "write 40% as 0.4"),
        ("squares: 2000\nmaximise: suspense", "up to 1,200 squares"),
        ("tidy: true\nsnakes: 2", "snakes in each third, so it needs 3"),
        ("tidy: true\nshared_ends: true", "share an end"),
        ("tidy: true\npinned: {2: 13}", "2 -> 13 is flatter"),
        ("tidy: true\npinned: {2: 42, 22: 56}", "2 -> 42 passes within half a square"),
        ("place: {count: 2}", "does nothing"),
        ("place: {miss_turn: 1}", "did you mean 'miss_turns'"),
        ("place: {go_to: 101}", "leads off the board"),
        ("place: {count: 99, roll_again: true}", "99 special squares do not fit on 98"),
        ("place: {count: 2, hold: rescue}\nmaximise: suspense", "could all be waiting"),
        ("place: {hold: rescue}\ntargets: {mean: 40}", "never rescued"),
        ("rules: {dice: [4, 6]}", "choice of dice"),
        ("ladders: 6\nsnakes: 6\njumps: 10", "at least 12 jumps but allows at most 10"),
        ("ladders: 1\npinned: {2: 20, 3: 30}", "at least 2 ladders"),
        ("squares: 20\nladders: 5\nsnakes: 5", "10 jumps do not fit on 18"),
        ("lengths: [98, 99]", "no jump of such a length"),
        ("columns: 100", "one row"),
        ("pinned: {4: 140}", "pinned.*off the board"),
        ("pinned: {4: 14}\nforbidden: 14", "forbidden square"),
        ("pinned: {4: 14}\nlengths: [20, 30]", "10 squares long"),
        ("pinned: {4: 7}", "stays in one row"),
        ("pinned: {1: 23, 3: 21}\ncrossings: 0", "alone need 1"),
        ("forbidden: [5, 101]", "101 is off the board"),
        ("track: spiral\nspan_rows: true", "line 2.*no rows to span"),
        ("track: spirel", "did you mean 'spiral'"),
        ("track: winding\ntidy: true\npinned: {2: 6}", "2 -> 6 lies along the track"),
        ("cards: {luck: [{move: 2}]}", "no square draws from 'luck'"),
        ("cards: {luck: [{move: 2}]}\nplace: {draw: lick}", "did you mean 'luck'"),
        ("cards: {luck: [{go_to: 101}]}\nplace: {draw: luck}", "leads off the board"),
        ("place: {safe: true}", "cannot place a 'safe' square"),
        ("snake_length: [98, 99]", "snake_length.*no jump of such a length"),
        ("pinned: {4: 14}\nladder_length: [20, 30]", "widen 'ladder_length'"),
        ("pinned: {44: 14}\nat_most: {worst_setback: 12}", "from 44 sends a token back 30"),
        ("snake_length: [15, 20]\nat_most: {worst_setback: 12}", "shortest snake .* back 15"),
        ("special: {50: {go_to: [1, 60]}}\nat_most: {worst_setback: 12}", "on 50 .* back 49"),
        (
            "cards: {luck: [{move: -20}]}\nplace: {draw: luck}\nat_most: {worst_setback: 12}",
            "'go back 20' sends",
        ),
        ("at_most: {setbacks: 0}", "'setbacks' is at most 0"),
        ("snakes: 0\nat_least: {setbacks: 1}", "nothing can send a token back"),
        ("at_most: {seat_gap: 1}", "write 1% as 0.01"),
        ("players: 1\nat_most: {seat_gap: 1%}", "one player has no 'seat_gap'"),
        ("targets: {mean: 45}\nminimise: mean", "held and to change"),
        ("minimise: mean\nmaximise: std", "keep one"),
        ("targets: {mean: 45}\nweights: {std: 2}", "no goal to weigh"),
        ("targets: {mean: 45}\ntolerances: {std: 2}", "no target"),
        ("targets: {mean: 45}\nat_most: {mean: 40}", "at most 40"),
        ("targets: {median: 45}\nat_most: {p90: 40}", "'p90' keeps it within 40"),
        ("targets: {mean: 20, median: 50}", "'median' cannot reach"),
        ("targets: {mean: 50, median: 30, std: 5}", "'mean' cannot reach"),
        ("players: 2\ntargets: {mean: 30, minutes: 20}", "'minutes' cannot reach"),
        ("players: 1\ntargets: {mean: 60, minutes: 5}", "'mean' cannot reach"),
    ],
)
def test_a_bad_brief_is_refused_with_its_cause(read, text, message):
    with pytest.raises(InputError, match=f"mine.yaml.*{message}"):
        read(text)


def test_reading_a_brief_loads_no_numerical_library():
    code = "import sys, ladderlab.design.brief; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_a_share_may_be_written_in_per_cent():
    assert Brief(at_least={"comeback": "40%"}).at_least == {"comeback": 0.4}
