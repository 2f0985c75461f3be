"""Reading calls and auctions as players type them."""

import functools
import math
import numbers
import re
from collections.abc import Iterable, Mapping

from manille.game.auction import CALLS, Auction, opening
from manille.game.cards import CONTRACTS
from manille.game.rules import Rules
from manille.game.standing import Pair
from manille.game.styles import BiddingFunction, style_name
from manille.text.errors import IllegalError, ManilleError, NotationError
from manille.text.reading import any_of, as_text, folded
from manille.text.vocabulary import CALL_WORDS, FIRST_PERSON, FIRST_WORD_OF_CALL, SUIT_WORDS, TRUMP_WORD

CallsLike = str | Iterable[str]
# A suit named as trump, in either order: `atout pique`, `harten is troef`.
_AS_TRUMP = re.compile(rf"(?:{TRUMP_WORD}[\s:]+(?:is\s+)?)?({any_of(SUIT_WORDS)})(?:\s*(?:is\s+|are\s+)?{TRUMP_WORD})?")
_SUM_TOLERANCE = 0.011


def read_calls(calls: CallsLike) -> list[str]:
    """The English name of each call, whether or not they make a legal auction."""
    text = re.sub(FIRST_PERSON, "", folded(as_text(calls)))
    text = _AS_TRUMP.sub(r"\1", re.sub(FIRST_WORD_OF_CALL, r"\1", text))
    words = [word for word in re.findall(r"[^\s,;/|]+", text) if word.strip("-–—")]
    for word in words:
        if word not in CALL_WORDS:
            raise NotationError("'{word}' is not a call. The calls are {calls}.", word=word, calls=", ".join(CALLS))
    return [CALL_WORDS[word] for word in words]


def read_contract(trump: str) -> int:
    """The index in `CONTRACTS` of a suit or of no-trump, from its name."""
    calls = read_calls(trump)
    if len(calls) != 1 or calls[0] not in CONTRACTS:
        raise NotationError("Trump is one of {takes}, not '{trump}'.", takes=", ".join(CONTRACTS), trump=trump)
    return CONTRACTS.index(calls[0])


def read_auction(calls: CallsLike, rules: Rules) -> Auction:
    """Reads calls into an auction, and refuses one that is illegal."""
    return functools.reduce(Auction.then, read_calls(calls), opening(rules))


def read_decision(calls: CallsLike, rules: Rules) -> Auction:
    """Reads an auction in which somebody has still to call, and refuses one that is over."""
    auction = read_auction(calls, rules)
    if not auction.choices:
        before, _ = auction.steps[-1]
        raise IllegalError(
            "The auction '{auction}' is over, so no call is left to decide. "
            "After '{before}', the possible calls were {choices}.",
            auction=auction,
            before=before,
            choices=", ".join(before.choices),
        )
    return auction


def chances_from(function: BiddingFunction, hand: str, auction: Auction, score: Pair | None) -> list[float]:
    """The chance that a user's bidding function gives to each of `auction.choices`. A bad answer is refused."""
    answer = function(hand, str(auction), score)
    try:
        return _checked_chances(answer, auction.choices)
    except ManilleError as error:
        raise IllegalError(
            "{function}('{hand}', '{after}', {score}) returned {answer!r}. {cause}",
            function=style_name(function),
            hand=hand,
            after=auction,
            score=score,
            answer=answer,
            cause=error,
        ) from None


def _checked_chances(answer: object, choices: tuple[str, ...]) -> list[float]:
    if not isinstance(answer, Mapping):
        raise IllegalError("It must return {{choice: probability}}.")
    chances = dict.fromkeys(choices, 0.0)
    for word, chance in answer.items():
        if not isinstance(chance, numbers.Real) or not 0 <= float(chance) < math.inf:
            raise IllegalError("A probability is a number from 0 to 1.")
        call = word if word in chances else " ".join(read_calls(word))
        if call in chances:
            chances[call] += float(chance)
        elif chance:
            raise IllegalError("The possible calls are {choices}.", choices=", ".join(choices))
    total = sum(chances.values())
    if abs(total - 1) > _SUM_TOLERANCE:
        raise IllegalError("The probabilities must add up to 1.")
    return [chance / total for chance in chances.values()]
