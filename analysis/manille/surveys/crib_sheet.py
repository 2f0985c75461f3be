"""The crib sheet, in words."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass

from manille.display.figures import rounded
from manille.display.situation import caption, circumstances
from manille.display.words import player_title, run_line
from manille.engine.stats.estimate import Estimate
from manille.game.auction import DECISIONS, PASS, Auction
from manille.game.cards import CONTRACTS, NO_TRUMP, SOUTH
from manille.game.players import seating_words
from manille.game.rules import Rules
from manille.search.findings import Case
from manille.search.settings import Settings
from manille.surveys.crib import PLAIN, SIDE, TRUMP, PointCountBidder, points_with_a_rule
from manille.surveys.heat_map_tables import DECIDERS
from manille.surveys.leads import LeadRule, list_text
from manille.text.language import in_words, marked, say

_ENOUGH_HANDS = 5000
_ITEMS = {
    "card": marked("{weight} for each trump"),
    "10": marked("{weight} for a manille (10)"),
    "A": marked("{weight} for an ace"),
    "K": marked("{weight} for a king"),
    "Q": marked("{weight} for a queen"),
    "void": marked("{weight} for a void"),
    "top trick": marked("{weight} for each card in an unbroken run down from a 10, the 10 included"),
}
_COUNTS = {
    TRUMP: marked("Trump points, in the trump suit: add {items}."),
    SIDE: marked("Side points, in the other three suits: add {items}."),
    PLAIN: marked("No-trump points, in all four suits: add {items}."),
}
_DEALER, _PARTNER, *_DOUBLES = DECISIONS
_DOUBLING = (
    marked("West, first to speak, coinches {bars}."),
    marked("East, last to speak, coinches {bars}."),
    marked("Whoever named the suit surcoinches {bars}."),
    marked("His partner surcoinches {bars}."),
)


@dataclass(frozen=True)
class PrintedCrib:
    """The wording of a crib sheet: a fitted point count and opening leads as numbered rules, with what they cost."""

    crib: PointCountBidder
    by_side: tuple[Case, Case]  # the tables that it is for, when its side deals and when it defends
    cost: Estimate  # in points a deal, against the built-in bidder
    trial: Settings  # with which the costs were measured
    fewest_hands: int | None  # at any decision that it was fitted to; None if they were shared out by need
    leads: tuple[LeadRule, ...]

    @property
    def rules(self) -> Rules:
        return self.by_side[0].question.rules

    def _when(self, decision: str, no_trump: bool) -> str:
        """The threshold for a decision in words, with the other one if it differs after the dealer's pass."""
        points = points_with_a_rule(self.rules, decision, no_trump)
        first, *others = (_threshold_text(self.crib.threshold(point, no_trump)) for point in points)
        if others in ([], [first]):
            return first
        return say("{bar} ({other} if the dealer passed)", bar=first, other=others[0])

    def _counting_rule(self, count: int) -> str:
        weights = {item: weight for (of, item), weight in self.crib.weights.items() if of == count and weight}
        items = [say(_ITEMS[item], weight=weight) for item, weight in weights.items()]
        return say(_COUNTS[count], items=in_words(items or [say("nothing")]))

    def _naming_rules(self) -> Iterator[str]:
        choices = Auction(self.rules).choices
        if CONTRACTS[NO_TRUMP] in choices:
            yield say(
                "On no-trump points, the dealer names no-trump {dealer}, and his partner {partner}."
                if PASS in choices
                else "On no-trump points, the dealer names no-trump {dealer}.",
                dealer=self._when(_DEALER, True),
                partner=self._when(_PARTNER, True) if PASS in choices else "",
            )
        yield say(
            "Otherwise the suit to name is the one with most trump points; of equals, the longer, then the higher."
        )
        if PASS in choices:
            yield say(
                "On its trump points, the dealer names it {bars}. If not, he passes.", bars=self._when(_DEALER, False)
            )

    def _no_trump_doubling_rules(self) -> Iterator[str]:
        west, east, namer, partner = (self._when(decision, True) for decision in _DOUBLES)
        never = _threshold_text(None)
        yield say(
            "Never coinche it." if west == east == never else "West coinches {west}, and East {east}.",
            west=west,
            east=east,
        )
        yield say(
            "Never surcoinche it."
            if namer == partner == never
            else "Whoever named it surcoinches {namer}, and his partner {partner}.",
            namer=namer,
            partner=partner,
        )

    def sections(self) -> dict[str, list[str]]:
        """The rules, under their headings."""
        has_no_trump = self.rules.no_trump != "off"
        doubles = [say(rule, bars=self._when(kind, False)) for rule, kind in zip(_DOUBLING, _DOUBLES, strict=True)]
        sections = {
            say("Count"): [
                self._counting_rule(count) for count in (TRUMP, SIDE, PLAIN) if has_no_trump or count != PLAIN
            ],
            say("Name"): list(self._naming_rules()),
            say("Double a suit, on trump points plus side points"): doubles,
        }
        if has_no_trump:
            sections[say("Double no-trump, on no-trump points")] = list(self._no_trump_doubling_rules())
        sections = sections if self.crib.thresholds else {}
        if self.leads:
            sections[say("Lead the first that you hold")] = list(map(_lead_text, self.leads))
        return sections

    def numbered(self) -> dict[str, list[tuple[int, str]]]:
        """The rules under their headings, each with its number on the sheet."""
        numbers = itertools.count(1)
        return {heading: [(next(numbers), rule) for rule in rules] for heading, rules in self.sections().items()}

    @property
    def title(self) -> str:
        return say("Manille crib sheet")

    @property
    def subtitle(self) -> str:
        """What the sheet is for: the rules, the score and the players."""
        (dealing, players), (defending, others) = self.by_side
        phrases = circumstances(dealing, players, without="after")
        if players != others:
            phrases["players"] = say("with the players {players}", players=player_title(seating_words(players, SOUTH)))
        if (score := dealing.standing.score) and score[0] != score[1] and dealing.standing == defending.standing:
            phrases["score"] = say("at {us}–{them} for the dealer's side", us=score[0], them=score[1])
        return caption(phrases)

    @property
    def verdict(self) -> str:
        """The sentence that says what bidding by the sheet costs."""
        if not self.crib.thresholds:
            return say("No call was surveyed, so there are no rules for the auction.")
        return say(
            "Bidding by these rules loses {cost:.2f} points a deal to the simulator's own bidding."
            if self.cost.value >= 0
            else "At this table these rules gain {cost:.2f} points a deal on the simulator's own bidding.",
            cost=rounded(Estimate(abs(self.cost.value), self.cost.error)),
        )

    @property
    def small_print(self) -> list[str]:
        """The lines under the sheet: who sits where, what makes it less sure, and how its cost was measured."""
        lines = [say("West plays just after the dealer, and East just before him.")]
        met = {point.decision for point in Auction(self.rules).decisions}
        if self.crib.thresholds and met - {decision for decision, _, _ in self.crib.thresholds} - {_PARTNER}:
            lines.append(say("Some decisions have no survey behind them. Their rules only say never, or always."))
        if self.fewest_hands is not None and self.fewest_hands < _ENOUGH_HANDS:
            few = marked("Too few hands to trust these weights: a decision has only {hands:,}, and wants {enough:,}.")
            lines.append(say(few, hands=self.fewest_hands, enough=_ENOUGH_HANDS))
        if self.by_side[0].question.standing.score:
            lines.append(say("At a score, a cost is the chance of the manche that is lost, told in points."))
        size = say("measured on {deals:,} fresh deals, each from both sides", deals=self.trial.deals)
        return [*lines, run_line(self.rules, self.trial.play, size, seed=self.trial.seed)]

    def lines(self) -> list[str]:
        """The whole sheet as lines of text."""
        lines = [self.title, self.subtitle]
        for heading, rules in self.numbered().items():
            lines += [heading, *(f"{number:3}. {rule}" for number, rule in rules)]
        return [*lines, self.verdict, *self.small_print]


def _threshold_text(threshold: int | None) -> str:
    if threshold is None:
        return say("never")
    return say("with {bar} or more", bar=threshold) if threshold else say("always")


def _lead_text(rule: LeadRule) -> str:
    who = say(DECIDERS[rule.leader])
    return say(
        "{who}: {leads}. That loses {cost:.2f} points to the simulator's own lead.",
        who=say("{who}, at no-trump", who=who) if rule.no_trump else who,
        leads=list_text(rule.leads),
        cost=rounded(rule.cost),
    )
