"""The themes of the auction. A call's reason starts from the player's own hand, and goes on to what the call stakes."""

from collections.abc import Callable

from manille.coach.comparison import ENOUGH_TRUMPS, Comparison
from manille.coach.sentences import Count, Doing, Idea, Length, Odds, Sentence, Translated, contrast, sentence
from manille.engine.arrays import TOP_TRICKS
from manille.game.auction import COINCHE, PASS, SURCOINCHE
from manille.game.cards import CONTRACTS, HOLDING_POINTS, NO_TRUMP, ONE_SUIT, SUIT_SIZE, SUITS, holding
from manille.game.question import Question
from manille.text.language import marked

NO_TRUMP_CALL = CONTRACTS[NO_TRUMP]
# By seat. Not every screen calls the players by their seats.
_HOLDERS = marked("the dealer"), marked("the coincher"), marked("the dealer's partner"), marked("the coincher")
_WITH_ONE_MORE = (
    marked("With a fourth spade you would name spades."),
    marked("With a fourth heart you would name hearts."),
    marked("With a fourth diamond you would name diamonds."),
    marked("With a fourth club you would name clubs."),
)
# Up to this chance, a deal is said to be won half the time.
_EVEN_CHANCE = 0.585
# A hidden hand's average length is known more closely than this.
_LENGTH_ERROR = 0.05
# Below this chance of all eight tricks, no-trump is not named in the hope of them.
_HOPE_OF_A_SLAM = 0.15


def _suit_length(question: Question, suit: str) -> Count:
    return Count(len(holding(question.hand, SUITS.index(suit))))


def _has_manille(question: Question, suit: str) -> bool:
    return "10" in holding(question.hand, SUITS.index(suit))


def _top_tricks(question: Question) -> Count:
    return Count(sum(TOP_TRICKS[question.hand >> suit * SUIT_SIZE & ONE_SUIT] for suit in range(len(SUITS))))


def _wins_more(call: Comparison) -> Sentence | None:
    """A sentence on how much more often the best call wins the deal; None if it hardly does."""
    good, bad = call.chances
    return contrast(
        "{best} wins the deal {more}; {choice}, {less}.",
        good.wins,
        bad.wins,
        best=Doing(call.best),
        choice=Doing(call.choice),
    )


def own_hand(call: Comparison) -> Sentence:
    """A sentence on what the player holds for the contract in question."""
    question, contract = call.question, call.question.auction.contract
    named = (
        next(each for each in (call.choice, call.best) if each in CONTRACTS)
        if contract is None
        else CONTRACTS[contract]
    )
    if named == NO_TRUMP_CALL:
        count = _top_tricks(question)
        return sentence(
            "You have {count} sure {count:|trick|tricks}." if count else "You have no sure trick.", count=count
        )
    count = _suit_length(question, named)
    return sentence(
        "You have no trump."
        if not count
        else "You have {count} {count:|trump|trumps} in {suit}, with the manille."
        if _has_manille(question, named)
        else "You have {count} {count:|trump|trumps} in {suit}, without the manille.",
        count=count,
        suit=named,
    )


def short_trumps(call: Comparison) -> Idea | None:
    """The idea that a suit is too short to name, if it should have been passed."""
    if (
        call.best != PASS
        or call.choice not in SUITS
        or (count := _suit_length(call.question, call.choice)) >= ENOUGH_TRUMPS
    ):
        return None
    advice = sentence(
        "You have no {suit} at all: leave the choice to partner."
        if not count
        else "{count} {count:|trump is|trumps are} too few, even with the manille: pass."
        if _has_manille(call.question, call.choice)
        else "{count} {count:|trump|trumps} without the manille {count:|is|are} too few: pass.",
        count=count,
        suit=call.choice,
    )
    odds = Odds(call.outnumbered[SUITS.index(call.choice)])
    outnumbered = sentence("{odds} the opponents have at least as many trumps as you and partner together.", odds=odds)
    what_if = sentence(_WITH_ONE_MORE[SUITS.index(call.choice)])
    return Idea(advice, outnumbered, remark=what_if if call.lacks_one_trump else None)


def long_trumps(call: Comparison) -> Idea | None:
    """The idea that a suit should be named instead of a pass, or instead of another suit."""
    if call.best not in SUITS or call.choice != PASS:
        return _better_suit(call)
    advice = sentence(
        "With {count} trumps, name {suit} yourself: partner may pick a suit that you hardly hold."
        if (count := _suit_length(call.question, call.best)) >= ENOUGH_TRUMPS
        else "Your {count} {count:|trump is|trumps are} strong enough: name {suit} yourself.",
        count=count,
        suit=call.best,
    )
    odds = Odds(1 - call.outnumbered[SUITS.index(call.best)])
    majority = sentence("Your side has more trumps than the opponents {odds}.", odds=odds)
    return Idea(advice, _wins_more(call) or (majority if odds.value > _EVEN_CHANCE else None))


def _better_suit(call: Comparison) -> Idea | None:
    """Why one suit makes better trumps than another: its length, a manille outside it, or its points."""
    if call.best not in SUITS or call.choice not in SUITS:
        return None
    good, bad = (holding(call.question.hand, SUITS.index(suit)) for suit in (call.best, call.choice))
    details = {"best": call.best, "choice": call.choice, "count": Count(len(good)), "other": Count(len(bad))}
    if len(good) > len(bad):
        advice = sentence(
            "Length counts most in trumps: you have {count} in {best}, and {other} in {choice}.", **details
        )
    elif _has_manille(call.question, call.choice) and not _has_manille(call.question, call.best):
        advice = sentence("Your manille in {choice} takes a trick anyway, so make {best} the trumps.", **details)
    elif _suit_points(call.question, call.best) > _suit_points(call.question, call.choice):
        advice = sentence(
            "You have more points in {best} than in {choice}, and as trumps nobody can ruff them.", **details
        )
    else:
        return None
    return Idea(advice, _wins_more(call))


def _suit_points(question: Question, suit: str) -> int:
    return HOLDING_POINTS[question.hand >> SUITS.index(suit) * SUIT_SIZE & ONE_SUIT]


def name_no_trump(call: Comparison) -> Idea | None:
    """The idea for or against no-trump, if that is one of the two calls."""
    if NO_TRUMP_CALL not in (call.best, call.choice):
        return None
    (good, bad), count, is_slam = call.chances, _top_tricks(call.question), call.question.rules.no_trump == "slam"
    if call.choice == NO_TRUMP_CALL:
        advice = sentence(
            "With {count} sure {count:|trick|tricks}, your hand is not enough for no-trump."
            if count
            else "Without a sure trick, your hand is not enough for no-trump.",
            count=count,
        )
        made = sentence("It promises all eight tricks, and your side takes them {odds}.", odds=Odds(bad.slam))
        return Idea(advice, made if is_slam else _wins_more(call))
    if is_slam and good.slam < _HOPE_OF_A_SLAM:
        ties = sentence("The slam will fail, but then nobody scores {odds}.", odds=Odds(good.ties))
        return Idea(sentence("You have no suit worth naming, so no-trump is the cheapest way out."), ties)
    advice = sentence(
        "With {count} sure {count:|trick|tricks}, play no-trump: nobody can ruff, and it counts double."
        if count
        else "Your hand suits no-trump: nobody can ruff, and it counts double.",
        count=count,
    )
    made = sentence("It promises all eight tricks, and your side takes them {odds}.", odds=Odds(good.slam))
    return Idea(advice, made if is_slam else sentence("Your side wins this deal {odds}.", odds=Odds(good.wins)))


def _trumps_against(call: Comparison) -> Sentence:
    """A sentence on the player's trumps, beside those of the opponent who named or coinched."""
    auction = call.question.auction
    if (suit := auction.contract) is None or suit == NO_TRUMP:
        return own_hand(call)
    rival = auction.doublers[0] if auction.doublings else auction.namer
    count = _suit_length(call.question, SUITS[suit])
    manilles = Count(sum(_has_manille(call.question, each) for each in SUITS if each != SUITS[suit]))
    return sentence(
        "You have no trump, and {seat} has {theirs}."
        if not count
        else "You have {trumps} in trumps and no manille beside them; {seat} has {theirs} trumps."
        if not manilles
        else "You have {trumps} in trumps, and {manilles} side {manilles:|manille|manilles}; "
        "{seat} has {theirs} trumps.",
        trumps=" ".join(holding(call.question.hand, suit)),
        manilles=manilles,
        seat=Translated(_HOLDERS[rival]),
        theirs=Length(call.lengths[rival][suit], _LENGTH_ERROR),
    )


def light_double(call: Comparison) -> Idea | None:
    """The idea that the hand is not enough for a double, if that is the worse call."""
    if call.choice not in (COINCHE, SURCOINCHE):
        return None
    good = call.chances[0]
    stake = sentence(
        "That is not enough for a {call}: your side wins this deal {odds}."
        if good.wins < _EVEN_CHANCE
        else "Your side wins this deal {odds}, but by too little to risk a {call}.",
        call=call.choice,
        odds=Odds(good.wins),
    )
    return Idea(_trumps_against(call), stake)


def missed_double(call: Comparison) -> Idea | None:
    """The idea that the hand is worth a double, if that is the best call."""
    if call.best not in (COINCHE, SURCOINCHE):
        return None
    good = call.chances[0]
    stake = sentence(
        "That is enough for a {call}: your side wins this deal {odds}."
        if good.wins > good.loses
        else "Your side wins this deal only {odds}, but then by much more than it loses. That is worth a {call}.",
        call=call.best,
        odds=Odds(good.wins),
    )
    return Idea(_trumps_against(call), stake)


def other_call(call: Comparison) -> Idea:
    """What to say of a call that no theme fits."""
    return Idea(
        own_hand(call), _wins_more(call) or sentence("Even so, {best} scores more on average.", best=Doing(call.best))
    )


CALL_THEMES: dict[str, Callable[[Comparison], Idea | None]] = {
    "no-trump": name_no_trump,
    "short-trumps": short_trumps,
    "long-trumps": long_trumps,
    "light-double": light_double,
    "missed-double": missed_double,
}
