"""What the coach says is true, is grammatical, and argues for his advice."""

import itertools
from dataclasses import replace

import pytest

import manille
from ledgers import with_fates
from manille.advice.wording import disagreement
from manille.coach.call_themes import own_hand
from manille.coach.card_themes import keep_master, play_low, take_trick
from manille.coach.coaching import lesson_run, second_look
from manille.coach.comparison import Chances, compare
from manille.coach.doubled_themes import what_the_coinche_says
from manille.coach.ideas import theme_and_idea
from manille.coach.position import CardChoice
from manille.coach.sentences import Length
from manille.engine.stats.estimate import Estimate
from manille.game.cards import RANKS, Card
from manille.notation.questions import call_question, card_question
from manille.search.findings import Findings, Option
from manille.search.settings import Settings
from manille.text.language import speaking

HELD_UP = "10KQ.-.-.10", "pass diamonds", "10D 7D KD 9C AD 8D 9D JS 10H 7H 9H QH AH JD 8H KH 7S 8S"


def compared(question, best, choice):
    return compare(lesson_run(second_look(question, Settings()).limited_to(768), best, choice))


def calls(hand, after, best, choice, given=()):
    return compared(call_question(hand, after, given, manille.Rules(), "en"), best, choice)


def cards(hand, after, played, best, choice):
    return compared(card_question(hand, after, played, (), manille.Rules(), "en"), best, choice)


def costing(both, points):
    return replace(both, cost=replace(both.cost, points=Estimate(points, 0.01)))


def said(both):
    return " ".join(map(str, theme_and_idea(both)[1].sentences))


def tricks_against_one_hand(held):
    """The tricks that a suit takes from the top, if one opponent holds all the rest and keeps his best for last."""
    theirs = [rank for rank in range(8) if rank not in held]
    for tricks, rank in enumerate(sorted(held, reverse=True)):
        if theirs and theirs[-1] > rank:
            return tricks
        theirs = theirs[1:]
    return len(held)


@pytest.mark.parametrize("length", [4, 5, 6, 7])
def test_sure_tricks_are_those_that_no_lie_of_the_cards_can_stop(length):
    both, words = (
        calls("10AKQ987.10.-.-", "", "no-trump", "spades"),
        ["no", "one", "two", "three", "four", "five", "six", "seven", "eight"],
    )
    for held in itertools.combinations(range(8), length):
        hand = f"{''.join(RANKS[rank] for rank in held)}.10.{'987'[: 7 - length] or '-'}.-"
        question = call_question(hand, "no-trump coinche", (), manille.Rules(), "en")
        count = words[tricks_against_one_hand(held) + 1]
        assert f"You have {count} sure trick" in str(own_hand(replace(both, question=question))), hand


def test_tricks_are_not_sure_for_one_who_may_never_get_the_lead():
    assert "eight tricks to cash, once you get the lead" in said(
        costing(calls("10AKQ987.10.-.-", "no-trump", "coinche", "pass"), 5)
    )
    assert "eight sure tricks" in said(costing(calls("10AKQJ.10.10.10", "pass", "no-trump", "spades"), 5))


@pytest.mark.parametrize(
    ("lang", "words"),
    [
        ("en", ["probably no trump", "one trump at most", "about one trump", "one or two trumps"]),
        ("fr", ["très peu de chances d'avoir un atout", "un atout au plus", "environ un atout", "un ou deux atouts"]),
        ("nl", ["waarschijnlijk geen troef", "hoogstens één troef", "ongeveer één troef", "één of twee troeven"]),
    ],
)
def test_a_number_of_trumps_agrees_with_its_noun(lang, words):
    with speaking(lang):
        assert [str(Length(count, 0.05)) for count in (0.1, 0.5, 1, 1.5)] == words


def test_a_double_is_explained_by_its_losses_where_many_deals_are_tied():
    both = costing(calls("10AKQ.10A.10.7", "no-trump coinche", "surcoinche", "pass"), 5)
    never_lost, often_won = Chances(0.2, 0, 0.8, 0.2, 0, 0), Chances(0.8, 0.2, 0, 0, 0, 0)
    assert "never loses this deal" in said(replace(both, chances=(never_lost, never_lost)))
    assert said(replace(both, chances=(often_won, often_won))).endswith("wins this deal four times in five.")


@pytest.mark.parametrize("pair", [("pass", "surcoinche"), ("surcoinche", "pass")])
def test_a_close_call_sounds_close(pair):
    both = calls("107.K7.107.87", "hearts coinche pass", *pair)
    close, clear = said(costing(both, 0.3)), said(costing(both, 10))
    assert close.startswith("It is close.") and ("not quite" in close or "just enough" in close)
    assert not any(words in clear for words in ("close", "quite", "just"))


@pytest.mark.parametrize(("wins", "words"), [(0.64, "may never win a trick"), (0.99, "will still win a trick")])
def test_a_card_is_promised_a_trick_only_if_the_ledger_gives_it_one(wins, words):
    both = cards(*HELD_UP, "Q♠", "10♠")
    same = {"taken": {Card(card): 0.5 for card in range(32)}, "with_choice": Estimate(7, 0), "we_win_trick": 1.0}
    good = same | {"wins": {"10♠": wins}, "i_win_trick": 0.3, "partner_wins_trick": 0.1}
    assert words in str(keep_master(with_fates(both, good, same | {"i_win_trick": 1.0})).advice)


def test_only_a_master_is_called_a_winner():
    both = cards("K8.KQ9.J7.K", "hearts", "", "K♣", "7♦")
    good = {"i_win_trick": 0.3, "we_win_trick": 0.4, "from_trick": 2.0, "points": 31.0}
    bad = {"i_win_trick": 0.0, "we_win_trick": 0.0, "from_trick": -5.0, "points": 30.0}
    assert "best chance to keep the lead" in str(take_trick(with_fates(both, good, bad)).advice)


def test_nobody_is_told_to_lead_his_manille_for_fear_of_a_ruff():
    both = cards("10Q.KQ9.J7.K", "hearts", "", "10♠", "Q♠")
    same = {Card(card): 0.5 for card in range(32)}
    bad = {"taken": same | {"Q♠": 0.1}, "they_win_trick": 0.7, "they_ruff_trick": 0.4, "points": 30.0}
    assert not play_low(with_fates(both, {"taken": same | {"Q♠": 0.9}, "points": 31.0}, bad))


def test_the_figures_on_a_card_tell_what_the_worse_choice_loses():
    both = cards(*HELD_UP, "Q♠", "10♠")
    play = with_fates(both, {"taken": {"10♠": 0.98, "Q♠": 0.55}}, {"taken": {"10♠": 0.86, "Q♠": 0.5}})
    assert str(play.taken_more(play.choice)) == (
        "If you play 10♠ now, you lose it one time in ten; if you wait, almost never."
    )
    # Lost half the time if it is kept, but about as often if it is played.
    assert play.lost_if_kept() is None


def test_no_hope_is_put_in_a_suit_by_throwing_its_manille():
    played = "AC JH KC 7C 10C"
    assert "hope" not in said(costing(cards("10AK7.-.K98.-", "no-trump", played, "10♠", "7♠"), 5))


@pytest.mark.parametrize(("gap", "lines"), [(0.004, 0), (0.5, 1)])
def test_points_that_settle_a_tie_for_the_manche_are_more_than_nothing(gap, lines):
    question = card_question(*HELD_UP, (), manille.Rules(), "en")
    best = Option("Q♠", 3, 0, 0, 0, 1, 0, 0, manche=0.5)
    options = best, replace(best, choice="10♠", value=3 - gap, gap=gap)
    assert len(disagreement(Findings(question, Settings(), options, 1, False, 1, 1, True))) == lines


def test_a_lead_that_no_theme_explains_is_told_what_the_coinche_has_to_do_with_it():
    doubled, plain = (cards("A8.KQ9.J7.K", after, "", "9♥", "8♠") for after in ("hearts coinche", "hearts"))
    placed = replace(doubled, has=[[0.7] * 32] * 4)
    assert str(what_the_coinche_says(CardChoice(placed))).endswith("the coincher has 10♠ two times in three.")
    assert what_the_coinche_says(CardChoice(plain)) is None


def test_a_pass_with_four_small_trumps_is_explained_by_the_side_suits():
    assert "Your strength is outside spades" in said(costing(calls("J987.10.10A.8", "", "pass", "spades"), 2))


@pytest.mark.parametrize(
    ("given", "best", "words"),
    [
        ("north has 10H AH 10D AD 10C AC KC QC", "no-trump", "partner has about 32 of the 60 card points"),
        ("north clubs=6", "clubs", "partner has about six trumps in clubs"),
    ],
)
def test_a_call_that_rests_on_facts_about_partner_says_so(given, best, words):
    text = said(costing(calls("108.Q87.K9.7", "", best, "hearts", given), 5))
    assert words in text and "strong enough" not in text


def test_an_example_deal_scores_more_after_the_better_call():
    advice = manille.analyse("AQ97.108.K.A", deals=2000)
    lessons = [lesson for lesson in map(advice.why_not, ("pass", "hearts")) if lesson.theme]
    assert lessons and all(good.result > bad.result for good, bad in (lesson.lines for lesson in lessons))
