import pytest

import manille
from manille.game.auction import Auction
from manille.game.cards import NOBODY, SEATS
from manille.game.rules import PRESETS
from manille.notation.calls import read_auction, read_decision

SUITS = ("spades", "hearts", "diamonds", "clubs")


@pytest.mark.parametrize(
    ("after", "seat", "choices"),
    [
        ("", "south", (*SUITS, "no-trump", "pass")),
        ("pass", "north", (*SUITS, "no-trump")),
        ("hearts", "west", ("coinche", "pass")),
        ("pass hearts pass", "east", ("coinche", "pass")),
        ("hearts coinche", "south", ("surcoinche", "pass")),
        ("hearts pass coinche pass", "north", ("surcoinche", "pass")),
        ("pass hearts coinche", "north", ("surcoinche", "pass")),
        ("pass hearts coinche pass", "south", ("surcoinche", "pass")),
    ],
)
def test_the_auction_tells_who_decides_what(after, seat, choices):
    auction = read_decision(after, manille.Rules())
    assert (SEATS[auction.seat], auction.choices) == (seat, choices)


@pytest.mark.parametrize(
    ("after", "meaning"),
    [
        ("Passe, CŒUR, contre", "pass hearts coinche"),
        ("sans-atout passe", "no-trump pass"),
        ("Sans atout", "no-trump"),
        ("harten", "hearts"),
        ("en face, pijkens meegaan", "pass spades coinche"),
        ("en voiture - pas - kloppen", "no-trump pass coinche"),
        ("atout pique", "spades"),
        ("je passe, atout : cœur, je contre", "pass hearts coinche"),
        ("ik pas, harten is troef, ik ga mee", "pass hearts coinche"),
        ("I pass / clubs are trumps", "pass clubs"),
        ("schoppentroef pas", "spades pass"),
        ("geen troef", "no-trump"),
        ("-", ""),
        (["♦️", "contré"], "diamonds coinche"),
    ],
)
def test_players_own_words(after, meaning):
    assert str(read_decision(after, manille.Rules())) == meaning


@pytest.mark.parametrize(
    ("after", "rules", "message"),
    [
        ("hearts surcoinche", PRESETS["coinchee"], "possible calls are coinche, pass"),
        ("pass pass", PRESETS["coinchee"], "possible calls are spades, hearts, diamonds, clubs, no-trump."),
        ("hearts pass pass", PRESETS["coinchee"], "is over.*coinche, pass"),
        ("hearts coinche surcoinche pass", PRESETS["coinchee"], "is over"),
        ("pass", PRESETS["manillen"], "cannot open with pass"),
        ("no-trump", manille.Rules(no_trump="off"), "clubs, pass"),
        ("passe atout", PRESETS["coinchee"], "'atout' is not a call"),
        ("pique je", PRESETS["coinchee"], "'je' is not a call"),
        ("harts", PRESETS["coinchee"], "'harts' is not a call"),
    ],
)
def test_impossible_auctions_say_what_was_possible(after, rules, message):
    with pytest.raises(manille.ManilleError, match=message):
        read_decision(after, rules)


def test_the_number_of_decisions():
    # Two namings, and six chances to double for each of five contracts and two namers.
    assert len(list(Auction(manille.Rules()).decisions)) == 2 + 6 * 5 * 2


@pytest.mark.parametrize(
    ("after", "doublers"),
    [
        ("hearts pass pass", (None, None)),
        ("hearts coinche pass pass", ("west", None)),
        ("hearts pass coinche surcoinche", ("east", "south")),
        ("hearts coinche pass surcoinche", ("west", "north")),
        ("pass hearts coinche surcoinche", ("west", "north")),
        ("pass hearts pass coinche pass surcoinche", ("east", "south")),
    ],
)
def test_who_doubled_and_who_redoubled(after, doublers):
    seats = read_auction(after, manille.Rules()).doublers
    assert tuple(None if seat == NOBODY else SEATS[seat] for seat in seats) == doublers


@pytest.mark.parametrize(
    ("calls", "decision"),
    [
        ("hearts coinche", "namer surcoinches"),
        ("hearts coinche pass", "partner surcoinches"),
        ("pass hearts coinche", "namer surcoinches"),
        ("pass hearts pass coinche pass", "partner surcoinches"),
    ],
)
def test_the_namer_is_the_first_to_be_asked_for_a_surcoinche(calls, decision):
    assert read_decision(calls, manille.Rules()).decision == decision


def test_each_way_of_doubling_has_an_ending_of_its_own():
    named = read_auction("pass hearts", manille.Rules())
    ended = [named.ended(ending) for ending in range(7)]
    assert [" ".join(auction.calls[2:]) for auction in ended] == [
        "pass pass",
        "coinche pass pass",
        "pass coinche pass pass",
        "coinche surcoinche",
        "coinche pass surcoinche",
        "pass coinche surcoinche",
        "pass coinche pass surcoinche",
    ]
    assert [auction.ending for auction in ended] == [*range(7)]
