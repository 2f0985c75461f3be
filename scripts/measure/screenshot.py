"""The README's picture of the table: a hint in the middle of a trick."""

import re
import shutil
import subprocess
import sys
import tempfile

from common import RESULTS
from playwright.sync_api import Page, expect, sync_playwright

SEED = 8


def play_until_a_real_choice(page: Page) -> None:
    while True:
        page.wait_for_selector("[data-next]")
        page.click("#ask")
        page.wait_for_selector(".verdict")
        if (
            page.locator(".trick:not(.over) .card").count() > 1
            and page.locator(".legal").count() > 2
            and "When" in page.inner_text("#hint")
        ):
            return
        best, version = page.locator(".bars th").first.inner_text().split()[-1], page.input_value("[name=version]")
        page.locator(f"[name=move][value='{best}']").press("Enter")
        expect(page.locator("[name=version]")).not_to_have_value(version)


def main() -> None:
    with tempfile.TemporaryDirectory() as data, sync_playwright() as playwright:
        command = [
            sys.executable,
            "-m",
            "manille",
            "serve",
            "--no-browser",
            "--port",
            "0",
            "--data",
            data,
            "--seed",
            str(SEED),
        ]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
                page = browser.new_page(viewport={"width": 1200, "height": 620})
                page.goto(re.search(r"http\S+", server.stdout.readline())[0])
                page.click("#start")
                play_until_a_real_choice(page)
                page.locator("#ask").blur()
                page.screenshot(path=RESULTS.parent / "docs/table.png")
            finally:
                server.terminate()


if __name__ == "__main__":
    main()
