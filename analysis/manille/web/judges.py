"""Telling whether a stored verdict was given by today's judge.

A judge is the set of fitted models that grades choices, and is known by their digest. Retraining makes a new one.
"""

from collections.abc import Collection

from manille.game.auction import opening
from manille.game.question import Question
from manille.game.rules import PRESETS, Rules
from manille.models.fitted import Models
from manille.web.house_rules import without_options
from manille.web.workers import JobRunner


class Judges:
    """Knows today's judge for each set of rules. Verdicts in a store of format 1 or 2 name none, and are all older."""

    def __init__(self, workers: JobRunner) -> None:
        self._workers, self._known = workers, dict[Rules, str]()

    def today(self, rules: Rules) -> str:
        """The digest of today's judge for these rules. For rules that are no preset, that may wait for a fit."""
        if rules not in self._known:
            if not _are_shipped(rules):
                self._workers.prepare(Question(0, opening(rules)))
            self._known[rules] = Models(rules).digest()
        return self._known[rules]

    def are_current(self, judges: Collection[str | None], rules: Rules) -> bool | None:
        """Whether these are all today's judge. It never waits: where models must first be fitted, it returns None."""
        if not judges or None in judges:
            return not judges
        if rules not in self._known and not _are_shipped(rules):
            return None
        return set(judges) == {self.today(rules)}


def _are_shipped(rules: Rules) -> bool:
    """Whether the players for these rules come with the package."""
    return without_options(rules) in PRESETS.values()
