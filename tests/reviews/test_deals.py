import gc
import io
import itertools
import json
import random
import re
import threading
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import manille
import plain
from manille import Deal
from manille.deals.table import RecordedDeal, table_csv
from manille.engine.beliefs.play_belief import PlayBelief
from manille.engine.beliefs.posterior import NumberedDeals
from manille.engine.play.referee import play_card_by_card
from manille.engine.play.table import table_at
from manille.models.fitted import Models
from manille.reviews.sources import read_source

SEATS = ["south", "west", "north", "east"]
PLAYED = "10S 9S JS 8S / AS QS 8C 7C / KS 7H QH 9H"
FOUR = "10AK7.108.Q.9 Q9.AK7.A7.J J.QJ.10KJ.A8 8.9.98.10KQ7"


def random_deal(seed, **circumstances):
    deal, rng = Deal.shuffled(seed, **circumstances), random.Random(seed)
    while deal.turn:
        deal = deal.then(rng.choice(deal.choices) if deal.played or not deal.after else deal.choices[-1])
    return deal


@pytest.fixture(scope="module")
def deal():
    return random_deal(4)


@pytest.fixture(scope="module")
def graded(deal):
    return manille.review(deal, precision=0.5)


def positions(deal):
    """Each decision with a choice, and what was chosen."""
    before = Deal(deal.hands, rules=deal.rules)
    for move in [*deal.after.split(), *deal.played]:
        if len(before.choices) > 1:
            yield before, move
        before = before.then(move)


@pytest.mark.slow
def test_each_real_choice_has_the_cost_that_an_analysis_gives_it(deal, graded):
    faced = list(positions(deal))
    assert list(zip(graded.table.seat, graded.table.choice, strict=True)) == [(at.turn, move) for at, move in faced]
    for (at, move), row in zip(faced, graded.table.itertuples(), strict=True):
        table = manille.advise(at.view(), deals=8000, seed=9).table
        assert row.cost_error <= 0.5
        assert row.cost == pytest.approx(table.gap[move], abs=2 * (row.cost_error + table.gap_error[move]) + 0.05)


def test_hindsight_is_what_open_cards_say_and_tells_luck_from_skill(deal, graded):
    for (at, move), row in zip(positions(deal), graded.table.itertuples(), strict=True):
        if isinstance(move, manille.Card):
            before, after = (
                manille.solve(deal.hands, deal.after, played) for played in (at.played, [*at.played, move])
            )
            assert row.hindsight == abs(before - after)
            assert (row.luck == "unlucky") == (row.grade == "good" and before != after)
            assert (row.luck == "lucky") == (row.grade != "good" and before == after)
    assert {"lucky"} <= set(graded.table.luck)


def test_no_cost_depends_on_hidden_cards_or_on_later_play():
    south = FOUR.split()[0]
    shuffled = [south, "Q9.AK7.108.K", "J.QJ.A97.AQ", "8.9.KJ.10J87"]
    first = manille.review(Deal(FOUR, "spades", "10S 9S JS 8S / AS QS 8C 7C"), precision=1).table
    others = [
        Deal(shuffled, "spades", "10S 9S JS 8S / AS QS 7D 8C / 7S"),
        Deal([south, None, None, None], "spades", PLAYED),
    ]
    columns = ["choice", "best", "cost", "cost_error", "grade"]
    for other in others:
        table = manille.review(other, precision=1).table
        assert (
            table[table.seat == "south"][columns].head(3).values.tolist()
            == first[first.seat == "south"][columns].values.tolist()
        )


def plain_par(hands, **standing):
    """Each auction is weighed by the simulated bidders' chances, and `club` plays the cards one by one."""

    def worth(deal, weight):
        if isinstance(deal.choices[0], manille.Card):
            # These tie-breaks give every member every order of the suits.
            dealt = np.array(deal.state.hands, np.uint32)[:, None].repeat(144, axis=1)
            table = table_at(deal.state.history, dealt, np.arange(144, dtype=np.uint32))
            play_card_by_card(Models(deal.state.rules).club(), table)
            auction, ends = deal.state.auction, zip(table.points.tolist(), table.tricks.tolist(), strict=True)
            scores = [plain.score(*end, auction.contract == 4, auction.doublings, auction.rules) for end in ends]
            return weight * np.mean(scores)
        view = deal.view()
        chances = manille.call_chances(view.hand, view.after, **standing | {"score": view.score})
        return sum(
            worth(deal.then(call), weight * chance) for call, chance in chances.items() if weight * chance > 0.004
        )

    return worth(Deal(hands, **standing), 1)


@pytest.mark.parametrize(
    ("hands", "standing"),
    [
        ("KQJ8.J.10Q.K 107.109.9.10A9 A.AQ8.J7.J8 9.K7.AK8.Q7", {}),
        ("10K.A.A8.QJ9 AQJ7.KJ.J.7 98.Q98.KQ9.- -.107.107.10AK8", {}),
        ("QJ7.A.Q.10QJ A98.9.J9.K9 -.KQ8.K87.A8 10K.10J7.10A.7", {}),
        (FOUR, {"score": (97, 20)}),
    ],
)
def test_par_is_what_club_scores_after_the_simulated_auction(hands, standing):
    found = manille.review(Deal(hands, "clubs", **standing), precision=5).deals.loc[1]
    assert found.par == pytest.approx(plain_par(hands, **standing), rel=0.03, abs=0.2 + 2 * found.par_error)


def test_par_counts_a_carried_tie():
    single, carried = (
        manille.review(Deal(FOUR, "spades", carried=carried, rules="manillen"), precision=5).deals.par[1]
        for carried in (False, True)
    )
    assert carried == pytest.approx(2 * single) and abs(single) > 1


def test_par_of_a_sure_slam():
    # South takes every trick, and so makes his slam.
    whole_suits = Deal("10AKQJ987... .10AKQJ987.. ..10AKQJ987. ...10AKQJ987", "spades")
    chances = manille.call_chances("10AKQJ987...")
    assert chances["no-trump"] > 0.99 and manille.review(whole_suits, precision=5).deals.par[1] >= 0.99 * 68


def test_players_are_followed_round_the_table_and_bad_rows_spoil_no_other(deal, graded, capsys):
    rows = [
        {"Enchères": deal.after, "Plis": deal.played, "Joueurs": "Anne, Bruno, Chloé, Didier", "Résultat": deal.result},
        {"Enchères": "pique", "Plis": "10♠ 7♥ J♠ 8♠ | A♠ Q♠"},
        {"Enchères": deal.after, "Plis": deal.played, "Joueurs": "bruno chloe didier anne"},
        {"Enchères": deal.after, "Plis": deal.played, "Résultat": deal.result + 1},
    ]
    evening = manille.review(pd.DataFrame(rows), precision=0.5)
    assert set(evening.table.deal) == {1, 3} and evening.deals.problem.notna().tolist() == [False, True, False, True]
    assert (
        "Row 2: West cannot have played 7♥ in trick 1 while holding Q♠: a player must follow" in capsys.readouterr().err
    )
    seats = graded.players.cards
    assert evening.players.cards["Anne"] == pytest.approx((seats["south"] + seats["east"]) / 2)
    assert list(evening.players.index) == ["Anne", "Bruno", "Chloé", "Didier"]
    assert graded.players[["calls", "cards"]].sum().sum() == pytest.approx(graded.table.cost.sum())


def test_at_a_score_a_deal_is_graded_by_the_manche():
    def east(**score):
        return manille.review(
            Deal([None, None, None, "AQ97.108.K.A"], "hearts pass coinche", **score), precision=1
        ).table.iloc[0]

    assert (east().grade, east(score="99-40").grade) == ("blunder", "good")


def write_workbook(path, rows):
    pd.DataFrame(rows).to_excel(path, index=False)
    return path


@pytest.mark.parametrize("name", ["evening.xlsx", "evening.ods"])
def test_a_workbook_reads_like_the_deal_itself(deal, graded, tmp_path, name):
    tricks = str(deal).split("; ")[2].replace(" / ", "\n")
    path = write_workbook(tmp_path / name, [{"bieding": deal.after, "slagen": tricks, "punten": deal.points}])
    assert manille.review(path, precision=0.5).table.equals(graded.table)


def test_what_the_product_writes_reads_back_whole(tmp_path):
    rules = manille.Rules(preset="manillen", manches=3)
    deals = [
        random_deal(1, score="10-12", carried=True, rules=rules),
        Deal([None, "9.108.107.987", None, None], "hearts"),
    ]
    records = [RecordedDeal(deals[0].state, ("=1+1", "Zoé", "C", "D")), RecordedDeal(deals[1].state)]
    (path := tmp_path / "kept.csv").write_bytes(table_csv(records))
    text = path.read_text("utf-8-sig")
    assert "10-12" not in text and "'=1+1" in text and "'9.108.107.987" in text
    path.write_text(text, "cp1252")
    assert list(read_source(path, manille.Rules(), "fr").rows.values()) == records


def test_a_table_of_format_1_opens_whole():
    rows = read_source(Path(__file__).parents[1] / "data/deals-format-1.csv", manille.Rules(), "en").rows
    assert [(row.deal.result, row.deal.standing.score, row.players[0]) for row in rows.values()] == [
        (5, (10, 12), "A"),
        (None, None, "B"),
    ]


@pytest.mark.slow
def test_the_command_leads_with_mistakes_and_writes_its_files(cli, deal, tmp_path):
    one = ["review", "--after", deal.after, "--played", " ".join(deal.played), "--precision", 1]
    lines = cli(*one, "--report", tmp_path / "a.html", "--plot", tmp_path / "a.png").stdout.splitlines()
    assert (
        "were wrong" in lines[0] and "was better by" in lines[4] and any("simulated expert" in line for line in lines)
    )
    page = (tmp_path / "a.html").read_text("utf-8")
    assert (
        "<mark" in page
        and set(re.findall(r'(?:src|href)="(\w+|#)', page)) == {"data", "#"}
        and (tmp_path / "a.png").exists()
    )
    record = json.loads(cli(*one, "--format", "json").stdout)
    table = pd.read_csv(io.StringIO(cli(*one, "--format", "csv").stdout))
    assert record["format"] == 1 and [row["cost"] for row in record["decisions"]] == pytest.approx(table.cost.tolist())
    assert cli("review").exit_code == cli("review", "--after", "pass pass").exit_code == 2


def test_users_names_stay_text(deal, tmp_path):
    names = "<script>, $\\x$, _c, {d}"
    evening = manille.review(
        pd.DataFrame([{"after": deal.after, "played": deal.played, "players": names}]), precision=3
    )
    evening.report(tmp_path / "a.html")
    for page in ((tmp_path / "a.html").read_text("utf-8"), evening._repr_html_()):
        assert "<script>" not in page and "&lt;script&gt;" in page


def test_an_interrupt_keeps_the_deals_done_and_threads_change_no_digit(deal, graded):
    stop = threading.Event()
    partial = manille.review([deal] * 12, precision=0.5, threads=1, progress=lambda share: stop.set(), stop=stop)
    assert not partial.complete and 1 <= partial.table.deal.max() < 12 and "Interrupted" in partial.deals.problem[12]
    assert partial.table[partial.table.deal == 1].equals(graded.table)


def test_what_is_no_deal_is_refused_with_its_cause(deal):
    for deals, settings, cause in [
        ([], {}, "no deals"),
        ([deal, 3], {}, "not int"),
        (3, {}, "not int"),
        (deal, {"rules": "tournoi"}, "keeps its own rules"),
        (deal, {"play": "expert"}, "fast play model"),
        (pd.DataFrame({"hand": ["AQ97.108.K.A"]}), {}, "table of calls"),
        (pd.DataFrame({"after": ["spades"] * 5001}), {}, "at most 5,000"),
    ]:
        with pytest.raises(manille.ManilleError, match=cause):
            manille.review(deals, **settings)
    assert len(manille.review(Deal(FOUR, "spades", rules="tournoi"), rules="tournoi", precision=5).deals) == 1


def test_too_many_deals_are_refused_at_once(deal):
    with pytest.raises(manille.ManilleError, match="at most 5,000"):
        manille.review(itertools.repeat(deal))


@pytest.mark.slow
def test_a_review_keeps_no_layouts_and_frees_them_without_waiting_for_a_collection():
    deals = manille.self_play(2, "novice", seed=5)
    manille.review(deals, threads=1)
    gc.collect()
    gc.disable()
    try:
        review = manille.review(deals, threads=1)
        assert not [kept for kept in gc.get_objects() if isinstance(kept, NumberedDeals | PlayBelief)]
        assert review.table.theme.notna().sum() > 3
    finally:
        gc.enable()


def test_the_manches_of_a_deal_read_back_from_its_review():
    deal = manille.Deal.shuffled(1, score=(10, 20), manches=(1, 0)).then("spades")
    again = manille.review(manille.review(deal, precision=20).deals, precision=20)
    assert list(again.deals.manches) == ["1–0"]
