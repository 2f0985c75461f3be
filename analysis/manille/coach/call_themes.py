"""The themes of the auction. A call's reason starts from the player's own hand, and goes on to what the call stakes."""

from collections.abc import Callable

from manille.coach.comparison import ENOUGH_TRUMPS, Chances, Comparison
from manille.coach.sentences import About, Count, Doing, Idea, Length, Odds, Sentence, Translated, contrast, sentence
from manille.engine.arrays import TOP_TRICKS
from manille.game.auction import COINCHE, PASS, SURCOINCHE
from manille.game.cards import (
    CONTRACTS,
    HOLDING_POINTS,
    NO_TRUMP,
    ONE_SUIT,
    SEATS,
    SUIT_SIZE,
    SUITS,
    SYMBOLS,
    holding,
    partner,
)
from manille.game.question import Question
from manille.game.rules import first_leader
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
_LENGTH_ERROR, _POINTS_ERROR = 0.05, 0.2
# With more ties than this, the chance of winning a deal doesn't tell the chance of losing it.
_MANY_TIES = 0.1
# Up to this chance, a thing is said to happen one time in three, or less.
_SELDOM = 0.415
# Below this chance of all eight tricks, no-trump is not named in the hope of them.
_HOPE_OF_A_SLAM = 0.15


def _suit_length(question: Question, suit: str) -> Count:
    return Count(len(holding(question.hand, SUITS.index(suit))))


def _has_manille(question: Question, suit: str) -> bool:
    return "10" in holding(question.hand, SUITS.index(suit))


def _side_manilles(question: Question, suit: str) -> Count:
    return Count(sum(_has_manille(question, each) for each in SUITS if each != suit))


def _tricks_to_cash(question: Question) -> Count:
    """The tricks that the hand takes at no-trump once it is on lead, however the other cards lie."""
    tricks = 0
    for held in question.hand.to_bytes(len(SUITS)):
        length, on_top = held.bit_count(), TOP_TRICKS[held]
        # Once the top cards have drawn all that are out, the small ones win too.
        tricks += length if on_top >= SUIT_SIZE - length else on_top
    return Count(tricks)


def _no_trump_hand(question: Question) -> Sentence:
    """A sentence on the hand's tricks at no-trump. They are called sure if it leads first or can win any lead."""
    count = _tricks_to_cash(question)
    gets_in = question.seat == first_leader(question.rules) or all(_has_manille(question, suit) for suit in SUITS)
    return sentence(
        "You have no sure trick."
        if not count
        else "You have {count} sure {count:|trick|tricks}."
        if gets_in
        else "You have {count} {count:|trick|tricks} to cash, once you get the lead.",
        count=count,
    )


def _suit_in_question(call: Comparison) -> str | None:
    """The suit that is trumps, or would be after the better call or else the worse; None at no-trump."""
    contract = call.question.auction.contract
    named = (call.best, call.choice) if contract is None else (CONTRACTS[contract],)
    return None if NO_TRUMP_CALL in named else next(each for each in named if each in SUITS)


def what_the_facts_say(call: Comparison) -> list[Sentence]:
    """A sentence on each hand of which the player knows something, in the terms that bear on the call."""
    question, suit, said = call.question, _suit_in_question(call), []
    for seat in dict.fromkeys(seat for fact in question.facts for seat in fact.seats if seat != question.seat):
        who = Translated(marked("partner")) if seat == partner(question.seat) else SEATS[seat].title()
        points = About(call.card_points[seat], _POINTS_ERROR)
        if suit is None:
            said.append(
                sentence("From what you know, {who} has {points} of the 60 card points.", who=who, points=points)
            )
        else:
            said.append(
                sentence(
                    "From what you know, {who} has {trumps} in {suit}, and {points} of the 60 card points.",
                    who=who,
                    trumps=Length(call.lengths[seat][SUITS.index(suit)], _LENGTH_ERROR),
                    suit=suit,
                    points=points,
                )
            )
    return said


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
        return _no_trump_hand(question)
    count = _suit_length(question, named)
    return sentence(
        "You hold no trumps."
        if not count
        else "You have {count} {count:|trump|trumps} in {suit}, with the manille."
        if _has_manille(question, named)
        else "You have {count} {count:|trump|trumps} in {suit}, without the manille.",
        count=count,
        suit=named,
    )


def short_trumps(call: Comparison) -> Idea | None:
    """The idea that a suit is too short or too weak to name, if it should have been passed."""
    if call.best != PASS or call.choice not in SUITS:
        return None
    if (count := _suit_length(call.question, call.choice)) >= ENOUGH_TRUMPS:
        return _weak_trumps(call)
    odds = Odds(call.outnumbered[SUITS.index(call.choice)])
    if call.question.facts and odds.value < _SELDOM:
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
    outnumbered = sentence("{odds} the opponents have at least as many trumps as you and partner together.", odds=odds)
    what_if = sentence(_WITH_ONE_MORE[SUITS.index(call.choice)])
    evidence = outnumbered if odds.value > _SELDOM else _wins_more(call)
    return Idea(advice, evidence, remark=what_if if call.lacks_one_trump else None)


def _weak_trumps(call: Comparison) -> Idea | None:
    """The idea that a hand with its strength outside its long suit does as well in any suit that partner names."""
    question = call.question
    outside = sum(_suit_points(question, suit) for suit in SUITS if suit != call.choice)
    if outside <= _suit_points(question, call.choice):
        return None
    advice = sentence(
        "Your strength is outside {suit}, and it helps in whatever suit partner names: leave the choice to him.",
        suit=call.choice,
    )
    return Idea(own_hand(call), advice, remark=_wins_more(call))


def _partner_adds(call: Comparison, suit: str) -> bool:
    """Whether what the player knows of the other hands gives partner more of this suit than he holds himself."""
    partners_length = call.lengths[partner(call.question.seat)][SUITS.index(suit)]
    return bool(call.question.facts) and partners_length > _suit_length(call.question, suit)


def long_trumps(call: Comparison) -> Idea | None:
    """The idea that a suit should be named instead of a pass, or instead of another suit."""
    if call.best not in SUITS or call.choice != PASS:
        return _better_suit(call)
    advice = sentence(
        "With {count} trumps, name {suit} yourself: partner may pick a suit that you hardly hold."
        if (count := _suit_length(call.question, call.best)) >= ENOUGH_TRUMPS
        else "Together you have the trumps: name {suit} yourself."
        if _partner_adds(call, call.best)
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
    is_our_suit = call.outnumbered[SUITS.index(call.best)] < call.outnumbered[SUITS.index(call.choice)]
    if len(good) > len(bad):
        advice = sentence(
            "Length counts most: you have {count} {count:|trump|trumps} in {best}, and {other} in {choice}.", **details
        )
    elif is_our_suit and _partner_adds(call, call.best):
        advice = sentence("Together you are likelier to have the trumps in {best} than in {choice}.", **details)
    elif _has_manille(call.question, call.choice) and not _has_manille(call.question, call.best):
        advice = sentence("Your manille in {choice} takes a trick anyway, so make {best} the trumps.", **details)
    elif _suit_points(call.question, call.best) > _suit_points(call.question, call.choice):
        advice = sentence(
            "You have more points in {best} than in {choice}, and as trumps nobody can ruff them.", **details
        )
    elif _has_manille(call.question, call.choice) or "A" in bad:
        advice = sentence(
            "Your high cards in {choice} can take tricks as a side suit, so make {best} the trumps.", **details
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
    (good, bad), is_slam = call.chances, call.question.rules.no_trump == "slam"
    hand = _no_trump_hand(call.question)
    if call.choice == NO_TRUMP_CALL:
        made = sentence("It promises all eight tricks, and your side takes them {odds}.", odds=Odds(bad.slam))
        return Idea(sentence("That is not enough for no-trump."), made if is_slam else _wins_more(call)).after(hand)
    if is_slam and good.slam < _HOPE_OF_A_SLAM and good.ties > _SELDOM:
        ties = sentence("The slam will probably fail, but nobody scores {odds}.", odds=Odds(good.ties))
        return Idea(sentence("You have no suit worth naming, so no-trump is the cheapest way out."), ties)
    advice = sentence("Play no-trump: nobody can ruff, and it counts double.")
    if not is_slam:
        return Idea(advice, sentence("Your side wins this deal {odds}.", odds=Odds(good.wins))).after(hand)
    made = sentence("It promises all eight tricks, and your side takes them {odds}.", odds=Odds(good.slam))
    # A slam that mostly fails is worth naming only because failing costs so little.
    cheap = sentence("If it fails, usually nobody scores.") if good.loses < good.ties > good.slam else None
    return Idea(advice, made, remark=cheap).after(hand)


def _trumps_against(call: Comparison) -> Sentence:
    """A sentence on the player's trumps, beside those of the opponent who named or coinched."""
    auction = call.question.auction
    if (suit := auction.contract) is None or suit == NO_TRUMP:
        return own_hand(call)
    rival = auction.doublers[0] if auction.doublings else auction.namer
    count = _suit_length(call.question, SUITS[suit])
    manilles = _side_manilles(call.question, SUITS[suit])
    return sentence(
        "You hold no trumps and no manille; {seat} has {theirs}."
        if not count and not manilles
        else "You have no trump, and {manilles} side {manilles:|manille|manilles}; {seat} has {theirs}."
        if not count
        else "You have {trumps} in trumps and no manille beside them; {seat} has {theirs}."
        if not manilles
        else "You have {trumps} in trumps, and {manilles} side {manilles:|manille|manilles}; {seat} has {theirs}.",
        # A lone rank, as in "10 in trumps", would read as a number of cards.
        trumps=" ".join(holding(call.question.hand, suit)) + (SYMBOLS[suit] if count == 1 else ""),
        manilles=manilles,
        seat=Translated(_HOLDERS[rival]),
        theirs=Length(call.lengths[rival][suit], _LENGTH_ERROR),
    )


def _wins_and_losses(doubled: Chances) -> Sentence:
    """A sentence on how often a doubled deal is won, and also how often it is lost if many end without a score."""
    if doubled.ties < _MANY_TIES:
        return sentence("Your side wins this deal {odds}.", odds=Odds(doubled.wins))
    return sentence(
        "Your side wins this deal {wins}, and loses it {loses}; otherwise nobody scores."
        if Odds(doubled.loses).step
        else "Your side never loses this deal, and wins it {wins}; otherwise nobody scores.",
        wins=Odds(doubled.wins),
        loses=Odds(doubled.loses),
    )


def light_double(call: Comparison) -> Idea | None:
    """The idea that the hand is not enough for a double, if that is the worse call."""
    if call.choice not in (COINCHE, SURCOINCHE):
        return None
    doubled = call.chances[1]
    advice = sentence(
        "That is not quite enough for a {call}." if call.is_close else "That is not enough for a {call}.",
        call=call.choice,
    )
    mostly_wins = Odds(doubled.wins).step > Odds(doubled.loses).step
    small = sentence("But the wins are too small to pay for the losses.") if mostly_wins else None
    return Idea(advice, _wins_and_losses(doubled), remark=small).after(_trumps_against(call))


def missed_double(call: Comparison) -> Idea | None:
    """The idea that the hand is worth a double, if that is the best call."""
    if call.best not in (COINCHE, SURCOINCHE):
        return None
    doubled = call.chances[0]
    advice = sentence(
        "That is just enough for a {call}." if call.is_close else "That is enough for a {call}.", call=call.best
    )
    large = sentence("But the wins are larger than the losses.") if doubled.wins <= doubled.loses else None
    return Idea(advice, _wins_and_losses(doubled), remark=large).after(_trumps_against(call))


def other_call(call: Comparison) -> Idea:
    """What to say of a call that no theme fits."""
    if call.best == PASS:
        advice = sentence("Partner's own best suit is likely to be better still: leave the choice to him.")
    else:
        advice = sentence("The rest of your hand goes better with {suit} as trumps.", suit=call.best)
    return Idea(own_hand(call), advice, remark=_wins_more(call))


CALL_THEMES: dict[str, Callable[[Comparison], Idea | None]] = {
    "no-trump": name_no_trump,
    "short-trumps": short_trumps,
    "long-trumps": long_trumps,
    "light-double": light_double,
    "missed-double": missed_double,
}
