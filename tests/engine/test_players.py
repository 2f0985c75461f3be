import json
import random

import pytest

import manille
import plain


@pytest.mark.slow
@pytest.mark.parametrize(
    ("first", "second", "bar"), [("club", "random", 7), ("club", "novice", 2), ("novice", "random", 5.5)]
)
def test_the_ladder(cli, first, second, bar):
    duel = json.loads(cli("arena", first, second, "--seed", 2024, "--format", "json").stdout)
    assert duel["deals"] == 100_000
    assert duel["margin"] - duel["margin_error"] > bar
    assert duel["margin"] == pytest.approx((duel["declaring"] + duel["defending"]) / 2)


@pytest.mark.parametrize("rules", ["tournoi", "manillen"])
def test_each_preset_has_a_strong_club(cli, rules):
    assert (
        json.loads(cli("arena", "club", "novice", "--rules", rules, "--deals", 10_000, "--format", "json").stdout)[
            "margin"
        ]
        > 2
    )


@pytest.mark.slow
@pytest.mark.parametrize(("play", "deals"), [("expert", 10), ("sampler:4", 20), ("open", 20)])
def test_the_searchers_beat_random(cli, play, deals):
    duel = json.loads(cli("arena", play, "random", "--deals", deals, "--format", "json").stdout)
    assert duel["margin"] > duel["margin_error"]


@pytest.mark.parametrize("play", ["random", "novice", "club", "expert", "sampler:2"])
def test_choose_card_plays_a_whole_deal_legally(play):
    deal = plain.Deal(plain.shuffled(random.Random(play)), "♥", manille.Rules())
    while deal.hand:
        card = str(manille.choose_card(deal.hand, "pass hearts coinche", deal.played, play=play, seed=3))
        assert card in deal.legal()
        deal = deal.play(card)


def last_to_partners_trick(deals):
    """Each such position of `club`'s, with the card that he played."""
    for row in manille.self_play(deals, seed=31).itertuples():
        recorded = manille.Deal(after=row.after, played=row.played)
        trump = next(plain.CONTRACTS[call] for call in row.after.split() if call in plain.CONTRACTS)
        deal = plain.Deal(map(plain.from_dotted, recorded.hands), trump, manille.Rules())
        for card in map(str, recorded.played):
            if len(deal.trick) == 3 and plain.winner(deal.trick, trump) == 1:
                yield deal, card
            deal = deal.play(card)


@pytest.mark.slow
def test_club_withholds_no_points_for_nothing_from_partners_trick():
    chances = 0
    for deal, card in last_to_partners_trick(1000):
        unseen = set(plain.PACK) - {*deal.hand, *deal.played}
        for dearer in (
            other for other in deal.legal() if plain.POINTS.get(other[:-1], 0) > plain.POINTS.get(card[:-1], 0)
        ):
            between = plain.PACK[plain.PACK.index(card) : plain.PACK.index(dearer)]
            if dearer[-1] == card[-1]:
                assert {*unseen, deal.trick[1]} & set(between), (deal.played, card, dearer)
            if len(deal.hand) == 2 and {deal.play(each).seat for each in deal.hand} == {(deal.seat + 2) % 4}:
                rivals = [plain.PACK.index(other) for other in unseen if other[-1] == dearer[-1]]
                assert dearer[-1] == deal.trump or (rivals and max(rivals) < plain.PACK.index(dearer)), deal.played
            chances += 1
    assert chances > 100


def test_club_heeds_who_named_trump():
    rng = random.Random(6)
    hands = [plain.shuffled(rng)[0] for _ in range(300)]
    as_namer, as_partner = ([manille.choose_card(hand, after) for hand in hands] for after in ("clubs", "pass clubs"))
    assert sum(one != other for one, other in zip(as_namer, as_partner, strict=True)) > 30


def test_open_is_no_player_for_one_hand():
    with pytest.raises(manille.ManilleError, match="sees all four hands"):
        manille.choose_card("10AK7.108.Q.9", "spades", play="open")
