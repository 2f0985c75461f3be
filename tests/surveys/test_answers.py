"""Where suits differ only in name, so does the answer."""

import pytest

import manille
import plain
from pages import one_line

SUITS = ["spades", "hearts", "diamonds", "clubs"]
RANKS = ["7", "8", "9", "J", "Q", "K", "A", "10"]


def by_length(hand, suits=SUITS):
    def key(suit):
        ranks = sorted(
            (RANKS.index(c[:-1]) for c in plain.from_dotted(hand) if c[-1] == "♠♥♦♣"[SUITS.index(suit)]), reverse=True
        )
        return len(ranks), ranks

    return sorted(suits, key=key, reverse=True)


def test_of_two_long_suits_it_says_which_and_not_what_they_are_called(tmp_path):
    found = manille.survey("", tmp_path, given="me shape=4-4", hands=20, deals=300)
    for place, name in enumerate(["the stronger of your two suits", "the weaker of your two suits"]):
        values = [row[by_length(row.hand)[place]] for _, row in found.table.iterrows()]
        assert found.answers.value[name] == pytest.approx(sum(values) / 20)
    assert found.exceptions["usual"] == found.answers.cost.idxmin() and "of your two suits: with such" in one_line(
        found
    )
    assert "spades" not in one_line(found).partition("Given")[2] and list(found.choices.index[:4]) == SUITS


def test_a_suit_that_the_facts_name_keeps_its_name(tmp_path):
    found = manille.survey("pass", tmp_path, given="me spades=2", hands=8, deals=50)
    values = [row[by_length(row.hand, SUITS[1:])[0]] for _, row in found.table.iterrows()]
    assert found.answers.index[0] == "spades"
    assert found.answers.value["the longest of hearts, diamonds and clubs"] == pytest.approx(sum(values) / 8)


def test_leads_at_no_trump_are_kinds_and_have_their_list(tmp_path):
    found = manille.survey("no-trump pass pass", tmp_path, hands=20, deals=100, rules="tournoi")
    values = []
    for _, row in found.table.iterrows():
        cards = plain.from_dotted(row.hand)
        # Of equally long suits, a kind of lead takes the one with the lower cards.
        longest = max(sum(card[-1] == suit for card in cards) for suit in "♠♥♦♣")
        suits = [s for s in by_length(row.hand) if sum(c[-1] == "♠♥♦♣"[SUITS.index(s)] for c in cards) == longest]
        held = [card for card in cards if card[-1] == "♠♥♦♣"[SUITS.index(suits[-1])]]
        values.append(row[min(held, key=lambda card: RANKS.index(card[:-1]))])
    assert found.answers.value["low from your longest suit"] == pytest.approx(sum(values) / 20, abs=0.5)
    assert "Lead the first that you hold: " in one_line(found) and not set("♠♥♦♣") & set(str(found))
    assert "On lead, as a defender, at no-trump: " in str(found.crib_sheet(deals=200))
