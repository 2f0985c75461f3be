"""A pack that isn't shuffled."""

import itertools

import numpy as np
import pytest

import manille
import plain
from manille.game.cards import SEATS

UNSHUFFLED = manille.Rules(dealing="4-4")


def possible_next_hands(deal, packets):
    """By the rules, card by card: for any cut."""
    piles, points = ([], []), [0]
    for end in range(4, 33, 4):
        so_far = manille.Deal(deal.hands, deal.after, deal.played[:end], rules=deal.rules)
        piles[so_far.points > points[-1]].extend(deal.played[end - 4 : end])
        points.append(so_far.points)
    pack = [*piles[0], *piles[1]]
    for cut in range(3, 30):
        cards, hands = iter(pack[cut:] + pack[:cut]), [set(), set(), set(), set()]
        for packet, seat in itertools.product(packets, (1, 2, 3, 0)):
            hands[seat].update(map(str, itertools.islice(cards, packet)))
        yield hands


def hands_of(row):
    return [set(plain.from_dotted(getattr(row, seat))) for seat in SEATS]


@pytest.mark.parametrize("dealing", ["4-4", "3-2-3", "2-2-2-2"])
def test_self_play_carries_the_pack_from_row_to_row(dealing):
    rules = manille.Rules(dealing=dealing)
    rows = list(manille.self_play(70, rules=rules).itertuples())
    for row, following in itertools.pairwise(rows[:8]):
        deal = manille.Deal(after=row.after, played=row.played, rules=rules)
        assert hands_of(following) in possible_next_hands(deal, [*map(int, dealing.split("-"))])
    assert len({row.played for row in rows}) == 70


def test_more_deals_and_a_slower_player_start_with_the_same_rows():
    many = manille.self_play(200, rules=UNSHUFFLED, threads=2)
    assert manille.self_play(7, rules=UNSHUFFLED).equals(many[:7])
    assert manille.self_play(63, lambda view: None, rules=UNSHUFFLED).equals(many[:63])


@pytest.mark.slow
def test_layouts_are_drawn_as_the_real_pack_brings_them():
    def lengths(hands):
        return np.array([[len(held.replace("10", "T").strip("-")) for held in hand.split(".")] for hand in hands])

    real = manille.self_play(30_000, rules=UNSHUFFLED)
    own, wests = lengths(real.south), lengths(real.west)
    assert (own.min(axis=1) == 0).mean() == pytest.approx(0.45, abs=0.03)
    like_mine = np.isin(own, 2).all(axis=1)
    truth = (wests[like_mine].min(axis=1) == 0).mean()
    drawn, shuffled = (
        (lengths(manille.sample("AQ.108.K7.A9", deals=8000, rules=rules).west).min(axis=1) == 0).mean()
        for rules in (UNSHUFFLED, "coinchee")
    )
    assert drawn == pytest.approx(truth, abs=0.05) and drawn > shuffled + 0.08


def test_the_advice_falls_but_for_a_matchs_first_deal():
    def value(**options):
        return manille.analyse("AQ97.108.K.A", deals=20_000, **options).table.value["spades"]

    assert 1 < value() - value(rules=UNSHUFFLED) < 4
    first = {"score": (0, 0), "manches": (0, 0)}
    assert value(**first) == value(rules=UNSHUFFLED, **first)


def test_a_late_card_weighs_the_listed_layouts_by_the_pack():
    row = manille.self_play(1, seed=3).iloc[0]
    played = manille.Deal(after=row.after, played=row.played).played
    deals = (
        manille.Deal([row[seat] for seat in SEATS], row.after, played[:20], rules=r) for r in ("coinchee", UNSHUFFLED)
    )
    usual, weighted = (manille.advise(deal.view(), deals=100).outcomes for deal in deals)
    assert usual.west.equals(weighted.west) and np.ptp(np.log(weighted.weight / usual.weight)) > 0.3


@pytest.mark.slow
def test_a_survey_draws_its_hands_from_the_pack(tmp_path):
    hands = manille.survey("", tmp_path, hands=200, deals=2, rules=UNSHUFFLED).table.hand
    assert hands.str.contains("-").mean() > 0.36
    with pytest.raises(manille.ManilleError, match="shuffled pack"):
        manille.survey("", tmp_path / "all", every_hand=True, rules=UNSHUFFLED)


def test_the_screen_says_where_the_pack_turns_the_verdict():
    screen = " ".join(repr(manille.analyse("AQ97.108.K.A", deals=20_000, rules=UNSHUFFLED)).split())
    assert "dealt 4-4" in screen and "Pass." in screen and "at the default table, naming spades is better" in screen
