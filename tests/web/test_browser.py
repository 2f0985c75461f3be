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
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

import manille

PATIENCE_MS = 60_000
expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="module")
def browser():
    path = os.environ.get("MANILLE_BROWSER") or shutil.which("chromium") or shutil.which("chromium-browser")
    if not path:
        (pytest.fail if os.environ.get("MANILLE_NO_SKIP") else pytest.skip)("No browser: install Chromium.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@contextlib.contextmanager
def serving(folder, port=0):
    command = [
        sys.executable,
        "-m",
        "manille",
        "serve",
        "--no-browser",
        "--seed",
        "3",
        "--data",
        folder,
        "--port",
        str(port),
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield re.search(r"http\S+", process.stdout.readline())[0]
        finally:
            process.kill()


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("data")) as address:
        yield address


@pytest.fixture
def page(browser):
    page, faults = browser.new_page(viewport={"width": 1366, "height": 650}, reduced_motion="reduce"), []
    page.set_default_timeout(PATIENCE_MS)
    page.add_init_script("localStorage.pace = 0")
    page.on("pageerror", lambda error: faults.append(error) if "/lab" not in page.url else None)
    page.on(
        "request",
        lambda request: (
            faults.append(request.url)
            if re.match(r"http(?!://127.0.0.1)", request.url) and "/lab" not in page.url
            else None
        ),
    )
    yield page
    page.close()
    assert not faults


def is_accessible(page):
    expect(page.locator("[data-load]")).to_have_count(0)
    faults = Axe().run(page).response["violations"]
    assert [
        (fault["id"], fault["nodes"][0]["html"]) for fault in faults if fault["impact"] in ("serious", "critical")
    ] == []


def after_change(page, act):
    version = page.input_value("[name=version]")
    act()
    expect(page.locator("[name=version]")).not_to_have_value(version)
    page.wait_for_selector("[data-next]")


def go_on(page):
    """Lets a mistake stand, or else takes the first choice."""
    after_change(page, lambda: page.locator("[value=stand], .felt [data-next]").first.click(position={"x": 9, "y": 20}))


def test_a_deal_is_played_by_keyboard_alone_and_ends_with_its_review(page, site):
    page.goto(site)
    is_accessible(page)
    while page.evaluate("document.activeElement.id") != "start":
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    page.wait_for_selector("[data-next]")
    checked = set()
    while not page.locator(".count").count():
        tutor = page.locator("[value=stand]").count()
        if (kind := (tutor, page.locator(".illegal").count() > 0)) not in checked:
            checked.add(kind)
            is_accessible(page)
        page.keyboard.press("Tab" if tutor else "ArrowRight")
        after_change(page, lambda: page.keyboard.press("Enter"))
    expect(page.locator(".count")).to_contain_text("of 68 points")
    expect(page.locator(".lesson").first).to_be_visible()
    is_accessible(page)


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
        stale = page.context.browser.new_page()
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
        ["10S", "AS", "10H", "KH", "8H", "7D", "QC", "9C"],
    )
    expect(page.locator(".headline")).to_contain_text("points")
    page.dblclick("#call-hearts")
    expect(page.locator(".headline")).to_contain_text("Coinche")
    expect(page.locator("caption")).to_contain_text("491,520 deals")
    expect(page.locator(".headline")).to_be_in_viewport()
    is_accessible(page)
    page.fill("#score", "12")
    page.keyboard.press("Enter")
    expect(page.locator("#score-error")).to_be_visible()
    page.fill("#score", "10-20")
    page.keyboard.press("Enter")
    expect(page).to_have_url(re.compile("after=hearts&score=10-20"))
    page.select_option("#language", "nl")
    expect(page.locator(".headline")).to_contain_text("Ga mee")


def test_a_deal_entered_by_clicks_is_reviewed_played_on_and_downloaded(page, site, tmp_path):
    row = manille.self_play(1, "random", seed=2).iloc[0]
    page.goto(site + "review/enter")
    for number, call in enumerate(row.after.split(), 1):
        page.click(f"#call-{call}")
        expect(page.locator(".so-far > span")).to_have_count(number)
    for card in row.played.translate(str.maketrans("♠♥♦♣/", "SHDC ")).split():
        page.click(f"#played-{card}")
    expect(page.locator("main")).to_contain_text(f"took {row.points} of 68")
    is_accessible(page)
    page.click("#keep")
    page.locator(".moves :is(.mistake, .blunder)").first.click()
    expect(page.locator(".lesson")).to_contain_text(re.compile("Mistake|Blunder"))
    expect(page.locator(".bars")).to_contain_text("chosen")
    is_accessible(page)
    page.click("#hands")
    expect(page.locator(".hand.backs")).to_have_count(3)
    review = page.url
    page.keyboard.press("ArrowRight")
    expect(page).not_to_have_url(review)
    page.click("#play-on")
    page.wait_for_selector(".felt [data-next]")
    page.goto(review)
    page.click("text=All deals")
    with page.expect_download() as download:
        page.click("text=Download as a table")
    download.value.save_as(tmp_path / "deal.csv")
    (tmp_path / "bad.csv").write_text("nothing;here")
    page.goto(site + "review")
    page.set_input_files("#upload", tmp_path / "bad.csv")
    expect(page.locator("#upload-error")).to_contain_text("No column")
    is_accessible(page)
    page.set_input_files("#upload", tmp_path / "deal.csv")
    expect(page.locator(".rows")).to_contain_text(f"took {row.points} of 68")
    is_accessible(page)


def test_practice_on_a_phone(page, site):
    page.set_viewport_size({"width": 390, "height": 844})
    page.goto(site + "practice?kind=lead")
    page.wait_for_selector(".legal")
    is_accessible(page)
    page.locator(".legal").last.click()
    expect(page.locator(".lesson")).to_contain_text(re.compile("Right!|Not the best"))
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    page.click("#next")
    expect(page.locator(".settings")).to_contain_text("of 1.")
    page.click("text=Progress")
    is_accessible(page)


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
    with subprocess.Popen([sys.executable, "-m", "jupyterlab", *options], cwd=folder, env=os.environ | own) as process:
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
        expect(page.locator(".advice")).to_contain_text("Name spades")
        page.locator(".calls button", has_text="pass").first.dblclick(delay=60)
        expect(page.locator(".advice")).to_contain_text("You are North")
        expect(page.locator(".calls .widget-toggle-buttons")).to_have_count(2)
        page.locator(".playing-card").first.scroll_into_view_if_needed()
        expect(page.locator(".advice .headline")).to_be_in_viewport()
        page.locator(".playing-card", has_text="A♠").click()
        expect(page.locator(".advice")).to_contain_text("you have 7")
