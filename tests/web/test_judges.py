"""The store after the judge has changed. What an earlier judge found is written into the store by hand."""

import re
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from manille.engine.stats.estimate import Estimate
from manille.models.fitted import Models
from manille.web import grades
from manille.web.grades import choice_in
from pages import parsed, words_in

DATA = Path(__file__).parents[1] / "data"
EARLIER = "An earlier version of Manille gave these grades"
# The dealer passes with every trump, which no judge will like.
SILLY_PASS = "pass;10AKQJ987..."


@pytest.fixture
def upgraded(visitor, monkeypatch):
    """Starts the site again with another judge, who finds the given costs for some moves."""

    def start(costs=(), name="retrained"):
        def grade_move(deal, settings, before, real=grades.grade_move):
            graded = real(deal, settings, before)
            if graded.choice not in costs:
                return graded
            best = next(choice for choice in before.question().choices if choice != graded.choice)
            cost = replace(graded.cost, best=best, points=Estimate(costs[graded.choice], 0), model_error=0.125)
            return graded._replace(cost=cost)

        monkeypatch.setattr(Models, "digest", lambda models: name)
        monkeypatch.setattr(grades, "grade_move", grade_move)
        return visitor()

    return start


def rows(guest, query):
    return [tuple(row) for row in guest.site.store.all(query)]


def loaded(guest, address):
    """The words of a page, once all that it asks for has come and it is drawn again."""
    page = guest.get(address).text
    while part := parsed(page).select_one("[data-load]"):
        page = guest.get(part["data-load"]).raise_for_status().text
    return guest.words_at(address)


def with_two_passes(guest, rules="coinchee"):
    guest.upload("after;south;rules", *[f"{SILLY_PASS};{rules}"] * 2)
    guest.post("/review/deals/1", data={"me": "south"})
    guest.graded("/review/deals/1")
    guest.site.store.all("UPDATE grades SET grade = json_replace(grade, '$[0].points[0]', 777, '$[0].model_error', 0)")


@pytest.mark.slow
def test_earlier_grades_open_with_a_word_and_are_never_added_to_new_ones(visitor, upgraded):
    with_two_passes(visitor())
    assert EARLIER not in visitor().words_at("/review/deals/1")
    guest = upgraded({"pass": 40})
    for address in ("/review/deals/1", "/review/deal/1", "/review/deal/1?step=0"):
        assert EARLIER in (shown := guest.words_at(address)) and "777" in shown
    assert EARLIER in (shown := guest.words_at("/practice/progress")) and "2 mistakes" in shown
    assert "/values" not in guest.get("/review/deal/1?step=0").text

    assert EARLIER not in (shown := loaded(guest, "/review/deal/1")) and "777" not in shown and "40" in shown
    assert "777" in guest.words_at("/review/deal/2")
    assert "The summary comes once" in (shown := guest.words_at("/review/deals/1")) and "777" not in shown
    assert "graded: 1." in (shown := guest.words_at("/practice/progress")) and "1 mistake, which cost about 40" in shown

    assert (
        "earlier" not in (shown := loaded(guest, "/practice/progress")) and "2 mistakes, which cost about 80" in shown
    )
    assert "earlier" not in guest.words_at("/review/deals/1")
    store = guest.site.store
    stored = {(row["judge"], choice_in(store, row).cost.model_error) for row in store.all("SELECT * FROM grades")}
    assert stored == {("retrained", 0.125)}


def test_a_failure_while_a_deal_is_graded_anew_leaves_its_earlier_grades(visitor, upgraded, monkeypatch):
    (guest := visitor()).upload("after;south;west", "spades pass;10AKQJ987...;.10AKQJ987..")
    guest.graded("/review/deals/1")
    before, guest, answers = rows(guest, "SELECT * FROM grades"), upgraded(), [grades.grade_move]
    monkeypatch.setattr(grades, "grade_move", lambda *asked: answers.pop()(*asked))
    with pytest.raises(IndexError):
        guest.get("/review/deal/1/grade")
    assert rows(guest, "SELECT * FROM grades") == before and EARLIER in guest.words_at("/review/deal/1")


def test_no_list_waits_for_a_fit_to_tell_whose_grades_it_has(visitor, monkeypatch):
    with_two_passes(visitor(), "coinchee manches=1")
    guest = visitor()
    with monkeypatch.context() as slow:
        slow.delattr(Models, "club")
        for address in ("/review/deals/1", "/review/deal/1", "/practice/progress"):
            assert "Grading" in (shown := guest.words_at(address)) and not re.search("777|earlier", shown)
    assert "777" in loaded(guest, "/review/deals/1")


@pytest.mark.slow
def test_a_deal_in_play_keeps_its_hints_and_take_backs_and_a_new_mistake_becomes_a_problem(stopped, upgraded):
    stopped.act(action="take-back")
    stopped.get(f"{stopped.address}/hint")
    stopped.site.store.all("DELETE FROM problems")
    stopped.site.store.all("DELETE FROM deals WHERE id = 3")
    guest = upgraded({"Q♥": 33})
    guest.address, guest.page = stopped.address, stopped.page
    guest.act(move="K♦")
    guest.until("New match")
    assert rows(guest, "SELECT judge, tried FROM grades") == [("retrained", 1)] * 2
    shown = guest.words_at("/review/deal/2/mistakes")
    assert re.search("a hint for 1 of your 1 .*taken back · Q♥: blunder .* 33", shown)
    assert rows(guest, "SELECT judge, own FROM problems") == [("retrained", 1)]


def test_the_tutor_takes_back_what_the_new_judge_clears(stopped, upgraded):
    assert "finds nothing wrong" in upgraded({"Q♥": 0}).words_at(f"{stopped.address}/lesson")


def test_a_problem_that_still_stands_comes_back_in_its_turn(stopped, upgraded):
    stopped.post("/practice/3", data={"version": 0, "move": "Q♥"})
    guest = upgraded()
    assert re.search("You went wrong here.*You last tried this with an earlier", guest.words_at("/practice/3"))
    assert "earlier" not in words_in(guest.post("/practice/3", data={"version": 1, "move": "Q♥"}).text)
    assert rows(guest, "SELECT judge, withdrawn FROM problems") == [("retrained", 0)]
    assert "earlier" not in guest.words_at("/practice/3")


@pytest.mark.slow
def test_a_problem_whose_mistake_is_cleared_is_not_set_until_a_judge_faults_it_again(stopped, upgraded):
    guest = upgraded({"Q♥": 0, "K♦": 9})
    assert 'action="/practice/3?' not in guest.get("/practice/next?kind=cards").text
    assert "won't come back" in (shown := guest.words_at("/practice/3")) and "You went wrong" not in shown
    assert "no clear lesson in them: 1." in guest.words_at("/practice/progress")
    assert 'action="/practice/3?' in upgraded({"Q♥": 9}, "once more").get("/practice/next?kind=cards").text


@pytest.mark.parametrize(("costs", "withdrawn"), [({"Q♥": 0}, 1), ({"Q♥": 0, "K♦": 9}, 0)])
def test_a_problem_that_was_found_stands_while_it_has_one_right_answer(stopped, upgraded, costs, withdrawn):
    stopped.site.store.all("UPDATE problems SET own = 0")
    assert ("won't come back" in upgraded(costs).words_at("/practice/3")) == withdrawn


@pytest.mark.parametrize(("move", "then", "now"), [("K♦", "Right!", "Not the best. Next"), ("Q♥", "Not the", "Right!")])
def test_an_attempt_is_judged_anew_and_keeps_its_mark_in_the_record(stopped, upgraded, move, then, now):
    stopped.post("/practice/3", data={"version": 0, "move": move})
    attempts, guest = rows(stopped, "SELECT * FROM attempts"), upgraded({"Q♥": 0, "K♦": 9})
    assert EARLIER in (shown := guest.words_at("/practice/3?attempt=0")) and then in shown
    assert EARLIER not in (shown := loaded(guest, "/practice/3?attempt=0")) and now in shown
    assert "the other way" in shown and rows(guest, "SELECT * FROM attempts") == attempts
    assert "still count as they were marked" in guest.words_at("/practice/progress")


@pytest.mark.slow
@pytest.mark.parametrize("release", ["16a3dc3", "6727c33"])
def test_a_released_store_is_graded_anew_and_its_record_stays(visitor, brief_fits, tmp_path, release):
    (tmp_path / "data").mkdir()
    shutil.copy(DATA / f"release-{release}/manille.sqlite3", tmp_path / "data")
    guest = visitor()
    store = guest.site.store
    # One deal of his is enough.
    at_the_table = "FROM deals WHERE finished AND seat NOTNULL"
    store.all(f"DELETE {at_the_table} AND id > (SELECT min(id) {at_the_table})")
    store.all("UPDATE collections SET me = NULL")
    store.all("UPDATE costs SET points = 777")
    record = [f"SELECT * FROM {table}" for table in ("collections", "matches", "hints", "attempts", "costs")]
    record += ["SELECT * FROM deals WHERE collection", "SELECT deal, line FROM grades WHERE tried"]
    before = [rows(guest, query) for query in record]
    assert EARLIER in (earlier := guest.words_at("/practice/progress"))
    assert EARLIER not in (shown := loaded(guest, "/practice/progress")) and "graded anew" not in shown
    assert [rows(guest, query) for query in record] == before
    counts = r"In \d+ deal|after a hint: \d+|Problems right: \d+ of \d+\. Answers"
    assert re.findall(counts, shown) == re.findall(counts, earlier) != []
    assert int(re.search(r"gave away about (\d+)", shown)[1]) < 777
