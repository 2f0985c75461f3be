from types import SimpleNamespace

import numpy as np
import pytest

import manille
from manille.engine.bidding.doubles import Doubling
from manille.engine.bidding.styles import BidderFactory
from manille.engine.play.dealing import random_bits, shuffled
from manille.game.auction import Auction
from manille.game.rules import Rules
from manille.models.fitted import Models

H = "AQ97.108.K.A"


def always_doubles(hand, after, score):
    return {"hearts" if after in ("", "pass") else "surcoinche" if "coinche" in after else "coinche": 1}


def test_naive_names_the_longest_suit_and_doubles_on_length():
    naive = {"south": "naive", "them": "naive"}
    assert manille.call_chances("J987.10A.10.10", players=naive)["spades"] > 0.999
    assert manille.call_chances("J987.98.7.7", "spades", players={"west": "naive"})["coinche"] > 0.999
    assert manille.call_chances("10AK.10A.10A.10", "spades", players={"us": "naive"})["coinche"] < 0.001


def test_bold_defenders_coinche_more_than_timid_ones():
    timid, optimal, bold = (
        manille.analyse(H, players={"them": style}, deals=5000).table for style in ("timid", "optimal", "bold")
    )
    assert timid.coinched["spades"] < optimal.coinched["spades"] < bold.coinched["spades"]


@pytest.mark.slow
def test_the_advice_is_the_best_reply_to_a_users_function():
    """Against a West who always coinches, a fair hand surcoinches, which it wouldn't against a sound one."""
    # `novice` plays the same cards whoever doubles.
    hand, deaf = "AK97.108.K.A", {"play": "novice", "deals": 500}
    assert manille.call_chances(hand, "spades coinche")["surcoinche"] < 0.01
    never = manille.analyse(
        hand, players={"them": manille.Player("novice", style=lambda *_: {"pass": 1})}, **deaf
    ).table
    always = manille.analyse(hand, players={"west": manille.Player("novice", style=always_doubles)}, **deaf).table
    assert always.value["spades"] == pytest.approx(4 * never.value["spades"], rel=1e-3)


def test_a_function_sees_its_own_hand_the_calls_and_its_own_sides_score():
    asked = []
    manille.call_chances(
        H,
        "passe cœur",
        score=(3, 40),
        players={"west": manille.Player(style=lambda *seen: asked.append(seen) or {"passe": 1})},
    )
    assert asked == [(H, "pass hearts", (3, 40))]


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        ({"hearts": 1}, "possible calls are coinche, pass"),
        ({"pass": 0.5}, "add up to 1"),
        (None, "must return"),
        ({"pass": -1}, "0 to 1"),
    ],
)
def test_a_functions_bad_answer_is_named(answer, message):
    with pytest.raises(manille.ManilleError, match=message):
        manille.analyse(H, players={"west": manille.Player(style=lambda *_: answer)}, deals=10)


@pytest.mark.parametrize("styles", [{"west": "wild"}, {"uncle": "bold"}, {"west": "bold", "them": "timid"}])
def test_bad_styles(styles):
    with pytest.raises(manille.ManilleError):
        manille.analyse(H, players=styles)


def test_costs_add_up_by_decision():
    assert (manille.bidding_cost("optimal", deals=2000).cost == 0).all()
    naive = manille.bidding_cost("naive", deals=20_000)
    assert naive.cost["south names"] > naive.error["south names"]
    assert naive.cost["all"] == pytest.approx(naive.cost.drop("all").sum())


def test_a_function_in_one_seat_is_charged_for_that_seat_alone():
    costs = manille.bidding_cost(lambda *_: {"pass": 1}, seats="east", deals=20_000)
    assert list(costs.index) == ["east coinches", "all"]
    assert 0.04 < costs.differs["all"] < 0.12
    assert costs.cost["all"] > costs.error["all"]


@pytest.mark.slow
def test_whole_matches():
    assert manille.play_matches("optimal", "optimal", matches=200) == manille.MatchRecord(0.5, 0, 200, True)
    for first, second in (("optimal", "points"), ("points", "naive"), ("optimal", always_doubles)):
        record = manille.play_matches(first, second, matches=300 if callable(second) else 16_000)
        assert record.won - record.error > 0.5


@pytest.mark.parametrize("rules", [Rules(), Rules(max_multiplier=4), Rules(preset="manillen")], ids=str)
def test_the_doubles_of_fitted_bidders_end_as_a_walk_through_the_auction_does(rules):
    styles = BidderFactory(rules, Models(Rules()).bidder())
    bidders = [styles.bidder(manille.Player(style=style)) for style in (None, "bold", "timid", None)]
    hands = shuffled(np.random.default_rng(0), 700)
    named = np.arange(700) % 5

    def walk(auction):
        if not auction.choices:
            return np.eye(7)[:, [auction.ending] * 700]
        chances = bidders[auction.seat].chances(hands[auction.seat], auction)
        if auction.contract is None:
            chances = [named == row for row in range(5)]
        return sum(chance * walk(auction.then(call)) for call, chance in zip(auction.choices, chances, strict=True))

    auctions = Auction(rules).decisions[1:]
    contracts = np.array([named if each.contract is None else [each.contract] * 700 for each in auctions], np.uint8)
    disguised = [SimpleNamespace(chances=bidder.chances) for bidder in bidders]
    expected, rng = np.array([walk(each) for each in auctions]), np.random.default_rng(1)
    spread = np.sqrt(abs(expected * (1 - expected)) / 30)
    for table in (bidders, disguised):
        draws = [Doubling(table)(auctions, hands, contracts, random_bits(rng, 700)) for _ in range(30)]
        seen = (np.array(draws)[:, :, None] == np.arange(7)[:, None]).mean(axis=0)
        assert np.all(abs(seen - expected) < 0.1 + 5 * spread) and abs((seen - expected).mean(axis=-1)).max() < 0.005


@pytest.mark.parametrize("styles", [["bold"], [1], "bold", 3])
def test_styles_without_their_seats_are_refused(styles):
    with pytest.raises(manille.ManilleError, match="Players are given by seat"):
        manille.analyse("AQ97.108.K.A", players=styles, deals=2)
