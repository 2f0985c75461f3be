"""What an analysis found, as plain data."""

from dataclasses import dataclass

from manille.game.question import Question
from manille.game.settings import Settings
from manille.study.tally import Estimate

# Choices this close, in points, are a matter of taste even when the deals can tell them apart.
NEAR_TIE = 0.1
FEW_EFFECTIVE_DEALS = 1000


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

    def columns(self) -> dict[str, float]:
        return {name: value for name, value in vars(self).items() if isinstance(value, float)}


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
    deals: int
    effective_deals: float
    complete: bool

    @property
    def level_with_best(self) -> tuple[Option, ...]:
        """The best choice, and those that tie with it."""
        return tuple(option for option in self.options if option.gap <= max(option.gap_error, NEAR_TIE))

    @property
    def few_effective_deals(self) -> bool:
        """Few, and not merely because few were asked for."""
        return self.effective_deals < min(FEW_EFFECTIVE_DEALS, self.deals / 2) or self.effective_deals < self.deals / 20
