"""Small cards that are not named, and cards that are forgotten."""

import contextlib
import itertools
import json
import random
import re

import pandas as pd
import pytest

import manille
from examples import AFTER, PLAYED
from pages import one_line, words_in

DEAL = manille.Deal(None, AFTER, PLAYED)
BLURRED = re.sub("[789](?=[♠♥])", "_", PLAYED)
SEATS = ["south", "west", "north", "east"]


def written(changes):
    return " ".join(changes.get(card, card) for card in PLAYED.split())


def test_the_true_deal_is_among_those_that_small_cards_allow():
    rng = random.Random(1)
    for row in manille.self_play(25, "random", seed=4).itertuples():
        true = manille.Deal(None, row.after, row.played)
        hidden = rng.sample([card for card in true.played if not card.points], 4)
        found = manille.Deal(
            None, row.after, [f"_{card[-1]}" if card in hidden else card for card in true.played]
        ).state
        fitting = [each.played for each in found.completions]
        assert true.played in fitting
        assert all(manille.Deal(None, row.after, each).turn is None for each in fitting)


def test_small_cards_of_a_hand_and_of_the_play_are_chosen_together():
    # West's small spade cannot be the 7 or the 9, which others played.
    deal = manille.Deal([None, "Q_.AK7.A7.J", None, None], "hearts", "10S _S 7S 9S")
    assert deal.hands[1] == "Q8.AK7.A7.J" and deal.played[1] == "8♠"
    # He had to beat the 8 if he could, so the card that he kept is the 7.
    assert manille.Deal([None, "__.AK7.A7.J", None, None], "hearts", "8S _S").played[1] == "9♠"


@pytest.mark.parametrize(
    ("played", "lang"), [("10S _S / ", "en"), ("10♠, _♠", "en"), ("10P _P", "fr"), ("1. 10S _S ...", "nl")]
)
def test_a_small_card_reads_in_every_spelling(played, lang):
    assert manille.Deal(None, "hearts", played, lang=lang).played == ("10♠", "7♠")


@pytest.mark.parametrize(
    ("played", "words"),
    [
        ("_S _S _S _S", "cannot be chosen"),
        ("10S _H 7S 8S AS 9S", "cannot have played"),
        ("AS _S AS", "twice"),
        ("AS? 7S", "not a card"),
    ],
)
def test_a_record_that_no_choice_makes_possible_is_refused(played, words):
    with pytest.raises(manille.ManilleError, match=words):
        manille.Deal(None, "spades", played)


def test_a_review_grades_all_before_a_forgotten_card_and_says_where_it_stopped():
    whole = manille.review(DEAL, precision=2).table
    row = {"after": AFTER, "played": PLAYED.split("7♥")[0] + "?"}
    review = manille.review(pd.DataFrame([row | dict(zip(SEATS, DEAL.hands, strict=True))]), precision=2)
    expected = whole[~whole.choice.isin(DEAL.played[DEAL.played.index("7♥") :])]
    assert review.table[["choice", "cost"]].values.tolist() == expected[["choice", "cost"]].values.tolist()
    assert "forgotten in trick 5" in str(review) and "?" in review.deals.played[1]


@pytest.mark.parametrize("card", DEAL.played[::5])
def test_the_only_card_that_is_missing_is_deduced(card):
    deal = manille.Deal(None, AFTER, written({card: "?"}))
    assert (deal.played, deal.hands, deal.result) == (DEAL.played, DEAL.hands, DEAL.result)


@pytest.mark.slow
def test_forgotten_cards_that_the_rules_tell_apart_are_deduced_and_the_review_goes_on():
    # The A♥ must follow suit, and the last trick can then only have the K♦.
    review = manille.review(manille.Deal(None, AFTER, written({"A♥": "?", "K♦": "?"})), precision=2)
    pd.testing.assert_frame_equal(review.table, manille.review(DEAL, precision=2).table)
    assert "forgotten" not in str(review) and review.deals.played[1].count("?") == 2


def test_a_forgotten_card_that_can_only_be_a_small_one_is_taken_for_that():
    forgotten, small = (manille.Deal(None, AFTER, written({"7♠": word, "9♠": "_S"})) for word in ("?", "_S"))
    assert forgotten.turn is None and forgotten.state.completions == small.state.completions


@pytest.mark.slow
def test_forced_cards_are_deduced_among_too_many_gaps():
    # South has only the A♥ in the suit led.
    assert manille.Deal(DEAL.hands, AFTER, [*DEAL.played[:5], *"?" * 27]).played == DEAL.played[:6]


def test_a_review_stops_where_small_cards_leave_open_who_took_a_trick():
    open_trick = manille.Deal(None, "hearts", "_S _S 7D 8D / AC")
    assert len(open_trick.played) == 4 and "Who took trick 1 hangs on" in one_line(manille.review(open_trick))


def test_a_hand_that_forgotten_cards_leave_in_doubt_is_not_graded():
    deal = manille.Deal(None, AFTER, written({"K♣": "?", "Q♣": "?"}))
    holders = [seat for seat, hand in enumerate(DEAL.hands) if {"K", "Q"} & set(hand.split(".")[3])]
    assert [seat for seat, hand in enumerate(deal.hands) if hand is None] == holders and len(deal.played) == 28
    assert manille.Deal(DEAL.hands, AFTER, [*DEAL.played[:6], *"?" * 26]).played == DEAL.played[:6]


def completions_of(played):
    """Every legal way to name the `_`, by trying them all."""
    words = played.split()
    gaps = [place for place, word in enumerate(words) if word[0] == "_"]
    for ranks in itertools.product("789", repeat=len(gaps)):
        for place, rank in zip(gaps, ranks, strict=True):
            words[place] = rank + words[place][1]
        if len(set(words)) == len(words):
            with contextlib.suppress(manille.ManilleError):
                yield manille.Deal(None, AFTER, words)


@pytest.fixture(scope="module")
def blurred():
    return manille.review(manille.Deal(None, AFTER, BLURRED), precision=1)


@pytest.mark.slow
def test_a_choice_is_wrong_only_if_it_is_in_every_completion_and_costs_its_least():
    played = written({"7♥": "_♥", "8♥": "_♥", "9♥": "_♥", "7♠": "_♠", "9♠": "_♠"})
    blurred, in_full = (
        manille.review(deals, precision=1) for deals in (manille.Deal(None, AFTER, played), [*completions_of(played)])
    )
    count, by_moment = len(in_full.deals), in_full.table.groupby(["trick", "seat"])
    own = blurred.table.dropna(subset="trick").set_index(["trick", "seat"])
    assert count == 12 and (own.grade != "good").sum() > 3
    for moment, row in own.iterrows():
        rows = by_moment.get_group(moment)
        assert (row.grade != "good") == ((rows.grade != "good").sum() == count)
        assert row.hindsight == rows.hindsight.iloc[0] if pd.notna(row.hindsight) else rows.hindsight.nunique() > 1
        if row.grade != "good":
            assert row.cost == rows.cost.min()
            assert {re.sub("[789]", "_", card) for card in rows.best} == set(re.sub("[789]", "_", row.best).split())
    (par, error), pars = blurred.deals.loc[1, ["par", "par_error"]], in_full.deals.par
    assert pars.nunique() > 1 and (pars - par).abs().max() <= error
    assert "unlucky" in set(in_full.table.luck) and "unlucky" not in set(own.luck)


@pytest.mark.slow
def test_no_display_names_a_guessed_card(blurred, cli, tmp_path):
    blurred.report(tmp_path / "a.html")
    record = json.loads(
        cli("review", "--after", AFTER, "--played", BLURRED, "--precision", 1, "--format", "json").stdout
    )
    texts = str(blurred), words_in((tmp_path / "a.html").read_text("utf-8")), json.dumps(record, ensure_ascii=False)
    for text in (*texts, blurred.table.to_csv()):
        assert "_♥" in text and not re.search(
            r"[789][♥♠]|[♥♠]( [AKQJ_]| 10)* [789]\b(?![♦♣])", text.replace("♠ 7♦", "")
        )
    assert blurred.table.hand[1] == re.sub(r"[789](?=.*\..*\.)", "_", DEAL.hands[2])
    assert "for one way to fill the record's gaps" in one_line(blurred)


@pytest.mark.slow
def test_a_mistake_that_only_a_late_completion_clears_is_not_charged():
    played = "_S AS _S JS 10C _C KC QC _C KS _C AC 10H AH JH _H _H _S KH QH 10S _D JD QS KD AD 10D _D JC _H _D QD"
    table = manille.review(manille.Deal(None, "pass spades", played)).table.query("trick == 5 and seat == 'north'")
    assert table[["choice", "grade", "hand"]].values.tolist() == [["_♥", "good", "Q.__._.-"]]


def test_the_small_cards_of_a_hand_stay_unnamed_in_a_review_of_its_call():
    table = manille.review(manille.Deal(["AQ9_.K_.J.7", None, None, None], "spades"), precision=2).table
    assert list(table.hand) == ["AQ9_.K_.J.7"]


def test_advice_takes_small_cards_but_no_forgotten_one():
    assert manille.analyse_play("Q9.K87.J.J", "spades", "9D AD _D _D", deals=200).best
    assert manille.choose_card("97.K87.J.J", "spades", "9D AD _D _D") in manille.legal_cards("97.K87.J.J", "", "spades")
    for played in ("9D AD _D ?", "9D AD 8D ?"):
        with pytest.raises(manille.ManilleError, match="forgotten"):
            manille.analyse_play("Q9.K87.J.J", "spades", played)
