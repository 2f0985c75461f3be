"""Small cards that are not named, and cards that are forgotten."""

import random

import pandas as pd
import pytest

import manille

AFTER = "pass diamonds pass coinche pass pass"
PLAYED = "10♠ 7♠ 9♠ 7♦ 10♥ A♥ J♥ 8♥ 10♣ 9♣ 7♣ 9♦ 8♠ 10♦ K♠ J♠ 7♥ 8♦ K♥ 9♥ A♦ J♦ Q♦ 8♣ J♣ Q♠ Q♥ A♣ K♣ Q♣ A♠ K♦"
DEAL = manille.Deal(None, AFTER, PLAYED)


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
        fitting = [found.played, *(other.played for other in found.recollection.others)]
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
    review = manille.review(pd.DataFrame({"after": [AFTER], "played": [written({"K♥": "?"})]}), precision=2)
    expected = whole[~whole.choice.isin(DEAL.played[DEAL.played.index("K♥") :])]
    assert review.table[["choice", "cost"]].values.tolist() == expected[["choice", "cost"]].values.tolist()
    assert review.table.trick.max() == 5 and "K♥" not in set(review.table.choice)
    assert "forgotten in trick 5" in str(review) and "?" in review.deals.played[1]


def test_a_hand_that_forgotten_cards_leave_in_doubt_is_not_graded():
    deal = manille.Deal(None, AFTER, written({"K♣": "?", "Q♣": "?"}))
    holders = [seat for seat, hand in enumerate(DEAL.hands) if {"K", "Q"} & set(hand.split(".")[3])]
    assert [seat for seat, hand in enumerate(deal.hands) if hand is None] == holders and len(deal.played) == 28
    assert manille.Deal(DEAL.hands, AFTER, [*DEAL.played[:6], *"?" * 26]).played == DEAL.played[:6]


def test_a_choice_gets_the_least_cost_of_the_deals_that_fit():
    blurred = manille.Deal(None, AFTER, written({"7♦": "_D", "8♦": "_D", "9♦": "_D", "7♥": "_H", "9♥": "_H"}))
    found = blurred.state
    deals = [manille.Deal(None, AFTER, each.played) for each in (found, *found.recollection.others)]
    own, *tables = (
        manille.review(deal, precision=1).table.query("trick > 0").set_index(["trick", "seat"])
        for deal in (blurred, *deals)
    )
    wrong = own[own.grade != "good"]
    assert len(deals) > 2 and len(wrong) > 3
    for moment, row in wrong.iterrows():
        assert row.cost == min(table.cost[moment] for table in tables)


def test_advice_takes_small_cards_but_no_forgotten_one():
    assert manille.analyse_play("Q9.K87.J.J", "spades", "9D AD _D _D", deals=200).best
    assert manille.choose_card("97.K87.J.J", "spades", "9D AD _D _D") in manille.legal_cards("97.K87.J.J", "", "spades")
    for played in ("9D AD _D ?", "9D AD 8D ?"):
        with pytest.raises(manille.ManilleError, match="forgotten"):
            manille.analyse_play("Q9.K87.J.J", "spades", played)
