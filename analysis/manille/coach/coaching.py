"""Explaining a choice. Every screen gets its lessons from here."""

from dataclasses import replace

from manille.coach.comparison import compare
from manille.coach.ideas import cost_sentences, theme_and_idea
from manille.coach.lesson import Lesson
from manille.coach.sentences import Sentence, sentence
from manille.engine.beliefs.posterior import EveryLayout, KeptDeals
from manille.engine.stats.estimate import Estimate
from manille.game.play_models import DEFAULT_PLAY, is_fast
from manille.game.question import Question
from manille.search import running
from manille.search.findings import Cost, Findings, Option
from manille.search.settings import Settings
from manille.search.simulation import Simulation

# In points.
_WORTH_A_LESSON = 0.5


def simulation_for_lessons(question: Question, settings: Settings) -> Simulation:
    short = settings.for_a_card_lesson() if question.history else settings.for_a_second_look()
    return running.simulation(question, short)


def kept_for_a_lesson(simulation: Simulation) -> Simulation:
    """What `simulation_for_lessons` would give for a card, from a fast one that has drawn the layouts already."""
    settings, posterior = simulation.settings.for_a_card_lesson(), simulation.posterior
    if isinstance(posterior, EveryLayout):
        return replace(simulation, settings=replace(settings, deals=posterior.whole_rounds(settings.deals)))
    return replace(simulation, settings=settings, posterior=KeptDeals(posterior, settings.deals))


def are_equal(question: Question, one: str, other: str) -> bool:
    """Whether nothing can tell two choices apart."""
    equals = question.lowest_equals
    return equals.get(one, one) == equals.get(other, other)


def lesson_against(
    question: Question,
    settings: Settings,
    best: str,
    choice: str,
    *,
    with_cost: bool = True,
    kept: Simulation | None = None,
) -> Lesson:
    """Why a choice that is known to be worse than `best` is so. A screen that states its cost can leave that out."""
    both = compare(kept or simulation_for_lessons(question, settings), best, choice)[0]
    theme, idea = theme_and_idea(both)
    said = [*idea.sentences, *(cost_sentences(both, idea) if with_cost else [])]
    if not is_fast(settings.play):
        said.append(sentence("These reasons come from a table that plays like {play}.", play=DEFAULT_PLAY))
    return Lesson.of(choice, both.cost, theme, said)


def _no_difference(question: Question, best: Option, other: Option) -> Sentence:
    if other is not best:
        return sentence(
            "{best} and {choice} are equal: nothing can tell them apart."
            if are_equal(question, best.choice, other.choice)
            else "There is nothing to choose between {best} and {choice}: they are level.",
            best=best.choice,
            choice=other.choice,
        )
    return sentence("Nothing is better than {best}.", best=best.choice)


def lesson_on(findings: Findings, choice: str) -> Lesson:
    """Why not this choice? If it is no worse than the best, the lesson says so."""
    best, other = findings.options[0], findings.option(choice)
    if other.is_worse:
        return lesson_against(findings.question, findings.settings, best.choice, choice)
    cost = Cost(best.choice, Estimate(max(other.gap, 0.0), other.gap_error), 0)
    return Lesson.of(choice, cost, None, [_no_difference(findings.question, best, other)])


def _nearest_that_differs(findings: Findings) -> Option | None:
    """Any two calls differ. A card that loses next to nothing has no idea to show, if another loses more."""
    if not findings.question.history:
        return next((option for option in findings.options[1:2] if option.is_worse), None)
    worse = [option for option in findings.options if option.is_worse]
    return next((option for option in worse if abs(option.gap) >= _WORTH_A_LESSON), worse[0] if worse else None)


def lesson_of(findings: Findings, made: str | None = None) -> Lesson:
    """The verdict against the nearest choice that really differs. Once a choice is `made`, it is about that one."""
    best = findings.options[0].choice
    if made and findings.option(made).is_worse:
        return lesson_on(findings, made)
    if rival := _nearest_that_differs(findings):
        return lesson_against(findings.question, findings.settings, made or best, rival.choice)
    if made and made != best:
        return lesson_on(findings, made)
    others = [option.choice for option in findings.options[1:]]
    if differing := [other for other in others if not are_equal(findings.question, best, other)]:
        return lesson_on(findings, differing[0])
    alike = sentence("Your cards are all equal here: nothing can tell them apart.")
    return Lesson.of(best, lesson_on(findings, best).cost, None, [alike] if others else [])
