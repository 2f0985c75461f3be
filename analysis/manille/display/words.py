"""The table in words: seats, hands, calls, tricks and the size of a run."""

import contextlib
import contextvars
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from manille.display.figures import Rounded
from manille.engine.stats.estimate import Estimate
from manille.game.auction import COINCHE, PASS, SURCOINCHE, Auction
from manille.game.cards import CONTRACTS, NO_TRUMP, SEATS, SUITS, SYMBOLS, Card, holding, listed, side_sign
from manille.game.deal import DealState
from manille.game.history import History
from manille.game.play_models import CLAIRVOYANT
from manille.game.players import Player, habits_of
from manille.game.rules import TRICKS, Rules, rules_name, total_points
from manille.text.context import set_for_block
from manille.text.language import capitalised, figure, marked, say, terms
from manille.text.numbers import duration

# What I said, and what another did.
_NAMED = marked("you named {call}"), marked("{seat} named {call}")
_DOING = {PASS: marked("passing"), COINCHE: marked("coinching"), SURCOINCHE: marked("surcoinching")}
_SAID = {
    PASS: (marked("you passed"), marked("{seat} passed")),
    COINCHE: (marked("you coinched"), marked("{seat} coinched")),
    SURCOINCHE: (marked("you surcoinched"), marked("{seat} surcoinched")),
}
CARDS_OF = (
    marked("{count:|spade|spades}"),
    marked("{count:|heart|hearts}"),
    marked("{count:|diamond|diamonds}"),
    marked("{count:|club|clubs}"),
)
_seat_names = contextvars.ContextVar[Sequence[str] | None]("seat_names", default=None)


def seats_named(names: Sequence[str] | None) -> contextlib.AbstractContextManager[None]:
    """Within the block, the seats go by these names, South's first."""
    return set_for_block(_seat_names, names)


def seat_name(seat: int) -> str:
    """A seat's point of the compass, or the name that `seats_named` has given it."""
    return names[seat] if (names := _seat_names.get()) else terms(SEATS[seat].title())


def hand_text(hand: int, guessed: int = 0) -> str:
    """A hand suit by suit, with `_` for each of its `guessed` cards."""
    suits = (holding(hand & ~guessed, suit) + ["_"] * len(holding(hand & guessed, suit)) for suit in range(len(SUITS)))
    return terms("  ".join(f"{symbol} {' '.join(ranks) or '-'}" for symbol, ranks in zip(SYMBOLS, suits, strict=True)))


def label(choice: str) -> str:
    """A call or card as a table names it, with a suit's symbol before its name."""
    return terms(f"{SYMBOLS[SUITS.index(choice)]} {choice}" if choice in SUITS else choice)


def doing(choice: str) -> str:
    """A choice as the subject of a sentence."""
    if choice in CONTRACTS:
        return say("naming {contract}", contract=choice)
    return say(_DOING[choice]) if choice in _DOING else terms(choice)


def chance_text(chance: Rounded | Estimate) -> str:
    """A chance with its ±, which share one percent sign."""
    return figure("{:z.2%}", chance).replace(figure("{:.0%}", 0).removeprefix("0"), "", 1)


def intervals_line(with_model_error: bool) -> str:
    """The footer's line that says what a ± covers."""
    return say(
        "± is a 95% interval. It covers sampling and the luck of the simulator's training, not how real players differ."
        if with_model_error
        else "± is a 95% interval. It covers sampling only, not how real players differ."
    )


def player_title(words: str) -> str:
    """A player's description in the user's language, with a label if he sees all four hands."""
    return say("{play} (clairvoyant)", play=words) if CLAIRVOYANT in re.split("[,= ]", words) else terms(words)


def who_was_assumed(players: Mapping[str, Player]) -> list[str]:
    """A line on each of these players who is not the default one, under his key, and one line for the rest."""
    lines = []
    for title, player in players.items():
        if player != Player():
            name = f"{title} ({player.name})" if player.name not in ("", title) else title
            lines.append(say("Assumed: {name} {habits}.", name=name, habits=habits_of(player)))
    return [*lines, *[say("The others are default players.")] * (len(lines) < len(players))] if lines else []


def run_line(rules: Rules, play: str | None, *others: str, seed: int | str | None) -> str:
    """The footer's line with all that it takes to get the same figures again: rules, players, effort and seed."""
    parts = [say("Rules {rules}", rules=rules_name(rules))]
    parts += [] if play is None else [say("simulated players: {play}", play=player_title(play))]
    return " · ".join([*parts, *others, *([] if seed is None else [say("seed {seed}", seed=seed)])])


def what_was_said(auction: Auction, own_seat: int | None) -> str:
    """The calls so far in one sentence, in which whoever sits in `own_seat` is "you"."""
    text = ", ".join(
        say(_SAID.get(call, _NAMED)[before.seat != own_seat], seat=seat_name(before.seat), call=call)
        for before, call in auction.steps
    )
    return f"{capitalised(text)}." if text else say("Nothing has been said yet.")


def contract_text(auction: Auction) -> str:
    """The contract in words, such as `♥ hearts, coinched`; empty before there is one."""
    if auction.contract is None:
        return ""
    messages = marked("{contract}"), marked("{contract}, coinched"), marked("{contract}, surcoinched")
    return say(messages[auction.doublings], contract=label(CONTRACTS[auction.contract]))


def what_was_played(history: History) -> list[str]:
    """A line on the finished tricks and one on the trick under way, as far as there are any."""
    tricks = [listed(trick.cards) for trick in history.tricks]
    lines = [say("Played: {tricks}.", tricks=", ".join(tricks))] if tricks else []
    if history.trick:
        leader = seat_name(history.leaders[-1])
        lines.append(say("On the table: {cards}, led by {seat}.", cards=listed(history.trick), seat=leader))
    return lines


class TrickRow(NamedTuple):
    """One line of a table of tricks, with a column for each seat."""

    number: int
    leader: int
    cards: list[Card | None]  # by seat; None for one who has still to play
    winner: int | None = None
    points: int | None = None


def trick_rows(deal: DealState) -> list[TrickRow]:
    """A row for each trick of a deal, for any table of tricks. The trick under way has no winner yet."""
    rows, tricks = [], deal.tricks
    for number, start in enumerate(range(0, len(deal.played), len(SEATS))):
        assert deal.history is not None
        laid = dict(zip(deal.history.seats[start : start + len(SEATS)], deal.played[start:], strict=False))
        result = (tricks[number].winner, tricks[number].points) if tricks[number:] else ()
        rows.append(TrickRow(number + 1, deal.history.seats[start], list(map(laid.get, range(len(SEATS)))), *result))
    return rows


def how_it_ended(deal: DealState, own_seat: int | None = None, declarers: str = "") -> str:
    """Sentences on a finished deal: the points that the `declarers` took, a slam or a capot, and who scores what."""
    assert deal.result is not None
    took = marked(
        "{side} took {points} of {total} points." if declarers else "The declarers took {points} of {total} points."
    )
    parts = [say(took, side=declarers, points=deal.points, total=total_points(deal.rules))]
    if deal.auction.contract == NO_TRUMP and deal.rules.no_trump == "slam":
        lost = TRICKS - deal.tricks_won
        slam = marked("The slam is broken: they lost {lost} {lost:|trick|tricks}." if lost else "The slam is made.")
        parts.append(say(slam, lost=lost))
    elif deal.rules.capot_doubles and deal.tricks_won in (0, TRICKS):
        parts.append(say("It is a capot, which doubles the score."))
    if not deal.result:
        scorers = marked("Nobody scores.")
    elif own_seat is None:
        scorers = marked("The declarers score {score}." if deal.result > 0 else "The defenders score {score}.")
    else:
        scorers = marked(
            "Your side scores {score}." if side_sign(own_seat) * deal.result > 0 else "The other side scores {score}."
        )
    return " ".join([*parts, say(scorers, score=abs(deal.result))])


def score_worked_out(deal: DealState) -> str:
    """The sum behind a finished deal's score, such as `(43 − 34) × 2 for the coinche = 18`; empty if nobody scores."""
    if not deal.result:
        return ""
    total, auction = total_points(deal.rules), deal.auction
    taken = deal.points if deal.result > 0 else total - deal.points
    stake = deal.stake >> deal.standing.carried
    for_no_trump = min(1 + (auction.contract == NO_TRUMP), stake)
    factors = {
        marked("× {factor} for no-trump"): for_no_trump,
        marked("× {factor} for the surcoinche" if auction.doublings > 1 else "× {factor} for the coinche"): stake
        / for_no_trump,
        marked("× {factor} for the capot"): abs(deal.result) / ((taken - total // 2) * deal.stake),
        marked("× {factor} for the tie before"): 1 << deal.standing.carried,
    }
    times = [say(message, factor=figure("{:g}", factor)) for message, factor in factors.items() if factor > 1]
    excess = f"{taken} − {total // 2}"
    return " ".join([f"({excess})" if times else excess, *times, f"= {abs(deal.result)}"])


def deals_text(count: int) -> str:
    return say("{count:,} {count:|deal|deals}", count=count)


def partial_result(size: str) -> str:
    """The warning that a run was interrupted after this `size`, such as `1,200 deals`."""
    return say("Interrupted: this is a partial result, from {size}.", size=size)


def time_estimate(deals: int, seconds: float) -> str:
    """The notice that says how long a run should take."""
    return say(
        "{deals:,} deals should take roughly {wait}. Ctrl-C gives the partial result.",
        deals=deals,
        wait=duration(seconds),
    )


def percent(chance: float) -> str:
    return figure("{:.0%}", chance)
