"""What the table and the reviews show: help set apart, the chairs' names, marks on the felt, and bars of loss."""

import random
import re

import pytest

import manille
from examples import BLUNDER
from manille.advice.insight import Insight
from manille.advice.screen import verdict_html
from manille.web import grades
from manille.web.matches import stored_match
from pages import figures_in, parsed, rows_in, words_in

pytestmark = pytest.mark.usefixtures("rough_grades")

COMPASS = re.compile("South|West|North|East")


@pytest.fixture(scope="module")
def upload(lasting_visitor):
    """A visitor with one graded deal, in which North's Q♥ at step 32 is a blunder."""
    (guest := lasting_visitor()).upload("after;played", BLUNDER)
    guest.graded("/review/deals/1")
    return guest


def marks_on(page):
    felt = parsed(page).select_one(".felt")
    return {mark: [card["aria-label"] for card in felt.select(f".{mark} .card")] for mark in ("played", "better")}


def at_the_bottom(page):
    return parsed(page).select_one(".chair.bottom b").text


@pytest.mark.slow
def test_a_summary_sets_apart_what_the_tutor_had_him_take_back_and_ranks_nobody(visitor):
    guest, pick, taken_back = visitor().begin(tutor="on"), random.Random(1).choice, []
    for _ in range(5):
        while 'class="count' not in guest.page:
            if 'value="stand"' not in guest.page:
                guest.step(pick)
                continue
            taken_back.append(words_in(parsed(guest.get(f"{guest.address}/lesson").text).p))
            better = parsed(guest.page).select_one(".hand .better .card, .weighed .better")
            guest.act(action="take-back")
            guest.act(move=better.get("aria-label") or better.text.split()[-1])
        guest.step()
    page = parsed(guest.graded("/review/deals/1"))
    worst = max(taken_back, key=lambda verdict: figures_in(verdict.split("better by")[1].replace("a point", "1"))[0])
    assert "taken back" in page.select_one(".lesson h3").text and words_in(page.select_one(".lesson p")) == worst
    assert f"Mistakes that you took back: {len(taken_back)}," in words_in(page)
    assert not re.search("Fewest points|Best player", words_in(page)) and not COMPASS.search(words_in(page))
    rows = {row[0]: row for row in rows_in(page) if len(row) == 4 and "/" in row[3]}
    assert rows["You, taken back"][3] == f"{len(taken_back)} / {len(taken_back)}"
    move = guest.get(page.select_one(".lesson a")["href"]).text
    assert worst in words_in(move) and "In the end: You" in words_in(move) and at_the_bottom(move) == "You"


def test_a_blunder_that_the_tutor_had_him_take_back_is_drawn_in_the_summary(stopped):
    assert marks_on(stopped.page)["better"] == ["K♦"]
    stopped.act(action=parsed(stopped.page).select_one(".tutor .main")["value"])
    stopped.until('class="count')
    page = parsed(stopped.graded(stopped.address.replace("/play/", "/review/deals/")))
    assert words_in(page.select_one(".lesson h3")) == "Trick 7 · taken back · Q♥: blunder"
    assert page.select_one(".held .better").get_text(strip=True) == "K♦"
    assert "Mistakes that you took back: 1" in words_in(page)


def test_a_stale_tab_gets_the_table_in_place_of_a_hint_and_no_hint_is_counted(upload):
    upload.sit_down("/review/deal/1/play-on?step=13")
    asked = parsed(upload.page).select_one("#ask")["value"]
    upload.step()
    upload.until("data-next")
    upload.until('id="ask" data-into="hint" value="' + asked.split("?")[0])
    reply = parsed(upload.get(asked).text)
    assert not reply.select(".verdict") and not upload.site.store.all("SELECT * FROM hints")
    assert "went on in another tab" in upload.words_at(reply.select_one("[data-redraw]")["data-redraw"])


def test_a_hint_names_chairs_says_whom_it_assumes_and_takes_no_expert_for_a_novice(upload):
    deal = manille.Deal(None, *BLUNDER.split(";"))
    asked = manille.analyse_play("-.Q.K.-", deal.after, deal.played[:26], deals=200)
    assert "South has played like a novice" in str(asked)
    hint = upload.words_at(upload.sit_down("/review/deal/1/play-on?step=32", level="expert").address + "/hint")
    assert "assumes: Left – expert, played as club; Partner – expert, played as club; Right – expert, played" in hint
    assert not re.search("novice|default table", hint) and not COMPASS.search(hint)


def test_the_values_of_a_move_call_the_players_by_their_names(upload):
    listed = parsed(upload.upload("after;played;players", f"{BLUNDER};A, B, C, D").text)
    values = upload.words_at(listed.select_one(".rows a")["href"] + "/values?step=32")
    assert "A has played like a novice" in values and not COMPASS.search(values)


def test_each_chair_gets_a_level_and_a_style_and_the_lobby_offers_them_again(visitor):
    guest, styles = visitor(), {"left-style": "bold", "right-style": "timid"}
    guest.sit_down("/play", left="novice", partner="club", right="expert", **styles)
    players = [manille.Player("novice", "bold"), manille.Player(), manille.Player("expert", "timid")]
    assert [pick.player for pick in stored_match(guest.site.store, 1).others] == players
    assert "Left – novice (bold); Partner – club; Right – expert (timid)" in words_in(guest.page)
    selected = [option["value"] for option in parsed(guest.get("/").text).select(".seats [selected]")]
    assert selected == ["novice", "bold", "club", "expert", "timid"]
    assert "débutant (audacieux), expert" in guest.words_at("/?lang=fr")
    assert guest.post("/play", data={"left-style": "wild"}).status_code == 400


def test_the_review_steps_through_every_mistake_turned_to_its_player_with_both_cards_marked(upload):
    table = manille.review(manille.Deal(None, *BLUNDER.split(";")), precision=grades.GRADING.precision).table
    wrong, page, seen = table[table.grade != "good"], upload.get("/review/deal/1?step=0").text, []
    for row in wrong.itertuples():
        seen.append(address := parsed(page).select_one("#next-mistake")["href"])
        page = upload.get(address).text
        assert at_the_bottom(page) == row.seat.title()
        assert marks_on(page) == {"played": [row.choice], "better": [row.best]}
    assert len(seen) > 3 and parsed(page).select("#next-mistake[disabled]")
    assert parsed(page).select_one("#last-mistake")["href"] == seen[-2]


def test_the_table_can_be_turned_and_stays_so_unless_the_hands_are_closed(upload):
    def follow(page, link):
        return upload.get(parsed(page).select_one(link)["href"]).text

    turned = follow(upload.get("/review/deal/1?step=1").text, "#turn")
    assert at_the_bottom(turned) == at_the_bottom(follow(turned, "#earlier")) == "West"
    closed = follow(turned, "#hands")
    assert at_the_bottom(closed) == "North" and at_the_bottom(follow(closed, "#later")) == "West"
    assert len(parsed(closed).select(".hand .card")) == len(parsed(closed).select(".bottom .hand .card")) == 8


@pytest.mark.parametrize("score", [None, (40, 60)])
def test_a_bar_is_as_long_as_its_choice_is_behind_even_when_all_values_are_negative(score):
    result = manille.analyse("987.98.87.7", score=score, deals=400)
    page, table = parsed(verdict_html(result.findings, Insight())), result.table
    worth = table.manche if score else table.value
    widths = [float(re.search(r";width:([\d.]+)%", bar["style"])[1]) for bar in page.select(".bars div")]
    assert (table.value < 0).all() and widths[0] == 0 < widths[-1]
    assert widths == pytest.approx(list((worth.max() - worth) / (worth.max() - worth.min()) * widths[-1]), abs=0.2)
    assert "±" not in page.select_one(".bars").text and page.select_one("details:not([open])").text.count("±") == 6


@pytest.mark.slow
@pytest.mark.parametrize("deals", [5, 12])
def test_progress_after_one_large_blunder_has_no_range_below_zero_no_trend_and_true_counts(visitor, deals):
    guest, cards = (
        visitor(),
        " ".join(f"{rank}S {rank}H {rank}D {rank}C" for rank in ["10", "A", "K", "Q", "J", "9", "8", "7"]),
    )
    # He holds all the spades and has the lead, so no-trump is right. Once he passes.
    guest.upload("after;played", f"pass spades;{cards}", *[f"no-trump;{cards}"] * (deals - 1))
    guest.post("/review/deals/1", data={"me": "south"})
    page = guest.graded("/practice/progress")
    mean, least, most = figures_in(next(row[1] for row in rows_in(page) if row[0] == "In all"))
    assert least == 0 < mean < most and f"each of your last {deals} deals" in page and "Getting" not in page
