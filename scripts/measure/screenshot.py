"""The README's picture of the table: a hint in the middle of a trick."""

import shutil

from common import RESULTS, serving
from playwright.sync_api import Page, expect, sync_playwright

SEED = 8


def follow_the_hint(page: Page) -> bool:
    """Play what the hint advises, and return True; or False, without playing, if this is worth a picture.

    That takes a real choice in the middle of a trick, whose hint has an idea and a chance.
    """
    page.click("#ask")
    page.wait_for_selector(".verdict")
    is_mid_trick, hint = page.locator(".trick:not(.over) .card").count() > 1, page.inner_text("#hint")
    if is_mid_trick and page.locator(".legal").count() > 2 and " time" in hint and "No single card" not in hint:
        return False
    best = page.locator(".bars th").first.inner_text().split()[-1]
    page.locator(f"[name=move][value='{best}']").press("Enter")
    return True


def play_until_a_real_choice(page: Page) -> None:
    while True:
        page.wait_for_selector("[data-next]")
        version = page.input_value("[name=version]")
        if not page.locator("#ask").count():
            page.locator("[data-next]").first.press("Enter")
        elif not follow_the_hint(page):
            return
        expect(page.locator("[name=version]")).not_to_have_value(version)


def main() -> None:
    with serving(SEED) as (address, _), sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1200, "height": 620})
        page.goto(address)
        page.click("#start")
        play_until_a_real_choice(page)
        page.locator("#ask").blur()
        page.screenshot(path=RESULTS.parent / "docs/table.png")


if __name__ == "__main__":
    main()
