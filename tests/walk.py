"""A seeded random walk through the site, by clicks, with Back, reloads, double clicks and changes of language."""

import contextlib
import math
import random
import re
from urllib.parse import parse_qs, urlsplit

from playwright.sync_api import Error, expect

CONTROLS = "main :is(a[href]:not([download]), button:enabled, summary, input[type=radio], select, [data-field]):visible"
# Only these may take away a card that was entered.
TAKES_AWAY = "#undo, #clear, #remove-card, #mend"
PLACES = ["play", "advice", "review", "review/enter", "practice", "practice/progress"]
CLICK_MS, NAVIGATION_MS, PATIENCE_MS = 1500, 20_000, 120_000


def entered(page):
    return (
        parse_qs(urlsplit(page.url).query).get("played", [""])[0].split()
        if page.locator("[data-query]").count()
        else None
    )


def assert_no_dead_end(page):
    """Waiting ends, and then there is something to do. The sharpening of advice is no wait."""
    expect(page.locator("[data-after], [data-redraw], [data-load]:not([data-load*=stage])")).to_have_count(
        0, timeout=PATIENCE_MS
    )
    expect(page.locator(CONTROLS).first).to_be_visible()
    if page.url.split("/")[-2] == "play" and page.locator(".felt").count():
        expect(page.locator("[data-next]").first).to_be_visible()


def use(control, rng):
    if control.evaluate("control => control.tagName") == "SELECT":
        control.select_option(index=rng.randrange(max(control.locator("option").count(), 1)))
    elif control.evaluate("control => 'field' in control.dataset"):
        control.fill(rng.choice(["12-40", "1-200", "", "A, B, C, D", "<b>"]))
    else:
        control.click(click_count=rng.choice([1, 1, 1, 2]), position={"x": 8, "y": 12}, force=True)


def step(page, address, rng):
    """Returns whether the entry on the page, if it has one, must still be there."""
    luck = rng.random()
    if luck < 0.04:
        page.go_back()
    elif luck < 0.08:
        page.reload()
        return True
    elif luck < 0.11:
        with page.expect_navigation():
            page.select_option("#language", rng.choice(["en", "fr", "nl"]))
        return True
    elif luck < 0.16:
        page.goto(address + rng.choice(PLACES))
    else:
        # Most clicks go on with the game or the entry, so that the walk gets somewhere.
        onward = page.locator("[data-next]:visible, #played [data-play]:not(.gone), [id^=call-]")
        controls = onward if onward.count() and rng.random() < 0.6 else page.locator(CONTROLS)
        control = controls.nth(rng.randrange(max(controls.count(), 1)))
        stays = control.evaluate(f"control => !control.matches('{TAKES_AWAY}, a, #keep')")
        use(control, rng)
        return stays
    return False


def random_walk(page, address, clicks, seed):
    """Returns the faults that it met, and the kinds of page that it saw."""
    rng, faults, seen = random.Random(seed), [], set()
    page.on("response", lambda reply: reply.status >= 500 and faults.append((reply.status, reply.url)))
    page.on("pageerror", faults.append)
    page.on("dialog", lambda dialog: dialog.accept())
    page.set_default_timeout(CLICK_MS)
    page.set_default_navigation_timeout(NAVIGATION_MS)
    stay = math.ceil(clicks / len(PLACES))
    for number in range(clicks):
        # Left to chance, a short walk may never leave the table.
        if number % stay == 0:
            page.goto(address + PLACES[number // stay])
        # A control may be replaced as it is reached for. That is a click that missed.
        with contextlib.suppress(Error):
            before = entered(page)
            if step(page, address, rng) and before and len(entered(page) or []) < len(before):
                faults.append(("lost entry", before, page.url))
        if not page.url.startswith(address):
            page.goto(address)
        page.wait_for_load_state()
        seen.add(re.sub(r"\d+", "N", urlsplit(page.url).path))
        if number % 5 == 0:
            page.evaluate("document.querySelector('[data-pauses]')?.removeAttribute('open')")
            assert_no_dead_end(page)
            if cards := entered(page):
                expect(page.locator(".entered button")).to_have_count(len(cards))
    return faults, seen
