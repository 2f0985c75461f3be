"""`why` and `why_not`: the sentences, the ledger and the two lines of play."""

import collections
import json
import pickle
import random

import pytest

import manille
import plain

TOO_EARLY = "J8.J.KJ.A7", "pass spades", "10C KC JC 8C"


@pytest.fixture(scope="module")
def advice():
    return manille.analyse_play(*TOO_EARLY, deals=20_000)


def test_why_not_names_the_idea_and_agrees_with_the_table(advice):
    said, row = advice.why_not("AC"), advice.table.loc["A♣"]
    assert (said.best, said.choice, said.theme) == (advice.best, "A♣", "draw-trumps")
    assert said.startswith("Draw trumps first. Your A♣ is master") and "±" not in said
    assert said.cost == pytest.approx(row.gap, abs=said.cost_error + row.gap_error)


def test_the_ledger_adds_up_to_the_cost(advice):
    said = advice.why_not("A♣")
    ledger = said.ledger
    assert set(ledger.index) == {card for card in plain.PACK if card[:-1] in plain.POINTS} | {"tricks"}
    assert ledger.best.sum() - ledger.choice.sum() == pytest.approx(said.cost)
    # The first trick is won already, and with 34 points the score is nil.
    assert ledger.loc["10♣", ["best", "choice"]].tolist() == pytest.approx([5, 5])
    assert ledger.best.sum() - 34 == pytest.approx(advice.table.value[said.best], abs=0.4)


def test_the_ledger_gives_the_tricks_so_far_to_the_side_that_took_them():
    hand, after = "-.-.10.K", "pass spades"
    played = "9S QS AS 7S 8S QH 7H KS 10S JS KD 7C 8C 9C 10C JC JH 10H KH 8H AD 7D QD 9D"
    said = manille.analyse_play(hand, after, played, players={"others": "skill=1"}, deals=2000).why_not("K♣")
    for column, deal in zip(("best", "choice"), said.lines, strict=True):
        seat = manille.Deal(deal.hands, after, played).turn
        side = ("south", "west", "north", "east").index(seat) % 2
        game, taken = plain.Deal(map(plain.from_dotted, deal.hands), "♠", deal.rules), collections.Counter()
        for count, card in enumerate(deal.played, 1):
            game = game.play(card)
            if count % 4 == 0 and game.seat % 2 == side:
                taken.update(deal.played[count - 4 : count])
        for card in deal.played[:24]:
            if card.points:
                assert said.ledger.loc[card, column] == pytest.approx(card.points * taken[card])
    assert said.ledger.gain["10♦"] > 0.5


def test_the_two_lines_have_the_same_hands_and_show_the_difference(advice):
    good, bad = (said := advice.why_not("A♣")).lines
    assert good.hands == bad.hands and good.turn is bad.turn is None and good.result > bad.result
    assert (good.played[4], bad.played[4]) == (said.best, "A♣") and good.played[:4] == bad.played[:4]
    assert any(card.suit == "spades" for card in bad.played[5:8]), "the ace is ruffed"
    assert said._repr_html_().count("<table") == 2


def test_a_call_has_lines_and_no_ledger():
    said = manille.analyse("A8.KQ9.J7.K", deals=5000).why_not("cœur")
    good, bad = said.lines
    assert said.theme == "short-trumps" and said.ledger is None and good.hands == bad.hands
    assert (good.after.split()[0], bad.after.split()[0]) == ("pass", "hearts")


def test_why_is_a_string_and_skips_a_card_that_loses_next_to_nothing(advice):
    assert isinstance(advice.why, str) and advice.why in " ".join(str(advice).split())
    assert advice.table.gap[advice.why.choice] >= 0.5 > advice.table.gap.iloc[1]
    assert pickle.loads(pickle.dumps(advice.why)) == advice.why


def test_equal_cards_are_said_to_be_equal_and_never_compared():
    result = manille.analyse_play("987.AK.AK.A", "hearts", "10S", deals=500)
    said = result.why_not("9♠")
    assert (result.best, said.theme, said.cost) == ("7♠", None, 0) and said.ledger.gain.abs().sum() == 0
    assert "equal" in said and "all equal" in result.why


def test_the_best_choice_and_a_level_one_have_no_theme(advice):
    assert advice.why_not(advice.best).theme is None
    twins = manille.analyse("J987.J987.-.-", "pass", deals=5000)
    assert twins.why.theme is None and "level" in twins.why


def test_every_legal_choice_can_be_explained_in_every_language():
    rng = random.Random(3)
    for number, rules in enumerate(["coinchee", "tournoi", "manillen"] * 2):
        deal = manille.Deal.shuffled(number, rules=rules, score=(rng.randrange(90), 80) if number % 2 else None)
        for _ in range(rng.randrange(24)):
            deal = deal.then(rng.choice(deal.choices))
        result = manille.advise(deal.view(), deals=500, lang=("en", "fr", "nl")[number // 2])
        for choice in deal.choices[:3]:
            said = result.why_not(choice)
            assert said.endswith(".") and "{" not in said and "None" not in said


@pytest.mark.parametrize(("choice", "words"), [("10♠", "not possible here"), ("pass", "not a card"), ("", "one card")])
def test_an_impossible_choice_is_refused(advice, choice, words):
    with pytest.raises(manille.ManilleError, match=words):
        advice.why_not(choice)


def test_a_saved_lesson_opens_in_another_language(advice, tmp_path):
    advice.save(path := tmp_path / "saved.json")
    assert manille.load(path).why == advice.why
    french = manille.load(path, lang="fr")
    assert (
        french.why != advice.why
        and french.why.theme == advice.why.theme
        and french.why in " ".join(str(french).split(" ")).replace("\n", " ")
    )


def test_the_command_shows_both_lines_and_refuses_a_slip_at_once(cli):
    hand, after, played = TOO_EARLY
    command = "play", hand, "--after", after, "--played", played
    screen = cli(*command, "--deals", 5000, "--why-not", "AC").stdout
    assert "Why not A♣?" in screen and "After J♠: The declarers" in screen and "S: A♣" in screen
    record = json.loads(cli(*command, "--deals", 5000, "--why-not", "AC", "--format", "json").stdout)["why_not"]
    assert (
        record["theme"] == "draw-trumps"
        and len(record["ledger"]) == 21
        and manille.Deal(record["lines"][1]).turn is None
    )
    refused = cli(*command, "--deals", "1e10", "--why-not", "10H")
    assert refused.exit_code == 2 and "not possible here" in refused.stderr
