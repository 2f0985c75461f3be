"""From recorded deals to a `Player` for each name in them."""

import collections
from collections.abc import Sequence

from manille.deals.table import RecordedDeal
from manille.engine.runner import all_results
from manille.game.cards import SEATS
from manille.game.players import Player, Record
from manille.game.question import Question
from manille.models.fitted import Models, fit_beforehand
from manille.people.leanings import Call, fit_leanings
from manille.people.skill import Regrets, fit_skill, regrets_in
from manille.text.language import say

# A file then holds the very player that was fitted, in figures that can be read.
_DECIMALS = 2


def _known_seats(record: RecordedDeal) -> dict[int, str]:
    """The name in each seat whose hand is known, since only such a hand tells anything of its owner."""
    return {seat: name for seat, name in enumerate(record.players or SEATS) if record.deal.hands[seat]}


def _calls_by_name(records: Sequence[RecordedDeal]) -> dict[str, list[Call]]:
    calls = collections.defaultdict(list)
    for record in records:
        deal, names = record.deal, _known_seats(record)
        for step, (before, call) in enumerate(deal.auction.steps):
            if before.seat in names and deal.is_sure_of(step):
                calls[names[before.seat]].append(
                    (Question(deal.hands[before.seat], before, standing=deal.standing), call)
                )
    return calls


def _regrets_by_name(records: Sequence[RecordedDeal]) -> dict[str, list[Regrets]]:
    regrets = collections.defaultdict(list)
    for rules in dict.fromkeys(record.deal.rules for record in records if record.deal.played):
        played = [record for record in records if record.deal.rules == rules and record.deal.played]
        for record, sums in zip(played, regrets_in([each.deal for each in played], Models(rules).club()), strict=True):
            for seat, name in _known_seats(record).items():
                regrets[name].append(Regrets(*sums[seat]))
    return regrets


def learn_players(records: Sequence[RecordedDeal], threads: int = 1) -> dict[str, Player]:
    """Fits a `Player` to the calls and cards of each name in the deals."""
    fit_beforehand((record.deal for record in records), threads)
    counts = collections.Counter(name for record in records for name in _known_seats(record).values())
    calls, regrets = _calls_by_name(records), _regrets_by_name(records)

    def learn(name: str) -> Player:
        traits = fit_leanings(calls.get(name, [])) | {"skill": fit_skill(regrets.get(name, []))}
        values, errors = (
            {trait: round(figures[part], _DECIMALS) + 0.0 for trait, figures in traits.items()} for part in range(2)
        )
        return Player(**values, record=Record(name, counts[name], errors))  # type: ignore[arg-type]

    return dict(zip(counts, all_results(say("Learning the players"), learn, list(counts), threads), strict=True))
