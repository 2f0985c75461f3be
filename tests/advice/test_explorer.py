"""The explorer's controls, without a browser."""

import sys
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
    """The calls that stand, and then those that are shown as refused."""
    controls = [control for row in explorer.calls.children for control in row.children]
    standing = [control.value for control in controls if getattr(control, "value", None)]
    return standing + [control.description for control in controls if control.description[1:].endswith("×")]


def test_another_language_keeps_the_calls_and_the_suit_of_each_card(explorer):
    explorer.lang.value = "fr"
    assert explorer.played.value == "7♣" and calls_of(explorer) == ["spades", "coinche", "pass", "pass"]


def test_other_rules_drop_no_call():
    explorer = manille.explorer(after="pass diamonds")
    explorer.rules.value = manille.Rules(preset="manillen")
    assert calls_of(explorer) == ["pass ×", "diamonds ×"] and "cannot open with pass" in explorer.advice.value
    explorer.rules.value = manille.Rules()
    assert calls_of(explorer) == ["pass", "diamonds"]


def test_changing_or_removing_a_call_keeps_the_later_ones(explorer):
    explorer.calls.children[0].children[0].value = "pass"
    assert calls_of(explorer) == ["pass", "coinche ×", "pass ×", "pass ×"]
    explorer.calls.children[1].children[0].value = "hearts"
    assert calls_of(explorer) == ["pass", "hearts", "coinche", "pass", "pass"] and explorer.played.value == "7C"
    explorer.calls.children[0].children[0].value = "hearts"
    explorer.calls.children[-1].children[0].click()
    assert calls_of(explorer) == ["hearts", "coinche", "pass", "pass"]
    explorer.calls.children[1].children[1].click()
    assert calls_of(explorer) == ["hearts", "pass", "pass"]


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


def test_in_colab_the_answer_is_there_without_another_thread(explorer, monkeypatch):
    monkeypatch.setitem(sys.modules, "google.colab", sys)
    monkeypatch.setattr("manille.advice.widget.STAGES", (200,))
    monkeypatch.setattr(threading.Thread, "start", lambda thread: pytest.fail("a thread was started"))
    explorer.played.value = ""
    explorer.cards["A♣"].value = True
    assert "Lead" in explorer.advice.value or "A tie" in explorer.advice.value
