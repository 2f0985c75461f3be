"""The explorer's controls, without a browser."""

import threading

import pytest

import manille


@pytest.fixture
def explorer():
    # With seven cards nothing is simulated.
    explorer = manille.explorer("AQ97.108.K.A", "spades coinche pass pass")
    explorer.cards["A♣"].value = False
    explorer.played.value = "7C"
    return explorer


def calls_of(explorer):
    return [row.children[0].value for row in explorer.calls.children if row.children[0].value]


def test_another_language_keeps_the_calls_and_the_suit_of_each_card(explorer):
    explorer.lang.value = "fr"
    assert explorer.played.value == "7♣" and calls_of(explorer) == ["spades", "coinche", "pass", "pass"]


def test_other_rules_keep_the_calls_that_are_still_legal(explorer):
    explorer.rules.value = manille.Rules(preset="manillen")
    assert calls_of(explorer) == ["spades", "coinche", "pass", "pass"] and explorer.played.value == "7C"
    explorer.rules.value = manille.Rules()
    explorer.calls.children[0].children[0].value = "pass"
    assert calls_of(explorer)[0] == "pass"
    explorer.rules.value = manille.Rules(preset="manillen")
    assert calls_of(explorer) == []


def test_clear_can_be_undone(explorer):
    explorer.clear.click()
    assert (
        not any(card.value for card in explorer.cards.values()) and not calls_of(explorer) and not explorer.played.value
    )
    explorer.undo.click()
    assert sum(card.value for card in explorer.cards.values()) == 7 and explorer.played.value == "7C"
    explorer.undo.click()
    assert len(calls_of(explorer)) == 4 and not explorer.played.value


def test_a_pinned_answer_stays_beside_the_next():
    def answered(explorer, words):
        changed = threading.Event()
        explorer.advice.observe(lambda change: words in change.new and changed.set(), "value")
        assert words in explorer.advice.value or changed.wait(120)

    explorer = manille.explorer("AQ97.108.K.A", "pass")
    answered(explorer, "Partner has a suit of 4 cards or more")
    explorer.pin.value = True
    explorer.calls.children[0].children[0].value = "hearts"
    answered(explorer, "South named hearts")
    assert "South passed" in explorer.pinned.value and "South passed" not in explorer.advice.value
    explorer.clear.click()
    explorer.pin.value = False
    assert not explorer.pinned.value and explorer.pin.disabled
