"""What the coach says about one choice, as plain data that can be stored and shown in any language."""

from collections.abc import Sequence
from dataclasses import dataclass

from manille.coach.sentences import Sentence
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
        texts = {}
        for lang in LANGUAGES:
            with speaking(lang):
                texts[lang] = " ".join(map(str, sentences))
        return cls(str(choice), cost, theme, texts)

    def __str__(self) -> str:
        return self.texts.get(current_language(), self.texts[ENGLISH])
