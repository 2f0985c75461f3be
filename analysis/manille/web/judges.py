"""Which judge gives today's verdicts, and whether a stored one is his. A judge is known by his models' digest."""

from collections.abc import Collection

from manille.game.auction import opening
from manille.game.question import Question
from manille.game.rules import PRESETS, Rules
from manille.models.fitted import Models
from manille.web.house_rules import without_options
from manille.web.workers import JobRunner


class Judges:
    """Names today's judge for each set of rules. The verdicts of formats 1 and 2 name none, and are all older."""

    def __init__(self, workers: JobRunner) -> None:
        self._workers, self._known = workers, dict[Rules, str]()

    def today(self, rules: Rules) -> str:
        """Today's judge for these rules. For rules that are no preset, his models may first have to be fitted."""
        if rules not in self._known:
            if not _are_shipped(rules):
                self._workers.prepare(Question(0, opening(rules)))
            self._known[rules] = Models(rules).digest()
        return self._known[rules]

    def are_current(self, judges: Collection[str | None], rules: Rules) -> bool | None:
        """Whether these are all today's judge, or None if only a fit could tell. It never waits for one."""
        if not judges or None in judges:
            return not judges
        if rules not in self._known and not _are_shipped(rules):
            return None
        return set(judges) == {self.today(rules)}


def _are_shipped(rules: Rules) -> bool:
    """Whether the players for these rules come with the package."""
    return without_options(rules) in PRESETS.values()
