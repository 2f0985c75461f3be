"""Opening leads: the kinds that a player can name, and short lists of them fitted to surveys."""

import functools
import itertools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from manille.engine.arrays import EVERY_HOLDING, LENGTHS, RANKS_HELD, TOP_TRICKS, card_bits, holdings
from manille.engine.beliefs.layouts import random_deals
from manille.engine.bidding.bidders import likelihood
from manille.engine.play.contracts import Contracts
from manille.engine.play.dealing import Purpose, random_bits, stream
from manille.engine.play.referee import finish
from manille.engine.play.table import Table
from manille.engine.stats.estimate import MIN_DEALS, Estimate
from manille.engine.stats.tally import mean_of
from manille.engine.watch import stop_if_asked
from manille.game.auction import Auction
from manille.game.cards import MANILLE, NO_TRUMP, SUIT_SIZE, SUITS, side_sign
from manille.kernels.arrays import Array
from manille.models.fitted import fitted_models
from manille.models.registry import table_player
from manille.search.findings import Case
from manille.search.settings import Settings
from manille.search.stakes import points_table
from manille.surveys.plan import decider
from manille.surveys.survey_data import SurveyData
from manille.text.errors import SettingError
from manille.text.language import marked, say

# Who leads: whoever named the contract, his partner, or a defender.
LEADERS = ("namer leads", "partner leads", "defender leads")
_RULES_IN_A_LIST = 3
_MANY_TRUMPS = 4
_DEALS_A_DRAW, _MOST_DRAWS_A_DEAL = 65_536, 20

# All of these have an item for each holding.
_LOWEST, _HIGHEST = RANKS_HELD.argmax(axis=1), MANILLE - RANKS_HELD[:, ::-1].argmax(axis=1)
_HAS_MANILLE, _NO_TOPS = EVERY_HOLDING >> MANILLE == 1, _HIGHEST < MANILLE - 1  # neither 10 nor ace
_ACE_AND_KING = EVERY_HOLDING >> MANILLE - 2 == 0b011
# Preferences for the shortest suit and for the longest. Of equally long suits, both take the one with lower cards.
_SHORT = (LENGTHS > 0) * ((SUIT_SIZE + 1 - LENGTHS) * len(EVERY_HOLDING) - EVERY_HOLDING)
_LONG = (LENGTHS > 0) * ((1 + LENGTHS) * len(EVERY_HOLDING) - EVERY_HOLDING)


class LeadKind(NamedTuple):
    """A kind of opening lead that a player can name, such as a side singleton, and how to find it in a hand."""

    words: str
    in_trumps: bool
    ranks: Array  # [holding]: the rank to lead
    fits: Array  # [holding]: how well the suit fits, and 0 if not at all

    def cards(self, hands: Array, contract: int) -> Array:
        """The number of each hand's card, or −1 where it has none of this kind."""
        held = holdings(hands)
        fits = self.fits[held] * ((np.arange(len(SUITS)) == contract) == self.in_trumps)
        suits, each = fits.argmax(axis=1), np.arange(len(hands))
        return np.where(fits[each, suits] > 0, suits * SUIT_SIZE + self.ranks[held[each, suits]], -1)


# The last two of each list fit any hand that has a side suit.
_IN_A_SUIT = (
    LeadKind(marked("the trump manille"), True, _HIGHEST, _HAS_MANILLE),
    LeadKind(marked("the trump manille, with its ace"), True, _HIGHEST, TOP_TRICKS > 1),
    LeadKind(marked("your lowest trump, from four or more"), True, _LOWEST, LENGTHS >= _MANY_TRUMPS),
    LeadKind(marked("your highest trump"), True, _HIGHEST, LENGTHS),
    LeadKind(marked("your lowest trump"), True, _LOWEST, LENGTHS),
    LeadKind(marked("a side manille that has its ace"), False, _HIGHEST, (TOP_TRICKS > 1) * _SHORT),
    LeadKind(marked("a side manille, from the shortest suit"), False, _HIGHEST, _HAS_MANILLE * _SHORT),
    LeadKind(marked("a side singleton"), False, _HIGHEST, (LENGTHS == 1) * _SHORT),
    LeadKind(marked("a side singleton below the ace"), False, _HIGHEST, (LENGTHS == 1) * _NO_TOPS * _SHORT),
    LeadKind(marked("low from your shortest side suit without its 10 or ace"), False, _LOWEST, _NO_TOPS * _SHORT),
    LeadKind(marked("low from your shortest side suit"), False, _LOWEST, _SHORT),
    LeadKind(marked("low from your longest side suit"), False, _LOWEST, _LONG),
)
_AT_NO_TRUMP = (
    LeadKind(marked("a manille that has its ace, from the longest suit"), False, _HIGHEST, (TOP_TRICKS > 1) * _LONG),
    LeadKind(marked("a manille from three cards or more"), False, _HIGHEST, _HAS_MANILLE * (LENGTHS > 2) * _LONG),
    LeadKind(marked("a manille, from the longest suit"), False, _HIGHEST, _HAS_MANILLE * _LONG),
    LeadKind(marked("a manille, from the shortest suit"), False, _HIGHEST, _HAS_MANILLE * _SHORT),
    LeadKind(marked("an ace that has its king"), False, _HIGHEST, _ACE_AND_KING * _LONG),
    LeadKind(marked("a singleton below the ace"), False, _HIGHEST, (LENGTHS == 1) * _NO_TOPS * _SHORT),
    LeadKind(marked("low from your longest suit without its 10 or ace"), False, _LOWEST, _NO_TOPS * _LONG),
    LeadKind(marked("the top of your longest suit"), False, _HIGHEST, _LONG),
    LeadKind(marked("low from your shortest suit"), False, _LOWEST, _SHORT),
    LeadKind(marked("low from your longest suit"), False, _LOWEST, _LONG),
)
_LAST_RESORTS = 2


def leads_against(contract: int) -> tuple[LeadKind, ...]:
    """The kinds of lead that there are under this contract."""
    return _AT_NO_TRUMP if contract == NO_TRUMP else _IN_A_SUIT


class LeadRule(NamedTuple):
    """A crib sheet's advice on the opening lead for one kind of leader: leads in order of preference, and its cost."""

    leader: str  # one of `LEADERS`
    no_trump: bool
    leads: tuple[LeadKind, ...]  # the first that the hand has is led
    cost: Estimate  # in points a deal, against the simulated player's own lead


def list_text(leads: Sequence[LeadKind]) -> str:
    return say("; ").join(say(lead.words) for lead in leads)


def leader_of(auction: Auction) -> str:
    """Which of the `LEADERS` is on lead after this auction."""
    seat = decider(auction)
    return LEADERS[2 if seat % 2 else seat != auction.namer]


def _led(leads: Sequence[LeadKind], hands: Array, contract: int) -> Array:
    """The card that each hand leads: that of the first of these kinds of lead that it has."""
    # A hand of eight trumps fits no side suit.
    cards = np.bitwise_count((hands & -hands.astype(np.int64)) - 1).astype(np.int64)
    for lead in reversed(leads):
        cards = np.where((own := lead.cards(hands, contract)) >= 0, own, cards)
    return cards


def best_list(surveys: Sequence[SurveyData]) -> tuple[LeadKind, ...]:
    """The short list of leads that scores most on these hands. A further rule has to gain a hundredth of a point."""
    kinds = leads_against(surveys[0].auction.contract or 0)

    def values(lead: LeadKind, survey: SurveyData) -> Array:
        cards = lead.cards(survey.hands, survey.auction.contract or 0)
        return np.where(cards >= 0, survey.values[cards, np.arange(len(cards))], np.nan)

    worths = np.array([np.concatenate([values(lead, survey) for survey in surveys]) for lead in kinds])
    weights = np.concatenate([survey.weights for survey in surveys])

    def worth(numbers: tuple[int, ...]) -> float:
        led = functools.reduce(lambda first, then: np.where(np.isnan(first), then, first), worths[list(numbers)])
        return float(np.average(np.nan_to_num(led), weights=weights)) - len(numbers) / 100

    others, last = range(len(kinds))[:-_LAST_RESORTS], range(len(kinds))[-_LAST_RESORTS:]
    beginnings = (first for size in range(_RULES_IN_A_LIST + 1) for first in itertools.permutations(others, size))
    leads = [kinds[number] for number in max(((*first, end) for first in beginnings for end in last), key=worth)]
    # What follows a lead that every hand has would never be led.
    fits_all = (place for place, lead in enumerate(leads, 1) if not lead.in_trumps and lead.fits[1:].all())
    return tuple(leads[: next(fits_all)])


def _cost(leads: Sequence[LeadKind], auctions: Sequence[Auction], table: Case, settings: Settings) -> Estimate:
    """What these leads lose to the simulated player's own, on fresh deals that come to these auctions at a table."""
    question, rng, losses = table.question, stream(settings.seed, Purpose.ARENA), []
    models = fitted_models(question.rules, question.standing.score, settings.threads)
    styles, player = models.styles(question.standing.score), table_player(models, table.players.with_fast_play())
    bidders, worth = styles.bidders(table.players, question.standing), points_table(question, styles.manche)
    for _ in range(-(-settings.deals * _MOST_DRAWS_A_DEAL // _DEALS_A_DRAW)):
        stop_if_asked()
        dealt_hands = random_deals(rng, _DEALS_A_DRAW, models.pack())
        for auction in auctions:
            assert auction.contract is not None
            hands = dealt_hands[:, rng.random(_DEALS_A_DRAW) < likelihood(bidders, auction, None, dealt_hands)]
            if not hands.shape[1]:
                continue
            usual = Table.start(Contracts.of(auction), hands, random_bits(rng, hands.shape[1]))
            by_rule, scores = usual.copy(), worth[:, auction.doublings]
            by_rule.play(card_bits(_led(leads, hands[decider(auction)], auction.contract)))
            finish(player, usual)
            finish(player, by_rule)
            losses.append(side_sign(decider(auction)) * (scores[usual.outcomes()] - scores[by_rule.outcomes()]))
        if sum(map(len, losses)) >= settings.deals:
            break
    if sum(map(len, losses)) < MIN_DEALS:
        raise SettingError("So few deals never come to this lead. Give more with --deals.")
    return mean_of(np.concatenate(losses))


def lead_rules(surveys: Sequence[SurveyData], by_side: Sequence[Case], settings: Settings) -> tuple[LeadRule, ...]:
    """Fit a list of leads for each kind of leader surveyed, in a suit and at no-trump, and measure its cost."""
    rules = []
    for no_trump, leader in itertools.product((False, True), LEADERS):
        if some := [
            one for one in surveys if (one.auction.contract == NO_TRUMP, leader_of(one.auction)) == (no_trump, leader)
        ]:
            leads, auctions = best_list(some), [one.auction for one in some]
            cost = _cost(leads, auctions, by_side[decider(auctions[0]) % 2], settings)
            rules.append(LeadRule(leader, no_trump, leads, cost))
    return tuple(rules)
