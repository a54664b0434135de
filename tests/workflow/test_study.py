from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ladderlab import InputError
from ladderlab.formats.documents import Document, read_document
from ladderlab.workflow.store import ShardFile, plan_files
from ladderlab.workflow.study import Study


@pytest.fixture
def study(tmp_path, monkeypatch):
    """The study of a folder that has no config of its own, under a `--configfile`."""
    monkeypatch.chdir(tmp_path)

    def read(configfile="", **command_line):
        Path("mine.yaml").write_text(configfile)
        return Study([read_document(Path("mine.yaml")), Document("--config", command_line)])

    return read


def test_the_default_run_plays_a_billion_games_on_berrys_board(study):
    assert study().games["milton-bradley"] == 10**9
    names = [path.rpartition("/")[2] for path in study().shard_files("milton-bradley")]
    assert names == ["000000-500000000.parquet", "000005-500000000.parquet"]


def test_games_on_the_command_line_win_for_every_board(study):
    assert set(study(games=1e6).games.values()) == {10**6}
    assert study("boards: [{board: store, games: 5}]", games=7).games == {"store": 7}
    assert study("boards: [{board: store, games: 5}, boring]\ngames: 7").games["store"] == 5


def test_a_designed_board_is_timed_at_its_briefs_pace(study):
    Path("slow.yaml").write_text("{targets: {minutes: 20}, seconds_per_turn: 30}")
    mine = study("boards: [store]\nbriefs: [slow.yaml]\nseconds_per_turn: 7")
    assert [mine.pace_of(name) for name in mine.names] == [7, 30]


def test_naming_boards_turns_the_shipped_stages_off(study):
    assert study().claims
    mine = study("boards: [store]\nmazes: []\ncampaigns: [random-boards]")
    assert (mine.names, mine.claims, mine.briefs, mine.choice_boards) == (["store"], [], {}, {})
    assert list(mine.campaigns) == ["random-boards"]


def test_one_board_under_several_rule_sets(study):
    text = "boards: [{board: store, rule_sets: [bounce, coin]}]\nrule_sets: {coin: {die: 2}}"
    boards = study(text).boards
    assert boards["store-bounce"].rules.finish == "bounce"
    assert boards["store-coin"].rules.die.faces == (1, 2)


def test_files_are_joined_and_read_in_the_shape_that_the_config_gives(study):
    Path("up.txt").write_text("4 14")
    Path("down.txt").write_text("16 6")
    boards = study("boards: [[up.txt, down.txt], {board: up.txt, shape: pairs}]").boards
    jumps = {name: board.jumps for name, board in boards.items()}
    assert jumps == {"up-down": {4: 14, 16: 6}, "up": {4: 14}}


def test_extra_is_not_checked(study):
    assert study("extra: {Any Key: [1, {x: null}]}", extra=3).names


def test_a_store_key_follows_the_games_alone(study):
    # Another key would lose every user their stored games.
    assert study(turn_cap=10_000).store_key("store") == "04f16b4031902ada5b65"
    key = study().store_key("store")
    assert key == "68a6e1fdf59ed48802a1"
    renamed = study("boards: [{board: store, name: other, games: 5}]\nshards_per_job: 3")
    assert renamed.store_key("other") == key != study(seed=2).store_key("store")


def test_a_path_with_odd_characters_gets_a_safe_name(study):
    Path("my boards").mkdir()
    Path("my boards/Zoë's {best} $1.csv").write_text("4,14")
    assert study('boards: ["my boards/Zoë\'s {best} $1.csv"]').names == ["Zoë-s-best-1"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("seed: 1\ngaems: 4", "line 2, gaems: unknown key 'gaems'; did you mean 'games'"),
        ("games: 1.5", "line 1, games: 1.5 is not a whole number"),
        ("games: -1", "greater than or equal to 0"),
        ("boards:\n- store\n- stor", "line 3, boards.1: no file 'stor'.*did you mean 'store'"),
        ("boards: [store, store]", "two boards are called 'store'"),
        (
            "boards: [{board: store, rule_sets: [bonce]}]",
            "no rule set 'bonce'; did you mean 'bounce'",
        ),
        ("boards: [{board: store, rules: {finis: stay}}]", "did you mean 'finish'"),
        ("boards: [{board: store, shape: pears}]", "did you mean 'pairs'"),
        ("figures: {width: 89}", "give 2.5 to 20 inches"),
        ("games: 1e13\nshards_per_job: 1", "shards_per_job: .* over 20,000 jobs; raise"),
        ("games: 1e9\nshard_games: 1", "shard_games: .* over 10,000,000 shards; raise"),
    ],
)
def test_a_wrong_config_is_refused_before_any_job(study, text, message):
    with pytest.raises(InputError, match=f"mine.yaml.*{message}"):
        study(text)


@given(st.lists(st.tuples(st.integers(0, 95), st.integers(1, 4)), min_size=1, max_size=4))
def test_the_files_hold_each_game_once_whatever_was_played_before(tmp_path_factory, runs):
    folder = tmp_path_factory.mktemp("store")
    for games, shards_per_job in runs:
        paths = plan_files(folder, folder.iterdir(), games, 10, shards_per_job)
        files = [ShardFile.named(path.name) for path in paths]
        assert [10 * f.first + game for f in files for game in range(f.games)] == list(range(games))
        for path in paths:
            path.touch()
        assert plan_files(folder, folder.iterdir(), games, 10, 3) == paths


def test_multinomial_games_are_one_shard_under_their_own_key(study):
    plan = study(method="Multinomial", games=1e15, shard_games=10)
    assert [Path(file).name for file in plan.shard_files("store")] == [f"000000-{10**15}.parquet"]
    assert plan.store_key("store") != study(shard_games=1e15).store_key("store")
    assert plan.race_key("store") == study().race_key("store")


def test_races_are_sharded_under_a_key_for_each_stream(study):
    assert study().config.stream == 2
    assert study(stream=1).race_key("store") != study().race_key("store")
    assert study(stream=1).store_key("store") == study().store_key("store")
    assert [len(study(stream=n, races=120_000).race_files("store")) for n in (1, 2)] == [1, 3]
    with pytest.raises(InputError, match="races would need over 10,000,000 shards"):
        study(races=1e9, shard_races=1)
