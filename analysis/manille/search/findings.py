"""What an analysis found, as plain data."""

from dataclasses import dataclass
from typing import NamedTuple

from manille.engine.stats.estimate import Appraisal, Estimate, with_both_errors
from manille.game.facts import Fact
from manille.game.players import Seating
from manille.game.question import Question
from manille.search.settings import Settings
from manille.text.language import marked

# Choices this close, in points, are a matter of taste even when the deals can tell them apart.
NEAR_TIE = 0.1
# The same, as a chance of the manche.
NEAR_TIE_AT_EVENS = 0.0005
# Chances of the manche that no screen could tell apart. The points then decide.
SAME_CHANCE = 0.0001
# In points: what a card must lose to have an idea worth showing.
_WORTH_A_LESSON = 0.5


def manche_margin(chance: float) -> float:
    """The difference in the chance of the manche under which two choices are level on it.

    A point is worth most at an even score, and next to nothing once the manche is all but decided.
    """
    return max(NEAR_TIE_AT_EVENS * 4 * chance * (1 - chance), SAME_CHANCE)


@dataclass(frozen=True)
class Cost:
    """The expected points that one call or card loses against the best choice, with their interval."""

    best: str
    points: Estimate  # where the manche hangs on the choice, the points that would lose as much of it
    point_worth: float  # the chance of the manche that one of them stands for; 0 where they are plain points
    model_error: float = 0.0  # how far another training of `club` may put the points

    @property
    def lost(self) -> Appraisal:
        """The points with both their errors."""
        return Appraisal(*self.points, self.model_error)

    @property
    def manche(self) -> Appraisal | None:
        """The chance of the manche that it loses, or None if the cost is in plain points."""
        return self.lost.times(self.point_worth) if self.point_worth else None

    def is_at_least(self, points: float) -> bool:
        """Whether it costs so many points, and more than its two errors explain."""
        return self.points.value >= points and self.lost.exceeds()


def _with_its_errors(*columns: str) -> list[str]:
    """The names of these columns of an analysis, each followed by those of its two errors."""
    prefixes = {column: "" if column == "value" else f"{column}_" for column in columns}
    return [name for column, prefix in prefixes.items() for name in (column, f"{prefix}error", f"{prefix}model_error")]


_OPTION_COLUMNS = (
    *_with_its_errors("value", "gap"),
    *("win", "tie", "loss", "coinched"),
    *_with_its_errors("manche", "manche_gap", "match", "counted_gap"),
)


@dataclass(frozen=True)
class Option:
    """One row of an analysis: a call or card, its expected score, its gap to the best, and its chances."""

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
    counted_gap: float | None = None  # at a score: the gap without any points beyond the end of the manche
    counted_gap_error: float = 0
    # Each `error` above is of the sampling alone. These say how far another training of `club` may put the figure.
    model_error: float = 0.0
    gap_model_error: float = 0.0
    manche_model_error: float = 0.0
    manche_gap_model_error: float = 0.0
    match_model_error: float = 0.0
    counted_gap_model_error: float = 0.0

    def appraisal(self, column: str) -> Appraisal:
        """One of its figures with both errors, by the name of its column, such as `value` or `manche_gap`."""
        return Appraisal(*(getattr(self, name) for name in _with_its_errors(column)))

    @property
    def worth(self) -> Appraisal:
        """What ranks the choices: its points or, at a score, its chance of the manche."""
        return self.appraisal("value" if self.manche is None else "manche")

    @property
    def points_behind(self) -> Appraisal:
        """Its gap to the best in the points that count."""
        return self.appraisal("gap" if self.counted_gap is None else "counted_gap")

    @property
    def behind(self) -> Appraisal:
        """Its gap to the best in what ranks the choices: points or, at a score, the chance of the manche."""
        return self.appraisal("gap" if self.manche is None else "manche_gap")

    @property
    def ties_with_best(self) -> bool:
        """Whether it trails the best by less than its two errors explain, or by too little to mind."""
        margin = NEAR_TIE if self.manche is None else manche_margin(self.manche)
        return not self.behind.exceeds(margin)

    @property
    def is_worse(self) -> bool:
        """Whether it really loses anything. At a score, a choice that ties for the manche can still lose points."""
        return not self.ties_with_best or self.points_behind.exceeds(NEAR_TIE)

    def columns(self) -> dict[str, float]:
        """Its figures by column, without those that don't apply: `manche_error` goes with `manche`, and so on."""
        absent = tuple(name for name, value in vars(self).items() if value is None)
        return {name: getattr(self, name) for name in _OPTION_COLUMNS if not name.startswith(absent)}


@dataclass(frozen=True)
class Clue:
    """What a hidden hand holds on average, given the calls and cards, beside what chance alone would give it."""

    seat: int
    subject: str  # "trumps", "card points", or a card, whose average is then the chance of holding it
    average: Estimate
    by_chance: float


@dataclass(frozen=True)
class Tell:
    """How likely a fact about a hidden hand has become, given the calls and cards, and how likely it is by chance."""

    fact: Fact
    chance: Estimate
    by_chance: float


@dataclass(frozen=True)
class Findings:
    """The result of analysing one decision, as plain data: each choice's value, and how many deals it rests on."""

    question: Question
    settings: Settings
    options: tuple[Option, ...]  # best first
    layouts: int  # how many the rules and the facts allow
    strange_calls: bool
    deals: int
    effective_deals: float
    complete: bool
    every_layout: bool = False  # each was played, instead of a sample
    seeming_novices: tuple[int, ...] = ()  # seats that were played out as novices, because of their cards so far
    saved_judge: str | None = None  # if it comes from a file: the digest of its judge, or "" if the file names none
    clues: tuple[Clue, ...] = ()
    tells: tuple[Tell, ...] = ()  # the few that say most

    @property
    def predates_model_errors(self) -> bool:
        """Whether it was saved by a release that measured no model error, and so is shown with that one's digits."""
        return self.saved_judge == ""

    @property
    def level_with_best(self) -> tuple[Option, ...]:
        """The best choice, and those that tie with it."""
        return tuple(option for option in self.options if option.ties_with_best)

    @property
    def rival(self) -> Option | None:
        """The choice that the best is explained against: the nearest that really differs, if any does.

        Any two calls differ. A card that loses next to nothing has no idea to show, if another loses more.
        """
        best, *others = self.options
        if not self.question.history:
            return others[0]
        worse = [other for other in others if other.is_worse]
        telling = [other for other in worse if abs(other.points_behind.value) >= _WORTH_A_LESSON]
        differing = [other for other in others if not self.question.are_equal(best.choice, other.choice)]
        return next(iter(telling or worse or differing), None)

    def plain_cost(self, choice: str) -> Cost:
        """The points that a choice trails the best by, as a cost."""
        gap, error, model_error = self.option(choice).points_behind
        return Cost(self.options[0].choice, Estimate(max(gap, 0.0), error), 0, model_error)

    def option(self, choice: str) -> Option:
        return next(option for option in self.options if option.choice == choice)


class Case(NamedTuple):
    """One version of a question in a comparison, and who sits at the table in it."""

    question: Question
    players: Seating


class Change(NamedTuple):
    """How much more a choice is worth in one case than in the first: in points, and in the chance of the manche."""

    points: Appraisal
    manche: Appraisal | None  # None unless both cases have a score


class CaseFindings(NamedTuple):
    """What was found in one case of a comparison."""

    findings: Findings
    changes: dict[str, Change]  # for each choice that the first case has too
    change_of_best: Change  # of its best choice, from the first case's best


TRUMPS_HELD, POINTS_HELD = marked("trumps"), marked("card points")
MANCHE_COST_COLUMNS = tuple(with_both_errors(manche_cost=None))


def cost_cells(cost: Cost, at_a_score: bool) -> dict[str, object]:
    """Spread a cost over the columns of a table: the best choice, the points and, at a score, the manche."""
    manche = with_both_errors(manche_cost=cost.manche or Appraisal(0.0, 0.0)) if at_a_score else {}
    return {"best": cost.best, **with_both_errors(cost=cost.lost), **manche}
