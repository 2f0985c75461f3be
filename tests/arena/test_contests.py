"""The arena's figures, against the same deals played out plainly, and its screens."""

import collections
import functools
import json
import math
import statistics
import threading

import numpy as np
import pytest

import manille
import plain
from pages import in_order, one_line

SEATS = ["south", "west", "north", "east"]


def packs_among(hands_by_seat):
    """The ways to take one hand of each seat, so that no card is in two."""
    packs = [()]
    for hands in hands_by_seat:
        packs = [(*pack, hand) for pack in packs for hand in hands if not any(hand & other for other in pack)]
    return packs


@pytest.mark.parametrize("bidding", ["longest", "fitted"])
def test_a_duel_of_two_bots_is_what_its_deals_give_when_played_plainly(bidding):
    seen, threads, rules = {seat: {} for seat in SEATS}, set(), manille.Rules()

    def bot(pick):
        def play(view):
            threads.add(threading.get_ident())
            played = plain.Deal([plain.PACK] * 4, plain.CONTRACTS[view.trump], rules)
            for card in view.played:
                played = played.play(card)
            dealt = {*view.hand, *plain.PACK} - set(played.hand) | set(view.hand)
            seen[view.seat][plain.mask(dealt)] = view
            # Early on the two play alike, so that in some deals they never differ.
            return (pick if len(view.hand) < 4 else max)(view.choices, key=plain.PACK.index)

        return play

    duel = manille.duel(bot(max), bot(min), deals=31, seed=6, bidding=bidding, threads=2)

    def played_out(pack, view, *picks):
        deal = plain.Deal(map(plain.cards, pack), plain.CONTRACTS[view.trump], rules)
        while deal.hand:
            deal = deal.play((picks[deal.seat % 2] if len(deal.hand) < 4 else max)(deal.legal(), key=plain.PACK.index))
        score = plain.score(deal.points, deal.tricks, view.trump == "no-trump", view.after.count("coinche"), rules)
        return score if bidding == "fitted" else deal.points, deal.played

    found = collections.defaultdict(list)
    for pack in packs_among(seen.values()):
        view = seen["south"][pack[0]]
        sides = (max, min), (min, max), (min, min)
        (declaring, one), (defending, other), (level, usual) = (played_out(pack, view, *picks) for picks in sides)
        found["declaring"].append(declaring - level)
        found["defending"].append(level - defending)
        found["margin"].append((declaring - defending) / 2)
        found["differed"].append(((one != usual) + (other != usual)) / 2)
        if bidding == "longest":
            lengths = collections.Counter(card[-1] for card in plain.cards(pack[0]))
            assert lengths[plain.CONTRACTS[view.trump]] == max(lengths.values()) and "coinche" not in view.after
    assert len(found["margin"]) == duel.deals == 31 and duel.complete and len(threads) == 1
    assert duel.declaring != duel.defending
    for name, values in found.items():
        # Student's quantile, with 30 degrees of freedom.
        error = 2.042 * statistics.stdev(values) / math.sqrt(len(values))
        assert getattr(duel, name) == pytest.approx(statistics.fmean(values))
        assert getattr(duel, "error" if name == "margin" else f"{name}_error") == pytest.approx(error, rel=0.001)


def test_a_bot_that_is_bad_only_in_defence_loses_only_there_whichever_is_named_first():
    def bad_defender(view):
        return min(view.choices) if view.seat in ("west", "east") else None

    first, second = manille.duel(bad_defender, "club", deals=300), manille.duel("club", bad_defender, deals=300)
    assert first.declaring == 0 > first.defending + first.defending_error
    # Against a bad defender, club gains when he declares.
    assert (second.margin, second.differed) == (-first.margin, first.differed)
    assert sorted([second.declaring, second.defending]) == [0, -first.defending]


def test_a_faulty_bot_is_told_the_number_of_the_deal_in_the_table():
    wanted = set(plain.from_dotted(manille.self_play(300).south[289]))
    with pytest.raises(manille.ManilleError, match="In deal 290, <lambda> returned 'no card'"):
        manille.self_play(300, lambda view: "no card" if set(view.hand) == wanted else None)


def test_a_bot_may_name_its_cards_in_any_collection_but_all_must_be_legal():
    def played(bot):
        return manille.self_play(3, bot).played.tolist()

    assert played(lambda view: []) == played("club")
    for kind in (list, tuple, set, frozenset):
        assert played(lambda view, kind=kind: kind([str(min(view.choices))])) == played(lambda view: min(view.choices))
    with pytest.raises(manille.ManilleError, match="the legal cards are"):
        played(lambda view: plain.PACK)


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("bots.py", "", "Name the bot after its file"),
        ("lost.py:bot", "", "lost.py: there is no such file"),
        ("bots.py:bot", "1 / 0", "ZeroDivisionError: division by zero"),
        ("bots.py:bot", "bot = 3", "has no function bot"),
    ],
)
def test_a_bot_that_cannot_be_loaded_gets_its_cause(cli, tmp_path, name, text, words):
    (tmp_path / "bots.py").write_text(text)
    result = cli("arena", tmp_path / name, "club")
    assert result.exit_code == 2 and words in one_line(result.stderr)


@pytest.mark.parametrize(
    "ask",
    [
        lambda: manille.self_play(0),
        lambda: manille.duel("club", bidding="shortest"),
        lambda: manille.play_matches("bold", matches=3),
        lambda: manille.bidding_cost("bold", seats=[]),
    ],
)
def test_a_contest_that_makes_no_sense_is_refused(ask):
    with pytest.raises(manille.ManilleError):
        ask()


def test_a_long_run_repeats_no_deal_and_its_table_has_one_heading(cli, tmp_path):
    cli("deal", "--deals", 9001, "--out", tmp_path / "deals.CSV")
    lines = (tmp_path / "deals.CSV").read_text("utf-8-sig").splitlines()
    assert len(set(lines)) == len(lines) == 9002 and lines[0].startswith("after")
    row = manille.self_play(1).iloc[0]
    deal = manille.Deal(None, row.after, row.played)
    assert str(deal) == f"{' '.join(row[SEATS])}; {row.after}; {row.played}"


@functools.cache
def played_by_novice(deal, seed):
    """The declarers' score, after the deal's auction."""
    table = plain.Deal(map(plain.from_dotted, deal.hands), plain.CONTRACTS[deal.view().trump], deal.rules)
    while cards := table.legal():
        asked = table.hand, deal.after, table.played
        table = table.play(
            manille.choose_card(*asked, "novice", seed=seed, rules=deal.rules) if cards[1:] else cards[0]
        )
    return plain.score(table.points, table.tricks, False, deal.after.count("coinche"), deal.rules)


@pytest.mark.slow
@pytest.mark.parametrize(("rules", "count", "pairs", "seed"), [("coinchee", 4, 2, 2), ("manillen", 5, 3, 3)])
def test_matches_are_scored_as_the_rules_say(rules, count, pairs, seed):
    """Two styles note what they are asked. That tells every deal and every score, and so who should have won."""
    asked, rules = [], manille.Rules(preset=rules)

    def call_of(side, hand, after):
        if after:
            return "coinche" if side and after.split()[1:] == ["pass"] and "10" in hand else "pass"
        holdings = hand.replace("10", "T").split(".")
        return list(plain.CONTRACTS)[holdings.index(max(holdings, key=len))]

    def style(side):
        def bid(hand, after, score):
            asked.append((side, plain.mask(plain.from_dotted(hand)), after, score))
            return {call_of(side, hand, after): 1}

        return manille.Player("novice", style=bid)

    record = manille.play_matches(style(0), style(1), matches=count, seed=seed, rules=rules, threads=1)
    dealers = [(side, hand, score) for side, hand, after, score in asked if not after]
    defenders = collections.defaultdict(set)
    for side, hand, after, score in asked:
        defenders[1 - side, score[::-1], len(after.split())].add(hand)
    # The tables that wait for a deal, by the side that deals and its score: the manches won, and a carried tie.
    waiting, winners = collections.defaultdict(list, {(side, (0, 0)): [([0, 0], False)] * pairs for side in (0, 1)}), []
    scores_seen = {(side, score) for side, _, score in dealers}
    for side, south, score in dealers:
        manches, carried = waiting[side, score].pop(0)
        [(_, west, east)] = packs_among([[south], defenders[side, score, 1], defenders[side, score, 2]])
        deal = manille.Deal([plain.cards(south), plain.cards(west), None, plain.cards(east)], rules=rules)
        while not isinstance(deal.choices[0], manille.Card):
            seat = SEATS.index(deal.turn)
            deal = deal.then(call_of((side + seat) % 2, deal.hands[seat], deal.after))
        # Now and then his choice between equal cards changes the result.
        for tie_break in range(20):
            result = played_by_novice(deal, tie_break) * (2 if carried else 1)
            points, won, scorers = list(score[:: -1 if side else 1]), list(manches), side ^ (result < 0)
            points[scorers] += abs(result)
            if points[scorers] >= rules.target:
                points, won[scorers] = [0, 0], won[scorers] + 1
            if (next_deal := (1 - side, tuple(points[:: 1 if side else -1]))) in scores_seen:
                break
        if won[scorers] == rules.manches:
            winners.append(scorers)
        else:
            waiting[next_deal].append((won, rules.tie_doubles_next and not result))
    assert not any(waiting.values()) and record.complete and record.matches == len(winners) == 2 * pairs
    assert record.won == pytest.approx(winners.count(0) / len(winners))
    first_hands = [{hand for dealer, hand, _ in dealers[: 2 * pairs] if dealer == side} for side in (0, 1)]
    assert first_hands[0] == first_hands[1] and len(first_hands[0]) == pairs


@pytest.mark.slow
def test_a_share_of_the_matches_has_an_interval_that_more_matches_bear_out():
    few, many = (manille.play_matches("optimal", "naive", matches=count, seed=count) for count in (200, 3200))
    assert many.won - many.error > 0.5 and few.won == pytest.approx(many.won, abs=1.5 * few.error)
    assert few.error == pytest.approx(4 * many.error, rel=0.3)
    assert manille.play_matches("naive", "naive", matches=20) == manille.MatchRecord(0.5, 0, 20, True)
    assert manille.MatchRecord(0.75, 0.125, 8, True).interval == (0.625, 0.875)
    assert [manille.MatchRecord(won, 0.5, 8, True).interval for won in (0.25, 0.75)] == [(0, 0.75), (0.25, 1)]


def test_a_style_costs_what_it_loses_in_self_play():
    deals = 20_000
    usual = manille.self_play(deals).result
    frames = {side: manille.self_play(deals, players={side: "naive"}) for side in ("declarers", "defenders")}
    lost = {"declarers": usual - frames["declarers"].result, "defenders": frames["defenders"].result - usual}
    costs = {side: manille.bidding_cost("naive", seats=side, deals=deals) for side in frames}
    for side, cost in costs.items():
        assert cost.cost["all"] == pytest.approx(lost[side].mean(), abs=cost.error["all"] + 2 * lost[side].sem())
        assert 0 < cost.error["all"] < 4 * lost[side].sem() < cost.cost["all"]
    assert costs["declarers"].met["south names"] == costs["defenders"].met["west coinches"] == deals
    assert set(costs["defenders"].index) == {"west coinches", "east coinches", "all"}
    coinched = frames["declarers"].after.str.contains("coinche").sum()
    assert costs["declarers"].met["namer surcoinches"] == pytest.approx(coinched, rel=0.08)
    both = manille.bidding_cost("naive", deals=deals)
    for decision, side in (("south names", "declarers"), ("east coinches", "defenders")):
        assert both.cost[decision] == pytest.approx(costs[side].cost[decision] / 2)


def test_a_style_differs_as_often_as_the_built_in_bidder_calls_otherwise():
    costs = manille.bidding_cost(lambda *_: {"pass": 1}, seats="south", deals=5001)
    passes = manille.self_play(5001).after.str.startswith("pass")
    assert costs.met["south names"] == 5001
    assert costs.differs["south names"] == pytest.approx(1 - np.mean(passes), abs=0.025)


@pytest.mark.parametrize("bidding", ["longest", "fitted"])
def test_the_screen_of_a_duel_and_its_record_hold_the_librarys_figures(cli, bidding):
    duel = manille.duel("club", "novice", deals=1200, seed=7, bidding=bidding)
    command = "arena", "club", "novice", "--deals", 1200, "--seed", 7, "--bidding", bidding
    screen, record = one_line(cli(*command).stdout), json.loads(cli(*command, "--format", "json").stdout)
    parts = [
        "club",
        "novice",
        f"{duel.margin:+.2f} ± {duel.error:.2f}",
        "declaring",
        f"{duel.declaring:+.2f} ± {duel.declaring_error:.2f}",
        "defending",
        f"{duel.defending:+.2f} ± {duel.defending_error:.2f}",
        f"{duel.differed:.1%} ± {duel.differed_error:.1%}",
    ]
    assert in_order(parts, screen) and all(screen.count(part) == 1 for part in (parts[2], parts[4]))
    assert "1,200 deals" in screen and "seed 7" in screen and "Interrupted" not in screen and "level" not in screen
    assert ("longest suit" in screen) == (bidding == "longest") == ("out of 68" in screen)
    figures = {name: value for name, value in vars(duel).items() if name[0] != "_"} | {
        "first": "club",
        "second": "novice",
        "seed": 7,
        "margin_error": duel.error,
    }
    assert all(record[name] == value for name, value in figures.items() if name != "error")


@pytest.mark.slow
def test_a_result_within_its_interval_is_called_level(cli):
    assert "level" in cli("arena", "club", "club", "--deals", 50).stdout
    assert "level" not in cli("arena", "novice", "club", "--deals", 200).stdout
    for first, second, matches in (("optimal", "naive", 200), ("naive", "optimal", 200), ("bold", "timid", 40)):
        record = manille.play_matches(first, second, matches=matches)
        level = ", which is level" if first == "bold" else ""
        screen = one_line(cli("arena", first, second, "--matches", matches).stdout)
        assert screen.startswith(
            f"{first} wins {record.won:.2%} ± {record.error:.2%} of its matches against {second}{level}."
        )
        assert f"{matches} matches" in screen


def test_a_few_matches_are_told_with_both_ends_of_their_interval(cli):
    for styles in (("optimal", "naive"), ("naive", "optimal")):
        record = manille.play_matches(*styles, matches=10)
        low, high = record.interval
        assert f"{record.won:.0%} ({low:.0%} to {high:.0%})" in cli("arena", *styles, "--matches", 10).stdout


@pytest.mark.parametrize(
    "contest",
    [
        lambda **watch: manille.duel("club", "novice", deals=17_000, **watch),
        lambda **watch: manille.self_play(17_000, **watch),
        lambda **watch: manille.bidding_cost("bold", deals=9000, **watch),
    ],
)
def test_progress_climbs_to_the_end(contest):
    shares = []
    contest(progress=shares.append, threads=1)
    assert shares == sorted(shares) and shares[-1] == 1 and any(0 < share < 1 for share in shares)


def test_an_interrupted_duel_is_that_of_its_first_deals():
    stop = threading.Event()
    cut = manille.duel("club", "novice", deals=10**6, threads=1, progress=lambda share: stop.set(), stop=stop)
    assert not cut.complete and 0 < cut.deals < 10**6
    assert cut.margin == pytest.approx(manille.duel("club", "novice", deals=cut.deals).margin)


def test_interrupted_matches_say_so():
    stop, shares = threading.Event(), []

    def progress(share):
        shares.append(share)
        if share:
            stop.set()

    cut = manille.play_matches("naive", matches=2**20, rules="manillen", threads=1, progress=progress, stop=stop)
    assert not cut.complete and 0 < cut.won < 0.5 and max(shares) == pytest.approx(cut.matches / 2**20)


def test_results_are_values_that_can_be_kept_in_a_set():
    assert (
        len({manille.duel("club", deals=2), manille.duel("club", deals=2), manille.MatchRecord(0.5, 0, 4, True)}) == 2
    )


def test_a_duel_lets_each_player_bid_for_himself():
    """A pair that always doubles loses by it, and its table of deals shows both auctions."""
    duel = manille.duel(manille.Player(doubling=100), "club", 3000)
    assert duel.margin + duel.error < 0
    assert (
        duel.table.after_second.str.contains("coinche").mean() > 0.9 > duel.table.after.str.contains("coinche").mean()
    )
    assert "after_second" not in manille.duel("novice", "optimal", 10).table
    with pytest.raises(manille.ManilleError, match="bid differently"):
        manille.duel("bold", "club", bidding="longest")


@pytest.mark.slow
def test_matches_seat_each_players_own_cards():
    assert manille.play_matches("club", "novice", matches=400).interval[0] > 0.55
    assert manille.play_matches(manille.Player("random"), matches=400).interval[1] < 0.3


def test_a_player_stands_wherever_a_model_or_a_style_does():
    words, player = "novice,doubling=8", manille.Player("novice", doubling=8)
    table = manille.analyse("AQ97.108.K.A", play=words, deals=500).table
    assert table.equals(manille.analyse("AQ97.108.K.A", players={"us": player, "them": player}, deals=500).table)
    assert manille.bidding_cost(words, deals=500).equals(manille.bidding_cost(player, deals=500))
    assert manille.bidding_cost(player, deals=500).differs["west coinches"] > 0.02
    asked = "AQ97.108.K.A", "spades"
    assert manille.choose_card(*asked, play=manille.Player(skill=0)) == manille.choose_card(*asked, play="novice")
