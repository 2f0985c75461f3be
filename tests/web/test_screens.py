"""The table, the summaries and the reviews in a real browser, on a store that has something of everything."""

import re

import pytest
from playwright.sync_api import expect

from browsing import (
    DESKTOP,
    NARROWEST,
    go_on,
    is_accessible,
    is_loaded,
    on_a_phone,
    on_both,
    on_the_narrowest_phone,
    press,
    serving_here,
)
from tour import furnished

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def pages(lasting_visitor, rough_grades):
    """The address of each kind of page on a running server, by name."""
    addresses = furnished(guest := lasting_visitor())
    guest.site.store.close()
    with serving_here(guest.folder) as site:
        yield {name: site + address[1:] for name, address in addresses.items()}


def lightness(page):
    colour = page.evaluate("getComputedStyle(document.documentElement).backgroundColor")
    return sum(map(int, re.findall(r"\d+", colour))) / (3 * 255)


@on_the_narrowest_phone
def test_every_page_follows_the_theme_fits_the_screen_and_has_no_serious_fault_for_axe(page, pages):
    # The first answer has all the parts of the sharper ones.
    page.route("**/*stage=1*", lambda route: route.fulfill(body=""))
    for name, address in pages.items():
        page.goto(address)
        for screen, theme in ((NARROWEST, "dark"), (DESKTOP, "light")):
            page.set_viewport_size(screen["viewport"])
            page.emulate_media(color_scheme=theme)
            is_accessible(page)
            assert (lightness(page) > 0.5) == (theme == "light"), name
            assert page.evaluate("document.documentElement.scrollWidth") == page.viewport_size["width"], name
            if name == "progress":
                chart = page.locator("figure img").evaluate("img => getComputedStyle(img).filter")
                assert ("invert" in chart) == (theme == "dark")


@on_both
def test_the_end_of_a_match_leads_by_the_graph_to_a_mistake_on_the_felt_and_on_to_the_next(page, pages):
    page.goto(pages["finale"])
    expect(page.locator(".finale h2")).to_contain_text("win the match")
    press(page, "#summary")
    expect(page.locator(".graph")).to_be_in_viewport()
    expect(page.locator(".summary")).to_contain_text("won the match")
    assert "±" not in page.inner_text("main")
    assert all(suit.bounding_box()["width"] < 30 for suit in page.locator(".rows a span").all())
    press(page, "#intervals")
    assert "±" in page.inner_text("main")
    verdict = page.locator(".pin").first.get_attribute("title").split(": ")[1].split(" (")[0]
    press(page, ".pin")
    expect(page.locator(".lesson")).to_contain_text(verdict)
    for _ in range(2):
        for mark in (".felt .played", ".felt .better", ".bottom .hand"):
            expect(page.locator(mark)).to_be_in_viewport()
        assert page.inner_text(".lesson p >> nth=0").startswith(page.inner_text(".chair.bottom b"))
        title = page.inner_text(".lesson")
        press(page, "#next-mistake")
        expect(page.locator(".lesson")).not_to_have_text(title, use_inner_text=True)


@on_a_phone
def test_a_hint_in_a_stale_tab_shows_the_table_as_it_is_and_then_answers_for_it(page, pages):
    page.goto(pages["wrong card"].replace("step=32", "step=13"))
    press(page, "#play-on")
    page.wait_for_selector(".legal")
    other = page.context.new_page()
    other.goto(page.url)
    while other.locator(".bottom .hand .card").count() > 5 or not other.locator(".legal").count():
        go_on(other)
    legal = {card.get_attribute("value") for card in other.locator(".legal").all()}
    other.close()
    press(page, "#ask")
    expect(page.locator(".refusal")).to_contain_text("another tab")
    expect(page.locator(".verdict")).to_have_count(0)
    press(page, "#ask", position={"x": 5, "y": 5})
    expect(page.locator(".verdict")).to_contain_text("This hint assumes: Left")
    assert {choice.strip() for choice in page.locator(".bars th").all_inner_texts()} == legal


def test_progress_keeps_its_intervals_for_whoever_asks_and_none_reaches_below_zero(page, pages):
    page.goto(pages["progress"])
    is_loaded(page)
    assert not re.search(r"±|\(0–", page.inner_text("main"))
    press(page, "#intervals")
    shown = page.inner_text("main")
    assert "(0–" in shown and all(float(a) >= float(b) for a, b in re.findall(r"([\d.]+)\s±\s([\d.]+)", shown))


def assert_all_in_view(page):
    assert page.evaluate("document.documentElement.scrollWidth") == page.viewport_size["width"]
    for part in page.locator(".bottom .hand .card, .trick .card, [data-next], [value=stand], .standing").all():
        expect(part).to_be_in_viewport(ratio=0.98, timeout=1)
    for call in page.locator(".said:visible").all():
        assert " " in call.inner_text() or call.bounding_box()["height"] < 25, "a word is broken in two"


@on_a_phone
def test_a_phone_always_sees_the_hand_the_trick_and_what_waits(page, pages):
    states = {"naming": ".naming", "doubling": ".calls:not(.naming)", "tutor": "[value=stand]", "card": ".legal"}
    for lang, (width, height) in {"nl": (320, 500), "fr": (844, 390), "en": (375, 553)}.items():
        page.set_viewport_size({"width": width, "height": height})
        for name, waiting in (states | {"count": ".count"}).items():
            page.goto(f"{pages[name]}?lang={lang}")
            assert page.locator(waiting).count(), name
            assert_all_in_view(page)


def overlap(one, other):
    return all(
        one[start] < other[start] + other[size] and other[start] < one[start] + one[size]
        for start, size in (("x", "width"), ("y", "height"))
    )


@on_the_narrowest_phone
@pytest.mark.parametrize("lang", ["en", "fr", "nl"])
def test_on_the_narrowest_phone_no_heading_or_menu_is_cut_off_and_no_message_covers_the_trick(page, pages, lang):
    page.goto(f"{pages['lobby']}?lang={lang}")
    room_left = """menu => {
        const ruler = document.createElement("canvas").getContext("2d"), style = getComputedStyle(menu);
        ruler.font = `${style.fontSize} ${style.fontFamily}`;
        const widths = [...menu.options].slice(0, 3).map(({ text }) => ruler.measureText(text).width);
        return menu.clientWidth - Math.max(...widths);
    }"""
    # The arrow and the padding take this much.
    assert min(menu.evaluate(room_left) for menu in page.locator("main select").all()) >= 28
    page.goto(pages["tutor"])
    assert page.locator(".tutor b").evaluate("heading => heading.scrollWidth <= heading.clientWidth")
    for name, message in (("count", ".count"), ("card", ".refusal")):
        page.goto(pages[name])
        if name == "card":
            press(page, ".illegal", position={"x": 8, "y": 20})
        expect(page.locator(message)).to_be_in_viewport(ratio=0.98)
        cards = [card.bounding_box() for card in page.locator(".trick .card").all()]
        assert cards and not any(overlap(card, page.locator(message).bounding_box()) for card in cards)
