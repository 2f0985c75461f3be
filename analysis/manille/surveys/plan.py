"""What a survey is asked to do."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from manille.game.auction import Auction, opening
from manille.game.cards import PACK_SIZE, Card
from manille.game.facts import Fact
from manille.game.players import seating_words
from manille.game.question import Question
from manille.game.rules import PRESETS, SHUFFLED, first_leader, nearest_preset
from manille.game.standing import NO_SCORE, Pair, Standing
from manille.search.findings import Case
from manille.search.settings import Settings
from manille.storage.cache import digest_of
from manille.text.errors import SettingError
from manille.text.numbers import whole_number

DEFAULT_FOLDER, STRATEGIES_FOLDER = Path("surveys"), Path("strategies")
# A kind of hand must not count among all hands. Charts and Parquet readers skip a folder whose name starts so.
OF_A_KIND = "_given-"
# Nor must a survey that was set aside, because the simulated players have since been fitted again.
SET_ASIDE = "_earlier-"
DEFAULT_HANDS, MIN_HANDS, MAX_HANDS = 1000, 2, 10_000_000
# Of a kind of hand, for an answer within seconds. A double is valued faster, and its exceptions are rarer.
HANDS_OF_A_KIND, HANDS_OF_A_KIND_TO_DOUBLE = 200, 400
SURVEY_PRECISION = 0.5
# A crib sheet gains more from further hands than from further deals for each, since their errors cancel.
STRATEGY_HANDS, STRATEGY_DEALS = 8000, 576
# The dealer's 10,518,300 hands, where two that differ only in the names of their suits count as one.
HAND_CLASSES = 472_579
HANDS_A_SHARD = 200
# Enough to know what a crib sheet costs within about a hundredth of a point.
CRIB_DEALS = 300_000
_EVERY_CARD = tuple(str(Card(number)) for number in range(PACK_SIZE))

# One hand's figures, by column.
Row = dict[str, object]


def decider(auction: Auction) -> int:
    """The seat whose decision is surveyed: the one to call or, after a finished auction, the one to lead."""
    return auction.seat if auction.choices else first_leader(auction.rules)


def is_a_double(auction: Auction) -> bool:
    """Whether the decision after these calls is a coinche or a surcoinche."""
    return auction.contract is not None and bool(auction.choices)


@dataclass(frozen=True)
class SurveyPlan:
    """What a survey is to do: value so many hands at the decision after these calls, each with these settings."""

    auction: Auction
    hands: int
    every_hand: bool
    settings: Settings  # for each hand
    facts: tuple[Fact, ...] = ()  # that narrow it to a kind of hand; they may be about any seat
    standing: Standing = NO_SCORE
    focused: bool = False  # whether hands on which the call is in doubt are drawn more often, and weigh less

    @property
    def choices(self) -> tuple[str, ...]:
        """The choices that have columns: the calls or, for a lead, all 32 cards in the order of their numbers."""
        return self.auction.choices or _EVERY_CARD

    @property
    def figures(self) -> list[str]:
        """The names of the columns of values: each choice's points and, at a score, its chance of the manche."""
        return [*self.choices, *(f"{choice}_manche" for choice in self.choices if self.standing.score)]

    @property
    def shards(self) -> range:
        return range(-(-self.hands // HANDS_A_SHARD))

    def numbers(self, shard: int) -> range:
        """The numbers of a shard's hands."""
        return range(shard * HANDS_A_SHARD, min((shard + 1) * HANDS_A_SHARD, self.hands))

    @property
    def question(self) -> Question:
        """The question that each hand is asked, without the hand."""
        return Question(0, self.auction, self.facts, (), self.standing)

    @property
    def table(self) -> Case:
        """The table that it is made at, before any card is dealt."""
        return Case(Question(0, opening(self.auction.rules), standing=self.standing), self.settings.players)

    @property
    def own_score(self) -> Pair | None:
        """The score with the side that decides first, or None if the survey is for points."""
        return self.standing.score_for(decider(self.auction))

    @property
    def players_text(self) -> str:
        return seating_words(self.settings.players)

    @property
    def folder_name(self) -> str:
        return "all" if self.every_hand else "-".join(self.auction.calls) or "dealer"

    @property
    def usual_folder(self) -> Path:
        """Where the survey is kept by default. Those of the same rules, players and score lie together."""
        preset, players = nearest_preset(rules := self.auction.rules), self.settings.players
        table = preset if rules == PRESETS[preset] else "own-rules"
        if not players.is_plain:
            table += "-players-" + digest_of(repr(player).encode() for player in players)[:8]
        if self.own_score:
            table += "-at-{}-{}".format(*self.own_score)
        folder = DEFAULT_FOLDER / table / self.folder_name
        kind = OF_A_KIND + digest_of(str(fact).encode() for fact in self.facts)[:8]
        return folder / kind if self.facts else folder


def strategy_folder(plans: Sequence[SurveyPlan]) -> Path:
    """Where the strategy with these surveys is kept by default. Any other rules, score, players or seed get another."""
    asked = ((plan.table, plan.settings.seed, plan.settings.deals) for plan in plans)
    digest = digest_of(repr(each).encode() for each in asked)[:8]
    return STRATEGIES_FOLDER / f"{nearest_preset(plans[0].auction.rules)}-{digest}"


def read_plan(asked: Question, hands: object, every_hand: bool, settings: Settings) -> SurveyPlan:
    """Check a user's settings for a survey of a question without a hand, and fill in the usual number of hands."""
    auction, facts = asked.auction, asked.facts
    if settings.players.has_bidding_function:
        raise SettingError("A survey is kept in files, which cannot hold a bidding function. Give a style or leanings.")
    if not every_hand:
        usual = (HANDS_OF_A_KIND_TO_DOUBLE if is_a_double(auction) else HANDS_OF_A_KIND) if facts else DEFAULT_HANDS
        count = whole_number("hands", usual if hands is None else hands, MIN_HANDS, MAX_HANDS)
        return SurveyPlan(auction, count, False, settings, facts, asked.standing)
    if auction.calls or hands is not None:
        raise SettingError("--all values each of the dealer's hands, so it takes neither --after nor --hands.")
    if facts:
        raise SettingError("--all values each of the dealer's hands, so it takes no --given.")
    if auction.rules.dealing != SHUFFLED:
        raise SettingError("--all weighs each hand as a shuffled pack deals it. For this pack, give --hands.")
    return SurveyPlan(auction, HAND_CLASSES, True, settings, (), asked.standing)
