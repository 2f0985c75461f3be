"""Several cases of one question, played on the same deals as far as they can be, and what changes between them."""

import itertools
import math
from collections.abc import Hashable, Sequence
from dataclasses import replace

from manille.engine.beliefs.posterior import BLOCK, RARE, EveryLayout
from manille.engine.beliefs.sharing import BLOCKS_KEPT, Sharer, shared_deals
from manille.engine.runner import all_results
from manille.engine.stats.estimate import MIN_DEALS, Appraisal
from manille.engine.stats.members import model_error_between
from manille.engine.watch import Report, task
from manille.models.fitted import fit_beforehand
from manille.search.findings import Case, CaseFindings, Change
from manille.search.races import ChoiceRace, play_up_to
from manille.search.settings import Settings
from manille.search.simulation import Simulation, belief_of, simulation
from manille.search.stakes import MANCHE, VALUE
from manille.search.totals import shares_done, value_of
from manille.search.values import findings_of
from manille.text.language import say

# With a fixed number of deals, the cases still advance together, so that an interrupt leaves something of each.
_GROWTH = 8


def _family(ready: Simulation) -> Hashable | None:
    """A key that is equal for simulations which can share their deals; None for one that needs a sampler of its own."""
    question, pack = ready.question, ready.belief.layouts.pack
    if question.played or ready.posterior.chance < RARE:
        return None
    # Facts and an unshuffled pack would not survive an exchange of cards.
    hand = question.hand if question.facts or pack else None
    return question.auction.calls, question.seat, question.facts, pack, hand


def _sharing_their_deals(simulations: Sequence[Simulation]) -> list[Simulation]:
    """The same simulations, with one run of deals for each family."""
    shared = [ready.with_controls() for ready in simulations]
    families: dict[Hashable, list[int]] = {}
    for number, ready in enumerate(simulations):
        families.setdefault(_family(ready), []).append(number)
    for family in (numbers for key, numbers in families.items() if key and numbers[1:]):
        members = [simulations[number] for number in family]
        sharers = [
            Sharer(belief_of(one.question, one.settings), one.question.hand, one.posterior.chance) for one in members
        ]
        for number, deals in zip(family, shared_deals(sharers, members[0].settings.seed), strict=True):
            shared[number] = replace(shared[number], posterior=deals)
    return shared


def _shares_done(race: ChoiceRace, precision: float) -> dict[str, float]:
    """For each choice that is still running, the deals played as a share of those that it needs."""
    question = race.simulation.question
    shares = shares_done(race, question, precision) if race.running else {}
    return {question.choices[choice]: share for choice, share in shares.items()}


def _in_whole_rounds(ready: Simulation, deals: int) -> int:
    """Round a number of deals up to whole rounds of this simulation's, within its limit."""
    source = ready.posterior
    stop = source.whole_rounds(deals) if isinstance(source, EveryLayout) else deals + -deals % ready.deals_a_round
    return min(stop, ready.settings.deals)


def _next_look(races: Sequence[ChoiceRace], played: int, settings: Settings) -> tuple[int, float]:
    """How many deals to have played next, or 0 to stop, and a guess at how many in all.

    A choice is dropped only once it is precise in every case, since equal runs have the sharpest differences.
    """
    first, most = races[0].simulation, played + BLOCKS_KEPT * BLOCK
    if settings.precision is None:
        wanted = min(max(_GROWTH * played, min(first.deals_a_chunk, BLOCK)), most, settings.deals)
        return wanted if wanted > played else 0, settings.deals
    if not played:
        return first.next_look(0), math.inf
    shares: dict[str, float] = {}
    for choice, share in itertools.chain(*(_shares_done(race, settings.precision).items() for race in races)):
        shares[choice] = min(share, shares.get(choice, 1))
    if not (unsettled := {choice: share for choice, share in shares.items() if share < 1}):
        return 0, played
    for race in races:
        race.keep([choice for choice in race.running if race.simulation.question.choices[choice] in unsettled])
    return min(first.next_look(played, max(unsettled.values())), most), played / min(unsettled.values())


def _run(races: Sequence[ChoiceRace], settings: Settings, report: Report) -> None:
    def progress(share: float) -> None:
        report((played + (stop - played) * share) / max(expected, stop))

    played = 0
    while (look := _next_look(races, played, settings))[0]:
        stop, expected = look
        stops = {race: _in_whole_rounds(race.simulation, stop) for race in races if race.running}
        play_up_to({race: own for race, own in stops.items() if own > race.deals}, settings.threads, progress)
        played = stop
    report(1)


def _difference(one: ChoiceRace, choice: str, first: ChoiceRace, its_choice: str, measure: int) -> Appraisal:
    """How far a choice's mean in one case lies above a choice's in the first."""
    if (one, choice) == (first, its_choice):
        return Appraisal(0.0, 0.0)
    row, its_row = one.simulation.question.choices.index(choice), first.simulation.question.choices.index(its_choice)
    mine, theirs = one.total_of(row), first.total_of(its_row)
    own, other = value_of(one, row, measure), value_of(first, its_row, measure)
    # Where every layout is played, the luck of the layouts is in neither interval, and so none of it is shared.
    is_listed = any(isinstance(each.simulation.posterior, EveryLayout) for each in (one, first))
    together = 0 if is_listed else mine.by_batch[measure].correlation(row, theirs.by_batch[measure], its_row)
    error = math.sqrt(max(own.error**2 + other.error**2 - 2 * together * own.error * other.error, 0))
    members = (mine.member_means(row, measure), theirs.member_means(its_row, measure))
    return Appraisal(own.value - other.value, error, model_error_between(*members, error))


def _change(one: ChoiceRace, choice: str, first: ChoiceRace, its_choice: str) -> Change:
    at_scores = all(each.simulation.question.standing.score for each in (one, first))
    manche = _difference(one, choice, first, its_choice, MANCHE) if at_scores else None
    return Change(_difference(one, choice, first, its_choice, VALUE), manche)


def side_by_side(cases: Sequence[Case], settings: Settings) -> list[CaseFindings]:
    """Value every choice in every case. An interrupt gives what was found so far, once each case has begun."""
    fit_beforehand((case.question for case in cases), settings.threads)
    each = replace(settings, threads=max(settings.threads // len(cases), 1))

    def made_ready(case: Case) -> Simulation:
        return simulation(case.question, replace(each, players=case.players))

    simulations = _sharing_their_deals(all_results(say("Dealing hands"), made_ready, cases, settings.threads))
    races, complete = [ChoiceRace(ready, in_full=True, batched=True) for ready in simulations], True
    try:
        with task(say("Playing deals")) as report:
            _run(races, settings, report)
    except KeyboardInterrupt:
        if any(race.deals < MIN_DEALS for race in races):
            raise
        complete = False
    found = [findings_of(race, complete) for race in races]
    first, first_choices, first_best = races[0], found[0].question.choices, found[0].options[0].choice
    return [
        CaseFindings(
            findings,
            {each: _change(one, each, first, each) for each in findings.question.choices if each in first_choices},
            _change(one, findings.options[0].choice, first, first_best),
        )
        for one, findings in zip(races, found, strict=True)
    ]
