import dataclasses
import pickle
import random

import pytest

import manille
import plain
from manille import Deal, Rules

SEATS = ["south", "west", "north", "east"]
FOUR = "10AK7.108.Q.9 Q9.AK7.A7.J J.QJ.10KJ.A8 8.9.98.10KQ7"


def random_rules(switches, rng):
    others = {key: rng.random() < 0.5 for key in ("may_pass", "capot_doubles", "tie_doubles_next")}
    return Rules(
        **switches, **others, no_trump=rng.choice(["slam", "doubled", "off"]), max_multiplier=rng.choice([2, 8])
    )


def finished(deal, rng):
    while deal.turn:
        deal = deal.then(rng.choice(deal.choices))
    return deal


@pytest.mark.parametrize("switches", plain.PLAY_SWITCHES, ids=str)
def test_a_deal_agrees_with_the_plain_game(switches):
    rng = random.Random(str(switches))
    for _ in range(12):
        rules, hands = random_rules(switches, rng), plain.shuffled(rng)
        deal = Deal(hands, rules=rules)
        while not isinstance(deal.choices[0], manille.Card):
            deal = deal.then(rng.choice(deal.choices))
        contract = deal.view().trump
        peer = plain.Deal(hands, plain.CONTRACTS[contract], rules)
        while peer.hand:
            view = deal.view()
            assert (deal.turn, deal.points, deal.result) == (SEATS[peer.seat], peer.points, None)
            assert (set(view.choices), set(view.hand), list(view.trick)) == (
                set(peer.legal()),
                set(peer.hand),
                peer.trick,
            )
            card = rng.choice(peer.legal())
            deal, peer = deal.then(card), peer.play(card)
        doublings = deal.after.count("coinche")
        assert (deal.turn, deal.choices) == (None, ())
        assert deal.result == plain.score(peer.points, peer.tricks, contract == "no-trump", doublings, rules)
        assert Deal(after=deal.after, played=deal.played, rules=rules) == deal


def test_it_prints_what_it_parses_and_is_frozen():
    deal = Deal.shuffled(3, score="62-91", carried=True, rules=Rules(preset="manillen", target=95)).then("hearts")
    assert eval(repr(deal)) == deal == pickle.loads(pickle.dumps(deal)) and len({deal, deal.then("pass"), deal}) == 2
    whole = finished(Deal.shuffled(3), random.Random(1))
    for some in (whole, Deal(), Deal([None, whole.hands[1], "?", None], whole.after, whole.played[:9])):
        assert Deal(str(some)) == eval(repr(some)) == Deal(some.hands, some.after, some.played) == some
    with pytest.raises(dataclasses.FrozenInstanceError):
        deal.turn = "north"
    assert "The declarers took" in whole._repr_html_() and "West is on turn" in deal._repr_html_()


@pytest.mark.parametrize(
    ("arguments", "printed"),
    [
        ({}, f"{FOUR}; ;"),
        ({"after": "spades", "played": "10S 9S JS 8S AS"}, f"{FOUR}; spades pass pass; 10♠ 9♠ J♠ 8♠ / A♠"),
        ({"after": "spades", "score": (0, 0)}, f"{FOUR}; spades; ; score 0-0"),
        ({"rules": Rules(dealing="3-3-2", manches=3)}, f"{FOUR}; ; ; rules coinchee manches=3 dealing=3-3-2"),
        (
            {"score": "62-91", "manches": (1, 0), "carried": True, "rules": "tournoi tie_doubles_next=true"},
            f"{FOUR}; ; ; score 62-91; manches 1-0; carried; rules tournoi tie_doubles_next=true",
        ),
        (
            {"hands": "10AK_.108.Q.9 ? ? ?", "after": "spades", "played": "10S _S JS _S / AS ? ?H 9D", "score": "1-2"},
            "10AK_.108.Q.9 ? ? ?; spades pass pass; 10♠ _♠ J♠ _♠ / A♠ ? ?♥ 9♦; score 1-2",
        ),
    ],
)
def test_all_that_it_was_given_is_printed_and_read_back(arguments, printed):
    deal = Deal(**{"hands": FOUR} | arguments)
    assert str(deal) == printed
    for again in (Deal(printed), Deal(printed, lang="nl"), eval(repr(deal)), Deal(printed, rules=deal.rules)):
        assert again == deal and str(again) == printed


def test_keywords_add_to_a_printed_deal():
    deal = Deal(f"{FOUR}; spades; ; score 62-91", score=(62, 91), rules="tournoi")
    assert deal == Deal(FOUR, "spades", score="62-91", rules="tournoi")


@pytest.mark.parametrize(
    ("notes", "keywords", "message"),
    [
        ("rules tournoi", {"rules": "coinchee"}, "rules is set twice"),
        ("score 62-91", {"score": (91, 62)}, "score is set twice"),
        ("score 1-2; score 2-1", {}, "score is set twice"),
        ("rules house.toml", {}, "preset takes one of"),
        ("score", {}, "score is two numbers"),
        ("carried no", {}, "not 'carried no'"),
        ("AS QS", {}, "not 'as qs'"),
    ],
)
def test_nothing_in_a_printed_deal_is_ignored(notes, keywords, message):
    with pytest.raises(manille.ManilleError, match=message):
        Deal(f"{FOUR}; spades; ; {notes}", **keywords)


def test_a_view_holds_nothing_hidden():
    south, west, north, east = FOUR.split()
    views = [Deal([south, *others], "spades pass pass").view() for others in ([west, north, east], [east, west, north])]
    assert pickle.dumps(views[0]) == pickle.dumps(views[1])
    with pytest.raises(manille.ManilleError, match="not West's turn"):
        manille.advise(Deal(FOUR).view("west"))


def test_a_view_gives_each_trick_with_who_played_what():
    assert Deal(FOUR, "spades").view().tricks == Deal(FOUR, "spades pass pass").view().tricks == ()
    assert Deal(FOUR, "spades", "QD AD 10D 8D / AC 10C").view("south").tricks == (
        (("south", "Q♦"), ("west", "A♦"), ("north", "10♦"), ("east", "8♦")),
        (("north", "A♣"), ("east", "10♣")),
    )


def test_an_unknown_hand_may_play_just_the_cards_that_some_layout_allows():
    whole = finished(Deal.shuffled(5), random.Random(5))
    deal = Deal(after=whole.after, played=whole.played[:26])

    def can_end(deal):
        return not deal.turn or any(can_end(deal.then(card)) for card in deal.choices)

    assert whole.played[26] in deal.choices and all(can_end(deal.then(card)) for card in deal.choices)
    assert Deal(after=whole.after, played=whole.played[:31]).hands == whole.hands


@pytest.mark.parametrize("between", [" / ", "|", "\n", "\r\n", ", ", " "])
def test_tricks_may_be_marked_off(between):
    assert Deal(FOUR, "spades", between.join(["10S 9S JS 8S", "AS QS"])).turn == "north"


@pytest.mark.parametrize(
    ("hands", "played", "message"),
    [
        (FOUR, "10S 9S JS 8S / AS 7H", "West cannot have played 7♥ in trick 2 while holding Q♠: a player must follow"),
        (None, "10S 7H JS 8S / AS QS", "West cannot have played 7♥ in trick 1 while holding Q♠: a player must follow"),
        (None, "10S 9S JS 8S / AS 9S", "West cannot have played 9♠ in trick 2: it was played in trick 1"),
        (None, "10S 9S JS / AS QS", "trick 1 has 3"),
        (None, "10S 9S JS 8S / AS QZ", "Trick 2: 'QZ' is not a card"),
        ("10AK7.108.Q.9 ? ? ?", "10S AS", "West is on turn in trick 1 and doesn't hold A♠"),
        (None, "10S 7H 8H 9H / AS QH KH JH / 7D", "South is on turn in trick 3 and doesn't hold 7♦"),
    ],
)
def test_an_impossible_record_names_its_trick_card_and_rule(hands, played, message):
    with pytest.raises(manille.ManilleError, match=message):
        Deal(hands, "spades", played)


def test_advice_on_a_view_is_the_analysis_of_what_it_knows():
    deal = Deal(FOUR, "spades", score=(62, 91))
    call = manille.analyse(FOUR.split()[1], "spades", score=(91, 62), deals=500)
    assert manille.advise(deal.view(), deals=500).table.equals(call.table)
    card = manille.analyse_play(FOUR.split()[1], "spades", "9♣", score=(91, 62), deals=500)
    assert manille.advise(deal.then("pass").then("passe").then("9C").view(), deals=500).table.equals(card.table)
