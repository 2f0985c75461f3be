"""A plain fact of the position names the idea, unless the ledger contradicts it. The ledgers are made by hand."""

from dataclasses import replace

import pytest

import manille
from ledgers import with_fates
from manille.coach import card_themes as cards
from manille.coach import doubled_themes as doubled
from manille.coach.coaching import lesson_run, second_look
from manille.coach.comparison import compare
from manille.coach.position import CardChoice
from manille.coach.theme_order import card_themes_for
from manille.notation.questions import card_question
from manille.search.settings import Settings


def position(hand, after, played, best, choice, rules="coinchee"):
    question = card_question(hand, after, played, (), manille.Rules(preset=rules), "en")
    both = compare(lesson_run(second_look(question, Settings()).limited_to(256), best, choice))
    return replace(both, has=[[0.65] * 32] * 4, chances=(both.chances[0],) * 2)


def ledger(both, good, bad):
    """A ledger in which the best card gains two points, and nothing else differs but these figures."""
    blank = {
        name: [0.5 * (name == "taken")] * 32 if isinstance(figure, list) else figure * 0
        for name, figure in vars(both.fates[0]).items()
        if isinstance(figure, list | float)
    }
    flat = replace(both, fates=(replace(both.fates[0], **blank),) * 2)
    return with_fates(flat, good | {"points": 2.0}, bad)


def advice(play):
    return next((str(idea.advice) for _, fits in card_themes_for(play) if (idea := fits(play))), "")


LOST = {"they_win_trick": 1.0}
# The position, the figures after the best card and after the worse one, and the coach's words.
CASES = {
    "Don't ruff partner's master, 10♦": (
        ("K87.KQ97.-.A", "hearts", "10D 7D", "K♠", "Q♥"),
        {"we_win_trick": 0.6},
        {"we_win_trick": 0.6},
    ),
    "your 10♣ already holds clubs": (("-.1087.987.10A", "no-trump", "10S", "A♣", "10♥"), {"wins": {"10♥": 0.3}}, {}),
    "Cash your masters before they are ruffed": (
        ("Q8.7.10K.10K9", "spades", "", "10♦", "K♣"),
        {"taken": {"10♣": 0.9}},
        {"ruffed": {"10♣": 0.4}},
    ),
    "make your K♠ by a ruff": (
        ("K.Q87.J.987", "pass spades", "", "J♦", "Q♥"),
        {"taken": {"K♠": 0.9}, "own_ruffs": 0.5},
        {},
    ),
    "Don't feed their trick: play 8♠": (
        ("1098.987.-.AQ", "diamonds", "10D", "8♠", "Q♣"),
        LOST | {"taken": {"Q♣": 0.56}},
        LOST,
    ),
    "they must spend a trump": (("87.10A.987.7", "spades", "", "10♥", "9♦"), {"they_ruff_trick": 0.8}, {}),
    "promotes your J♥": (("87.QJ.987.7", "hearts", "", "Q♥", "9♦"), LOST | {"wins": {"J♥": 0.3}}, {}),
    "Don't lead diamonds, which they can ruff": (
        ("Q9.987.K9.7", "clubs", "", "9♥", "9♦"),
        {"taken": {"K♦": 0.9}},
        {"they_ruff_trick": 0.3, "their_ruffs": 0.3},
    ),
    "8♣ cannot reach partner": (("87.KJ.87.K8", "no-trump", "", "K♥", "8♣"), {"partner_wins_trick": 0.1}, {}),
    "shows partner your suit": (("-.10AK.987.87", "no-trump", "10S", "10♥", "K♥"), {"wins": {"K♥": 0.5}}, {}),
    "each round leaves them fewer": (
        ("K8.10Q.87.J7", "clubs", "", "7♣", "8♦"),
        {"they_ruff_later": 0.7},
        {"their_ruffs": 0.6},
    ),
    "Lead hearts through the coincher": (
        ("87.9.987.Q7", "pass hearts coinche", "", "9♥", "7♠"),
        {"taken": {"A♥": 0.9}},
        {"their_ruffs": 0.3},
    ),
}


@pytest.mark.parametrize("words", CASES)
def test_a_plain_fact_names_the_idea_unless_the_ledger_contradicts_it(words):
    asked, good, bad = CASES[words]
    both = position(*asked)
    play = ledger(both, good, bad)
    play.our_trumps = play.their_trumps = 4
    assert words in advice(play)
    assert words not in advice(ledger(both, bad, good | {"we_win_trick": 1.0}))


@pytest.mark.parametrize(("hand", "is_guard"), [("K87.-.J8.AK7", False), ("K987.-.J8.A7", True)])
def test_a_card_is_a_guard_only_if_the_high_card_has_none_to_spare(hand, is_guard):
    play = ledger(position(hand, "no-trump", "10H", "8♦", "7♣"), {"taken": {"A♣": 0.9}}, {})
    assert ("guard" in advice(play)) == is_guard


def test_an_ace_led_into_the_manille_comes_before_the_coincher():
    both, wins = position("AQ7.A7.9.109", "pass diamonds coinche", "", "9♦", "A♠"), {"K♦": 0.9}
    assert doubled.through_coincher(ledger(both, {"taken": wins}, LOST))
    assert advice(ledger(both, {"taken": wins | {"A♠": 0.9}}, LOST)).startswith("Don't lead your A♠")


@pytest.mark.parametrize(("they_ruff", "is_given"), [(0.1, True), (0.7, False)])
def test_partner_is_not_given_a_ruff_that_the_opponents_mostly_take(they_ruff, is_given):
    good = {"partner_ruffs_trick": 0.25, "they_ruff_trick": they_ruff, "from_trick": 3.0}
    assert bool(cards.give_a_ruff(ledger(position("J87.87.K7.J", "clubs", "", "7♦", "J♣"), good, {}))) == is_given


def test_a_lone_master_trump_draws_one_of_theirs():
    play = ledger(position("A87.10.987.7", "hearts", "", "10♥", "8♠"), {}, {"their_ruffs": 0.8})
    play.our_trumps, play.their_trumps = 1, 3
    assert cards.draw_trumps(play)


def test_a_solid_suit_is_cashed_before_a_lone_control():
    both = position("10A.10AK7.-.107", "no-trump", "", "A♠", "10♣")
    play = ledger(both, {}, {})
    play.turns_on_slam = True
    assert "10♣ keeps control of clubs" in advice(play)


@pytest.mark.parametrize(
    ("played", "words"),
    [
        (("-.10AK97.A.-", "no-trump", "9C QC AC 10C KC JC 7D 7C 8C", "10♥", "A♦"), "You can spare 10♥"),
        (("7.QJ8.7.10J9", "pass diamonds coinche", "", "8♥", "7♦"), "you will need yours for ruffing"),
    ],
)
def test_the_reason_is_about_the_cards_that_really_make_the_difference(played, words):
    assert words in advice(CardChoice(position(*played)))


def test_cashing_a_manille_is_not_making_a_void_for_one_who_has_a_void():
    both = position("AKQJ.Q.10.-", "pass spades pass coinche", "8H 7C 10H 7H JH AH 9H 10C", "10♦", "J♠")
    assert not cards.make_void(with_fates(both, {"own_ruffs": 1.0}, {"own_ruffs": 0.5}))


def test_an_ace_in_ones_own_long_suit_is_no_stopper():
    both = position("A9.AJ98.J.10", "no-trump", "10H QH", "J♥", "A♥", "tournoi")
    assert "stop" not in advice(CardChoice(both))
