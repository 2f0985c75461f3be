"""The calls of one deal."""

import functools
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property

from manille.game.cards import CONTRACTS, EAST, NOBODY, NORTH, SEATS, SOUTH, SUITS, WEST, partner
from manille.game.rules import Rules
from manille.text.errors import IllegalError

PASS, COINCHE, SURCOINCHE = "pass", "coinche", "surcoinche"
CALLS = (*CONTRACTS, PASS, COINCHE, SURCOINCHE)
DECISIONS = ("south names", "north names", "west coinches", "east coinches", "namer surcoinches", "partner surcoinches")
# The replies to a contract that come before each possible double: West's coinche, East's, and after each of those the
# surcoinche of the namer and that of his partner.
REPLIES = ((), (PASS,), (COINCHE,), (COINCHE, PASS), (PASS, COINCHE), (PASS, COINCHE, PASS))
# An auction's ending is a number: 0 if nobody doubled, or else one more than the last double's place in `REPLIES`.
DOUBLES_BY_ENDING = ((), *((*before, SURCOINCHE if COINCHE in before else COINCHE) for before in REPLIES))


@dataclass(frozen=True)
class Auction:
    """The calls made so far in one deal, which are legal, and what follows from them: whose turn, and his choices."""

    rules: Rules
    calls: tuple[str, ...] = ()

    def __hash__(self) -> int:
        # Hashing the rules too would cost more than the look-ups that this serves.
        return hash(self.calls)

    def __reduce__(self) -> tuple[Callable[..., "Auction"], tuple[object, ...]]:
        # Without this, a copy in another process would bring every cached auction that can follow it.
        return legal_part, (self.calls, self.rules)

    def __str__(self) -> str:
        return " ".join(self.calls)

    def then(self, call: str) -> "Auction":
        """The auction after one more call, which is refused with the cause if it is illegal."""
        if call in self._onward:
            return self._onward[call]
        if not self.choices:
            raise IllegalError(
                "The auction is over after '{auction}': no call is possible, so not {call}.", auction=self, call=call
            )
        raise IllegalError(
            "After '{auction}', {seat} cannot call {call}. The possible calls are {choices}."
            if self.calls
            else "Under these rules {seat} cannot open with {call}. The possible calls are {choices}.",
            auction=self,
            seat=SEATS[self.seat].title(),
            call=call,
            choices=", ".join(self.choices),
        )

    @cached_property
    def _onward(self) -> dict[str, "Auction"]:
        # Each next auction is kept, so that its cached properties are computed only once.
        return {call: Auction(self.rules, (*self.calls, call)) for call in self.choices}

    @cached_property
    def namer(self) -> int:
        """The seat that named the contract, or is about to."""
        return NORTH if self.calls[:1] == (PASS,) else SOUTH

    @cached_property
    def contract(self) -> int | None:
        """The index in `CONTRACTS` of what was named, or None until something is."""
        return next((CONTRACTS.index(call) for call in self.calls if call in CONTRACTS), None)

    @cached_property
    def replies(self) -> tuple[str, ...]:
        """The calls made since the contract was named."""
        return self.calls[1 + (self.namer == NORTH) :]

    @cached_property
    def doublings(self) -> int:
        return (COINCHE in self.calls) + (SURCOINCHE in self.calls)

    @cached_property
    def ending(self) -> int:
        """The number of the ending, as in `DOUBLES_BY_ENDING`, that the auction has if nobody doubles any more."""
        return max(number for number, made in enumerate(DOUBLES_BY_ENDING) if self.replies[: len(made)] == made)

    @cached_property
    def doublers(self) -> tuple[int, int]:
        """The seat that coinched and the seat that surcoinched, each of which may be `NOBODY`."""
        seats = {call: before.seat for before, call in self.steps}
        return seats.get(COINCHE, NOBODY), seats.get(SURCOINCHE, NOBODY)

    @cached_property
    def choices(self) -> tuple[str, ...]:
        """The calls that may come next; none once the auction is over."""
        if self.contract is None:
            contracts = SUITS if self.rules.no_trump == "off" else CONTRACTS
            return (*contracts, PASS) if self.rules.may_pass and not self.calls else contracts
        if SURCOINCHE in self.calls or self.replies[-2:] == (PASS, PASS):
            return ()
        return (SURCOINCHE if COINCHE in self.calls else COINCHE, PASS)

    @cached_property
    def seat(self) -> int:
        """The seat whose turn it is to call."""
        if self.contract is None:
            return self.namer
        first_to_speak = self.calls[-1] != PASS
        if COINCHE in self.calls:
            return self.namer if first_to_speak else partner(self.namer)
        return WEST if first_to_speak else EAST

    @property
    def decision(self) -> str:
        """The kind of decision, one of `DECISIONS`."""
        if COINCHE in self.calls:
            return f"{'namer' if self.seat == self.namer else 'partner'} surcoinches"
        return f"{SEATS[self.seat]} {'names' if self.contract is None else 'coinches'}"

    @cached_property
    def steps(self) -> tuple[tuple["Auction", str], ...]:
        """Each call made, with the auction as it stood before it."""
        return tuple((Auction(self.rules, self.calls[:count]), call) for count, call in enumerate(self.calls))

    @cached_property
    def decisions(self) -> tuple["Auction", ...]:
        """The auction now and at every later point where somebody has to call, whichever way it goes."""
        later = (point for call in self.choices for point in self.then(call).decisions)
        return (self, *later) if self.choices else ()

    def finished(self) -> "Auction":
        """The auction brought to its end, with a pass for each doubling call that is missing."""
        if self.contract is None:
            raise IllegalError("No contract is named in the auction: start it with a suit or no-trump.")
        return self.then(PASS).finished() if self.choices else self

    def ended(self, ending: int) -> "Auction":
        """The finished auction that has the same contract and namer, and this ending."""
        naming = self.calls[: len(self.calls) - len(self.replies)]
        return legal_part((*naming, *DOUBLES_BY_ENDING[ending]), self.rules).finished()


@functools.lru_cache(maxsize=16)
def opening(rules: Rules) -> Auction:
    """The auction before any call. Deals share one, and so share the cached properties of all that follow it."""
    return Auction(rules)


def legal_part(calls: Iterable[str], rules: Rules) -> Auction:
    """The auction of these calls, up to the first that is not allowed."""
    auction = opening(rules)
    for call in calls:
        if call not in auction.choices:
            break
        auction = auction.then(call)
    return auction
