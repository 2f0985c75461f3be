"""Asking the advice page about a kind of hand."""

import pytest

from pages import parsed, words_in


@pytest.mark.slow
def test_typed_facts_and_clicked_cards_make_the_kind(visitor):
    guest = visitor()
    page = guest.get("/advice", params={"given": "me spades=5; me hearts=0;", "hand": "9S 8S"}).text
    answer = guest.words_at(parsed(page).select_one("[data-load]")["data-load"])
    assert "south spades=5; south hearts=0; south has " in answer and "Name spades: with such a hand" in answer


def test_a_bad_fact_is_marked_and_kept(visitor):
    page = visitor().get("/advice", params={"given": "me <b>=5"}).text
    assert "not a fact" in words_in(page) and parsed(page).select_one("#given")["value"] == "me <b>=5"
    assert not parsed(page).select("[data-load], b")
