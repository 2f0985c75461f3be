"""What scripts/check-firefox does in Firefox. Its arguments are that browser, and a Python that has manille[web]."""

import contextlib
import json
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from marionette_driver import By, Wait
from marionette_driver.errors import (
    ElementClickInterceptedException,
    JavascriptException,
    MarionetteException,
    NoSuchElementException,
    StaleElementException,
)
from marionette_driver.marionette import Marionette

PATIENCE_S, DOUBLE_CLICK_S = 240, 0.5
# The driver's port is a free one, and Firefox's own services can look no host up.
PREFERENCES = {"marionette.port": 0, "network.dns.disabled": True, "network.proxy.type": 0}
# While a page is being replaced.
PASSING = (NoSuchElementException, StaleElementException, ElementClickInterceptedException, JavascriptException)
AFTER = "pass diamonds pass coinche pass pass"
PLAYED = "10S 7S 9S 7D 10H AH JH 8H 10C 9C 7C 9D 8S 10D KS JS 7H 8D KH 9H AD JD QD 8C JC QS QH AC KC QC AS KD"


class Tab:
    """A Firefox tab whose every step waits until it can be taken."""

    def __init__(self, driver):
        self.driver = driver

    def until(self, condition, what):
        return Wait(self.driver, PATIENCE_S, 0.2, PASSING).until(lambda _: condition(), message=f"waiting for {what}")

    def all(self, selector):
        return self.driver.find_elements(By.CSS_SELECTOR, selector)

    def text(self, selector):
        """The text that can be seen in all that matches."""
        return " ".join(each.text for each in self.all(selector) if each.is_displayed())

    def expect(self, selector, pattern):
        self.until(lambda: re.search(pattern, self.text(selector), re.DOTALL), f"{pattern!r} in {selector}")

    def click(self, selector):
        """Clicks the last match, since each card of a hand lies under the next."""
        self.until(lambda: (found := self.all(selector)) and not found[-1].click(), selector)


def play_a_deal(tab, site):
    def version():
        return tab.driver.find_element(By.NAME, "version").get_attribute("value")

    tab.driver.navigate(site)
    tab.driver.execute_script("localStorage.pace = 0", sandbox=None)
    tab.click("#start")
    choices = "[value=stand], .felt [name=move][data-next]"
    while tab.until(lambda: tab.all(f".count, {choices}"), "a turn") and not tab.all(".count"):
        before = tab.until(version, "the table")
        time.sleep(DOUBLE_CLICK_S)
        tab.click(choices)
        tab.until(lambda before=before: version() != before, "the move")
    tab.expect(".count", "of 68 points")


def ask_advice(tab, site):
    tab.driver.navigate(f"{site}advice")
    for card in ("AS", "QS", "9S", "7S", "10H", "8H", "KD", "AC"):
        tab.click(f"#hand-{card}")
        tab.until(lambda card=card: tab.all(f"#hand-{card}[aria-pressed=true]"), card)
    tab.expect(".headline", "Name spades")


def enter_and_review_a_deal(tab, site):
    tab.driver.navigate(f"{site}review/enter")
    for buttons, entered, moves in (("call", ".so-far button", AFTER), ("played", ".entered button", PLAYED)):
        for count, move in enumerate(moves.split(), 1):
            time.sleep(DOUBLE_CLICK_S * (buttons == "call"))
            tab.click(f"#{buttons}-{move}")
            tab.until(lambda entered=entered, count=count: len(tab.all(entered)) == count, move)
    tab.click("#keep")
    tab.expect(".lesson", "Q♥.*K♦ was better by")
    tab.click(".lesson h3 a")
    tab.expect(".bars", "chosen")


def solve_a_problem(tab, site):
    """Solves a problem on doubling. One of its two calls is right, so that takes a second try at most."""
    tab.driver.navigate(f"{site}practice?theme=light-double")
    tab.click(".calls [value=pass]")
    tab.expect(".lesson", "Right!|Not the best")
    if tab.all("#retry"):
        tab.click("#retry")
        tab.click(".calls button:not([value=pass])")
    tab.expect(".lesson", "Right!")
    tab.click("#next")
    tab.expect("aside", "Which call.*Right so far")


def play_the_page(tab, path, problems):
    tab.driver.navigate(path.as_uri())
    for number, problem in enumerate(problems, 1):
        within = f"#problem-{number}"
        for choice, verdict in ((problem["tempting"], "was better by"), (problem["best"], "Right!")):
            tab.until(lambda within=within: not tab.text(f"{within} .answer"), "no answer")
            tab.click(f"{within} [value='{choice}'] + label")
            tab.expect(f"{within} .answer", verdict)
            tab.click(f"{within} :checked + label + .answer button")


@contextlib.contextmanager
def running(*command, **options):
    with subprocess.Popen(list(map(str, command)), **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextlib.contextmanager
def firefox_tab(firefox, profile):
    profile.mkdir()
    lines = (f"user_pref({json.dumps(name)}, {json.dumps(value)});" for name, value in PREFERENCES.items())
    (profile / "user.js").write_text("\n".join(lines))
    options = "--headless", "--marionette", "--no-remote", "--profile", profile
    with running(firefox, *options, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        port = profile / "MarionetteActivePort"
        Wait(None, PATIENCE_S).until(lambda _: process.poll() or (port.exists() and port.read_text()))
        if process.poll():
            sys.exit(f"{firefox} ended with status {process.returncode}.")
        driver = Marionette(port=int(port.read_text()))
        print("Firefox", driver.start_session()["browserVersion"], flush=True)
        driver.set_window_rect(width=1366, height=900)
        yield Tab(driver)


def passes(check, tab, *arguments):
    name = check.__name__.replace("_", " ")
    try:
        check(tab, *arguments)
    except MarionetteException as error:
        print(f"FAILED: {name}, at {tab.driver.get_url()}: {error.message}", flush=True)
        return False
    print(f"passed: {name}", flush=True)
    return True


def main(firefox, python):
    manille = python, "-m", "manille"
    with tempfile.TemporaryDirectory() as name, firefox_tab(firefox, (scratch := Path(name)) / "profile") as tab:
        serve = "serve", "--no-browser", "--port", 0, "--seed", 3, "--lang", "en", "--data", scratch / "data"
        with running(*manille, *serve, stdout=subprocess.PIPE, text=True) as server:
            site = re.search(r"http\S+", server.stdout.readline())[0]
            checks = play_a_deal, ask_advice, enter_and_review_a_deal, solve_a_problem
            results = [passes(check, tab, site) for check in checks]
        page, options = scratch / "page.html", ("--count", "4", "--seed", "1", "--lang", "en", "--format", "json")
        found = json.loads(subprocess.check_output([*manille, "problems", *options, "--out", page]))
        results.append(passes(play_the_page, tab, page, found["problems"]))
    sys.exit(not all(results))


if __name__ == "__main__":
    main(*sys.argv[1:])
