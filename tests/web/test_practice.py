"""Practice on the site, and the page that is played without it."""

import re

import httpx
import pytest
from playwright.sync_api import expect

import manille
from browsing import is_accessible, on_a_phone, on_the_narrowest_phone, press, serving_here
from examples import BLUNDER
from manille.practice.api import found_problems
from manille.reviews.exercises import write_problems
from manille.text.language import speaking
from pages import parsed, words_in

pytestmark = pytest.mark.usefixtures("rough_grades")

OWN, COMES_BACK, RECALL = "/practice/3", "It will come back", "You played Q♥ at the table."


def answer(guest, page, move=None):
    """Answers the problem on a page as its form does, by default with the first choice."""
    page = parsed(page)
    form = {each["name"]: each["value"] for each in page.form.select("input")}
    return guest.post(page.form["action"], data=form | {"move": move or page.select_one("[data-next]")["value"]}).text


def follow(guest, page, link):
    page = guest.get(parsed(page).select_one(link)["href"]).text
    return guest.get(part["data-load"]).text if (part := parsed(page).select_one("[data-load]")) else page


def is_own(page):
    return parsed(page).form["action"].startswith(f"{OWN}?")


def next_after_three_others(guest):
    for _ in range(3):
        answer(guest, guest.get("/practice/next?kind=doubling").text)
    return guest.get("/practice/next?kind=cards").text


@pytest.mark.slow
@pytest.mark.parametrize(("moves", "is_due"), [(("K♦", "Q♥"), True), (("Q♥", "K♦"), False)])
def test_a_problem_comes_back_if_its_last_answer_was_wrong_and_its_pages_say_so(stopped, moves, is_due):
    for move in moves:
        answer(stopped, stopped.get(OWN).text, move)
    assert (COMES_BACK in stopped.words_at(f"{OWN}?attempt={moves.index('Q♥')}")) == is_due
    assert is_own(next_after_three_others(stopped)) == is_due


@pytest.mark.slow
def test_a_second_try_is_graded_but_neither_counts_nor_solves_the_problem(stopped):
    page = follow(stopped, answer(stopped, stopped.get(OWN).text, "Q♥"), "#retry")
    page = answer(stopped, page, "A♠")
    assert "not one of your choices" in page
    shown = words_in(page := answer(stopped, page, "K♦"))
    assert "Right!" in shown and "will still come back" in shown and "Right so far: 0 of 1." in shown
    assert stopped.get(parsed(page).div["data-address"]).text == page
    assert is_own(next_after_three_others(stopped))


@pytest.mark.slow
def test_a_skipped_problem_stays_away_for_the_sitting_and_only_his_own_returns_at_the_next(stopped):
    page = stopped.get("/practice/next").text
    found = follow(stopped, page, "#skip")
    other = follow(stopped, found, "#skip")
    last = follow(stopped, answer(stopped, other), "#next")
    numbers = [parsed(each).form["action"].split("?")[0] for each in (page, found, other, last)]
    assert len(set(numbers)) == 4 and stopped.site.store.tally()[1] == 1
    again = stopped.get("/practice/next").text
    assert is_own(page) and is_own(again)
    assert parsed(follow(stopped, again, "#skip")).form["action"].startswith(f"{numbers[-1]}?")


def test_his_own_problem_recalls_his_card_on_request_and_with_an_answer_that_names_the_chairs(stopped):
    page = parsed(html := stopped.get(OWN).text)
    assert RECALL in words_in(page.details.extract()) and RECALL not in words_in(page)
    shown = words_in(answer(stopped, html, "K♦"))
    assert RECALL in shown and "like a novice" in shown and not re.search("South|West", shown)


@pytest.mark.slow
def test_a_theme_on_the_site_has_near_misses_which_count_for_it_and_are_called_so(visitor):
    guest, seen, page = visitor(), set(), None
    for _ in range(12):
        page = follow(guest, page, "#skip") if page else guest.get("/practice/next?theme=light-double").text
        shown = words_in(guest.get(parsed(page).form["action"] + "&tried=pass").text)
        seen.add(("Right!" in shown, "A near miss" in shown))
        if len(seen) > 1:
            break
    assert seen == {(True, False), (False, True)}
    assert {theme for (theme,) in guest.site.store.all("SELECT theme FROM problems")} == {"light-double"}


def test_the_download_has_his_own_mistakes_and_is_offered_only_if_he_has_some(stopped, visitor):
    assert "download" not in (newcomer := visitor("other")).get("/practice/next?kind=doubling").text
    assert "no mistake" in newcomer.get("/practice/download").text
    reply = stopped.get(parsed(stopped.get(OWN).text).select_one("#download")["href"])
    (exercise,) = parsed(reply.text).select(".exercise")
    answers = {each["value"]: words_in(each.find_next(class_="answer")) for each in exercise.select("input")}
    assert "attachment" in reply.headers["content-disposition"] and answers.keys() == {"K♦", "Q♥"}
    assert answers["K♦"].startswith("Right!") and answers["Q♥"].startswith("Q♥: blunder") and RECALL in answers["Q♥"]


@pytest.mark.slow
@on_a_phone
def test_his_own_problem_is_recalled_retried_and_skipped_and_then_played_from_a_file(page, tmp_path):
    with serving_here(tmp_path) as site, httpx.Client(base_url=site, trust_env=False, timeout=None) as client:
        client.post("review/upload?name=a.csv", content=f"after;played\n{BLUNDER}")
        client.post("review/deals/1", data={"me": "north"})
        client.get("review/deals/1/grade")
        page.goto(site + "practice?theme=take-trick")
        press(page, "#recall")
        expect(page.get_by_text(RECALL)).to_be_visible()
        is_accessible(page)
        own = page.url
        press(page, "[value='K♦']", position={"x": 9, "y": 15})
        expect(page.locator(".lesson")).to_contain_text("Right!")
        page.goto(own)
        press(page, "[value='Q♥']", position={"x": 9, "y": 15})
        expect(page.locator(".lesson")).to_contain_text(COMES_BACK)
        press(page, "#retry")
        press(page, "[value='K♦']", position={"x": 9, "y": 15})
        expect(page.locator("aside")).to_contain_text(re.compile("Right!.*still come back.*1 of 2", re.DOTALL))
        is_accessible(page)
        page.goto(own)
        press(page, "#skip")
        expect(page).to_have_url(re.compile(r"/practice/\d+\?theme=take-trick&skipped="))
        assert page.url.split("?")[0] != own.split("?")[0]
        with page.expect_download() as download:
            press(page, "#download")
        download.value.save_as(tmp_path / "mine.html")
    page.goto((tmp_path / "mine.html").as_uri())
    press(page, "[value='Q♥'] + label")
    expect(page.locator(".answer:visible")).to_contain_text(re.compile(f"blunder.*{RECALL}", re.DOTALL))


@pytest.fixture(scope="module")
def found():
    return found_problems(4, None, None, 4, None, "coinchee")


@pytest.fixture(scope="module")
def sheet(found, tmp_path_factory):
    write_problems(found, None, path := tmp_path_factory.mktemp("sheet") / "sheet.html")
    return path.as_uri()


@pytest.mark.slow
@on_the_narrowest_phone
def test_the_page_of_problems_is_played_from_a_file_in_either_theme(page, found, sheet):
    page.context.set_offline(True)
    page.goto(sheet)
    expect(page.locator(".answer:visible, .key:visible")).to_have_count(0)
    for number, (_, lesson) in enumerate(found.problems, 1):
        shown = page.locator(f"#problem-{number} .answer:visible")
        press(page, f"#problem-{number} [value='{lesson.choice}'] + label")
        expect(shown).to_contain_text("was better by")
        if number == 1:
            press(page, "#problem-1 .answer:visible button")
            expect(shown).to_have_count(0)
            press(page, f"#problem-1 [value='{lesson.cost.best}'] + label")
            expect(shown).to_contain_text("Right!")
        if number < len(found.problems):
            press(page, f"#problem-{number} .answer:visible a")
    assert page.evaluate("document.documentElement.scrollWidth") == page.viewport_size["width"]
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        is_accessible(page)
        red = int(re.search(r"\d+", page.evaluate("getComputedStyle(document.body).backgroundColor"))[0])
        assert (red < 128) == (scheme == "dark")


@pytest.mark.slow
def test_twelve_late_problems_print_on_one_page_and_their_answers_on_a_second(page, found, tmp_path):
    after, played = BLUNDER.split(";")
    late = found.problems[0]._replace(deal=manille.Deal(after=after, played=played).state.at(32))
    with speaking("fr"):
        write_problems(found._replace(problems=[late] * 12), None, tmp_path / "sheet.html")
    page.goto((tmp_path / "sheet.html").as_uri())
    page.click("label")
    for paper in ("A4", "Letter"):
        assert len(re.findall(rb"/Type\s*/Page\b", page.pdf(format=paper))) == 2
    page.emulate_media(media="print")
    expect(page.locator(".answer:visible")).to_have_count(0)
    expect(page.locator(".key li:visible")).to_have_count(12)
