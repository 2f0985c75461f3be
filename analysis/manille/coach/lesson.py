"""What the coach says about one choice, as plain data that can be stored and shown in any language."""

from collections.abc import Sequence
from dataclasses import dataclass

from manille.coach.sentences import Sentence
from manille.engine.stats.estimate import Estimate
from manille.game.facts import Fact
from manille.search.findings import Cost
from manille.text.language import ENGLISH, current_language, speaking
from manille.text.reading import LANGUAGES


@dataclass(frozen=True)
class Lesson:
    """Why one choice is worse than another, or that the two are level: the theme, and the coach's sentences."""

    choice: str
    cost: Cost  # against its `best`, on the layouts that the sentences rest on
    theme: str | None  # None where the two are level
    texts: dict[str, str]  # by language

    @classmethod
    def of(cls, choice: str, cost: Cost, theme: str | None, sentences: Sequence[Sentence]) -> "Lesson":
        """A lesson whose sentences are put into every language."""
        texts = {}
        for lang in LANGUAGES:
            with speaking(lang):
                texts[lang] = " ".join(map(str, sentences))
        return cls(str(choice), cost, theme, texts)

    def __str__(self) -> str:
        return self.texts.get(current_language(), self.texts[ENGLISH])


@dataclass(frozen=True)
class Reason:
    """A fact about a hidden hand, its chance, and the advised choice's lead over its rival if it holds and if not."""

    fact: Fact
    chance: Estimate
    gain_if: Estimate
    gain_else: Estimate


@dataclass(frozen=True)
class TrickReason:
    """How the advised card and its rival compare on the trick under way: who takes it, and with how many points."""

    wins: Estimate  # the chance that the player's side takes it after the advised card
    rival_wins: Estimate
    gain: Estimate  # in the points that his side gets from this trick


@dataclass(frozen=True)
class Reasons:
    """Why one choice beats another: the facts about hidden hands on which the gap turns, and the current trick."""

    best: str
    rival: str
    by_manche: bool  # whether gains are chances of the manche, or points
    facts: tuple[Reason, ...]  # strongest first
    trick: TrickReason | None
