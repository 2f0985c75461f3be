"""Entering, correcting and uploading deals in a real browser: nothing that was entered is lost."""

import os
import re
from urllib.parse import urlencode

import httpx
import pytest
from playwright.sync_api import expect

from browsing import is_accessible, on_a_phone, press, serving_here
from entry_walk import entry_walk
from examples import AFTER, IN_LETTERS

pytestmark = pytest.mark.slow

CARDS = IN_LETTERS.split()


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("data")


@pytest.fixture(scope="module")
def site(folder, rough_grades):
    with serving_here(folder) as address:
        yield address


@pytest.fixture
def ungraded(page):
    """For tests that look at no grade, which would take most of their time."""
    page.route("**/grade", lambda route: route.fulfill(body=""))


def enter(page, site, cards=CARDS, after=AFTER):
    page.goto(f"{site}review/enter?{urlencode({'after': after, 'played': ' '.join(cards)})}")


def assert_shown(page, cards):
    expect(page.locator(".entered button")).to_have_text(
        [card.translate(str.maketrans("SHDC", "♠♥♦♣")) for card in cards]
    )


def save(page):
    """Returns the address of the deal."""
    expect(page.locator("#lacks")).to_have_count(0)
    press(page, "#keep")
    page.wait_for_url(re.compile(r"/review/deal/\d+$"))
    return page.url


def rows_at(address):
    return httpx.get(f"{address}/download", trust_env=False).text.splitlines()[1:]


def test_undo_back_and_clear_never_save_over_another_deal_or_twice(page, site, ungraded):
    enter(page, site)
    page.locator("#name").press_sequentially("Monday")
    first = save(page)
    page.go_back()
    expect(page.locator("#replaces")).to_contain_text("Monday")
    page.locator("#score").press_sequentially("12-40")
    assert save(page) == first and "12–40" in rows_at(first)[0]

    page.goto(f"{first}/edit")
    page.fill("#score", "20-40")
    save(page)
    (kept,) = rows_at(first)
    enter(page, site, CARDS[:31])
    for _ in range(2):
        press(page, "#undo")
        assert httpx.URL(page.url).params["played"].split() == CARDS[:31]
    press(page, f"#played-{CARDS[31]}")
    assert_shown(page, CARDS)
    second = save(page)
    page.go_back()
    press(page, "#clear")
    expect(page.locator("h1")).to_have_text("Enter a deal")
    page.reload()
    press(page, "#undo")
    assert_shown(page, CARDS)
    assert save(page) == second != first and rows_at(first) == [kept] and "20–40" in kept


@on_a_phone
def test_clicks_append_after_a_wrong_or_a_skipped_card_which_is_then_mended_in_place(page, site):
    wrong = [*CARDS[:5], CARDS[29], *CARDS[6:]]
    enter(page, site, wrong[:29])
    for card in wrong[29:]:
        press(page, f"#played-{card}")
    assert_shown(page, wrong)
    expect(page.locator(".refused")).to_have_id("card-5")
    expect(page.locator("#played-error")).to_contain_text("Q♣ in trick 2 seems to be the wrong card")
    expect(page.locator("#lacks")).to_contain_text("marked in red")
    press(page, "#mend")
    expect(page.locator("#card-5")).to_have_attribute("aria-pressed", "true")
    is_accessible(page)
    press(page, f"#played-{CARDS[5]}")
    assert_shown(page, CARDS)
    expect(page.locator(".error")).to_have_count(0)

    enter(page, site, CARDS[:4] + CARDS[5:])
    expect(page.locator("#played-error")).to_contain_text("missing before A♥ in trick 2")
    press(page, "#mend")
    press(page, f"#played-{CARDS[4]}")
    assert_shown(page, CARDS)


def test_calls_stay_when_an_earlier_call_or_the_rules_change(page, site):
    page.goto(site + "advice?after=pass+diamonds+coinche")
    calls = page.locator(".so-far b")
    page.select_option("#rules", "manillen")
    expect(page.locator(".refused")).to_have_id("said-0")
    page.select_option("#rules", "coinchee")
    expect(page.locator(".refused")).to_have_count(0)
    press(page, "#said-0")
    expect(page.locator("#said-0")).to_have_attribute("aria-pressed", "true")
    press(page, "#call-diamonds")
    expect(calls).to_have_text(["♦ diamonds", "♦ diamonds", "coinche"])
    press(page, "#drop-call")
    expect(page.locator(".so-far button")).to_have_text(["South ♦ diamonds", "West coinche"])


@on_a_phone
def test_what_is_typed_just_before_a_tap_is_saved(page, site, ungraded):
    enter(page, site, CARDS[:31])
    page.locator("#name").press_sequentially("Friday")
    press(page, f"#played-{CARDS[31]}")
    page.locator("#score").press_sequentially("12-40")
    press(page, "#keep", force=True)
    page.wait_for_url(re.compile(r"/review/deal/\d+$"))
    expect(page.locator("main")).to_contain_text("Friday")
    assert "12–40" in rows_at(page.url)[0]


@on_a_phone
def test_a_kind_of_hand_is_clicked_and_outlives_a_change_of_language(page, site):
    page.route("**/advice/kind?*", lambda route: route.fulfill(body=f"<p id='asked'>{route.request.url}</p>"))
    page.goto(site + "advice?given=partner+has+AC")
    for button in ("hand-JS", "hand-_S", "anything", "spades-5", "spades-6", "hearts-0"):
        press(page, f"#{button}")
    expect(page.locator("#asked")).to_contain_text("hearts=0")
    is_accessible(page)
    page.select_option("#language", "fr")
    expect(page.locator("html")).to_have_attribute("lang", "fr")
    expect(page.locator("main [aria-pressed=true]")).to_have_text(
        ["V♠", "petit ♠ ×", "et n'importe quoi d'autre", "5", "6+", "0"]
    )
    asked = httpx.URL(page.inner_text("#asked")).params
    assert (asked["hand"], asked["spades"], asked["given"], asked["letters"]) == (
        "JS _S",
        "5 6",
        "partner has AC",
        "en",
    )


@on_a_phone
def test_an_upload_waits_for_its_rules_and_is_mended_corrected_and_deleted(page, site, ungraded, tmp_path):
    rows = f"{AFTER};{IN_LETTERS.replace('AH', 'AX')};A, B, C, D", f"{AFTER};{IN_LETTERS};A, Bb, C, D"
    (tmp_path / "bad.csv").write_text("nothing;here")
    (tmp_path / "evening.csv").write_text("\n".join(["calls;tricks;players", *rows]))
    page.goto(site + "review")
    page.set_input_files("#file", tmp_path / "bad.csv")
    press(page, "#send")
    expect(page.locator("#upload-error")).to_contain_text("No column")
    is_accessible(page)
    page.set_input_files("#file", tmp_path / "evening.csv")
    page.select_option("#upload-rules", "tournoi")
    page.select_option("#upload-rules", "coinchee")
    press(page, "#send")
    page.wait_for_url(re.compile(r"/review/deals/\d+"))
    upload = page.url
    press(page, "#mend-1")
    expect(page.locator(".as-written")).to_contain_text("10H AX JH")
    page.wait_for_load_state()
    press(page, "#card-5")
    press(page, "#played-AH")
    (mended,) = rows_at(save(page))

    page.goto(site + "review")
    press(page, ".correct")
    is_accessible(page)
    page.fill("[aria-label=Bb]", "B")
    press(page, "[aria-label=Bb] + button")
    expect(page.locator("[name=new]")).to_have_count(4)
    assert rows_at(upload) == [mended, mended] and '"A, B, C, D"' in mended
    page.goto(f"{upload}/people")
    page.goto(f"{upload}/correct")
    asked = []
    page.on("dialog", lambda dialog: (asked.append(dialog.message), dialog.accept()))
    press(page, "#delete")
    page.wait_for_url(site + "review")
    assert "A, B, C and D" in asked[0] and httpx.get(upload, trust_env=False).status_code == 404


def test_a_random_walk_over_entries_loses_nothing_and_changes_no_other_deal(page, site, folder):
    """`MANILLE_WALK=2000` makes it a long one."""
    done = entry_walk(page, site, folder / "manille.sqlite3", int(os.environ.get("MANILLE_WALK", 50)), seed=1)
    print(dict(done))
    assert {"saved a new deal", "saved a change", "undo", "back", "edit"} <= done.keys()
