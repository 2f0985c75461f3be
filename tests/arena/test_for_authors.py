"""A duel's deals, and what a bot can ask of its view."""

import pickle
import random

import pytest

import manille

SEATS = ["south", "west", "north", "east"]


@pytest.mark.parametrize("first", ["novice", lambda view: random.choice(view.choices)], ids=["model", "random bot"])
def test_a_duels_table_holds_the_deals_behind_its_margin(first):
    duel = manille.duel(first, "club", 300)
    table = pickle.loads(pickle.dumps(duel)).table
    assert table.equals(duel.table) and len(table) == 300 and table.margin.mean() == pytest.approx(duel.margin)
    for row in table[::30].itertuples():
        one, other = (manille.Deal(row[1:5], row.after, cards) for cards in (row.played_first, row.played_second))
        assert (one.result - other.result) / 2 == row.margin


def test_the_worst_deals_go_straight_into_a_review():
    worst = manille.duel("random", "club", 50).table.nsmallest(1, "margin")
    graded = manille.review(worst, precision=1)
    assert graded.deals.played.tolist() == [*worst.played_first, *worst.played_second]
    lost = graded.players.cards
    assert lost["first 1"] + lost["first 2"] > lost["second 1"] + lost["second 2"]


def test_a_view_knows_what_is_unseen_who_is_void_and_who_holds_the_trick():
    deal = manille.Deal("10AK7.108.Q.9 Q9.AK7.A7.J J.QJ.10KJ.A8 8.9.98.10KQ7", "spades pass pass")
    assert deal.view().winning is None and not any(deal.view().voids.values())
    for card in ["10♠", "9♠", "J♠", "8♠", "A♠", "Q♠", "J♦"]:
        deal = deal.then(card)
    view = deal.view()
    assert view.voids == {"south": set(), "west": set(), "north": {"spades"}, "east": set()} and view.winning == "south"
    assert set(view.unseen) == {card for seat in SEATS[:3] for card in deal.view(seat).hand}


def test_views_agree_with_the_whole_deal():
    for row in manille.self_play(15, "random").itertuples():
        whole = manille.Deal(after=row.after, played=row.played)
        deal = manille.Deal(whole.hands, row.after)
        for card in whole.played[:-1]:
            view = (deal := deal.then(card)).view()
            for seat, suits in view.voids.items():
                assert not suits & {held.suit for held in deal.view(seat).hand}
            if view.trick:
                trump = None if view.trump == "no-trump" else view.trump
                place = max(
                    range(len(view.trick)),
                    key=lambda n: (
                        view.trick[n].suit == trump,
                        view.trick[n].suit == view.trick[0].suit,
                        int(view.trick[n]),
                    ),
                )
                assert view.trick[place] in manille.Deal(whole.hands).view(view.winning).hand


def test_card_chances_are_how_often_he_plays_each_card():
    view = manille.Deal(["AQ97.108.108.-", None, None, None], "spades pass pass").view()
    assert manille.card_chances(view, player="novice") == {card: 0.5 * (card.rank == "10") for card in view.hand}
    club, mixed = (manille.card_chances(view, each) for each in ("club", manille.Player(skill=0.25)))
    assert club[manille.choose_card(view.hand, view.after)] > 0 and sum(club.values()) == pytest.approx(1)
    assert mixed["10♥"] == pytest.approx(0.25 * club["10♥"] + 0.75 * 0.5)
    assert set(manille.card_chances(view, "random").values()) == {1 / 8}
    with pytest.raises(manille.ManilleError, match="call_chances"):
        manille.card_chances(manille.Deal.shuffled(1).view())
