"""Asking the advice page about a kind of hand."""

import random

import pytest

import plain
from manille.text.language import speaking
from manille.web.pages import kinds
from manille.web.picking import PickedFields
from manille.web.visits import PageRequest
from pages import parsed, words_in


@pytest.fixture
def asked(visitor, monkeypatch):
    """The answer to an address's fields, from so few hands that only its words count."""
    monkeypatch.setattr(kinds, "_HANDS", 4)
    guest = visitor()

    def answer(**fields):
        page = parsed(guest.get("/advice", params=fields).text)
        return guest.words_at(page.select_one("[data-load]")["data-load"])

    return answer


@pytest.mark.slow
def test_typed_facts_and_clicked_cards_make_the_kind(asked):
    answer = asked(given="me spades=5; me hearts=0;", hand="9S 8S")
    assert "south spades=5; south hearts=0; south has " in answer and "with such a hand" in answer


@pytest.mark.parametrize(
    ("fields", "fits"),
    [
        ({"hand": "JS _S _S", "rest": "any"}, lambda suits: "J" in suits[0] and len(suits[0] & {"7", "8", "9"}) >= 2),
        (
            {"hand": "7H _H", "lacks": "10H"},
            lambda suits: "7" in suits[1] and suits[1] & {"8", "9"} and "10" not in suits[1],
        ),
        ({"spades": "0 3 2", "clubs": "1 2"}, lambda suits: len(suits[0]) in (0, 2, 3) and len(suits[3]) in (1, 2)),
        ({"hearts": "6 4"}, lambda suits: len(suits[1]) in (4, 6, 7, 8)),
        ({"shape": "3 6"}, lambda suits: max(map(len, suits)) in (3, 6, 7, 8)),
        ({"fewest-manilles": "2"}, lambda suits: sum("10" in suit for suit in suits) >= 2),
        (
            {"most-points": "12", "fewest-points": "9"},
            lambda suits: 9 <= sum(plain.POINTS.get(rank, 0) for suit in suits for rank in suit) <= 12,
        ),
    ],
)
def test_the_clicks_describe_just_the_hands_that_they_should(visitor, fields, fits):
    visit, rng = PageRequest(visitor().site, "/advice", fields, b"", False), random.Random(1)
    question, _ = kinds.kind_asked(visit, PickedFields(visit))
    verdicts = set()
    # Hands from a part of the pack have the long suits that are rare otherwise.
    for hand in (rng.sample(rng.choice([plain.PACK, plain.PACK[6:16]]), 8) for _ in range(1000)):
        verdicts.add(is_so := bool(fits([{card[:-1] for card in hand if card[-1] == suit} for suit in plain.SUITS])))
        assert all(fact.holds_for(plain.mask(hand)) for fact in question.facts) == is_so
    assert verdicts == {True, False}


@pytest.mark.slow
def test_a_kind_is_valued_at_a_score_at_any_table_and_for_the_lead(asked):
    answer = asked(after="hearts pass pass", hearts="0", score="62-91", left="novice", rules="manillen")
    assert (
        "You have 62 and they have 91" in answer
        and "Assumed: North" in answer
        and "Lead the first that you hold" in answer
    )


def test_typed_suit_letters_keep_their_meaning_in_another_language(visitor):
    def facts(lang, **fields):
        visit = PageRequest(visitor().site, "/advice", fields, b"", False)
        with speaking(lang):
            return [str(fact) for fact in kinds.kind_asked(visit, PickedFields(visit))[0].facts]

    assert facts("fr", given="me has AC", letters="en") == ["south has A♣"]
    assert facts("fr", given="me has AC") == ["south has A♥"] and facts("nl", given="me has 10P") == ["south has 10♠"]


def test_a_bad_fact_is_marked_and_kept(visitor):
    page = visitor().get("/advice", params={"given": "me <b>=5"}).text
    assert "not a fact" in words_in(page) and parsed(page).select_one("#given")["value"] == "me <b>=5"
    assert not parsed(page).select("[data-load], b")
