"""What an analysis found, as plain data."""

from dataclasses import dataclass

from manille.advice.settings import Settings
from manille.engine.estimate import Estimate
from manille.game.cards import Card
from manille.game.question import Question
from manille.text.language import marked

# Choices this close, in points, are a matter of taste even when the deals can tell them apart.
NEAR_TIE = 0.1
# The same, as a chance of the manche.
NEAR_TIE_AT_EVENS = 0.0005
# Chances of the manche that no screen could tell apart. The points then decide.
SAME_CHANCE = 0.0001
FEW_EFFECTIVE_DEALS = 1000
# Fewer deals than these can miss the rare layouts that a value hangs on. Late in the play most values do.
_ENOUGH_FOR_A_CALL, _ENOUGH_FOR_A_CARD = 100, 1000
# Calls less likely than this owe much to slips, whose odds are a guess.
STRANGE_CALLS = 2e-5


@dataclass(frozen=True)
class Option:
    choice: str
    value: float
    error: float
    gap: float
    gap_error: float
    win: float
    tie: float
    loss: float
    coinched: float | None = None
    manche: float | None = None
    manche_error: float = 0
    manche_gap: float = 0
    manche_gap_error: float = 0
    match: float | None = None
    match_error: float = 0

    @property
    def ties_with_best(self) -> bool:
        if self.manche is None:
            return self.gap <= max(self.gap_error, NEAR_TIE)
        # A point is worth most at an even score, and next to nothing once the manche is all but decided.
        near_tie = NEAR_TIE_AT_EVENS * 4 * self.manche * (1 - self.manche)
        return self.manche_gap <= max(self.manche_gap_error, near_tie, SAME_CHANCE)

    def columns(self) -> dict[str, float]:
        """The figures that apply: `manche_error` goes with `manche`, and so on."""
        figures = {name: value for name, value in vars(self).items() if name != "choice"}
        return {name: value for name, value in figures.items() if figures[name.split("_")[0]] is not None}


@dataclass(frozen=True)
class Clue:
    """What one hidden seat holds on average, beside what chance alone would give him."""

    seat: int
    subject: str  # "trumps", "card points", or a card, whose average is then the chance of holding it
    average: Estimate
    by_chance: float


@dataclass(frozen=True)
class Findings:
    question: Question
    settings: Settings
    options: tuple[Option, ...]  # best first
    clues: tuple[Clue, ...]
    layouts: int  # how many the rules and the facts allow
    strange_calls: bool
    deals: int
    effective_deals: float
    complete: bool
    every_layout: bool = False  # each was played, instead of a sample
    point_worth: float = 0  # at a score, the chance of the manche that one point of the deal is worth

    @property
    def level_with_best(self) -> tuple[Option, ...]:
        """The best choice, and those that tie with it."""
        return tuple(option for option in self.options if option.ties_with_best)

    @property
    def rival(self) -> Option | None:
        """The best choice that is really different from the first. Any two calls are; cards that tie may not be."""
        best, *others = self.options
        if self.question.history:
            in_other_suits = [other for other in others if Card(other.choice).suit != Card(best.choice).suit]
            others = [other for other in others if not other.ties_with_best] or in_other_suits
        return others[0] if others else None

    def option(self, choice: str) -> Option:
        return next(option for option in self.options if option.choice == choice)

    def cost(self, choice: str) -> Estimate:
        """The points that a choice loses. At a score, those that would lose as much of the manche."""
        option = self.option(choice)
        if option.manche is None or self.point_worth < SAME_CHANCE:
            return Estimate(max(option.gap, 0), option.gap_error)
        return Estimate(max(option.manche_gap, 0) / self.point_worth, option.manche_gap_error / self.point_worth)

    @property
    def few_effective_deals(self) -> bool:
        """Few, and not merely because few were asked for."""
        few = self.effective_deals < min(FEW_EFFECTIVE_DEALS, self.deals / 2) or self.effective_deals < self.deals / 20
        return few and not self.every_layout

    @property
    def too_few_deals(self) -> bool:
        enough = _ENOUGH_FOR_A_CARD if self.question.history else _ENOUGH_FOR_A_CALL
        return self.deals < enough and not self.every_layout


TRUMPS_HELD, POINTS_HELD = marked("trumps"), marked("card points")
