import pytest

import manille

DEAL = ["10AK7.108.Q.9", "Q9.AK7.A7.J", "J.QJ.10KJ.A8", "8.9.98.10KQ7"]


@pytest.mark.parametrize(
    ("hand", "played", "message"),
    [
        ("AK7.108.Q.", "10♠ 7♥ J♠ 8♠ 9♣ Q♠", "West cannot have played 7♥ in trick 1 while holding Q♠: .* follow suit"),
        ("Q9.AK7.A.J", "Q♦ 7♦ J♦ 8♦ 9♣", "West cannot have played 7♦ in trick 1 while holding A♦: .* must beat"),
        ("10AK7.108.Q.9", "9♣", "9♣ is both in the hand and among the cards played"),
        ("Q9.AK7.A7.", "9♣", "West is on turn and holds 8 cards, but this hand has 7"),
        ("Q9.AK7.A7.J", "9♣ 9♣", "9♣ appears twice"),
        (
            "AK7.108.Q.9",
            "10♠ 7♥ J♥ 9♥",
            "East cannot have played 9♥ in trick 1: .* follow suit.* and then no deal fits",
        ),
    ],
)
def test_an_impossible_history_names_the_card_and_the_rule(hand, played, message):
    with pytest.raises(manille.ManilleError, match=message):
        manille.analyse_play(hand, "spades", played)


@pytest.mark.parametrize(
    ("hands", "played", "message"),
    [
        (DEAL, "Q♦ 7♦", "West cannot have played 7♦ in trick 1 while holding A♦"),
        (DEAL, "J♣", "South is on turn in trick 1 and doesn't hold J♣"),
        (DEAL[:3], "", "four hands"),
        ([*DEAL[:3], "8.9.98.10KQ9"], "", "9♣ is in both South's and East's hands"),
        ([*DEAL[:3], "8.9.98.10KQ"], "", "East: A hand has 8 cards"),
    ],
)
def test_an_impossible_open_deal(hands, played, message):
    with pytest.raises(manille.ManilleError, match=message):
        manille.solve(hands, "spades", played)
