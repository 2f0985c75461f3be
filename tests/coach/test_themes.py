"""Each theme holds where a coach would name it, and not where the position only looks like it."""

import re

import pytest

import manille
from manille.coach.call_themes import CALL_THEMES
from manille.coach.card_themes import CARD_THEMES
from manille.coach.coaching import lesson_run, second_look
from manille.coach.comparison import compare
from manille.coach.ideas import theme_and_idea
from manille.coach.position import CardChoice
from manille.coach.sentences import About, Odds, Points
from manille.coach.themes import THEMES
from manille.game.players import Seating
from manille.notation.questions import at_score, call_question, card_question
from manille.search.settings import Settings

# The hand still held, the calls, the cards played, the best choice, a worse one, and words that the coach must say.
TRUE = {
    "draw-trumps": ("J8.J.KJ.A7", "pass spades", "10C KC JC 8C", "J♠", "A♣", "led now it is ruffed two times in three"),
    "keep-trumps": (
        "107.-.A98.A98",
        "pass spades",
        "",
        "8♦",
        "7♠",
        "Don't lead trumps",
    ),
    "cash": (
        "10.10QJ.-.QJ",
        "pass spades",
        "7D 10D QD JD 8D AD KS AS 7H AH KH",
        "10♥",
        "J♥",
        "nine times in ten, mostly to a ruff",
    ),
    "keep-master": (
        "-.10J.A9.AJ7",
        "clubs pass coinche",
        "9C 8C 7S KC 10S",
        "J♣",
        "A♣",
        "Ruff with J♣, and keep your A♣",
    ),
    "load": ("7.-.AKJ7.KQJ", "hearts", "10D 7H 9D", "A♦", "J♦", "Partner's ruff has won the trick: give him your A♦"),
    "play-low": ("10A.K.AQ7.AQ", "clubs", "10C 7C 8C", "Q♣", "A♣", "keep your A♣, which is now master"),
    "take-trick": (
        "-.9.1097.-",
        "hearts",
        "7H JH AH 7S QS 10S JS 9S 8S 8H KH KS 10C 7C AC QH",
        "10♦",
        "7♦",
        "Lead your winner, 10♦",
    ),
    "guard": (
        "-.AJ.J.-",
        "clubs",
        "KC 8C 7C QC 10C 9C KH 9H AC JC QS 7S AD 8D 7D 10D KS 8S 10S 9S JS 9D AS",
        "J♦",
        "J♥",
        "Keep J♥ to guard your A♥",
    ),
    "make-void": (
        "AQ.98.-.Q",
        "pass spades",
        "10S 8S 7S JS 7C 10C 8C JC JD 8D QD KD 10D AD",
        "Q♣",
        "8♥",
        "Get rid of your clubs",
    ),
    "avoid-ruff": (
        "K7.AJ.7.-",
        "clubs",
        "10C JC AC 8S 9H 10H QH KH 10D 9D QD 8D",
        "K♠",
        "A♥",
        "They ruff your A♥ almost always",
    ),
    "force-ruff": (
        "-.-.K7.Q8",
        "pass spades",
        "QS 7S 10S JD 10C 7C KC JS 8H JH 10H QH AH AS 9H 7H",
        "8♣",
        "7♦",
        "Make them spend a trump",
    ),
    "lead-to-partner": (
        "8.-.K8.A98",
        "hearts",
        "7H JH AH 7S QS 10S JS 9S",
        "8♠",
        "A♣",
        "Give partner a ruff: lead spades",
    ),
    "set-up": (
        "-.J.K87.-",
        "pass spades",
        "7S AS 8S JS 10H 7H AH 8H QH KS 10S 9H 10C 8C AC 9C JD 9D",
        "K♦",
        "7♦",
        "force out a high card",
    ),
    "leave-suit": (
        "-.J.A.AJ",
        "spades",
        "AS 9S JS 7S KS JD QD QS 7H KH 9H 10H 8D 9D KD 7C",
        "A♦",
        "J♣",
        "Don't lead away from your A♣",
    ),
    "short-trumps": ("A8.KQ9.J7.K", "", None, "pass", "hearts", "With a fourth heart you would name hearts"),
    "long-trumps": ("98.QJ98.J.Q", "", None, "hearts", "pass", "With four trumps, name hearts"),
    "no-trump": ("109.10.10AKJ.Q", "", None, "no-trump", "diamonds", "With five sure tricks"),
    "light-double": (
        "10AQJ8.-.QJ7.-",
        "hearts",
        None,
        "pass",
        "coinche",
        "You have no trump, and the dealer has about four",
    ),
    "missed-double": (
        "10AK.98.10J.A",
        "spades pass",
        None,
        "coinche",
        "pass",
        "10 A K in trumps, and one side manille",
    ),
    "score": ("10.1098.QJ.108", "pass clubs pass", None, "pass", "coinche", "you need 9, and they need 8"),
}


# The examples show their ideas among players who are read leniently, and never taken for novices.
KNOWN_PLAYERS = Settings(Seating(*[manille.Player(skill=1)] * 4))


def compared(hand, after, played, best, choice, score=None):
    asked = (after, ()) if played is None else (after, played, ())
    question = (call_question if played is None else card_question)(hand, *asked, manille.Rules(), "en")
    return compare(lesson_run(second_look(at_score(question, score), KNOWN_PLAYERS), best, choice))


def found(*position):
    theme, idea = theme_and_idea(compared(*position))
    return theme, " ".join(map(str, idea.sentences))


def holds(theme, *position):
    """Whether one of the theme's own predicates is true, whichever theme would come first."""
    both = compared(*position)
    if theme in CALL_THEMES:
        return bool(CALL_THEMES[theme](both))
    if theme == "score":
        return theme_and_idea(both)[0] == theme
    assert theme in dict(CARD_THEMES)
    return any(fits(CardChoice(both)) for name, fits in CARD_THEMES if name == theme)


def test_every_theme_has_an_example():
    assert TRUE.keys() == set(THEMES)


@pytest.mark.parametrize("theme", TRUE)
def test_a_theme_holds_for_its_example_and_not_the_other_way_round(theme):
    *position, best, choice, words = TRUE[theme]
    score = (91, 92) if theme == "score" else None
    name, said = found(*position, best, choice, score)
    assert name == theme and words in said
    # No-trump has advice both for and against it, and in the guard's position both cards guard something.
    if theme not in ("no-trump", "score", "guard"):
        assert not holds(theme, *position, choice, best)


@pytest.mark.parametrize(
    ("theme", "position"),
    [
        # A trump is the lead, but the player holds all that are left.
        ("draw-trumps", ("K.QJ8.Q7.-", "hearts", "10H 7H 9H AH KH 7S 7C 8C", "8♥", "7♦")),
        # The higher card is given, but the opponents hold the trick.
        ("load", ("10A.K.AQ7.AQ", "clubs", "10C 7C 8C", "A♣", "Q♣")),
        # A card is kept, but it is master and guards nothing.
        (
            "guard",
            (
                "-.10J.J.-",
                "clubs",
                "KC 8C 7C QC 10C 9C KH 9H AC JC QS 7S AD 8D 7D 10D KS 8S 10S 9S JS 9D AS",
                "J♥",
                "10♥",
            ),
        ),
        # Four trumps are not too few, whatever else is better.
        ("short-trumps", ("J987.10.10.107", "", None, "pass", "spades")),
        ("no-trump", ("109.10.10AKJ.Q", "", None, "diamonds", "spades")),
        # Without a score the same coinche is no matter of the manche.
        ("score", ("10.1098.QJ.108", "pass clubs pass", None, "pass", "coinche")),
    ],
)
def test_a_position_that_only_looks_like_a_theme_does_not_get_it(theme, position):
    assert not holds(theme, *position) and found(*position)[0] != theme


def test_a_richer_trick_is_told_by_the_points_of_that_one_trick():
    played = "10C QC KC 8C 7H 8H 7S 9H 10S JC QS 9S"
    said = manille.analyse_play("AK.-.K.97", "pass spades", played, deals=5000).why_not("A♠")
    assert "it will take a richer trick later" in said
    later, *_, now = map(int, re.findall(r"\d+", said.partition("Kept")[2]))
    # The master trump brings its own 4 points and the trick's 1, and no more than three aces can fall to it.
    assert 4 + 1 <= now < later <= 4 + 1 + 3 * 4


@pytest.mark.parametrize(
    ("hand", "after", "played", "best", "choice"),
    [("KQ8.7.J9.A9", "hearts", "", "7♥", "8♠"), ("Q8.107.J9.A", "pass hearts", "7C 10C 8C 9C", "10♥", "8♠")],
    ids=["he named it himself", "an opponent named it"],
)
def test_nobody_else_is_told_that_his_partner_named(hand, after, played, best, choice):
    assert not CardChoice(compared(hand, after, played, best, choice)).partner_named
    assert "Partner named" not in found(hand, after, played, best, choice)[1]


@pytest.mark.parametrize(
    ("hand", "best", "choice"), [("J98.7.AKQ.7", "diamonds", "spades"), ("AKQ.7.7.J98", "spades", "clubs")]
)
def test_of_two_suits_as_long_the_richer_is_named(hand, best, choice):
    assert f"more points in {best} than in {choice}" in found(hand, "pass", None, best, choice)[1]
    assert "more points" not in found(hand, "pass", None, choice, best)[1]


@pytest.mark.parametrize(("rules", "is_slam"), [("coinchee", True), ("tournoi", False)])
def test_only_a_slam_is_said_to_promise_all_eight_tricks(rules, is_slam):
    said = manille.analyse("KQJ98.7.7.8", deals=3000, rules=rules).why_not("no-trump")
    assert "not enough for no-trump" in said and ("promises all eight tricks" in said) == is_slam


def test_a_jack_is_worth_keeping_where_it_is_all_that_differs():
    theme, said = found("K8.10AJ9.10.A", "clubs", "QH 10C", "9♥", "J♥")
    assert theme == "play-low" and "keep your J♥" in said


def test_a_partner_who_named_is_led_a_trump():
    assert found("KQ8.7.J9.A9", "pass hearts", "", "7♥", "8♠")[1].startswith(
        "Partner named hearts: lead him your trump"
    )


@pytest.mark.parametrize(
    ("figure", "words"),
    [
        (Odds(0.0), "never"),
        (Odds(0.01), "almost never"),
        (Odds(0.13), "one time in ten"),
        (Odds(0.64), "two times in three"),
        (Odds(0.99), "almost always"),
        (Odds(1.0), "every time"),
        (About(5.1, 0.2), "about 5"),
        (About(5.45, 0.2), "5 or 6"),
        (Points(0.2, 0.1), "less than a point"),
        (Points(1.1, 0.1), "about a point"),
        (Points(7.0, 1.2), "6 to 8 points"),
    ],
)
def test_figures_are_said_as_a_person_would(figure, words):
    assert str(figure) == words
