import random

import pytest

import manille
import plain
from manille.engine.beliefs.posterior import EveryLayout


def test_a_row_for_each_legal_card():
    result = manille.analyse_play("Q9.AK7.A7.J", "spades coinche", "8♥", deals=3000)
    assert set(result.table.index) == {"A♥", "K♥"}
    assert result.layouts == 3_155_170_590  # 23! / (7! 8! 8!)


@pytest.mark.slow
def test_with_every_card_known_open_play_gives_the_solved_score():
    hands = plain.shuffled(random.Random(1))
    deal = plain.Deal(hands, "♣", manille.Rules()).played_at_random(16, random.Random(2))
    seats = zip(("south", "west", "north", "east"), hands, strict=True)
    given = [f"{seat} has {' '.join(hand)}" for seat, hand in seats]
    table = manille.analyse_play(deal.hand, "clubs coinche", deal.played, given, play="open", deals=4).table
    sign = -1 if deal.seat % 2 else 1
    assert table.value.to_dict() == pytest.approx(
        {card: sign * 2 * (deal.play(card).minimax() - 34) for card in deal.legal()}
    )


def chance_of(result, seat, subject):
    return next(clue for clue in result.findings.clues if (clue.seat, clue.subject) == (seat, subject)).average.value


def test_calls_and_cards_chosen_place_the_manilles():
    hand = "Q9.K87.A7.J"
    after_a_low_lead = manille.analyse_play(hand, "spades", "9♣", deals=5000)
    assert chance_of(after_a_low_lead, 0, "10♠") > 0.4
    assert chance_of(after_a_low_lead, 0, "10♣") < 0.15
    assert chance_of(manille.analyse_play(hand, "pass spades", "9♣", deals=5000), 2, "10♠") > 0.4


ENDGAME = "Q♦ Q♣ 8♣", "spades", "9♠ J♠ K♠ 7♦ J♣ K♣ A♣ 10♣ 10♠ 8♠ K♥ 7♠ 10♦ 9♦ 8♦ K♦ 7♥ A♥ 9♥ 8♥"


def test_few_layouts_are_all_played(monkeypatch):
    results = [manille.analyse_play(*ENDGAME, deals=100, seed=seed) for seed in range(20)]
    assert len(results[0].outcomes[["south", "west", "north", "east"]].drop_duplicates()) == results[0].layouts
    assert "Each was played" in str(results[0]) and "Warning" not in str(results[0])
    monkeypatch.setattr(EveryLayout, "MOST_LAYOUTS", 0)
    sampled = manille.analyse_play(*ENDGAME, deals=300_000).table
    for table in (result.table.loc[sampled.index] for result in results):
        assert (abs(table.value - sampled.value) <= 2 * (sampled.error + table.error) + 1e-9).all()


@pytest.mark.parametrize(("hand", "is_strange"), [("10AKQJ987...", True), ("Q9.K87.J7.J", False)])
def test_a_card_gets_the_warning_that_a_call_gets_after_the_same_auction(hand, is_strange):
    """Nobody names a suit of which an opponent holds all eight."""
    call = manille.analyse(hand, "spades", deals=200)
    card = manille.analyse_play(hand, "spades pass pass", "10♣", deals=200)
    assert ["hardly ever call like this" in " ".join(str(each).split()) for each in (call, card)] == [is_strange] * 2


def test_advice_that_hangs_on_a_guessed_small_card_is_refused():
    """Named, these cards make 7♠ best by over a point. With the lowest small cards that fit, it is 7♣."""
    played = "_C _C JC 10C / AC _D QC KC / _H 10H AH QH / _H _D _D _H"
    with pytest.raises(manille.ManilleError, match="depends on which small cards"):
        manille.analyse_play("AJ7...7", "pass diamonds", played, deals=4000)
    assert manille.analyse_play("Q9.K87.J.J", "spades", "_D AD _D _D", deals=20_000).best == "J♣"
