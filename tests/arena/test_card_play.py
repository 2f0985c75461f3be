import json
import threading

import pandas as pd
import pytest

import manille
import plain

SEATS = ["south", "west", "north", "east"]


def replayed(row, **rules):
    return manille.Deal([getattr(row, seat) for seat in SEATS], row.after, row.played, **rules)


@pytest.mark.parametrize(("play", "rules"), [("club", "coinchee"), ("random", "manillen"), ("novice", "tournoi")])
def test_every_row_replays_to_its_result(play, rules):
    frame = manille.self_play(300, play, {"them": "bold"}, rules=rules)
    assert frame.after.str.contains("coinche").any() and frame.south.is_unique
    for row in frame.itertuples():
        deal = replayed(row, rules=rules)
        assert (deal.turn, deal.points, deal.result, deal.after) == (None, row.points, row.result, row.after)


def test_threads_and_length_change_no_row():
    frame = manille.self_play(20_000, seed=5, threads=1)
    assert frame.equals(manille.self_play(20_000, seed=5, threads=3))
    assert frame.head(70).equals(manille.self_play(70, seed=5)) and not frame.south.equals(
        manille.self_play(20_000).south
    )


def test_styles_and_slow_players_take_their_seats():
    assert manille.self_play(500, players={"south": "naive"}).after.str.startswith("pass").mean() < 0.01
    for play in ("open", "expert:50"):
        assert [replayed(row).turn for row in manille.self_play(2, play).itertuples()] == [None, None]


def test_an_interrupt_keeps_the_first_rows():
    stop = threading.Event()
    frame = manille.self_play(5_000_000, progress=lambda share: stop.set(), stop=stop)
    assert 0 < len(frame) < 100_000 and frame.head(9).equals(manille.self_play(9))


@pytest.mark.slow
def test_the_command_writes_what_a_review_reads(cli, tmp_path):
    assert cli("deal", "--deals", 9000, "--out", tmp_path / "a.parquet").exit_code == 0
    assert pd.read_parquet(tmp_path / "a.parquet").equals(manille.self_play(9000))
    cli("deal", "--deals", 9000, "--out", tmp_path / "a.csv")
    assert pd.read_csv(tmp_path / "a.csv").result.equals(manille.self_play(9000).result)
    for name in ("b.csv", "b.parquet"):
        cli("deal", "--deals", 2, "--out", tmp_path / name, "--rules", "manillen")
        graded = manille.review(tmp_path / name, precision=5)
        assert graded.deals.result.tolist() == manille.self_play(2, rules="manillen").result.tolist()


def test_a_bot_sees_its_own_view_and_plays_its_cards():
    seen = []

    def highest(view):
        seen.append(view)
        return max(view.choices)

    frame = manille.self_play(5, highest)
    expected = []
    for row in frame.itertuples():
        deal = manille.Deal(replayed(row).hands, row.after)
        for card in replayed(row).played:
            expected += [deal.view()] * (len(deal.choices) > 1)
            assert card == max(deal.choices)
            deal = deal.then(card)
    assert set(seen) == set(expected) and len(seen) == len(expected)


def test_a_bot_that_leaves_all_to_club_is_club():
    duel = manille.duel(lambda view: None, "club", deals=500)
    assert (duel.margin, duel.error, duel.declaring, duel.differed, duel.deals) == (0, 0, 0, 0, 500)


@pytest.mark.slow
def test_a_bot_that_asks_novice_gets_his_margin():
    def novice(view):
        return manille.choose_card(view.hand, view.after, view.played, play="novice")

    bot, model = (manille.duel(player, deals=150, bidding="longest") for player in (novice, "novice"))
    assert bot.margin + bot.error < -1 and bot.differed > 0.9
    assert bot.margin == pytest.approx(model.margin, abs=model.error)


def test_a_margin_in_score_counts_the_doubles():
    duel = manille.duel("random", "club", deals=20_000)
    assert duel.margin + duel.error < manille.duel("random", "club", deals=20_000, bidding="longest").margin


@pytest.mark.parametrize(
    ("bot", "words"),
    [
        (lambda view: view.played[-1] if view.played else None, "legal cards are"),
        (lambda view: 1 / 0, "ZeroDivisionError"),
        (lambda view: 3, "returned 3"),
    ],
)
def test_a_faulty_bot_is_shown_its_deal_and_view(bot, words):
    with pytest.raises(manille.ManilleError, match=rf"In deal \d+, .*{words}.*<View of \w+: "):
        manille.duel(bot, deals=5)


def test_the_arena_loads_a_bot_from_its_file(cli, tmp_path):
    (path := tmp_path / "bots.py").write_text("def lowest(view):\n    return min(view.choices)\n")
    record = json.loads(cli("arena", f"{path}:lowest", "club", "--deals", 300, "--format", "json").stdout)
    assert record["first"] == "lowest" and record["margin"] < -2 and record["differed"] > 0.9
    assert "has no function other" in cli("arena", f"{path}:other", "club").stderr


@pytest.mark.slow
@pytest.mark.parametrize("rules", ["coinchee", "manillen"])
def test_last_to_a_lost_trick_club_gives_his_lowest(rules):
    lost = 0
    for row in manille.self_play(400, rules=rules).itertuples():
        deal = replayed(row, rules=rules)
        trump = dict(zip(["spades", "hearts", "diamonds", "clubs"], "♠♥♦♣", strict=True)).get(deal.view("south").trump)
        for last in range(3, 32, 4):
            if plain.winner(deal.played[last - 3 : last + 1], trump) % 2 == 0:
                card = deal.played[last]
                hand = next(held for held in map(plain.from_dotted, deal.hands) if card in held)
                lost += 1
                assert card == min(other for other in deal.played[last:] if other in hand and other.suit == card.suit)
    assert lost > 1000


@pytest.mark.parametrize("play", ["club", "expert:500"])
def test_cards_that_no_person_would_play(play):
    assert manille.choose_card("107.QJ.K8.K9", "clubs", "10♣ J♣ 8♣", play) == "9♣"
    assert manille.choose_card("Q8.-.AK8.Q7", "hearts", "7♥ K♣ 10♥ A♥ 10♦ 9♦ 7♦", play) == "8♦"
    assert manille.choose_card("KJ9.10Q.Q8.10", "diamonds", "10♦ A♦ 9♦", play) == "8♦"


def test_of_cards_that_tie_the_natural_one_is_listed_first():
    for seed in range(6):
        assert manille.analyse_play("A987.10.K9.A", "hearts", "10♠", deals=2000, seed=seed).best == "7♠"


@pytest.mark.slow
def test_club_chooses_among_the_cards_that_a_bot_allows():
    assert manille.duel(lambda view: view.choices, deals=200).differed == 0
    frame = manille.self_play(
        200, lambda view: [card for card in view.choices if view.trick or card.suit != view.trump]
    )
    leads = [(deal.played[0].suit, deal.view("south").trump) for deal in map(replayed, frame.itertuples())]
    assert all(suit != trump for suit, trump in leads)
