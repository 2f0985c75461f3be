"""What a comparison found, as plain data and as rows."""

from collections.abc import Iterable
from typing import NamedTuple

from manille.display.situation import circumstance_cells, circumstances
from manille.engine.stats.estimate import Appraisal, with_both_errors
from manille.game.cards import Card
from manille.search.findings import CaseFindings, Change, Option
from manille.text.language import say


class Compared(NamedTuple):
    """One case of a comparison, with the card that stands in the place of the varied one, if there is such."""

    found: CaseFindings
    card: Card | None

    @property
    def best(self) -> Option:
        return self.found.findings.options[0]

    @property
    def phrases(self) -> dict[str, str]:
        """What the case is of, in a few words for each thing that can be varied."""
        findings = self.found.findings
        swap = {"card": say("with {card}", card=self.card)} if self.card else {}
        return circumstances(findings.question, findings.settings.players) | swap

    def label(self, keys: Iterable[str]) -> str:
        """The words that tell it from the other cases, by these keys."""
        return ", ".join(self.phrases.get(key) or say("with nothing given") for key in keys)


class Cases(NamedTuple):
    """All the cases of a comparison, in order, and the keys that were varied."""

    keys: tuple[str, ...]
    cases: list[Compared]

    @property
    def by_manche(self) -> bool:
        """Whether every case has a score, so that they can be compared by the chance of the manche."""
        return all(case.best.manche is not None for case in self.cases)

    @property
    def complete(self) -> bool:
        return self.cases[0].found.findings.complete

    @property
    def shared(self) -> dict[str, str]:
        """The phrases for all that is not varied. A hand of which one card is swapped is named as it is."""
        return {key: words for key, words in self.cases[0].phrases.items() if key not in self.keys}

    def worth(self, option: Option) -> Appraisal:
        """A choice's figure in the measure that all cases have."""
        return option.appraisal("manche" if self.by_manche else "value")

    def amount(self, change: Change) -> Appraisal:
        """A change in the measure that all cases have: the chance of the manche, or else points."""
        return change.manche if self.by_manche and change.manche else change.points

    def rows(self) -> list[dict[str, object]]:
        """A row for each case and choice. All have the same columns, of which some may be empty."""
        rows: list[dict[str, object]] = []
        for number, (found, card) in enumerate(self.cases):
            findings, at_a_score = found.findings, found.findings.question.standing.score is not None
            cells = circumstance_cells(findings.question, findings.settings.players) | (
                {"card": str(card)} if card else {}
            )
            for option in findings.options:
                points, manche = found.changes.get(option.choice) or (None, None)
                figures = {name: option.columns()[name] for name in ("value", "error", "model_error")}
                figures |= with_both_errors(change=points) | option.columns()  # type: ignore[arg-type]
                rows.append(
                    {"case": number, **{key: cells[key] for key in self.keys}, "hand": cells["hand"]}
                    | {"choice": option.choice, "best": option is findings.options[0], **figures}
                    | (with_both_errors(manche_change=manche) if at_a_score else {})
                    | cells
                )
        blank = dict.fromkeys(name for row in sorted(rows, key=len, reverse=True) for name in row)
        return [blank | row for row in rows]
