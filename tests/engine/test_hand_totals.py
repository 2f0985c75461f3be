"""Facts about points and manilles, against a plain enumeration."""

import collections
import itertools

import numpy as np
import pytest

import manille
from manille import Card
from manille.engine.beliefs.layouts import of_whole_deals, random_deals, weight_of
from manille.engine.play.dealing import Purpose, stream
from manille.notation.facts import facts_of_any_seat

PACK = [Card(number) for number in range(32)]


def points(cards):
    return sum(card.points for card in cards)


def manilles(cards):
    return sum(card.rank == "10" for card in cards)


BLACK = [card for card in PACK if card.suit in ("spades", "clubs")]
KINDS = {
    "me points=8-9; me hearts=0; me diamonds=0": (BLACK, lambda hand: 8 <= points(hand) <= 9),
    "me manilles=2; me points<=13; me hearts=0; me diamonds=0": (
        BLACK,
        lambda hand: manilles(hand) == 2 and points(hand) <= 13,
    ),
    "me points>=35": ([card for card in PACK if card.points >= 3], lambda hand: points(hand) >= 35),
    "me points=20; me manilles=4": ([card for card in PACK if card.points in (0, 5)], lambda hand: manilles(hand) == 4),
}


@pytest.mark.slow
@pytest.mark.parametrize("given", KINDS)
def test_a_kind_of_hand_is_counted_exactly_and_drawn_evenly(given):
    cards, fits = KINDS[given]
    listed = {sum(1 << int(card) for card in hand) for hand in itertools.combinations(cards, 8) if fits(hand)}
    facts = facts_of_any_seat(given.split("; "), 0, "en", None)
    assert weight_of(of_whole_deals(facts)) * 10_518_300 == len(listed) * weight_of(of_whole_deals())
    drawn = collections.Counter(random_deals(stream(1, Purpose.MEASUREMENT), 30 * len(listed), None, facts)[0].tolist())
    assert drawn.keys() == listed
    chi_squared = sum((count - 30) ** 2 / 30 for count in drawn.values())
    assert abs(chi_squared - len(listed)) < 4 * np.sqrt(2 * len(listed))


def test_an_analysis_counts_and_plays_the_layouts_within_other_seats_totals():
    row = manille.self_play(1, seed=3).iloc[0]
    whole = manille.Deal(after=row.after, played=row.played)
    view = manille.Deal(whole.hands, row.after, whole.played[:20]).view()
    left = ["south", "west", "north", "east", "south"][["south", "west", "north", "east"].index(view.seat) + 1]
    layouts = manille.advise(view, deals=2).outcomes.drop_duplicates(["south", "west", "north", "east"])
    held = layouts[left].map(lambda hand: points(manille.Deal([hand, None, None, None]).view().hand))
    found = manille.advise(view, given=f"left points>={(least := int(held.median()))}", deals=2)
    assert 0 < found.layouts == (held >= least).sum() < len(layouts)
    assert set(found.outcomes[left]) == set(layouts[left][held >= least])


def test_totals_bind_the_sample_after_calls_too():
    given = ["south points=10-12", "partner manilles>=2", "right trumps=3-4"]
    for row in manille.sample("A9.AK8.Q7.J", "hearts", given, deals=60).itertuples():
        south, _, _, east = (manille.Deal(row[1:5]).view(seat).hand for seat in ("south", "west", "north", "east"))
        assert 10 <= points(south) <= 12 and manilles(east) >= 2 and 3 <= sum(c.suit == "hearts" for c in south) <= 4


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        (
            ["west spades=1", "north points<=4", "north manilles=1"],
            "fits 'north points<=4' and 'north manilles=1' together",
        ),
        (["me points=3"], "not true of your hand"),
        (["west points>36"], "0 to 36"),
        (["west spades=5-4"], "impossible"),
        (["west spades>=2-3"], "equals sign"),
        (["west trumps=3"], "No suit is trumps"),
        (["west points>3", "north points>3", "east points>3"], "2 seats at most"),
    ],
)
def test_bad_totals_are_refused_with_the_cause(given, cause):
    with pytest.raises(manille.ManilleError, match=cause):
        manille.analyse("AQ97.108.K.A", given=given, deals=10)
