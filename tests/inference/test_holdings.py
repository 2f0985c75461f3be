"""What the calls and cards tell."""

import math

import matplotlib as mpl
import numpy as np
import pytest

import manille
import plain
from pages import one_line, words_in

mpl.use("Agg")
H = "AQ97.108.K.A"


def lengths(cards):
    return [sum(card[-1] == suit for card in cards) for suit in "♠♥♦♣"]


FACTS = {
    "south shape>=4": lambda cards: max(lengths(cards)) >= 4,
    "north hearts>=3": lambda cards: lengths(cards)[1] >= 3,
    "north clubs=0": lambda cards: not lengths(cards)[3],
    "west has 10♥": lambda cards: "10♥" in cards,
    "west manilles>=2": lambda cards: sum(card[:-1] == "10" for card in cards) >= 2,
    "east points<=10": lambda cards: sum(manille.Card(card).points for card in cards) <= 10,
}


@pytest.mark.slow
def test_the_chances_are_those_of_plain_counting_in_self_play():
    deals, table = (
        manille.self_play(100_000),
        manille.holdings("pass hearts coinche", deals=3840).table.set_index("fact"),
    )
    samples = {"chance": deals[deals.after.str.startswith("pass hearts coinche")], "by_chance": deals[:4000]}
    for column, some in samples.items():
        for fact, holds in FACTS.items():
            share = some[fact.split()[0]].map(plain.from_dotted).map(holds).mean()
            error = math.hypot(1.96 * math.sqrt(share * (1 - share) / len(some)), table.error[fact])
            assert table[column][fact] == pytest.approx(share, abs=1.6 * error), (fact, column)


def test_by_chance_is_exact_and_every_fact_reads_back():
    table = manille.holdings("spades coinche", H, deals=500).table
    assert set(table.seat) == {"west", "north", "east"}
    every = manille.analyse(H, deals=2).layouts
    for row in table.iloc[::12].itertuples():
        assert manille.analyse(H, given=row.fact, deals=2).layouts / every == pytest.approx(row.by_chance)


def test_with_a_hand_it_counts_the_layouts_that_an_analysis_plays():
    layouts = manille.sample(H, "spades coinche", deals=3000, players={"them": "bold"})
    found = manille.holdings("spades coinche", H, deals=3000, players={"them": "bold"}).table.set_index("fact")
    has_it = layouts.west.map(lambda hand: "10♠" in plain.from_dotted(hand))
    assert found.chance["west has 10♠"] == pytest.approx(np.average(has_it, weights=layouts.weight))


def test_a_pass_all_but_denies_a_long_suit_on_every_screen():
    said = "Partner has a suit of 4 cards or more: almost never, against"
    analysis = manille.analyse(H, "pass", deals=2000)
    assert said in one_line(manille.holdings("pass", H, deals=2000)) and said in one_line(analysis)
    assert said in words_in(analysis._repr_html_())
    assert "much as chance would deal them" in one_line(manille.holdings("", H, deals=2000))


def test_a_shown_void_is_certain_and_a_played_card_is_not_asked_about():
    table = manille.holdings("spades", played="9D AD 7S 7D", deals=500).table.set_index("fact")
    assert table.chance["north diamonds=0"] == 1 and not table.index.str.contains("A♦").any()


def test_a_saved_analysis_keeps_what_the_calls_tell(tmp_path):
    (analysis := manille.analyse(H, "spades coinche", deals=500)).save(tmp_path / "a.json")
    assert "What the calls tell" in repr(analysis) and repr(manille.load(tmp_path / "a.json")) == repr(analysis)


def test_the_picture_has_each_cards_chance():
    found = manille.holdings("spades coinche", H, deals=500)
    west = found.plot().figure.figure.axes[1]
    chance = found.table.set_index("fact").chance["west has K♠"]
    assert [text.get_text() for text in west.texts if text.get_position() == (2, 0)] == [f"{chance:.0%}"]


def test_the_command_refuses_a_hand_that_does_not_fit(cli):
    assert "is on turn and holds 7" in one_line(
        cli("holdings", H, "--after", "spades", "--played", "9D AD 8D 7D").stderr
    )
