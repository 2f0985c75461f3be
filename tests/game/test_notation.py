import pickle
import random

import pytest

import manille
import plain
from manille.display.spelling import spelt_for
from manille.display.words import hand_text
from manille.game.cards import dotted
from manille.notation.calls import read_auction
from manille.notation.cards import read_cards, read_hand, read_hand_and_play
from manille.notation.facts import read_facts
from manille.notation.questions import card_question
from manille.notation.standing import read_standing

HAND = plain.mask(["10♠", "A♠", "K♠", "7♠", "10♥", "8♥", "Q♦", "9♣"])


@pytest.mark.parametrize(
    ("hand", "lang"),
    [
        ("10AR7.108.D.9", "en"),
        ("10ar7.108.d.9", "fr"),
        ("TAK7.T8.Q.9", "en"),
        ("X1R7.X8.D.9", "en"),
        (" 7KA10 . 8 10 . Q . 9 ", "en"),
        ("9♣ D♦ 8♥ 10♥ 7♠ R♠ A♠ 10♠", "en"),
        ("10♠️,A♠️,R♠️,7♠️, 10♥️ 8♥️ D♦️ 9♣️", "en"),
        ("♠ 10 A K 7 ♥ 10 8 ♦ Q ♣ 9", "nl"),
        ("♠10AK7♥108♦Q♣9", "en"),
        ("piques 10 A R 7 cœur 10 8 carreau D trèfle 9", "en"),
        ("10S AS KS 7S 10H 8H DD 9C", "en"),
        ("10p ap rp 7p 10c 8c dk 9t", "fr"),
        ("10S AS HS 7S 10H 8H VR 9K", "nl"),
        ("10AH7.108.V.9", "nl"),
        ("S10AK7.H108.DQ.C9", "en"),
        ("C9 DQ H108 S10AK7", "en"),
        ("S10 SA SK S7 H10 H8 DQ C9", "en"),
        ("P10AR7.C108.KD.T9", "fr"),
        ("10AK7 108 Q 9", "en"),
        ("dix de pique, as de pique, roi de pique, 7 de pique, manille de cœur, 8 cœur, dame de carreau, 9♣", "fr"),
        ("ten of spades, ace of spades, KS, 7S, 10 of hearts, eight of hearts, queen of diamonds, 9C", "en"),
        ("schoppen tien aas heer 7 harten 10 acht ruiten vrouw klaveren 9", "nl"),
        ("schoppentien, schoppenaas, schoppenheer, schoppen 7, harten 10, harten 8, koekendame, klaver 9", "en"),
        ("pique : manille as roi sept, cœur : 10 8, carreau : dame, trèfle : neuf", "fr"),
        ("10AK_.108.Q.9", "en"),
        ("10♠ A♠ K♠ ?♠ 10♥ 8♥ Q♦ 9♣", "en"),
        (["10♠", "A♠", "K♠", "7♠", "10 hearts", "8♥", "Q♦", "9♣"], "en"),
    ],
)
def test_every_spelling_is_the_same_hand(hand, lang):
    assert read_hand(hand, lang) == HAND


@pytest.mark.parametrize("hand", ["10ARD.10ARD..", "10ARD.10ARD.-.-", "♠ 10 A K Q ♥ 10 A K Q ♦ - ♣"])
def test_voids(hand):
    assert dotted(read_hand(hand)) == "10AKQ.10AKQ.-.-"


@pytest.mark.parametrize(
    ("hand", "message"),
    [
        ("1010AR.108.D.9", "10♠ appears twice"),
        ("10AR.108.D.9", "has 7"),
        ("10AR87.108.D.9", "has 9"),
        ("", "has 0"),
        ("A987_.K7.J.", "No small card is left in spades"),
        ("D9.DK.D8", "four suits"),
        ("10AR7.108.D9", "four suits"),
        ("10AZ7.108.D.9", "'Z'"),
        ("10P AP RP 7P 10C 8C DK 9T", "--lang fr"),
        ("10AH7.108.B.9", "--lang nl"),
        ("7" * 100_000, "limit"),
        (None, "text or a sequence"),
    ],
)
def test_bad_hands_are_refused_with_the_cause(hand, message):
    with pytest.raises(manille.ManilleError, match=message):
        read_hand(hand)


def test_whatever_is_printed_reads_back_in_every_language():
    rng = random.Random(1)
    for _ in range(100):
        hand = plain.mask(plain.shuffled(rng)[0])
        cards = manille.legal_cards(dotted(hand), "", "hearts")
        texts = [dotted(hand), hand_text(hand), " ".join(map(str, cards))]
        for written in (cards, *texts, *(spelt_for("ascii", text) for text in texts)):
            assert [read_hand(written, lang) for lang in ("en", "fr", "nl")] == [hand] * 3


@pytest.mark.parametrize(
    ("read", "write", "words"),
    [
        (
            lambda text: read_hand_and_play(text, "", "en")[0].lowest(),
            dotted,
            [*plain.RANKS, *"♠♥♦♣SDx.-, {}é\0", "...", "hearts"],
        ),
        (
            lambda text: read_auction(text, manille.Rules()),
            str,
            ["pass ", "cœur ", "♠ ", "sans ", "atout", "contre,", "sur-", "coinche ", "{0}", "-"],
        ),
        (
            lambda text: read_facts(f"left {text}", HAND, 0, "en")[0],
            lambda fact: str(fact).split(" ", 1)[1],
            ["has ", "lacks ", "n'a pas ", "hearts>", "♠=", "C<=", "A♥ ", "10♠", "2", "9", "0", "{"],
        ),
        (
            lambda text: read_standing(text, None, False, 0, manille.Rules()).score,
            "{0[0]}-{0[1]}".format,
            ["0", "7", "62", "100", "-", "–", " ", ":", "²", "٣", "{"],
        ),
    ],
)
def test_any_text_reads_and_prints_back_or_is_refused(read, write, words):
    rng, understood = random.Random(2), 0
    for _ in range(3000):
        try:
            value = read("".join(rng.choices(words, k=rng.randint(1, 5))))
        except manille.ManilleError as error:
            assert str(error)
        else:
            understood += 1
            assert read(write(value)) == value
    assert understood > 20


def test_a_small_card_is_the_lowest_that_is_named_nowhere_else():
    assert dotted(read_hand("AQ_.K_.J_._")) == "AQ7.K7.J7.7"
    assert dotted(read_hand("_7_.K?8.J.A")) == "987.K87.J.A"
    assert manille.legal_cards("_.A..", "7♠", "hearts") == ["8♠"]
    hands = manille.Deal(["10AK_.108.Q.9", "Q_.AK7.A7.J", None, "7.9.98.10KQ7"]).hands
    assert [hand.split(".")[0] for hand in hands] == ["10AK8", "Q9", "J", "7"]


@pytest.mark.parametrize(
    ("hand", "meaning"),
    [
        ("10AKx.108.Q.9", "10AK7.108.Q.9"),
        ("987x.K8.Q.9", "10987.K8.Q.9"),
        ("9_7x.K8.Q.9", "10987.K8.Q.9"),
        ("AQxx.K7.J7.", "AQ87.K7.J7.-"),
        ("XAK7.X8.Q.9", "10AK7.108.Q.9"),
        ("XS AS KS 7S 10H xH QD 9C", "10AK7.107.Q.9"),
        ("XAxx.K8.Q.9", "10A87.K8.Q.9"),
    ],
)
def test_an_x_is_read_where_it_has_one_reading(hand, meaning):
    assert dotted(read_hand(hand)) == meaning


def test_other_cards_may_tell_what_an_x_is():
    def read(hand, played):
        question = card_question(hand, "spades", played, (), manille.Rules(), "en")
        return dotted(question.hand), " ".join(question.played)

    assert read("Q9.K87.10J.J", "xD") == ("Q9.K87.10J.J", "7♦")
    assert read("Q9.K87.Jx.J", "10D") == ("Q9.K87.J7.J", "10♦")
    assert read("Q9.K8.987.J", "xD") == ("Q9.K8.987.J", "10♦")
    assert manille.legal_cards("Ax.K..", "10S", "hearts") == ["A♠", "7♠"]
    assert manille.Deal(after="spades", played="9D 8D 7D XD").played[-1] == "10♦"
    hands = manille.Deal("AKX7.108.Q.9 Q9.AK7.Ax.J J.QJ.10KJ.A8 8.9.98.10KQ7").hands
    assert hands[:2] == ("10AK7.108.Q.9", "Q9.AK7.A7.J")


@pytest.mark.parametrize(
    ("read", "suit"),
    [
        (lambda: read_hand("AS KS QS 9S xH xD 8C 7C"), "♥"),
        (lambda: read_hand("AQ9x.Kx.Jx.-"), "♠"),
        (lambda: read_hand("AQXx.K7.J7."), "♠"),
        (lambda: read_hand("xQA.7K.7J.8"), "♠"),
        (lambda: read_hand("xA.xK.xQ.xJ"), "♠"),
        (lambda: read_hand("A98x.K8.Q.9"), "♠"),
        (lambda: manille.analyse_play("Q9.K87.AJ.J", "spades", "xD"), "♦"),
        (lambda: manille.legal_cards("A.K..", "xD", "hearts"), "♦"),
        (lambda: manille.Deal("10AK7.108.Q.9 ? ? ?", "spades", "xS"), "♠"),
        (lambda: manille.Deal("AKQx.108.Q.9 ? ? ?"), "♠"),
        (lambda: read_facts("north has xC", HAND, 0, "en"), "♣"),
        (lambda: manille.Card("xS"), "♠"),
    ],
)
def test_an_x_with_two_readings_is_refused_with_both(read, suit):
    with pytest.raises(manille.ManilleError, match=f"x{suit} could be the 10{suit} or a small card"):
        read()


@pytest.mark.parametrize(
    ("played", "lang"),
    [
        ("1. QD 8D 10D JC / 2. 9C QS", "en"),
        ("1.QD 8D 10D JC 2.9C QS...", "en"),
        ("1) QD 8D 10D JC\n2) 9C QS …", "en"),
        ("(1) QD 8D 10D JC. | 2 - 9C QS.", "en"),
        ("QD 8D 10D JC / 9C QS / ...", "en"),
        ("QD 8D 10D JC /\n\f\n 9C QS", "en"),
        ("Pli 1 : DK 8K 10K VT ; pli 2 : 9T dame de pique", "fr"),
        ("slag 1 ruiten vrouw, ruiten 8, ruiten 10, klaveren boer slag 2 klaveren 9, schoppen vrouw", "nl"),
    ],
)
def test_tricks_as_people_number_and_end_them(played, lang):
    cards = ("Q♦", "8♦", "10♦", "J♣", "9♣", "Q♠")
    assert manille.Deal(after="clubs", played=played, lang=lang).played == read_cards(played, lang) == cards


@pytest.mark.parametrize(
    ("played", "message"),
    [
        ("1. QD 8D 10D JC / 3. 9C QS", "Trick 3 stands where trick 2 should be"),
        ("1. QD 8D 10D / 2. 9C QS", "trick 1 has 3"),
        ("QD 8D 10D JC / ... / 9C QS", "Trick 2: '...' is not a card"),
        ("1. QD 8D 10D JC 2. 3. 9C QS", "Trick 3 stands where trick 2 should be"),
        ("QD 8D 10D JC / 9C 8.", "Trick 8 stands where"),
        ("QD 8D 10D / JC", "trick 1 has 3"),
        ("QD / 8D / 10D", "trick 1 has 1"),
        ("1. QD 2. 8D", "trick 1 has 1"),
        ("QD\n8D", "trick 1 has 1"),
        ("QD 8D 10D JC | 9C QS 10C 7C 7H", "trick 2 has 5"),
    ],
)
@pytest.mark.parametrize(
    "read",
    [
        lambda played: manille.Deal(after="clubs", played=played),
        lambda played: manille.analyse_play("A9.K87.J.A", "clubs", played),
        lambda played: manille.choose_card("A9.K87.J.A", "clubs", played),
        lambda played: manille.legal_cards("A9.K87.J.A", played, "clubs"),
    ],
    ids=["Deal", "analyse_play", "choose_card", "legal_cards"],
)
def test_a_gap_among_the_tricks_is_refused(read, played, message):
    with pytest.raises(manille.ManilleError, match=message):
        read(played)


def test_a_card():
    card = manille.Card("10♠")
    assert (card.suit, card.rank, card.points, repr(card), int(card)) == ("spades", "10", 5, "10♠", 7)
    assert card == "10♠" == manille.Card("ts") == manille.Card(7) == pickle.loads(pickle.dumps(card))
    assert sorted(map(manille.Card, reversed(plain.PACK))) == plain.PACK and card >= manille.Card("A♠")
    result = manille.analyse_play("10AK7.108.Q.9", "spades", deals=100)
    assert result.table.loc[card].name == "10♠" and manille.Card(result.best) == result.best
    assert manille.Card("dame de cœur") == manille.Card("DC", "fr") == manille.Card("harten V", "nl") == "Q♥"
    for bad in ("10♠ A♠", "_♠", "?", "", "11♠", None, 32):
        with pytest.raises(manille.ManilleError):
            manille.Card(bad)


@pytest.mark.parametrize("sign", "≠≮≯≰≱")
def test_a_crossed_out_sign_is_refused_and_never_read_as_its_opposite(sign):
    with pytest.raises(manille.ManilleError, match=sign):
        manille.sample("AQ97.108.K.A", given=f"north hearts{sign}3", deals=2)
