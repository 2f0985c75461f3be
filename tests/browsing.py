"""Using the site in a real browser, with a mouse or with a finger."""

import contextlib
import re
import subprocess
import sys

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

PATIENCE_MS, DOUBLE_TAP_MS = 60_000, 450
expect.set_options(timeout=PATIENCE_MS)
DESKTOP = {"viewport": {"width": 1366, "height": 650}}
PHONE = {"viewport": {"width": 375, "height": 553}, "has_touch": True, "is_mobile": True}
on_both = pytest.mark.parametrize("page", [DESKTOP, PHONE], ids=["desktop", "phone"], indirect=True)


@contextlib.contextmanager
def serving(folder, port=0, host="127.0.0.1"):
    options = "--no-browser", "--seed", "3", "--data", folder, "--port", str(port), "--host", host
    command = [sys.executable, "-m", "manille", "serve", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield re.search(r"http\S+", process.stdout.readline())[0]
        finally:
            process.kill()


def is_loaded(page):
    expect(page.locator("[data-load], [data-redraw]")).to_have_count(0)


def is_accessible(page):
    is_loaded(page)
    faults = Axe().run(page).response["violations"]
    assert [
        (fault["id"], fault["nodes"][0]["html"]) for fault in faults if fault["impact"] in ("serious", "critical")
    ] == [], page.url


def press(page, selector, **how):
    """With a finger on a phone."""
    control = page.locator(selector).first
    if page.viewport_size["width"] > 900:
        return control.click(**how)
    # Each control is scrolled to the same spot, where a quicker tap would be the second of a double tap.
    page.wait_for_timeout(DOUBLE_TAP_MS)
    return control.tap(**how)


def after_change(page, act):
    version = page.input_value("[name=version]")
    act()
    expect(page.locator("[name=version]")).not_to_have_value(version)
    page.wait_for_selector("[data-next]")


def go_on(page):
    """Lets a mistake stand, or else takes the first choice. Taps this quick would be taken for double taps."""
    choice = page.locator("[value=stand], .felt [data-next]").first
    after_change(page, lambda: choice.click(position={"x": 9, "y": 15}))
