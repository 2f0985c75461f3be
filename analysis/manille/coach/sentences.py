"""A coach's sentences, with figures rounded as a person would say them. They get a language only when shown."""

import bisect
import math
from dataclasses import dataclass
from typing import NamedTuple

from manille.display.words import doing
from manille.game.auction import CALLS
from manille.game.cards import Card
from manille.text.language import capitalised, marked, say

# Each wording, with the chance up to which it is used. The steps are wide, so that other deals give the same words.
_HOW_OFTEN = {
    marked("never"): 0.0005,
    marked("almost never"): 0.04,
    marked("one time in ten"): 0.15,
    marked("one time in five"): 0.265,
    marked("one time in three"): 0.415,
    marked("half the time"): 0.585,
    marked("two times in three"): 0.735,
    marked("four times in five"): 0.85,
    marked("nine times in ten"): 0.96,
    marked("almost always"): 0.9995,
    marked("every time"): math.inf,
}
_NUMBERS = (
    marked("none"),
    marked("one"),
    marked("two"),
    marked("three"),
    marked("four"),
    marked("five"),
    marked("six"),
    marked("seven"),
    marked("eight"),
)
_LEAST_CONTRAST = 0.1


@dataclass(frozen=True)
class Odds:
    """A chance, which prints in words such as `two times in three`."""

    value: float

    def covers(self, chance: float) -> bool:
        """Whether that chance would be said in the same words."""
        return Odds(chance).step == self.step

    @property
    def step(self) -> int:
        """Which of the wordings, from `never` up, this chance gets."""
        return bisect.bisect(list(_HOW_OFTEN.values()), self.value)

    def __str__(self) -> str:
        return say(list(_HOW_OFTEN)[self.step])


@dataclass(frozen=True)
class About:
    """An estimate, which prints as whole numbers: `about 5`, or `4 or 5` where its interval spans the two."""

    value: float
    error: float

    @property
    def _whole_ends(self) -> tuple[int, int]:
        return max(round(self.value - self.error), 0), round(self.value + self.error)

    def covers(self, value: float) -> bool:
        return self._whole_ends[0] <= round(value) <= self._whole_ends[1]

    def __str__(self) -> str:
        low, high = self._whole_ends
        return say(
            "about {low}" if low == high else "{low} or {high}" if high == low + 1 else "{low} to {high}",
            low=low,
            high=high,
        )


class Length(About):
    """A rough number of trumps, which prints in words and with its noun."""

    @property
    def _whole_ends(self) -> tuple[int, int]:
        low, high = super()._whole_ends
        return Count(low), Count(high)

    def __str__(self) -> str:
        low, high = self._whole_ends
        if not low:
            return say("one trump at most" if high else "probably no trump")
        return say("{amount} {count:|trump|trumps}", amount=super().__str__(), count=high)


class Points(About):
    """A rough number of points, which prints with its unit."""

    def covers(self, value: float) -> bool:
        return value < 1.5 if self._whole_ends[0] == 0 and self._whole_ends[1] <= 1 else super().covers(value)

    def __str__(self) -> str:
        low, high = self._whole_ends
        if low == 0 and high <= 1:
            return say("a point at most" if high else "less than a point")
        if low == high == 1:
            return say("about a point")
        return say("{amount} points", amount=super().__str__())


class Count(int):
    """A number of cards or tricks, which prints as a word."""

    def __format__(self, spec: str) -> str:
        return super().__format__(spec) if spec else say(_NUMBERS[self])


@dataclass(frozen=True)
class Translated:
    """A few words from the catalogue, which get their language with the sentence."""

    message: str

    def __str__(self) -> str:
        return say(self.message)


@dataclass(frozen=True)
class Doing:
    """A call or card as the subject of a sentence: `naming hearts`."""

    choice: str

    def __str__(self) -> str:
        return doing(self.choice) if self.choice in CALLS else say("playing {card}", card=self.choice)


class Sentence(NamedTuple):
    """An English template from the catalogue, and what goes into it."""

    message: str
    details: dict[str, object]

    @property
    def figures(self) -> list[Odds | About]:
        """The details that are estimates: chances and rough numbers."""
        return [detail for detail in self.details.values() if isinstance(detail, Odds | About)]

    def __str__(self) -> str:
        return capitalised(say(self.message, **self.details))


def sentence(message: str, /, **details: object) -> Sentence:
    return Sentence(message, details)


def contrast(message: str, /, more: float, less: float, **details: object) -> Sentence | None:
    """A sentence that sets one chance against another; None unless the first is greater, in words too."""
    if more - less < _LEAST_CONTRAST or Odds(more).covers(less):
        return None
    return Sentence(message, {"more": Odds(more), "less": Odds(less), **details})


class Idea(NamedTuple):
    """Why one choice beats another, in a coach's sentences: the advice first, and then what bears it out."""

    advice: Sentence
    evidence: Sentence | None = None
    card: Card | None = None  # the one whose fate shows the idea, if there is one
    remark: Sentence | None = None
    preface: tuple[Sentence, ...] = ()  # what must be known for the advice to make sense

    def after(self, *preface: Sentence) -> "Idea":
        """The same idea, with these sentences said first."""
        return self._replace(preface=(*preface, *self.preface))

    @property
    def sentences(self) -> list[Sentence]:
        return [each for each in (*self.preface, self.advice, self.evidence, self.remark) if each]
