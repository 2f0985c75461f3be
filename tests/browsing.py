"""A real server, and what a person does and sees in a real browser. The fixture `page` opens one."""

import contextlib
import random
import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
import uvicorn
from axe_playwright_python.base import AXE_SCRIPT
from playwright.sync_api import expect

import manille
from manille.web import network
from manille.web.server import application
from manille.web.store import Store
from manille.web.visits import Site
from manille.web.workers import JobRunner

PATIENCE_MS, DOUBLE_TAP_SECONDS = 60_000, 0.45
expect.set_options(timeout=PATIENCE_MS)

DESKTOP = {"viewport": {"width": 1366, "height": 650}}
PHONE = {"viewport": {"width": 375, "height": 553}, "has_touch": True, "is_mobile": True}
NARROWEST = PHONE | {"viewport": {"width": 320, "height": 500}}
on_a_phone = pytest.mark.parametrize("page", [PHONE], ids=["phone"], indirect=True)
on_the_narrowest_phone = pytest.mark.parametrize("page", [NARROWEST], ids=["narrowest"], indirect=True)
on_both = pytest.mark.parametrize("page", [DESKTOP, PHONE], ids=["desktop", "phone"], indirect=True)

# Only the faults are passed back, since axe's whole answer is large.
SERIOUS_FAULTS = """async () => {
  const { violations } = await axe.run({ resultTypes: ["violations"], selectors: false });
  const serious = violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
  return serious.map(({ id, nodes }) => [id, nodes[0].html]);
}"""


# A server analyses a whole deal as it starts, to have its kernels ready. Most tests would only wait for that.
# Nor do they need precise grades.
QUICK_SERVER = """
from manille.cli.main import main
from manille.web import grades, server
server._warm_up, grades.GRADING = id, grades.Settings(precision=1.5)
main()
"""


@contextlib.contextmanager
def serving(folder, port=0, host="127.0.0.1", as_shipped=False):
    options = "--no-browser", "--seed", "3", "--data", folder, "--port", str(port), "--host", host
    command = [sys.executable, *(("-m", "manille") if as_shipped else ("-c", QUICK_SERVER)), "serve", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield re.search(r"http\S+", process.stdout.readline())[0]
        finally:
            process.kill()


@contextlib.contextmanager
def serving_here(folder):
    """Serves the site from a thread of this process, which has the kernels and the templates loaded already."""
    site = Site(Store(folder), JobRunner(), manille.Rules(), "en", random.Random(3))
    server = uvicorn.Server(network.server_config(application(site)))
    with network.listener("127.0.0.1", 0) as listener, contextlib.closing(site.store), ThreadPoolExecutor() as thread:
        running = thread.submit(server.run, [listener])
        try:
            yield network.address_of("127.0.0.1", listener, None)
        finally:
            site.workers.closing.set()
            server.should_exit = True
            running.result()


def is_loaded(page):
    expect(page.locator("[data-load], [data-redraw]")).to_have_count(0)


def is_accessible(page):
    """test_screens.py checks every kind of page, so other tests need only check the states that clicks bring about."""
    is_loaded(page)
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE_SCRIPT)
    faults = page.evaluate(SERIOUS_FAULTS)
    assert not faults, (page.url, faults)


def press(page, selector, **how):
    """With a finger on a phone."""
    control = page.locator(selector).first
    if page.viewport_size["width"] > 900:
        return control.click(**how)
    # Each control is scrolled to the same spot, where a quicker tap would be the second of a double tap.
    page.wait_for_timeout(1000 * max(page.last_tap + DOUBLE_TAP_SECONDS - time.monotonic(), 0))
    control.tap(**how)
    page.last_tap = time.monotonic()
    return None


def after_change(page, act):
    version = page.input_value("[name=version]")
    act()
    expect(page.locator("[name=version]")).not_to_have_value(version)
    page.wait_for_selector("[data-next]")


def go_on(page):
    """Lets a mistake stand, or else takes the first choice. Taps this quick would be taken for double taps."""
    choice = page.locator("[value=stand], .felt [data-next]").first
    after_change(page, lambda: choice.click(position={"x": 9, "y": 15}))
