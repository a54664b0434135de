from functools import partial

import pytest

from ladderlab import InputError, analyse_race
from ladderlab.base.estimate import Estimate
from ladderlab.formats.locations import PIPELINE
from ladderlab.studies.claims import quantities
from ladderlab.studies.claims.quantities import Computed
from ladderlab.studies.claims.spec import Printed
from ladderlab.studies.claims.verdicts import judge, reproduction_table
from ladderlab.workflow.claims import gather_claims

# The right value for each published number that is wrong, from an independent calculation.
CORRECTIONS = {
    "berry-median": 30,
    "berry-simulated-mean": 36.19307021897488,
    "berry-longest": 503,
    "store-simulated-mean": 43.820963083263116,
    "boring-prose-mean": 29.769746404989455,
    "boring-ladders": 6,
    "chaotic-ladders": 0,
    "vanderplas-mean": 39.225122308234916,
    "wikipedia-turns": 52.1540,
    "wikipedia-first": 0.50791,
    "leetcode-chained": 4,
}
OTHER_VERDICTS = {
    "no number": "berry-crowding store-long store-two-players store-more-turns boring-snakes",
    "consistent": """cheteyan-spinner cheteyan-mean wikipedia-mean broman-turns-3 broman-turns-4
        broman-p90-2 broman-p90-3 broman-p90-4 sorkin-69-79 sorkin-79-73 sorkin-73-69""",
    "inconclusive": "broman-turns-2 broman-first-2 broman-first-3 broman-first-4",
    "not comparable": "ellis-mean",
}
# Independent values for claims that their sources print too roughly to pin down.
RECOMPUTED = {
    "althoen-added-ladder": 41.94874220948726,
    "cheteyan-mean": 25.80589507707495,
    "broman-turns-3": 64.51459359389587,
    "broman-first-4": 0.2599480706503596,
    "sorkin-69-79": 0.007714248265130341,
    "sorkin-79-73": 0.011236339122903505,
    "sorkin-73-69": 0.01712136770814887,
    "hackerrank-mean": 161.92937873073177,
    "ellis-mean": 38.3283,
    "boring-snakes": 59,
}


@pytest.fixture(scope="module")
def table():
    claims = gather_claims([PIPELINE / "config/claims/literature.yaml"])
    return reproduction_table(claims).set_index("id")


def test_the_verdicts(table):
    not_confirmed = table.verdict[table.verdict != "confirmed"].to_dict()
    others = {id: verdict for verdict, ids in OTHER_VERDICTS.items() for id in ids.split()}
    assert not_confirmed == dict.fromkeys(CORRECTIONS, "differs") | others
    assert len(table) == 80


def test_the_computed_values(table):
    expected = CORRECTIONS | RECOMPUTED
    computed = {id: float(Printed.parse(table.computed[id]).value) for id in expected}
    assert computed == pytest.approx(expected, rel=5e-5)
    assert table.computed["althoen-fraction"] == table.published["althoen-fraction"]


def test_the_evidence(table):
    assert "13.4 standard errors high" in table.evidence["berry-simulated-mean"]
    assert "this low has a chance of 9e-33" in table.evidence["berry-longest"]
    assert "49.746% of games are over by turn 29" in table.evidence["berry-median"]
    for id in CORRECTIONS:
        result = f"The result is {table.computed[id]}, not {table.published[id]}. "
        assert table.evidence[id].startswith(result)


@pytest.mark.parametrize(
    ("id", "result"),
    [
        ("store-simulated-mean", "44.8209631"),
        ("vanderplas-mean", "39.106460290714"),
        ("wikipedia-turns", "47.7606"),
        ("leetcode-chained", "3"),
    ],
)
def test_an_explanation_that_fits_is_evidence_and_changes_no_verdict(table, id, result):
    assert f"the result is {result}, which fits" in table.evidence[id]
    assert table.verdict[id] == "differs"


def verdicts_on(tmp_path, source, *claims):
    rows = "".join(f"  - {{id: c{n}, claim: c, {claim}}}\n" for n, claim in enumerate(claims))
    (path := tmp_path / "mine.yaml").write_text(
        f"sources:\n- source: Me\n{source}  claims:\n{rows}"
    )
    return reproduction_table(gather_claims([path]))


def test_inferred_rules_confirm_nothing_until_many_digits_prove_them(tmp_path):
    source, rough = "  board: store\n  inferred: the board\n", "quantity: mean, published: 43.8"
    assert verdicts_on(tmp_path, source, rough).verdict.tolist() == ["consistent"]
    table = verdicts_on(tmp_path, source, rough, "quantity: mean, published: 43.820963083")
    assert table.verdict.tolist() == ["confirmed"] * 2


def test_no_count_of_games_excuses_a_wide_gap(tmp_path):
    claims = (f"quantity: mean, games: unknown, published: {mean}" for mean in (44, 45, 60))
    table = verdicts_on(tmp_path, "  board: store\n", *claims)
    assert table.verdict.tolist() == ["confirmed", "inconclusive", "differs"]


def test_a_value_that_we_simulate_is_marked_and_settles_only_what_it_can(tmp_path, monkeypatch):
    monkeypatch.setattr(quantities, "analyse_race", partial(analyse_race, games=20_000))
    board = "  board: {squares: 12, rules: {capture: true}}\n"
    claims = (f"quantity: first_seat_wins(8), published: '{p}'" for p in ("> 5%", "1%"))
    table = verdicts_on(tmp_path, board, *claims)
    assert table.verdict.tolist() == ["confirmed", "differs"]
    assert table.computed_marked[0].startswith(f"≈{table.computed[0]} ± ")
    assert "20,000 simulated races" in table.evidence[0]
    ours = Computed(0.2502, estimate=Estimate.of_share(25_020, 10**5))
    found = [judge(Printed.parse(p), ours, None, None).verdict for p in ("25.00%", "> 25%")]
    assert found == ["consistent", "inconclusive"]


@pytest.mark.parametrize(
    ("printed", "inside", "outside"),
    [
        ("36.2", 36.24, 36.26),
        ("36.20", 36.204, 36.24),
        ("97.6%", 0.9764, 0.977),
        ("< 2", 1, 2),
        ("1 in 200", 1 / 240, 1 / 260),
        ("2 in 1000", 0.0024, 0.0026),
    ],
)
def test_a_number_is_held_to_its_printed_digits(printed, inside, outside):
    assert Printed.parse(printed).holds_for(inside)
    assert not Printed.parse(printed).holds_for(outside)


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ("quantity: meen, published: 3", "did you mean 'mean'"),
        ("quantity: quantile, published: 3", r"write quantile\(percent\)"),
        ("quantity: __import__('os'), published: 3", "cannot read"),
        ("quantity: mean, published: about 3", "is not a number"),
        ("quantity: mean", "or the source's 'words'"),
        ("quantity: mean, published: 3, games: many", "or 'unknown'"),
        ("quantity: mean, published: 3, explanations: {supposing: x, quantity: men}", "'mean'"),
        ("quantity: mode, published: 3, games: 10", "no standard error"),
        ("model: candyland, quantity: mean, published: 3", "did you mean .candy-land."),
        ("model: candy-land, quantity: snakes, published: 3", "a model has no snakes"),
    ],
)
def test_a_wrong_claim_is_refused_with_its_line(tmp_path, fields, message):
    path = tmp_path / "mine.yaml"
    path.write_text(
        f"sources:\n- source: Me\n  board: store\n  claims:\n  - {{id: a, claim: b, {fields}}}"
    )
    with pytest.raises(InputError, match=f"mine.yaml, line 5.*{message}"):
        gather_claims([path])


def test_claims_about_models():
    claims = gather_claims([PIPELINE / "config/claims/games.yaml"])
    table = reproduction_table(claims).set_index("id")
    wrong = table[table.verdict != "confirmed"]
    assert wrong.computed.to_dict() == {"candy-mode": "26", "cherry-95": "41"}
    assert table.computed["candy-fraction"] == table.published["candy-fraction"]
    assert float(table.computed["piglet-first"]) == pytest.approx(4 / 7, abs=1e-5)
    assert table.index.str.startswith("uclouvain").sum() == 14


def test_claims_about_special_squares_and_choices(tmp_path):
    path = tmp_path / "mine.yaml"
    path.write_text(
        "sources:\n- source: Me\n  claims:\n"
        "  - {id: a, claim: a, board: goose, quantity: nobody_wins(2), published: 22.6%}\n"
        "  - {id: b, claim: b, board: efron, quantity: mean_fraction, published: 245/24}\n"
        "  - {id: c, claim: c, board: efron, quantity: states, published: 3}\n"
    )
    verdicts = reproduction_table(gather_claims([path])).verdict.tolist()
    assert verdicts == ["confirmed", "confirmed", "not computed"]
