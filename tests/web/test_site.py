import concurrent.futures
import datetime
import functools
import itertools
import re
import socket
import sqlite3
import time
from pathlib import Path
from urllib.parse import urlencode

import pytest

import manille
from manille.game.cards import cards_in, mask_of
from manille.game.deal import DealState, dealt
from manille.web import matches, network, workers
from manille.web.grades import choice_in
from pages import CARD, parsed, words_in

DATA = Path(__file__).parents[1] / "data"


def cards_named(page):
    return set(re.findall(CARD, re.sub("</?span[^>]*>", "", page)))


def now(guest):
    return matches.stored_match(guest.site.store, int(guest.address.split("/")[-1]))


@pytest.mark.slow
def test_hints_and_lessons_do_not_depend_on_the_hidden_hands(visitor):
    guest = visitor().begin(tutor="on")
    for words, part in (('class="legal"', "hint"), ('value="stand"', "lesson")):
        state = now(guest.until(words))
        first, hands = guest.get(f"{guest.address}/{part}").text, list(state.deal.hands)
        # Two opponents swap a card, where the play so far stays legal.
        left, right = (state.seat + 1) % 4, (state.seat + 3) % 4
        for one, other in itertools.product(cards_in(state.deal.held(left)), cards_in(state.deal.held(right))):
            changed = [hand ^ mask_of([one, other]) * (seat in (left, right)) for seat, hand in enumerate(hands)]
            try:
                start = dealt(changed, state.deal.rules, state.deal.standing)
                swapped = functools.reduce(DealState.then, state.deal.moves, start)
                break
            except manille.ManilleError:
                continue
        assert swapped.hands != state.deal.hands
        guest.site.store.update_deal(state.deal_id, swapped)
        guest.site.grader.forget(state.deal_id)
        assert guest.get(f"{guest.address}/{part}").text == first and len(words_in(first)) > 100


def test_a_stale_or_doubled_request_never_plays_twice(visitor):
    guest = visitor().begin().until('class="legal"')
    before, form = now(guest), {"version": guest.version, "move": guest.choices[0]}
    other_server = visitor()
    with concurrent.futures.ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda client: client.post(guest.address, data=form), [guest, other_server] * 3))
    assert now(guest).deal.moves == (*before.deal.moves, form["move"]) and now(guest).version == before.version + 1


def test_an_illegal_card_gets_its_rule_and_a_take_back_undoes_a_choice(visitor):
    guest = visitor().begin().until('class="illegal"')
    before = now(guest).deal
    guest.act(move=re.search(r'value="([^"]+)" class="illegal"', guest.page)[1])
    assert "You cannot play" in guest.page and "a player" in guest.page and now(guest).deal == before
    while len(guest.choices) < 2:
        guest.step()
    before = now(guest).deal
    for _ in range(2):
        guest.step()
    guest.act(action="take-back")
    assert now(guest).deal == before


@pytest.mark.slow
def test_the_tutor_speaks_only_after_real_mistakes_which_come_back_until_right(visitor):
    guest = visitor().begin(tutor="on").until('value="stand"')
    state = now(guest)
    question = state.deal.at(len(state.deal.moves) - 1)
    store, grader = guest.site.store, guest.site.grader
    costs = [choice_in(store, row).cost.points.value for row in store.all("SELECT * FROM grades")]
    assert costs[-1] >= 2 > max(costs[:-1], default=0)

    def answer(pick):
        page = guest.get("/practice/next").text
        address, version = re.search(r'action="([^"?]+).*?name="version" value="(\d+)"', page).groups()
        choices = re.findall(r'name="move" value="([^"]+)"[^>]*data-next', page)
        return "your own deals" in page, guest.post(address, data={"version": version, "move": pick(choices)}).text

    own, page = answer(lambda choices: state.deal.moves[-1])
    assert own and "Not the best" in page
    assert [answer(min)[0] for _ in range(3)] == [False] * 3
    own, page = answer(lambda choices: grader.last_move(state.deal_id, state.deal).cost.best)
    assert own and "Right!" in page and question.turn == state.seat
    assert not any(answer(min)[0] for _ in range(5))


@pytest.mark.parametrize("kind", ["naming", "doubling", "lead", "cards"])
def test_a_problem_shows_only_what_its_player_sees_and_has_one_clearly_best_answer(visitor, kind):
    guest = visitor()
    page = guest.get(f"/practice/next?kind={kind}").text
    deal = guest.site.store.deal(1).deal
    assert cards_named(page) == {*cards_in(deal.hands[deal.turn]), *deal.played}
    assert (bool(deal.history), bool(deal.played)) == {"lead": (True, False), "cards": (True, True)}.get(
        kind, (False, False)
    )
    hands = [list(cards_in(hand)) for hand in deal.hands]
    view = manille.Deal(hands, deal.auction.calls, deal.played).view()
    gaps = manille.advise(view, deals=20_000, seed=8).table.gap
    assert gaps[gaps > 0].min() > 0.7 and ("spades" in view.choices) == (kind == "naming")


def test_advice_is_the_librarys_and_a_fault_stands_beside_its_field(visitor):
    guest = visitor()
    result = manille.analyse("10A.10K8.7.Q9", "hearts", deals=3840, score="20-30")
    shown = words_in(guest.get("/advice/answer?hand=10A.10K8.7.Q9&after=hearts&score=20-30").text)
    chances = re.findall(r"([\d.]+) ± ([\d.]+)%", shown)
    assert len(chances) == 2
    for (chance, error), exact in zip(chances, result.table.manche, strict=True):
        assert float(chance) == pytest.approx(100 * exact, abs=float(error) / 2)
    for field, query in {
        "score": "score=1-200",
        "hand": "hand=AS+AS",
        "after": "after=coinche",
        "rules": "rules=x",
        "played": "hand=AQ97.108.K.A&after=spades&played=AS+7H+8S+9D+KS",
    }.items():
        assert f'id="{field}-error"' in guest.get(f"/advice?{query}").text


def test_an_upload_keeps_its_good_rows_and_its_text_and_downloads_whole(visitor, tmp_path):
    guest, row = visitor(), manille.self_play(1).iloc[0]
    text = f"enchères;plis;joueurs\n{row.after};{row.played};<b>x, B, C, D\npique;AS AS\n"
    page = guest.post("/review/upload?name=<i>.csv", content=text.encode("utf-16")).text
    assert "Row 3:" in page and "&lt;i&gt;.csv" in page
    review = guest.get("/review/deal/1?step=6").text
    assert "&lt;b&gt;x" in review and len(cards_named(review)) == 32
    assert len(cards_named(str(parsed(guest.get("/review/deal/1?step=1&hands=closed").text).section))) == 8
    (tmp_path / "back.csv").write_bytes(guest.get("/review/deals/1/download").content)
    assert manille.review(tmp_path / "back.csv", precision=5).deals.result[1] == row.result
    assert "limit of 2,000,000" in guest.post("/review/upload?name=a.csv", content=b"a" * 2_000_001).text
    assert "at most 500" in guest.post("/review/upload?name=a.csv", content=b"after;played\n" + b"spades;\n" * 501).text


def test_a_position_with_unknown_hands_can_be_played_on(visitor):
    guest = visitor()
    guest.post("/review/upload?name=a.csv", content=b"after;played;south\nspades;10S 9S JS 8S AS 7H;10AK7.108.Q.9")
    guest.sit_down("/review/deal/1/play-on?step=7")
    deal = now(guest.until("New match")).deal
    assert deal.played[:4] == ("10♠", "9♠", "J♠", "8♠") and deal.turn is None


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "evil.example:8000"},
        {"Host": "10.0.0.1"},
        {"Origin": "http://evil.example"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:8001"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
)
def test_foreign_requests_are_refused(visitor, headers):
    guest = visitor()
    assert guest.get("/", headers=headers).status_code == guest.post("/play", headers=headers).status_code == 403


def test_beyond_this_machine_a_token_is_needed(visitor):
    guest = visitor(token="secret")
    assert [guest.get(path).status_code for path in ("/", "/static/site.js", "/?token=é", "/?token=secret", "/")] == [
        403,
        403,
        403,
        200,
        200,
    ]
    assert guest.get("/", headers={"Host": "evil.example"}).status_code == 403


@pytest.mark.parametrize(
    "path", ["/play/9", "/play/x", "/play/" + "9" * 30, "/review/deal/1?step=-1", "/review/deals/7", "/nothing"]
)
def test_a_wrong_address_gets_a_message(visitor, path):
    reply = visitor().get(path)
    assert reply.status_code in (400, 404) and reply.text.endswith(".")


def test_analyses_past_the_limit_are_refused_and_one_that_is_left_stops():
    import anyio

    from manille.engine.watch import stop_if_asked

    def endless():
        while True:
            stop_if_asked()
            time.sleep(0.01)

    async def crowd():
        pool, left, ends = workers.JobRunner(), anyio.Event(), []

        async def ask():
            with pytest.raises((concurrent.futures.CancelledError, workers.BusyError)) as caught:
                await pool.analysis(endless, left.wait)
            ends.append(caught.type)
            left.set()

        async with anyio.create_task_group() as group:
            for _ in range(21):
                group.start_soon(ask)
        return ends

    assert anyio.run(crowd) == [workers.BusyError] + [concurrent.futures.CancelledError] * 20


def test_a_fit_shows_its_progress(visitor, monkeypatch):
    from manille.engine.watch import task

    guest, seen = visitor(), []

    def fit(positions):
        with task("") as report:
            report(0.25)
            seen.append(guest.get("/status").json())
        raise manille.ManilleError("enough")

    monkeypatch.setattr(workers, "fit_beforehand", fit)
    guest.get("/advice/answer?hand=AQ97.108.K.A")
    assert seen[0]["share"] == 0.25 and "Fitting" in seen[0]["label"] and guest.get("/status").json() == {}


@pytest.mark.slow
def test_a_store_of_format_1_opens_whole_and_a_later_one_is_left_alone(visitor, tmp_path):
    (tmp_path / "data").mkdir()
    with sqlite3.connect(tmp_path / "data/manille.sqlite3") as file:
        file.executescript((DATA / "store-format-1.sql").read_text("utf-8"))
    guest = visitor()
    assert "Go on with your game" in guest.get("/").text and "In 2 deals" in guest.get("/practice/progress").text
    assert (
        len(guest.get("/review/deals/1/download").text.splitlines()) == 3
        and "Right so far" in guest.get("/practice/next").text
    )
    guest.address, guest.page = "/play/1", guest.get("/play/1").text
    guest.until('class="count')
    file.execute("PRAGMA user_version = 5")
    with pytest.raises(manille.ManilleError, match="format 5"):
        visitor()


def test_a_link_from_another_site_opens_a_page_but_posts_nothing(visitor):
    guest, link = visitor(), {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}
    assert guest.get("/", headers=link).status_code == 200 and guest.post("/play", headers=link).status_code == 403
    for part in ("iframe", "audio"):
        assert guest.get("/", headers=link | {"Sec-Fetch-Dest": part}).status_code == 403
    assert guest.get("/", headers={"Host": "LocalHost:8000"}).status_code == 200
    assert "frame-ancestors 'none'" in guest.get("/").headers["Content-Security-Policy"]


def test_the_token_leaves_the_address_for_a_cookie_that_scripts_cannot_read(visitor):
    guest = visitor(token="secret")
    reply = guest.get("/advice?token=secret&hand=AS", follow_redirects=False)
    assert reply.status_code == 303 and reply.headers["location"].endswith("/advice?hand=AS")
    assert "httponly" in reply.headers["set-cookie"].lower()
    assert guest.get("/", headers={"Host": "[::1]:8000", "Cookie": "manille-token-8000=secret"}).status_code == 200
    assert guest.get("/", headers={"Host": "evil.example", "Cookie": "manille-token-8000=secret"}).status_code == 403


def test_a_chosen_language_is_kept_for_a_year(visitor):
    guest = visitor()
    english = guest.words_at("/")
    assert "set-cookie" not in guest.get("/").headers and guest.words_at("/?lang=xx") == english
    reply = guest.get("/?lang=fr")
    seconds = int(re.search(r"Max-Age=(\d+);", reply.headers["set-cookie"])[1])
    assert datetime.timedelta(seconds=seconds) == datetime.timedelta(days=365)
    assert guest.get("/").text == reply.text and guest.words_at("/") != english == guest.words_at("/?lang=en")


def test_a_browser_gets_whole_pages_even_for_an_error(visitor):
    guest = visitor()
    assert "<html" not in guest.get("/").text
    del guest.headers["X-Fragment"]
    replies = [guest.get(path) for path in ("/", "/play/9", "/play/x")]
    assert [reply.status_code for reply in replies] == [200, 404, 400] and all("<html" in each.text for each in replies)
    assert "nothing at this address" in replies[1].text


def test_an_answer_sharpens_with_the_same_question_and_says_what_it_lacks(visitor):
    guest = visitor()
    assert "/advice/answer" not in guest.get("/advice?hand=AS+KS").text and not guest.get("/advice/answer").text
    # The last trick but one, whose few layouts make every stage quick.
    played = "10♦ 9♦ J♦ 8♦ J♥ 10♥ 8♥ K♥ 10♣ 8♣ Q♣ K♣ A♣ J♣ 7♣ 8♠ Q♦ 7♠ 7♦ K♦ 9♥ A♥ 7♥ K♠"
    question = urlencode({"hand": "KQJ8.J.10Q.K", "after": "spades", "played": played})
    page, best = (
        guest.get(f"/advice?{question}").text,
        manille.analyse_play("QJ.-.-.-", "spades", played, deals=999).best,
    )
    addresses = []
    while loaded := parsed(page).select_one("[data-load]"):
        addresses.append(loaded["data-load"])
        page = guest.get(addresses[-1]).text
        assert f"Play {best}" in words_in(page) and len(addresses) <= 3
    assert len(set(addresses)) == 3 and guest.get(f"/advice/answer?{question}&stage=3").status_code == 400


def test_a_page_opens_in_the_browsers_language_until_another_is_chosen(visitor):
    guest, dutch = visitor(), {"Accept-Language": "de-CH, nl-BE;q=0.9, en;q=0.8"}
    assert (
        guest.get("/", headers=dutch).text == guest.get("/?lang=nl").text != guest.get("/?lang=fr", headers=dutch).text
    )
    assert guest.get("/", headers=dutch).text == guest.get("/?lang=fr").text


@pytest.mark.parametrize(
    "rows", [("enchères;plis", "pique;10P 9P"), ("hand;call", "AQ97.108.K.A;pass"), ("a;b", "1;2")]
)
@pytest.mark.parametrize("lang", ["en", "fr", "nl"])
def test_no_message_names_a_flag_a_function_or_an_english_heading(visitor, rows, lang):
    reply = visitor().post(f"/review/upload?name=a.csv&lang={lang}&letters=en", content="\n".join(rows).encode())
    assert reply.status_code == 400 and not re.search(r"--|_|manille review|\b(after|played)\b|'hand'", reply.text)


def test_a_french_sheet_is_read_on_an_english_page(visitor):
    assert (
        visitor()
        .post("/review/upload?name=a.csv&letters=fr", content="enchères;plis\npique;10P 9P".encode())
        .is_success
    )


def test_advice_is_for_the_chosen_seat_has_its_own_title_and_stops_at_an_impossible_card(visitor):
    guest, question = visitor(), "/advice?hand=AQ97.108.K.A&after=spades+pass+pass"
    assert "You are South" in guest.words_at(question) and "South is on turn" in guest.words_at(f"{question}&seat=west")
    assert parsed(guest.get(question).text).div["data-title"].startswith("♠ A Q 9 7")
    page = parsed(guest.get(f"{question}&played=AS+7H+8S+9D+KS+JS").text)
    assert page.select_one(".refused")["id"] == "card-4" and not page.select("[data-load]")


@pytest.mark.parametrize(
    ("host", "family", "loopback", "printed"),
    [("0.0.0.0", socket.AF_INET, "127.0.0.1", "127.0.0.1"), ("::", socket.AF_INET6, "::1", "[::1]")],
)
def test_the_printed_address_is_of_the_family_that_is_listened_on(monkeypatch, host, family, loopback, printed):
    connect = socket.socket.connect
    monkeypatch.setattr(socket.socket, "connect", lambda probe, address: connect(probe, (loopback, address[1])))
    assert network._host_to_print(host, family) == printed
