"""Facts with a shape, an `or` or a side, against plain counting."""

import itertools
import math
import random

import pytest

import manille
import plain

HAND = "AQ97.108.K.A"


def lengths(cards):
    return sorted((sum(card[-1] == suit for card in cards) for suit in "♠♥♦♣"), reverse=True)


def count(cards, suit):
    return sum(card[-1] == suit for card in cards)


FACTS = {
    "partner shape=5": lambda s, w, n, e: lengths(n)[0] == 5,
    "west shape=2-4": lambda s, w, n, e: lengths(w)[:2] == [4, 2],
    "east shape<=3": lambda s, w, n, e: lengths(e)[0] <= 3,
    "north has 10S or KS": lambda s, w, n, e: bool({"10♠", "K♠"} & set(n)),
    "north has 10S KS or AH or clubs=0": lambda s, w, n, e: {"10♠", "K♠"} <= set(n) or "A♥" in n or not count(n, "♣"),
    "left shape>=5 or hearts>=3": lambda s, w, n, e: lengths(w)[0] >= 5 or count(w, "♥") >= 3,
    "them spades>=3": lambda s, w, n, e: count(w + e, "♠") >= 3,
    "us hearts=5": lambda s, w, n, e: count(s + n, "♥") == 5,
    "they have 10S 10D": lambda s, w, n, e: {"10♠", "10♦"} <= set(w + e),
    "us points>=38": lambda s, w, n, e: sum(manille.Card(card).points for card in s + n) >= 38,
    "them manilles=3": lambda s, w, n, e: sum(card[:-1] == "10" for card in w + e) == 3,
}


@pytest.fixture(scope="module")
def shuffles():
    rng, mine = random.Random(4), plain.from_dotted(HAND)
    rest = [card for hand in plain.shuffled(rng) for card in hand if card not in mine]
    packs = (rng.sample(rest, 24) for _ in range(12_000))
    return [(mine, pack[:8], pack[8:16], pack[16:]) for pack in packs]


@pytest.mark.parametrize("fact", FACTS)
def test_the_layouts_are_those_of_plain_shuffles_that_fit(fact, shuffles):
    fitting = [deal for deal in shuffles if FACTS[fact](*deal)]
    share = manille.analyse(HAND, given=fact, deals=2).layouts / (math.comb(24, 8) * math.comb(16, 8))
    assert share == pytest.approx(len(fitting) / len(shuffles), abs=4 * math.sqrt(share / len(shuffles)))
    drawn = manille.sample(HAND, given=fact, deals=1500)[["south", "west", "north", "east"]].map(plain.from_dotted)
    assert all(itertools.starmap(FACTS[fact], drawn.itertuples(index=False)))
    for seat, card in itertools.product((1, 2), ("10♠", "K♠", "A♥")):
        expected = sum(card in deal[seat] for deal in fitting) / len(fitting)
        assert drawn.iloc[:, seat].map(lambda hand, card=card: card in hand).mean() == pytest.approx(expected, abs=0.09)


def test_the_cases_of_several_facts_are_counted_once():
    def layouts(*facts):
        return manille.analyse(HAND, given=[*facts, "west points>=18"], deals=2).layouts

    either = layouts("north has 10S or KS", "east shape>=4")
    assert either == layouts("east shape>=4") - layouts("north lacks 10S KS", "east shape>=4")


def test_a_fact_about_a_side_holds_after_rare_calls():
    drawn = manille.sample("987.98.87.7", "no-trump coinche pass", given="them clubs>=4", deals=300)
    assert all(count(plain.from_dotted(row.west) + plain.from_dotted(row.east), "♣") >= 4 for row in drawn.itertuples())


@pytest.mark.parametrize(
    ("typed", "lang", "read"),
    [
        ("Partner Shape = 3-4", "en", "north shape=4-3"),
        ("partner shape=4310", "en", "north shape=4-3-1-0"),
        ("north has 10S or north has KS", "en", "north has 10♠ or has K♠"),
        ("north has ten of spades or king of spades", "en", "north has 10♠ or has K♠"),
        ("noord heeft 10S of HS", "nl", "north has 10♠ or has K♠"),
        ("noord schoppen>=3 of harten >= 3", "nl", "north spades>=3 or hearts>=3"),
        ("nous avons 10P ou RP", "fr", "declarers have 10♠ or have K♠"),
        ("them points>=40", "en", "defenders points>=40"),
    ],
)
def test_a_fact_prints_what_it_read_and_reads_that_back(typed, lang, read):
    for given, its_lang in ((typed, lang), (read, "en")):
        (fact,) = manille.analyse("987.987.87.-", given=given, lang=its_lang, deals=2).findings.question.facts
        assert str(fact) == read


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        (["north shape=4-5"], "no hand of eight cards"),
        (["north shape=2-1"], "no hand of eight cards"),
        (["them shape=5"], "name a seat"),
        (["north lacks 10S or KS"], "two ways"),
        (["north has 10S or west has KS"], "names two"),
        (["north has 10S or points>=20"], "not the points"),
        (["north shape=4-3", "west shape=4-3"], "144 cases"),
        (["me shape=5"], "not true of your hand"),
        (["us spades<=3"], "No deal fits"),
        (["them has AS"], "in your own hand"),
    ],
)
def test_a_bad_fact_is_refused_with_its_cause(given, cause):
    with pytest.raises(manille.ManilleError, match=cause):
        manille.analyse(HAND, given=given, deals=2)
