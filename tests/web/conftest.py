import os
import random
import re
import shutil
from dataclasses import replace

import pytest
from anyio.from_thread import start_blocking_portal
from playwright.sync_api import sync_playwright
from starlette.testclient import TestClient

import manille
from browsing import DESKTOP, PATIENCE_MS
from examples import BLUNDER
from manille.web import grades, server
from manille.web.store import Store
from manille.web.visits import Site
from manille.web.workers import JobRunner
from pages import words_in


class Visitor(TestClient):
    """Uses the site as its script does, without a browser."""

    def __init__(self, portal, folder, seed=1, token=None):
        self.folder = folder
        self.site = Site(Store(folder), JobRunner(), manille.Rules(), "en", random.Random(seed))
        super().__init__(
            server.application(self.site, token=token), "http://127.0.0.1:8000", headers={"X-Fragment": "1"}
        )
        self.portal = portal

    def sit_down(self, address, **form):
        reply = self.post(address, data=form)
        self.address, self.page = reply.url.path, reply.text
        return self

    def begin(self, **settings):
        return self.sit_down("/play", **{"level": "club", **settings})

    def upload(self, *rows, name="evening.csv"):
        return self.post(f"/review/upload?name={name}", content="\n".join(rows).encode())

    def graded(self, address):
        """The page once all its deals are graded."""
        while "data-load" in self.get(f"{address}/grade").text:
            pass
        return self.get(address).text

    def words_at(self, address):
        return words_in(self.get(address).text)

    @property
    def version(self):
        return re.search(r'name="version" value="(\d+)"', self.page)[1]

    @property
    def choices(self):
        return re.findall(r'name="move" value="([^"]+)"[^>]*data-next', self.page)

    def act(self, **form):
        self.page = self.post(self.address, data={"version": self.version, **form}).text

    def step(self, pick=min):
        """Does what is next, and says whether there was anything."""
        action = re.search(r'value="(go-on|stand|deal)"', self.page)
        if action or self.choices:
            self.act(**{"action": action[1]} if action else {"move": pick(self.choices)})
            return True
        return False

    def until(self, words, pick=min):
        while words not in self.page:
            assert self.step(pick)
        return self


@pytest.fixture(scope="module")
def portal():
    """The visitors' event loop. Without it, each request would start a loop and a thread of its own."""
    with start_blocking_portal() as portal:
        yield portal


@pytest.fixture
def visitor(portal, tmp_path):
    return lambda name="data", **options: Visitor(portal, tmp_path / name, **options)


@pytest.fixture(scope="module")
def lasting_visitor(portal, tmp_path_factory):
    """For fixtures that a whole file shares."""
    return lambda **options: Visitor(portal, tmp_path_factory.mktemp("data"), **options)


@pytest.fixture
def tempted(visitor):
    """A user at the table who has K♦ and Q♥ left, of which Q♥ is a blunder. That is deal 2."""
    (guest := visitor()).upload("after;played", BLUNDER)
    return guest.sit_down("/review/deal/1/play-on?step=32")


@pytest.fixture
def stopped(tempted):
    """That user once he has played Q♥ and the tutor has stopped him. It is now problem 3."""
    tempted.act(move="Q♥")
    tempted.step()
    return tempted


@pytest.fixture(scope="module")
def rough_grades(rough_pilots):
    """Has the site grade and explain from fewer deals in a whole file."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(grades, "GRADING", replace(grades.GRADING, precision=1.5))
        patch.setattr("manille.coach.coaching._DEALS_FOR_A_CARD_LESSON", 768)
        yield


QUICKEST_FIRST = "chromium-headless-shell", "chromium", "chromium-browser"
# This list replaces Playwright's own, so it repeats what that needs for its clicks and to keep off the network.
FEATURES_OFF = """
RenderDocument SpareRendererForSitePerProcess PreloadTopChromeWebUI WebUIOmniboxPopup WebUIOmniboxAimPopup
PaintHolding HttpsUpgrades HttpsFirstBalancedModeAutoEnable OptimizationHints NetworkTimeServiceQuerying
PreconnectToSearch AimEnabled LensOverlay MediaRouter Translate
"""
# Chromium spends more on passing messages between its processes than on these pages.
FEW_PROCESSES = [
    "--disable-gpu",
    "--in-process-gpu",
    "--enable-features=NetworkServiceInProcess2",
    f"--disable-features={','.join(FEATURES_OFF.split())}",
]


@pytest.fixture(scope="module")
def chromium():
    """A browser that the tests of a file share."""
    path = os.environ.get("MANILLE_BROWSER") or next(filter(None, map(shutil.which, QUICKEST_FIRST)), None)
    if not path:
        (pytest.fail if os.environ.get("MANILLE_NO_SKIP") else pytest.skip)("No browser: install Chromium.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=FEW_PROCESSES)


@pytest.fixture
def page(chromium, request):
    """A page in a new profile, on which no script may fail and nothing may be asked of another host."""
    browser, faults = chromium.new_context(reduced_motion="reduce", **getattr(request, "param", DESKTOP)), []
    browser.set_default_timeout(PATIENCE_MS)
    browser.add_init_script("localStorage.pace = 0")
    page = browser.new_page()
    page.last_tap = 0

    def note(fault):
        # JupyterLab's own faults are not ours.
        if "/lab" not in page.url:
            faults.append(fault)

    page.on("pageerror", note)
    page.on("request", lambda request: re.match(r"http(?!://127\.0\.0\.)", request.url) and note(request.url))
    yield page
    browser.close()
    assert not faults
