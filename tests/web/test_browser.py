"""The pages and the explorer in a real browser, against real servers."""

import contextlib
import os
import re
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

import httpx
import pytest
from playwright.sync_api import expect

import manille
from browsing import after_change, go_on, is_accessible, on_a_phone, press, serving
from examples import AFTER, BLUNDER, IN_LETTERS
from walk import random_walk

pytestmark = pytest.mark.slow

CARDS = IN_LETTERS.split()


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("data"), as_shipped=True) as address:
        yield address


def test_a_deal_is_played_by_keyboard_alone_and_ends_with_its_review(page, site):
    page.goto(site)
    while page.evaluate("document.activeElement.id") != "start":
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    page.wait_for_selector("[data-next]")
    met = set()
    while not page.locator(".count").count():
        tutor = page.locator("[value=stand]").count()
        met.add(kind := (tutor, page.locator(".illegal").count() > 0))
        # Until he has picked a card, Space plays none.
        if not tutor and not met - {kind}:
            version = page.input_value("[name=version]")
            page.keyboard.press("Space")
            page.reload()
            assert page.input_value("[name=version]") == version
        page.locator("[value=stand]").focus() if tutor else page.keyboard.press("ArrowRight")
        after_change(page, lambda: page.keyboard.press("Enter"))
    expect(page.locator(".count")).to_contain_text("of 68 points")
    expect(page.locator(".lesson").first).to_be_visible()


def test_a_killed_server_goes_on_from_the_same_card_and_no_click_plays_twice(page, tmp_path):
    with serving(tmp_path) as address:
        page.goto(address)
        page.uncheck("[name=tutor]")
        page.click("#start")
        page.wait_for_selector("[data-next]")
        while page.locator(".bottom .hand .card").count() > 6:
            go_on(page)
        table = page.inner_html(".felt").replace(" newest", "")
    page.locator("#ask").click()
    expect(page.locator("#banner")).to_contain_text("does not answer")
    with serving(tmp_path, httpx.URL(address).port):
        expect(page.locator("#hint .verdict")).to_be_visible()
        page.reload()
        assert page.inner_html(".felt") == table
        stale = page.context.new_page()
        stale.goto(page.url)
        after_change(page, lambda: page.locator(".legal").first.dblclick(position={"x": 9, "y": 20}))
        after_change(stale, lambda: stale.locator(".legal").last.click())
        for tab in (page, stale):
            expect(tab.locator(".bottom .hand .card")).to_have_count(5)
        stale.close()


def test_advice_follows_clicks_sharpens_and_can_be_bookmarked(page, site):
    page.goto(site + "advice")
    page.evaluate(
        "cards => cards.forEach(card => document.getElementById('hand-' + card).click())",
        ["10S", "AS", "10H", "KH", "8H", "7H", "7D", "QC"],
    )
    expect(page.locator(".headline")).to_contain_text(re.compile("Pass|Name"))
    page.dblclick("#call-hearts")
    expect(page.locator(".headline")).to_contain_text("Coinche")
    expect(page.locator("caption")).to_contain_text("491,520 deals")
    expect(page.locator(".headline")).to_be_in_viewport()
    page.fill("#score", "12")
    page.keyboard.press("Enter")
    expect(page.locator("#score-error")).to_be_visible()
    page.fill("#score", "10-20")
    page.keyboard.press("Enter")
    expect(page).to_have_url(re.compile("after=hearts&score=10-20"))
    page.select_option("#language", "nl")
    expect(page.locator(".headline")).to_contain_text("Ga mee")


def test_a_deal_entered_by_clicks_is_reviewed_played_on_and_downloaded(page, site, tmp_path):
    page.goto(site + "review/enter")
    for number, call in enumerate(AFTER.split(), 1):
        page.click(f"#call-{call}")
        expect(page.locator(".so-far button")).to_have_count(number)
    for place, card in enumerate(CARDS):
        # A pointer is slow, so it plays only the first trick and the last.
        if 4 <= place < 28:
            page.dispatch_event(f"#played-{card}", "click")
        else:
            page.click(f"#played-{card}")
    expect(page.locator("main")).to_contain_text(f"took {manille.Deal(None, AFTER, CARDS).points} of 68")
    is_accessible(page)
    page.click("#keep")
    expect(page.locator(".lesson").first).to_contain_text("was better by")
    page.locator(".lesson a").first.click()
    expect(page.locator(".lesson")).to_contain_text(re.compile("mistake|blunder"))
    expect(page.locator(".bars")).to_contain_text("chosen")
    page.click("#hands")
    expect(page.locator(".hand.backs")).to_have_count(3)
    review = page.url
    page.keyboard.press("ArrowRight")
    expect(page).not_to_have_url(review)
    page.click("#play-on")
    page.wait_for_selector(".felt [data-next]")
    page.goto(review)
    page.click("text=All the mistakes")
    with page.expect_download() as download:
        page.click("text=Download")
    download.value.save_as(tmp_path / "deal.csv")
    page.goto(site + "review")
    page.set_input_files("#file", tmp_path / "deal.csv")
    page.click("#send")
    expect(page.locator("main")).to_contain_text("The costliest mistakes")
    page.click("#people")
    expect(page.locator("main")).to_contain_text("You can now pick them")


@on_a_phone
def test_practice_keeps_its_explanation_through_a_reload_back_and_another_language(page, site):
    page.goto(site + "practice?kind=doubling")
    page.wait_for_selector(".calls")
    is_accessible(page)
    press(page, ".calls button")
    expect(page.locator(".lesson")).to_contain_text(re.compile("Right!|Not the best"))
    explained = page.inner_text(".verdict")
    page.reload()
    press(page, "#next")
    page.wait_for_selector(".calls")
    page.go_back()
    expect(page.locator(".verdict")).to_have_text(explained, use_inner_text=True)
    page.select_option("#language", "fr")
    expect(page.locator(".verdict")).to_contain_text("Vous")


@on_a_phone
def test_the_table_goes_on_by_itself_after_a_save_that_failed(page, site):
    page.goto(site)
    press(page, "#start")
    page.wait_for_selector("[data-next]")
    page.route("**/play/*", lambda route: route.fulfill(status=503, body="Nothing could be saved."), times=2)
    go_on(page)
    expect(page.locator("#banner")).to_be_hidden()
    while not page.locator("#last-trick").count():
        go_on(page)
    press(page, "#last-trick")
    expect(page.locator(".paused")).to_be_visible()


@on_a_phone
def test_a_phone_gets_in_by_the_printed_address_and_sees_the_advice_above_its_cards(page, tmp_path):
    # Any other address than the usual one needs the token, even on this machine's own loopback.
    with serving(tmp_path, host="127.0.0.2") as address:
        assert "token=" in address and httpx.get(address.split("?")[0], trust_env=False).status_code == 403
        page.goto(address)
        press(page, "#start")
        page.wait_for_selector("[data-next]")
        page.goto(address.split("?")[0] + "advice?hand=AQ97.108.K.A")
        expect(page.locator(".pinned")).to_contain_text("Name spades")
        assert page.locator("#hand-10S").bounding_box()["y"] > sum(
            map(page.locator(".pinned").bounding_box().get, ("y", "height"))
        )


@on_a_phone
def test_the_evenings_report_is_a_few_screens_and_opens_a_deal_from_a_mistake(page, tmp_path):
    deals = manille.self_play(6, "novice", seed=3).assign(players="A, B, C, D")
    manille.review(deals, precision=1).report(tmp_path / "evening.html")
    page.set_viewport_size({"width": 390, "height": 750})
    page.goto((tmp_path / "evening.html").as_uri())
    assert page.evaluate("document.documentElement.scrollHeight") <= 4 * 750
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    is_accessible(page)
    press(page, ".pin.blunder")
    expect(page.locator(":target .position")).to_be_in_viewport()


def test_a_random_walk_meets_no_fault(page, tmp_path):
    """`MANILLE_WALK=1000` makes it a long one."""
    with serving(tmp_path) as address:
        httpx.post(f"{address}review/upload?name=a.csv", content=f"after;played\n{BLUNDER}", trust_env=False)
        faults, seen = random_walk(page, address, int(os.environ.get("MANILLE_WALK", 30)), seed=1)
    print(sorted(seen))
    assert not faults and len(seen) > 3


@contextlib.contextmanager
def jupyter(folder):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    shutil.copy(Path(__file__).parents[2] / "notebooks/explorer.ipynb", folder)
    options = f"--no-browser --allow-root --ip=127.0.0.1 --port={port} --IdentityProvider.token=test".split()
    options += [
        "--LabApp.news_url=",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
    own = {name: str(folder / name) for name in ("JUPYTER_CONFIG_DIR", "JUPYTER_RUNTIME_DIR", "JUPYTER_DATA_DIR")}
    # jsonschema would spend seconds building that package's parser for addresses.
    lab = "import sys; sys.modules['rfc3987_syntax'] = None; from jupyterlab.labapp import main; main()"
    with subprocess.Popen([sys.executable, "-c", lab, *options], cwd=folder, env=os.environ | own) as process:
        try:
            while process.poll() is None:
                with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                    break
                time.sleep(0.2)
            yield f"http://127.0.0.1:{port}/lab/tree/explorer.ipynb?token=test"
        finally:
            process.terminate()


def test_the_explorer_takes_a_double_click_as_one(page, tmp_path):
    with jupyter(tmp_path) as address:
        page.goto(address)
        expect(page.get_by_text("Python 3 (ipykernel) | Idle")).to_be_visible()
        page.click(".jp-CodeCell .cm-content")
        page.keyboard.press("Control+Enter")
        expect(page.locator(".advice")).to_contain_text("you have 0")
        for card in ("A♠", "Q♠", "9♠", "7♠", "10♥", "8♥", "K♦", "A♣"):
            page.locator(".playing-card", has_text=card).click()
        expect(page.locator(".advice")).to_contain_text("Name spades")
        page.locator(".calls button", has_text="pass").first.dblclick(delay=60)
        expect(page.locator(".advice")).to_contain_text("You are North")
        expect(page.locator(".calls .widget-toggle-buttons")).to_have_count(2)
        page.locator(".playing-card").first.scroll_into_view_if_needed()
        expect(page.locator(".advice .headline")).to_be_in_viewport()
        page.locator(".playing-card", has_text="A♠").click()
        expect(page.locator(".advice")).to_contain_text("you have 7")
