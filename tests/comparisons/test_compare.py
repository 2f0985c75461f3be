"""One question in several cases."""

import itertools
import json
import threading

import matplotlib as mpl
import numpy as np
import pytest

import manille
import plain
from pages import one_line

mpl.use("Agg")
H, WEST = "AQ97.108.K.A", "10A.10K8.7.Q9"


def test_the_cases_are_the_product_in_order_and_a_change_is_from_the_first():
    table = manille.compare(H, vary={"rules": ["coinchee", "tournoi"], "score": [(0, 0), "85-60"]}, deals=600).table
    cases = table[table.best][["rules", "score"]].to_numpy().tolist()
    assert cases == [list(case) for case in itertools.product(["coinchee", "tournoi"], ["0-0", "85-60"])]
    first = table[table.case == 0].set_index("choice")
    assert table.change.tolist() == pytest.approx((table.value - table.choice.map(first.value)).tolist())
    assert table.manche_change.tolist() == pytest.approx((table.manche - table.choice.map(first.manche)).tolist())
    assert set(table.hand) == {H} and not first.change_error.any() and table[table.case > 0].change_error.all()


@pytest.mark.parametrize(
    ("hand", "after", "key", "values"),
    [
        (WEST, "hearts", "players", [{}, {"them": "naive"}]),
        (WEST, "hearts", "hand", [WEST, "987.98.87.7"]),
        (WEST, "hearts", "given", ["", "partner has AH"]),
        (WEST, "hearts", "after", ["hearts", "pass hearts"]),
        (H, "", "score", [None, (20, 90)]),
    ],
)
def test_a_case_agrees_with_an_analysis_alone(hand, after, key, values):
    table = manille.compare(hand, after, vary={key: values}, deals=9000).table
    alone = manille.analyse(**{"hand": hand, "after": after, key: values[1]}, deals=9000, seed=2).table
    case = table[table.case == 1].set_index("choice").loc[alone.index]
    assert (abs(case.value - alone.value) < 1.7 * np.hypot(case.error, alone.error)).all()
    assert (abs(case.change) > 2 * case.change_error).any() or key == "score"


@pytest.mark.slow
@pytest.mark.parametrize(("after", "hands"), [("", [H, "AQ9.108.K7.A"]), ("hearts", [WEST, "10A.10K8.7.J9"])])
def test_an_interval_of_change_is_as_wide_as_the_changes_scatter(after, hands):
    runs = [manille.compare(after=after, vary={"hand": hands}, deals=1500, seed=seed).table for seed in range(40)]
    rows = [run[(run.case == 1) & (run.choice == "pass")].iloc[0] for run in runs]
    claimed, scatter = np.mean([row.change_error for row in rows]), np.std([row.change for row in rows], ddof=1)
    assert 0.7 < claimed / (1.96 * scatter) < 1.4
    assert claimed < 0.85 * np.mean([2**0.5 * row.error for row in rows])


def test_a_card_is_swapped_for_each_that_the_facts_allow():
    found = manille.compare(H, given="partner has 10S", vary={"card": "7S"}, deals=60).table.query("best")
    others = set(plain.from_dotted("KJ8.AKQJ97.10AQJ987.10KQJ987"))
    assert found.card.iloc[0] == "7♠" and set(found.card[1:]) == others and len(found) == 24
    assert all(
        set(plain.from_dotted(row.hand)) ^ set(plain.from_dotted(H)) == {"7♠", row.card}
        for row in found[1:].itertuples()
    )


def test_cards_are_compared_too_and_a_new_one_has_no_change():
    asked = {"after": "spades", "played": "9D AD 8D 7D", "deals": 200}
    table = manille.compare(vary={"hand": ["Q9.K87.J.J", "Q9.K87.J.A"]}, **asked).table
    assert set(table[table.change.isna()].choice) == {"A♣"}
    alone = manille.analyse_play("Q9.K87.J.A", **asked).table.value
    assert table[table.case == 1].set_index("choice").value.to_dict() == pytest.approx(alone.to_dict())


def test_the_verdict_names_only_what_changes_it():
    vary = {"rules": ["coinchee", "coinchee target=150"], "hand": ["10AKQ.7.87.7", "987.98.87.7"]}
    assert manille.compare(vary=vary, deals=3000).verdict == (
        "Name spades with ♠ 10 A K Q  ♥ 7  ♦ 8 7  ♣ 7. Pass with ♠ 9 8 7  ♥ 9 8  ♦ 8 7  ♣ 7."
    )
    assert manille.compare("987.98.87.7", vary={"rules": "tournoi"}, deals=3000).verdict == "Pass in every case."


def test_what_the_question_says_itself_is_never_dropped():
    def firsts(key, *question, **asked):
        return manille.compare(*question, deals=2, **asked).table.query("best")[key].tolist()

    assert firsts("hand", H, vary={"hand": WEST}) == firsts("hand", H, vary={"hand": [H, WEST]}) == [H, WEST]
    assert firsts("score", H, score="10-20", vary={"score": ["0-0", "85-60"]}) == ["10-20", "0-0", "85-60"]
    assert firsts("players", H, players={"partner": "timid"}, vary={"players": "them=bold"}) == [
        "north=timid",
        "west=bold north=timid east=bold",
    ]


def test_threads_change_no_digit():
    one, three = (manille.compare(WEST, "hearts", vary={"card": "7D"}, deals=300, threads=n).table for n in (1, 3))
    assert one.equals(three)


def test_a_stop_leaves_something_of_every_case():
    stop, shares = threading.Event(), []

    def progress(share):
        shares.append(share)
        if len(shares) > 5:
            stop.set()

    found = manille.compare(H, vary={"rules": "tournoi"}, deals=10**9, progress=progress, stop=stop)
    assert not found.complete and len(found.table) == 12 and "partial result" in one_line(found)


@pytest.mark.parametrize(
    ("vary", "cause"),
    [
        ({"score": ((us, 0) for us in itertools.count())}, "500 cases at most"),
        ({"card": "7S", "score": [(us, 0) for us in range(21)]}, "500 cases at most"),
        ({"seed": [1, 2]}, "cannot be varied"),
        ({"card": "8S"}, "not in the hand"),
        ({"rules": []}, "at least one value"),
        ({"players": ["them=clever"]}, "does not describe a player"),
        ({}, "Say what to vary"),
    ],
)
def test_a_bad_comparison_is_refused_with_its_cause(vary, cause):
    with pytest.raises(manille.ManilleError, match=cause):
        manille.compare(H, vary=vary)


def test_a_choice_keeps_its_row_and_colour_in_every_panel():
    first, second = manille.compare("987.98.87.7", vary={"hand": "7.10AKQ.87.7"}, deals=300).plot().figure.axes
    for ax in (first, second):
        assert len({bar.get_facecolor()[:3] for bar in ax.patches}) == 6
    assert [bar.get_facecolor()[:3] for bar in first.patches] == [bar.get_facecolor()[:3] for bar in second.patches]
    assert "under coinchee" in first.figure.get_suptitle() and "10 A K Q" in second.get_title("left")


@pytest.mark.slow
@pytest.mark.parametrize("vary", [["card=7P"], [f"score={us}-50" for us in range(0, 90, 10)]])
def test_the_command_prints_its_rows_and_draws_in_french(cli, tmp_path, vary):
    words = ["compare", "AD97.108.R.A", "--deals", 60, "--lang", "fr", *(f"--vary={each}" for each in vary)]
    result = cli(*words, "--plot", tmp_path / "cases.svg")
    assert result.exit_code == 0 and "meilleur choix" in (tmp_path / "cases.svg").read_text("utf-8")
    assert len(json.loads(cli(*words, "--format", "json").stdout)["rows"]) == 6 * (25 if "7P" in vary[0] else 9)


def test_panels_at_two_scores_share_their_scale():
    one, other = manille.compare(H, vary={"score": [(0, 80), (85, 60)]}, deals=200).plot().figure.axes
    assert one.get_xlim() == other.get_xlim() and list(one.get_xticks()) == list(other.get_xticks())
