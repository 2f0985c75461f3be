"""Pictures for a test of readers: can one tell from them what a match's worst mistake was, what was better, and why?

    summaries.py FOLDER KEY

It plays the first deals of ten matches carelessly, and saves each summary and its worst move as a phone shows them.
The answers go into the file KEY. They are read from the store's grades, and not from the pages.
"""

import contextlib
import random
import re
import shutil
import sys
from pathlib import Path

import httpx
from common import SEED, serving
from playwright.sync_api import Page, expect, sync_playwright

from manille.reviews.grades import GradedChoice
from manille.web.grades import choice_in
from manille.web.store import Store

MATCHES, DEALS = 10, 2
PHONE = {"viewport": {"width": 375, "height": 667}, "has_touch": True, "is_mobile": True, "device_scale_factor": 1.5}
# A reader is given the first two screens of each page.
SHOWN = {"x": 0, "y": 0, "width": 375, "height": 2 * 667}


def play(client: httpx.Client, rng: random.Random) -> int:
    """Plays the first deals of a short match with any legal choice, and returns the match's id."""
    reply, deals = client.post("/play", data={"level": "club", "short": "on"}), 0
    address, page = reply.url.path, reply.text
    while (deals := deals + ('class="count' in page)) < DEALS and "finale" not in page:
        action = re.search(r'value="(go-on|deal)"', page)
        choices = re.findall(r'name="move" value="([^"]+)"[^>]*data-next', page)
        form = {"action": action[1]} if action else {"move": rng.choice(choices)}
        page = client.post(address, data=form | {"version": re.search(r'"version" value="(\d+)"', page)[1]}).text
    return int(address.split("/")[-1])


def worst_mistake(store: Store, match: int) -> tuple[int, int, GradedChoice]:
    """The user's costliest choice in a match, after its deal's number and id."""
    tried = [
        (number, kept.id, choice_in(store, row))
        for number, kept in enumerate(store.open_deals(match), 1)
        for row in store.all("SELECT * FROM grades WHERE deal = ? AND tried", kept.id)
    ]
    return max(tried, key=lambda entry: entry[2].cost.points.value)


def photograph(page: Page, address: str, path: Path) -> None:
    page.goto(address)
    expect(page.locator("[data-load], [data-redraw]")).to_have_count(0, timeout=600_000)
    page.screenshot(path=path, full_page=True, clip=SHOWN)


def main(folder: Path, key: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    rng, answers = random.Random(SEED), []
    with serving(SEED) as (site, server), sync_playwright() as playwright:
        data = Path(server.args[server.args.index("--data") + 1])
        client = httpx.Client(base_url=site, follow_redirects=True, timeout=600, trust_env=False)
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page(**PHONE)
        for _ in range(MATCHES):
            match = play(client, rng)
            photograph(page, f"{site}review/deals/{match}", folder / f"{match:02}-summary.png")
            with contextlib.closing(Store(data)) as store:
                number, deal_id, worst = worst_mistake(store, match)
            photograph(page, f"{site}review/deal/{deal_id}?step={worst.step}", folder / f"{match:02}-move.png")
            answers.append(
                f"Match {match}: in deal {number}, {worst.choice} lost {worst.cost.points:.1f} points.\n"
                f"Better: {worst.cost.best}\nWhy: {worst.lesson}\n"
            )
    key.write_text("\n".join(answers), encoding="utf-8")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
