"""What was written against commit 6727c33, or stored by it, keeps working. That commit wrote every file read here."""

import io
import json
import re
import runpy
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import httpx
import pandas as pd
import pytest

import manille

HERE = Path(__file__).parent
DATA = HERE.parent / "data/release-6727c33"
SEATS = ["south", "west", "north", "east"]
CARD = r"(?:10|[AKQJ987])[♠♥♦♣]"


def test_its_program_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    runpy.run_path(str(HERE / "program_6727c33.py"))


def plain(cell):
    """A cell without what differs between formats: the guard against formulas, suit letters and the kind of number."""
    text = "" if pd.isna(cell) else str(cell).removeprefix("'").removesuffix(".0")
    return re.sub("[♠♥♦♣]", lambda suit: "SHDC"["♠♥♦♣".index(suit[0])], text)


def cells(frame, columns):
    return [[plain(cell) for cell in row] for row in frame[list(columns)].itertuples(index=False)]


@pytest.mark.parametrize("name", ["deals.csv", "deals.parquet", "download-upload.csv"])
def test_its_tables_of_deals_open_whole(cli, name):
    written = (pd.read_csv if name.endswith("csv") else pd.read_parquet)(DATA / name).drop(columns="format")
    result = cli("review", DATA / name, "--deals", 2, "--play", "novice", "--format", "json")
    read = pd.DataFrame(json.loads(result.stdout)["deals"])
    assert result.exit_code == 0 and read.problem.isna().all()
    assert cells(read, written) == cells(written, written)


def test_what_its_reviews_printed_can_be_reviewed_again(cli):
    written = pd.DataFrame(json.loads((DATA / "review.json").read_text("utf-8"))["deals"])
    columns = ["after", "played", *SEATS, "score", "carried", "players", "rules", "points", "result", "problem"]
    assert cells(manille.review(written, precision=100, play="novice").deals, columns) == cells(written, columns)

    result = cli("review", DATA / "review-calls.csv", "--deals", 2, "--format", "csv")
    read, columns = pd.read_csv(io.StringIO(result.stdout)), ["hand", "after", "call", "problem"]
    assert result.exit_code == 0 and cells(read, columns) == cells(pd.read_csv(DATA / "review-calls.csv"), columns)


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    """Asks the store as it was written, without the product."""
    with closing(sqlite3.connect(shutil.copy(DATA / "manille.sqlite3", tmp_path_factory.mktemp("written")))) as file:
        yield lambda query, *values: file.execute(query, values).fetchall()


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    """Fetches a page from `manille serve`, which is given every flag and a copy of the store."""
    shutil.copy(DATA / "manille.sqlite3", folder := tmp_path_factory.mktemp("served"))
    flags = "--port 0 --host 127.0.0.1 --no-browser --seed 2 --rules coinchee --lang en"
    command = [sys.executable, "-m", "manille", "serve", "--data", folder, *flags.split()]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = re.search(r"http\S+", server.stdout.readline())[0]
            with httpx.Client(base_url=address, trust_env=False, follow_redirects=True, timeout=240) as client:

                def fetch(path, **sent):
                    reply = client.request("POST" if sent else "GET", path, **sent)
                    return re.sub("</?span[^>]*>", "", reply.raise_for_status().text)

                yield fetch
        finally:
            server.kill()


def cards_of(hand):
    holdings = zip(hand.split("."), "♠♥♦♣", strict=True)
    return {rank + suit for holding, suit in holdings for rank in re.findall("10|[AKQJ987]", holding)}


def test_its_addresses_lead_to_their_pages(page):
    for address, words in {
        "/": "expert",
        "/play": "expert",
        "/advice?hand=AQ97.108.K.A&after=spades&played=&score=62-91&rules=tournoi": "You are West",
        "/review": "soirée.csv",
        "/review/enter": "no-trump",
        "/review/deal/19?step=5": "Pépé",
        **{f"/practice?kind={kind}": f"kind={kind}" for kind in ("naming", "doubling", "lead", "cards")},
    }.items():
        assert words in page(address), address


def test_every_deal_of_its_matches_uploads_and_entries_opens_whole(page, stored):
    kinds = stored("SELECT id, kind FROM collections")
    assert {kind for _, kind in kinds} == {"match", "position", "upload", "entered"}
    for number, _ in kinds:
        assert f"/review/deals/{number}" in page("/review")
        rows = stored("SELECT id, deal FROM deals WHERE collection = ? AND (finished OR seat IS NULL)", number)
        linked = re.findall(r"/review/deal/(\d+)", page(f"/review/deals/{number}"))
        assert set(map(int, linked)) == {deal_id for deal_id, _ in rows}
        for deal_id, text in rows:
            hands = filter(None, json.loads(text)["hands"])
            assert set(re.findall(CARD, page(f"/review/deal/{deal_id}?step=0"))) >= set().union(*map(cards_of, hands))


@pytest.mark.parametrize(("number", "name"), [(1, "download-match.csv"), (2, "download-upload.csv")])
def test_its_downloads_come_out_the_same_from_its_store_and_after_an_upload(page, number, name):
    written = pd.read_csv(DATA / name).drop(columns="format")
    uploaded = re.search(
        r"/review/deals/(\d+)", page(f"/review/upload?name={name}", content=(DATA / name).read_bytes())
    )
    for source in (number, uploaded[1]):
        read = pd.read_csv(io.StringIO(page(f"/review/deals/{source}/download")))
        assert cells(read, written) == cells(written, written)


def test_its_costs_add_up_to_the_same_progress(page, stored):
    counted = "SELECT id FROM deals WHERE finished AND collection IN (SELECT id FROM collections WHERE kind = 'match')"
    losses = stored(f"SELECT sum(points) FROM costs WHERE deal IN ({counted}) GROUP BY kind")
    shown = page("/practice/progress")
    assert len(losses) == 4 and all(f"{lost / len(stored(counted)):.1f} ±" in shown for (lost,) in losses)


def test_its_problems_come_back_with_their_attempts(page, stored):
    ((right, tried),) = stored("SELECT sum(correct), count(*) FROM attempts")
    for kind in ("naming", "doubling", "lead", "cards"):
        shown = page(f"/practice/next?kind={kind}")
        number = re.search(r'action="/practice/(\d+)', shown)[1]
        ((text,),) = stored("SELECT deal FROM problems JOIN deals USING (id) WHERE id = ? AND kind = ?", number, kind)
        assert any(cards_of(hand) <= set(re.findall(CARD, shown)) for hand in json.loads(text)["hands"])
        assert f"{right} of {tried}" in shown and "your own deals" in shown


def test_its_matches_stand_where_they_were_left_and_go_on(page, stored):
    assert "win the match" in page("/play/1") and "New match" in page("/play/4")
    assert "/play/7" in page("/") and "Take it back" in page("/play/6")
    for number, level in ((5, "expert"), (7, "club")):
        ((text, seat),) = stored("SELECT deal, seat FROM deals WHERE collection = ? AND NOT finished", number)
        deal, shown = json.loads(text), page(f"/play/{number}")
        position = manille.Deal(deal["hands"], deal["after"], deal["played"], rules=manille.Rules(**deal["rules"]))
        choices = re.findall(r'name="move" value="([^"]+)"[^>]*data-next', shown)
        assert position.turn == SEATS[seat] and set(choices) == set(position.choices) and level in shown
        assert "{}–{}".format(*deal["score"][:: -1 if seat % 2 else 1]) in shown
        version = re.search(r'name="version" value="(\d+)"', shown)[1]
        assert f'value="{choices[0]}"' not in page(f"/play/{number}", data={"version": version, "move": choices[0]})
