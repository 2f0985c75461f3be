"""What commit 6727c33 stored opens whole. That commit wrote every file read here."""

import io
import json
from pathlib import Path

import pandas as pd
import pytest

import manille
from pages import figures_in, rows_in
from stored import checks
from stored.checks import SEATS, cells

DATA = Path(__file__).parents[1] / "data/release-6727c33"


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


@pytest.mark.slow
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
    assert {kind for (kind,) in stored("SELECT kind FROM collections")} == {"match", "position", "upload", "entered"}
    checks.check_every_deal_opens(page, stored)


@pytest.mark.parametrize(("number", "name"), [(1, "download-match.csv"), (2, "download-upload.csv")])
def test_its_downloads_come_out_the_same_from_its_store_and_after_an_upload(page, number, name):
    checks.check_download(page, number, DATA / name)


@pytest.mark.slow
def test_its_costs_add_up_to_the_same_progress(page, stored):
    counted = "SELECT id FROM deals WHERE finished AND collection IN (SELECT id FROM collections WHERE kind = 'match')"
    losses = stored(f"SELECT sum(points) FROM costs WHERE deal IN ({counted}) GROUP BY kind")
    shown = [figures_in(row[1])[0] for row in rows_in(page("/practice/progress"))[1:5]]
    assert sorted(shown) == pytest.approx(sorted(lost / len(stored(counted)) for (lost,) in losses), abs=0.5)


@pytest.mark.parametrize("kind", ["naming", "doubling", "lead", "cards"])
def test_its_problems_come_back_with_their_attempts(page, stored, kind):
    checks.check_own_problem_comes_back(page, stored, kind)


def test_its_matches_stand_where_they_were_left_and_go_on(page, stored):
    assert "win the match" in page("/play/1") and "New match" in page("/play/4")
    assert "/play/7" in page("/") and "Take it back" in page("/play/6")
    checks.check_match_goes_on(page, stored, 5, "expert")
    checks.check_match_goes_on(page, stored, 7, "club")
