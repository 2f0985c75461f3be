import functools

import numpy as np
import pytest

import manille
from manille.advice.explaining import second_look
from manille.advice.study.play_outs import Outcomes

H = "AQ97.108.K.A"


@pytest.fixture(scope="module")
def dealer():
    return manille.analyse(H, deals=60_000)


@pytest.mark.parametrize(
    "ask",
    [
        functools.partial(manille.analyse, H),
        functools.partial(manille.analyse, "10A.10K8.7.Q9", "hearts", score=(70, 40)),
        functools.partial(manille.analyse_play, "Q9.K87.J.J", "spades", "9♦ A♦ 8♦ 7♦"),
    ],
)
def test_a_reason_comes_true_when_its_fact_is_given(ask):
    result = ask(deals=30_000)
    reason, column = result.reasons.iloc[0], "manche" if "manche" in result.table else "value"
    table = ask(given=reason.fact, deals=60_000, seed=2).table
    assert table[column][result.best] - table[column][reason.rival] == pytest.approx(
        reason.gain_if, abs=2 * reason.gain_if_error
    )
    whole = reason.chance * reason.gain_if + (1 - reason.chance) * reason.gain_else
    gap = result.table[column][result.best] - result.table[column][reason.rival]
    assert whole == pytest.approx(gap, abs=2 * reason.gain_if_error)


def test_the_screen_gives_the_reasons_under_the_verdict(dealer):
    assert dealer.why.startswith("When partner has no spade (17% of deals), passing is better by 1")
    assert dealer.reasons.iloc[0][["rival", "fact"]].tolist() == ["pass", "north spades=0"]
    assert str(dealer).splitlines()[4].startswith("When partner") and "When partner" in dealer._repr_html_()


def test_noise_gives_no_reason(monkeypatch):
    rng = np.random.default_rng(0)
    monkeypatch.setattr(Outcomes, "values", lambda outcomes, payoffs: 30 * rng.standard_normal(outcomes.outcomes.shape))
    assert all(manille.analyse(H, deals=100, seed=seed).reasons.empty for seed in range(8))


def test_cards_that_tie_are_not_compared_with_each_other():
    lead = manille.analyse_play(H, "spades", deals=30_000)
    compared = [line.get_label() for line in lead.plot(kind="convergence").lines]
    assert lead.best in ("9♠", "7♠") and compared == [lead.best, lead.reasons.rival[0]]
    assert compared[1] not in ("9♠", "7♠")


def test_a_frail_verdict_says_so_and_a_firm_one_does_not():
    frail = manille.analyse("98.K.10AJ8.10", "diamonds coinche", deals=30_000)
    bold = manille.analyse("98.K.10AJ8.10", "diamonds coinche", styles={"them": "bold"}, deals=30_000, seed=3)
    assert (frail.best, frail.other_tables.best["bold"]) == ("pass", "surcoinche")
    assert frail.other_tables.cost["bold"] == pytest.approx(bold.table.gap["pass"], abs=0.7)
    assert "against bold opponents, surcoinching is better" in str(frail)
    firm = manille.analyse("987.98.87.7", deals=3000)
    assert "It depends" not in str(firm) and firm.other_tables.cost.to_dict() == {"novice": 0, "bold": 0, "timid": 0}


def test_reasons_are_worked_out_only_when_asked_for_and_a_saved_result_keeps_them(dealer, tmp_path, monkeypatch):
    dealer.save(tmp_path / "kept.json")
    monkeypatch.setattr(second_look, "insight_into", None)
    assert manille.analyse(H, deals=100).table.size
    loaded = manille.load(tmp_path / "kept.json")
    assert loaded.why == dealer.why and loaded.reasons.equals(dealer.reasons)
    assert loaded.other_tables.equals(dealer.other_tables)
