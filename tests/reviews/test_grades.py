"""A grade says what the advice says, whichever way the choice is reviewed."""

import contextlib
import pickle
import random

import pandas as pd
import pytest

import manille
from manille.reviews import grading

AT_95_20 = "7C 9C QC 10C 7H 8H QH 10H 10S 7S JS 8S AS 8C KD 9S KS JH KC QS 7D QD 8D 9D KH AH AC 9H JC 10D JD AD"
EQUAL_CLUBS = "10C 7D JC QC 10S 9S 8S QS AS JS 8H KC 10H JH QH 7C"


def whole_deals(count, seed, **options):
    rows = manille.self_play(count, "novice", {"others": "naive", "south": "bold"}, seed=seed).itertuples()
    return [manille.Deal(after=row.after, played=row.played, **options) for row in rows]


@pytest.mark.parametrize(
    ("hand", "after", "played", "equal", "unequal"),
    [
        ("AQ987.K.K.A", "spades", "", "9♠ 8♠ 7♠", "Q♠"),
        ("AQ97.K.K.AJ", "spades", "", "K♥ K♦", "A♣"),
        # The 8 is gone, and then it is still out.
        ("AQ97.K.J.K", "spades", "10S 8S JS KS", "9♠ 7♠", "Q♠"),
        ("AQ97.K.J.K", "spades", "10S 7H JS KS", "9♠", "7♠"),
    ],
)
def test_cards_that_nothing_can_tell_apart_have_one_value(hand, after, played, equal, unequal):
    table = manille.analyse_play(hand, after, played, precision=0.5).table
    assert len(table.loc[equal.split()].drop_duplicates()) == 1
    assert table.value[unequal] != table.value[equal.split()[0]]


def test_a_fact_about_one_of_two_like_suits_tells_them_apart():
    table = manille.analyse_play("AQ97.K.K.AJ", "spades", given="partner has 10♥ A♥", deals=4000).table
    assert table.value["K♥"] > table.value["K♦"] + 1


@pytest.mark.slow
def test_equal_cards_come_to_the_same_with_open_cards_on_any_layout():
    rng, pairs = random.Random(5), 0
    for deal in whole_deals(60, 5):
        for count in rng.sample(range(8, 28), 8):
            before = manille.Deal(deal.hands, deal.after, deal.played[:count])
            for card, lowest in before.state.question().lowest_equals.items():
                if card != lowest:
                    one, other = (manille.solve(deal.hands, deal.after, [*before.played, c]) for c in (card, lowest))
                    assert one == other, (before, card, lowest)
                    pairs += 1
    assert pairs > 30


def test_none_of_three_equal_cards_is_wrong():
    hands = [None, None, "8.8.10A.J987", None]
    for card in ("7C", "8C", "9C"):
        deal = manille.Deal(hands, "pass clubs pass coinche", EQUAL_CLUBS.replace("7C", card))
        last = manille.review(deal).table.iloc[-1]
        assert (last.grade, last.cost) == ("good", 0)


@pytest.mark.slow
def test_no_card_is_charged_for_points_beyond_the_end_of_the_manche():
    # By the time of the A♣, the declarers are sure of enough to go out from 95, but not from 85.
    won, still_open = (
        manille.review(manille.Deal(after="pass spades", played=AT_95_20, score=score)).table.set_index("choice")
        for score in ((95, 20), (85, 5))
    )
    assert (won.grade["A♣"], won.cost["A♣"]) == ("good", 0) and won.manche_cost["7♦"] > 0.005
    assert (still_open.best["A♣"], still_open.grade["A♣"]) == ("10♦", "blunder")


@pytest.mark.slow
@pytest.mark.parametrize("score", [None, (88, 60)])
def test_a_call_has_the_same_grade_in_a_deal_and_in_a_table_of_calls(score):
    deals = [manille.Deal(deal.hands, deal.after, score=score) for deal in whole_deals(8, 2)]
    in_deals, rows = manille.review(deals).table, []
    for deal in deals:
        calls = deal.after.split()
        for count, call in enumerate(calls):
            view = manille.Deal(deal.hands, calls[:count], score=score).view()
            rows.append((" ".join(view.hand), view.after, call, "{}-{}".format(*view.score) if score else ""))
    in_table = manille.analyse_many(pd.DataFrame(rows, columns=["hand", "after", "call", "score"]))
    assert in_table[["best", "cost", "cost_error"]].equals(in_deals[["best", "cost", "cost_error"]])
    assert list(in_table.mistake.notna()) == list(in_deals.grade != "good") and in_table.mistake.notna().any()
    assert (in_table.error <= 0.3).all()


def test_a_rate_counts_only_the_deals_that_could_show_it():
    whole, *others = whole_deals(4, 3)
    alone = manille.review(whole).players
    cut_short = [manille.Deal(deal.hands, deal.after, deal.played[: 4 * n]) for n, deal in enumerate(others)]
    mixed = manille.review([whole, *cut_short])
    assert alone.cards.sum() > 1 and mixed.players.cards.equals(alone.cards) and (mixed.players.deals == 4).all()
    assert "count only the deals that were played to the end" in " ".join(str(mixed).split())
    # Only South has spoken here, so the others have no rate at all.
    named = manille.review(manille.Deal(whole.hands, "hearts")).players
    assert named.cards.isna().all() and list(named.calls.notna()) == [True, False, False, False]


def test_par_names_the_contract_that_it_is_for(tmp_path):
    graded = manille.review(manille.Deal("7.87.10AK7.7 10A.10A.9.10A8 KQJ.KQ.Q8.9 ?", "hearts pass pass"))
    assert list(graded.deals.par_contract) == ["diamonds"]
    (line,) = [line for line in str(graded).splitlines() if line.startswith("1 ") and "hearts" in line]
    assert "diamonds" in line
    graded.report(tmp_path / "deal.html")
    assert "diamonds" in (tmp_path / "deal.html").read_text("utf-8").split("Par for the declarers")[1][:200]


def test_a_duel_says_how_it_was_bid_and_what_it_counts(cli):
    duel = manille.duel("novice", deals=100)
    assert "bidding='fitted'" in repr(duel) and "points of score" in repr(duel)
    assert "won in tricks" in repr(manille.duel("novice", deals=100, bidding="longest"))
    fitted, longest = (
        cli("arena", "novice", "club", "--deals", 100, *more).stdout for more in ([], ["--bidding", "longest"])
    )
    assert "Bidding: longest" in longest and "points won in tricks" in longest
    assert "Bidding: fitted" in fitted and "points of score" in fitted


@pytest.mark.slow
def test_a_long_review_gives_the_same_table_from_other_processes_as_from_one_thread(monkeypatch):
    deals = manille.self_play(3, "novice", seed=21).assign(players="A, B, C, D")
    alone = manille.review(deals, threads=1, precision=2, players={"A": "novice"}).table

    def sent_and_back(work, pieces, threads):
        """Does to each piece what a worker process would, without the wait for one."""
        sent.append(len(pieces))
        copied = (pickle.loads(pickle.dumps((work, piece))) for piece in pieces)
        return contextlib.nullcontext(pickle.loads(pickle.dumps(own(piece))) for own, piece in copied)

    sent = []
    monkeypatch.setattr(grading, "in_processes", sent_and_back)
    monkeypatch.setattr(grading, "_DEALS_FOR_PROCESSES", 3)
    monkeypatch.setattr(grading, "_LESSONS_FOR_PROCESSES", 3)
    pd.testing.assert_frame_equal(manille.review(deals, threads=2, precision=2, players={"A": "novice"}).table, alone)
    assert sent == [3, alone.theme.notna().sum()]
    monkeypatch.setattr(grading, "grade_group", lambda *records, **options: [])
    manille.review(deals, players={"A": manille.Player(style=lambda *_: {"pass": 1})})
    assert len(sent) == 2, "a user's function stays in this process"
