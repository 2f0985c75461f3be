"""The parts of a strategy's booklet that come after its crib sheet, as tables and sentences."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from manille.arena.endings import Ending
from manille.coach.tells import tell_text
from manille.display.figures import rounded, rounded_alike
from manille.display.screen import Grid
from manille.display.words import chance_text, seat_name, what_was_said
from manille.engine.stats.estimate import with_errors
from manille.game.auction import COINCHE, DECISIONS, PASS, SURCOINCHE, Auction, legal_part
from manille.game.cards import CONTRACTS, NO_TRUMP, SUITS
from manille.game.standing import Pair
from manille.search.clues import worth_saying
from manille.search.findings import Case
from manille.search.holdings import inferred
from manille.search.settings import Settings
from manille.surveys.crib import PointCountBidder, points_with_a_rule
from manille.text.language import figure, marked, say, terms

_RAREST_ENDING, _TELLS_A_CALL = 0.002, 3
_SUIT, _NO_TRUMP = SUITS[1], CONTRACTS[NO_TRUMP]
# Each call whose meaning is told, with the calls before it.
_CALLS_TOLD = (
    (PASS,),
    (_SUIT,),
    (PASS, _SUIT),
    (_NO_TRUMP,),
    (_SUIT, COINCHE),
    (_SUIT, PASS, COINCHE),
    (PASS, _SUIT, COINCHE),
    (_SUIT, COINCHE, SURCOINCHE),
)
_DOUBLES = dict(
    zip(
        DECISIONS[2:],
        (
            marked("West coinches"),
            marked("East coinches"),
            marked("The namer surcoinches"),
            marked("His partner surcoinches"),
        ),
        strict=True,
    )
)


def _rules_to_shift(start: Auction) -> Iterator[tuple[str, list[Auction], bool]]:
    """The name of each row, the points of the auction that it is about, and whether it is about no-trump."""
    if PASS in start.choices:
        yield say("The dealer names a suit"), [start], False
    if _NO_TRUMP in start.choices:
        yield say("The dealer names no-trump"), [start], True
    for decision, words in _DOUBLES.items():
        yield say(words), points_with_a_rule(start.rules, decision, False), False


def shifts_grid(sheet: PointCountBidder, shifted: Mapping[Pair, PointCountBidder], start: Auction) -> Grid:
    """The points that each rule asks for on the sheet, and at other scores. In brackets, after the dealer's pass."""

    def cell(crib: PointCountBidder, points: Sequence[Auction], no_trump: bool) -> str:
        needed = (crib.threshold(point, no_trump) for point in points)
        first, *other = dict.fromkeys(say("never") if each is None else str(each or say("always")) for each in needed)
        return f"{first} ({other[0]})" if other else first

    rows = [
        [name, *(cell(crib, points, no_trump) for crib in (sheet, *shifted.values()))]
        for name, points, no_trump in _rules_to_shift(start)
    ]
    return Grid(["", say("the sheet"), *("{}–{}".format(*score) for score in shifted)], rows)


def ending_rows(endings: Sequence[Ending]) -> list[dict[str, object]]:
    return [
        {"after": ending.calls, **with_errors(share=ending.share)}
        | dict(zip(("value", "error"), ending.value or (None, None), strict=True))
        for ending in endings
    ]


def _ending_text(auction: Auction) -> str:
    contract = terms(_NO_TRUMP) if auction.contract == NO_TRUMP else say("a suit")
    parts = [say("{seat} names {contract}", seat=seat_name(auction.namer), contract=contract)]
    for before, call in auction.steps:
        if call in (COINCHE, SURCOINCHE):
            parts.append(
                say("{seat} coinches" if call == COINCHE else "{seat} surcoinches", seat=seat_name(before.seat))
            )
    return ", ".join(parts)


def endings_grid(endings: Sequence[Ending]) -> Grid:
    """How often the auction goes each way but the rarest, and what the declarers then score."""
    common = [
        (each.auction, each.share, each.value) for each in endings if each.value and each.share.value >= _RAREST_ENDING
    ]
    shares = rounded_alike([share for _, share, _ in common])
    rows = [
        [_ending_text(auction), chance_text(share), figure("{:+z.1f}", rounded(value))]
        for (auction, _, value), share in zip(common, shares, strict=True)
    ]
    return Grid([say("the auction"), say("share of deals"), say("the declarers score")], rows)


def what_each_call_tells(table: Case, settings: Settings) -> Iterator[tuple[str, list[str]]]:
    """Each kind of call in words, with sentences on the hand of whoever made it."""
    for calls in _CALLS_TOLD:
        if (auction := legal_part(calls, table.question.rules)).calls == calls:
            question, caller = replace(table.question, auction=auction), auction.steps[-1][0].seat
            found = inferred(question, replace(settings, players=table.players))
            own = [tell for tell in found.tells if tell.fact.seat == caller]
            if not found.has_strange_calls:
                said = [tell_text(tell, question) for tell in worth_saying(own, question)[:_TELLS_A_CALL]]
                yield what_was_said(auction, None), said or [say("That says next to nothing about his hand.")]
