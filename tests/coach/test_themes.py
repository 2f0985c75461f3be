"""Each theme holds where a coach would name it, and not where the position only looks like it."""

import re
from dataclasses import replace

import pytest

import manille
from ledgers import with_fates
from manille.coach.call_themes import CALL_THEMES
from manille.coach.coaching import lesson_run, second_look
from manille.coach.comparison import compare
from manille.coach.ideas import theme_and_idea
from manille.coach.position import CardChoice
from manille.coach.sentences import About, Odds, Points
from manille.coach.theme_order import card_themes_for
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
        "Take your manille now. If you keep it, you lose it",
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
        "AK.J.K.-",
        "pass clubs",
        "10C 7C KC 8C AC 9S JC QC 7D 10D 9D QS AD QD QH 8D",
        "K♦",
        "K♠",
        "Don't lead away from your A♠",
    ),
    "run-suit": ("9.7.8.10AKQ7", "no-trump", "", "10♣", "9♠", "Run your clubs while you have the lead"),
    "keep-entry": (
        "-.J.107.10",
        "no-trump",
        "AS JS 9S QS 7S 8D QH 7C KS JD 8H 7H 8S QD KH 8C 10S AH",
        "J♥",
        "10♣",
        "Keep your 10♣: it is the entry to your diamonds",
    ),
    "keep-stopper": ("10.A8.AKJ9.K", "no-trump", "10H 8D QD", "8♥", "A♥", "keep your A♥: it stops their hearts"),
    "discard": (
        "-.-.7.108",
        "no-trump",
        "AS 7S JS 9S 10H AH JH 7H KH 8D QC 8H KS 9D KD 7C 8S JD QD 9H QS AD",
        "8♣",
        "10♣",
        "Don't throw a winner: keep your 10♣",
    ),
    "unblock": (
        "A.9.107.-",
        "no-trump",
        "AH 7H KH JH 10C 9C KC 7C 10H QH 7S QC 8H JC 8S 8D",
        "10♦",
        "7♦",
        "Unblock: play your 10♦",
    ),
    "into-coincher": (
        "-.-.KQJ8.9",
        "pass diamonds pass coinche surcoinche",
        "10S 7S 8S AS 7H 8H 10H QH 10C KC QC JC",
        "9♣",
        "Q♦",
        "Don't lead your Q♦ into the coincher: he has 10♦",
    ),
    "short-trumps": ("A8.KQ9.J7.K", "", None, "pass", "hearts", "With a fourth heart you would name hearts"),
    "long-trumps": ("98.QJ98.J.Q", "", None, "hearts", "pass", "With four trumps, name hearts"),
    "no-trump": ("109.10.10AKJ.Q", "", None, "no-trump", "diamonds", "You have five sure tricks"),
    "light-double": (
        "10AQJ8.-.QJ7.-",
        "hearts",
        None,
        "pass",
        "coinche",
        "You have no trump, and one side manille; the dealer has about four trumps",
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

# These turn on where the coincher sits. West leads under `tournoi`, and South under `coinchee`. Each has the rules,
# the calls after which it holds, and calls that seat the coincher elsewhere.
BY_HAND = {
    "through-coincher": ("coinchee", "hearts coinche", "hearts pass coinche"),
    "to-coincher": ("tournoi", "hearts pass coinche", "hearts coinche"),
}


# The examples show their ideas among players who are read leniently, and never taken for novices.
KNOWN_PLAYERS = Settings(Seating(*[manille.Player(skill=1)] * 4))


def compared(hand, after, played, best, choice, score=None, rules="coinchee"):
    asked = (after, ()) if played is None else (after, played, ())
    question = (call_question if played is None else card_question)(hand, *asked, manille.Rules(preset=rules), "en")
    return compare(lesson_run(second_look(at_score(question, score), KNOWN_PLAYERS), best, choice))


def found(*position):
    theme, idea = theme_and_idea(compared(*position))
    return theme, " ".join(map(str, idea.sentences))


def test_a_lone_trump_is_named_with_its_suit_so_that_it_is_no_count():
    assert "You have 8♥ in trumps" in found("10AQJ8.8.QJ.-", "hearts", None, "pass", "coinche")[1]


def holds(theme, *position):
    """Whether one of the theme's own predicates is true, whichever theme would come first."""
    both = compared(*position)
    if theme in CALL_THEMES:
        return bool(CALL_THEMES[theme](both))
    if theme == "score":
        return theme_and_idea(both)[0] == theme
    assert theme in THEMES
    return any(fits(CardChoice(both)) for name, fits in card_themes_for(CardChoice(both)) if name == theme)


def test_every_theme_has_an_example():
    assert TRUE.keys() | BY_HAND.keys() == set(THEMES)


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
        # Four good trumps are neither too few nor too weak.
        ("short-trumps", ("10AKQ.87.9.7", "", None, "pass", "spades")),
        # The same long suit is run, but there are trumps.
        ("run-suit", ("9.7.8.10AKQ7", "hearts", "", "10♣", "9♠")),
        # An ace is led into a manille, but nobody has coinched.
        ("into-coincher", ("A8.KQ9.J7.K", "hearts", "", "9♥", "A♠")),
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


@pytest.mark.parametrize(
    ("theme", "position", "words"),
    [
        ("keep-entry", ("-.10.QJ8.KQJ8", "pass no-trump", "", "J♣", "10♥"), "keep 10♥ as the entry"),
        (
            "keep-stopper",
            (
                "-.A9.-.A",
                "no-trump",
                "8D KD 7H 7D 10D 9S 7C 9D KS AS 10S 7S 8S 8C JH QS 9C 10C KC QC JS QH QD",
                "A♣",
                "9♥",
            ),
            "keep 9♥ to guard your A♥",
        ),
        ("run-suit", ("K.10AQ98.-.7", "no-trump", "QC 9D 8C 10C", "A♥", "8♥"), "Run your hearts from the top"),
    ],
)
def test_no_trump_has_its_themes_as_an_ordinary_deal_too(theme, position, words):
    name, said = found(*position, None, "tournoi")
    assert name == theme and words in said and "slam" not in said and "every trick" not in said


@pytest.mark.parametrize("theme", BY_HAND)
def test_a_lead_is_for_or_through_the_coincher_only_where_he_sits_and_the_ledger_agrees(theme):
    rules, right, elsewhere = BY_HAND[theme]
    even = {
        "taken": dict.fromkeys(map(manille.Card, range(32)), 0.5),
        "they_ruff_trick": 0.0,
        "partner_ruffs_trick": 0.0,
    }
    wins = even | {"partner_wins_trick": 0.7, "we_win_trick": 0.7, "from_trick": 4.0, "points": 36.0}
    loses = even | {"partner_wins_trick": 0.2, "we_win_trick": 0.2, "from_trick": -4.0, "points": 34.0}

    def fits(after, good):
        both = compared("87.98.987.J", after, "", "7♠", "7♦", None, rules)
        play = with_fates(replace(both, has=[[0.65] * 32] * 4), good, loses)
        return dict(card_themes_for(play))[theme](play)

    assert "spades" in str(fits(right, wins).advice)
    assert not fits(elsewhere, wins) and not fits("hearts", wins) and not fits(right, loses)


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
