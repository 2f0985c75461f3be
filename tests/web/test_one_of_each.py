"""The browser reads hidden hands, seats its players and explains a choice as the rest of the product does."""

import pytest

from manille.game.cards import NORTH, SOUTH, SUITS, suit_cards
from manille.web import matches
from pages import parsed, words_in


def stored(guest, reply):
    return matches.stored_match(guest.site.store, int(reply.url.path.split("/")[-1]))


@pytest.mark.slow
def test_playing_on_deals_hands_that_fit_the_calls(visitor):
    guest = visitor()
    guest.post("/review/upload?name=a.csv", content=b"after;played;west\nspades pass pass;;Q9.AK7.A7.J")
    deals = [stored(guest, guest.post("/review/deal/1/play-on?step=1")).deal for _ in range(30)]
    trumps = [(deal.hands[SOUTH] & suit_cards(SUITS.index("spades"))).bit_count() for deal in deals]
    # Dealt at random he would hold two on average, and at most one a third of the time.
    assert sum(trumps) / len(trumps) > 2.9 and sum(count <= 1 for count in trumps) <= 2
    assert len({deal.hands[NORTH] for deal in deals}) > 20 and len({deal.hands[1] for deal in deals}) == 1


def test_a_review_explains_the_card_that_was_played(visitor):
    guest = visitor()
    guest.post("/review/upload?name=a.csv", content=b"after;played;south\nspades;KD;AQ97.108.K.A")
    guest.graded("/review/deal/1")
    lesson = words_in(parsed(guest.get("/review/deal/1?step=3").text).select_one(".lesson"))
    # The king is among his worst leads, so the verdict's runner-up is another card.
    assert lesson.count("K♦") >= 2 and "was better by" in lesson


def test_the_novice_at_the_table_bids_like_a_beginner(visitor):
    guest, dealers = visitor(), []
    while len(dealers) < 12:
        guest.begin(level="novice")
        if not guest.choices:
            guest.step()
            dealers.append(matches.stored_match(guest.site.store, int(guest.address.split("/")[-1])).deal)
    for deal in dealers:
        lengths = {suit: (deal.hands[SOUTH] & suit_cards(number)).bit_count() for number, suit in enumerate(SUITS)}
        assert lengths.get(deal.auction.calls[0]) == max(lengths.values())
