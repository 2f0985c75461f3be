"""Explaining a choice. Every screen gets its lessons from here."""

from collections.abc import Collection

from manille.coach.comparison import compare
from manille.coach.ideas import cost_sentences, theme_and_idea
from manille.coach.lesson import Lesson
from manille.coach.paired_run import PairedRun
from manille.coach.sentences import sentence
from manille.game.play_models import DEFAULT_PLAY, is_fast
from manille.game.question import Question
from manille.search.findings import Findings
from manille.search.settings import Settings
from manille.search.simulation import Simulation, simulation

# Enough for a chance to be said in the same words on other deals. A user's bidding function is too slow for so many.
_DEALS_FOR_A_SECOND_LOOK, _DEALS_WITH_A_FUNCTION = 15_360, 1_920
# Cards differ less from one layout to the next than calls do, so fewer layouts show an idea.
_DEALS_FOR_A_CARD_LESSON = 3_072


def second_look(
    question: Question, settings: Settings, precision: float | None = None, suspects: Collection[str] | None = None
) -> Simulation:
    """Make the short simulation that explains a result, in which `club` stands in for any slow play model.

    The `suspects` are as for `simulation`.
    """
    deals = _DEALS_WITH_A_FUNCTION if settings.players.has_bidding_function else _DEALS_FOR_A_SECOND_LOOK
    return simulation(question, Settings(settings.players.with_fast_play(), deals, precision, settings.seed), suspects)


def lesson_run(look: Simulation, best: str, choice: str) -> PairedRun:
    """Play two choices on as many of a second look's layouts as a lesson needs."""
    if look.question.history:
        has_function = look.settings.players.has_bidding_function
        look = look.limited_to(_DEALS_WITH_A_FUNCTION if has_function else _DEALS_FOR_A_CARD_LESSON)
    return PairedRun.of(look, best, choice)


def lesson_against(
    look: Simulation, best: str, choice: str, *, play: str = DEFAULT_PLAY, with_cost: bool = True
) -> Lesson:
    """Why a choice is worse than `best`, as the model `play` found. A screen that states its cost leaves that out."""
    theme, idea = theme_and_idea(both := compare(lesson_run(look, best, choice)))
    said = [*idea.sentences, *(cost_sentences(both, idea) if with_cost else [])]
    if not is_fast(play):
        said.append(sentence("These reasons come from a table that plays like {play}.", play=DEFAULT_PLAY))
    return Lesson.of(choice, both.cost, theme, said)


def lesson_on(findings: Findings, look: Simulation, choice: str) -> Lesson:
    """Why not this choice? If it is no worse than the best, the lesson says so."""
    best = findings.options[0].choice
    if findings.option(choice).is_worse:
        return lesson_against(look, best, choice, play=findings.settings.play)
    level = sentence(
        "Nothing is better than {best}."
        if choice == best
        else "{best} and {choice} are equal: nothing can tell them apart."
        if findings.question.are_equal(best, choice)
        else "There is nothing to choose between {best} and {choice}: they are level.",
        best=best,
        choice=choice,
    )
    return Lesson.of(choice, findings.plain_cost(choice), None, [level])


def lesson_of(findings: Findings, look: Simulation, made: str | None = None) -> Lesson:
    """The lesson behind a verdict, against its rival. Once a choice is `made`, it is about that one."""
    best, rival = findings.options[0].choice, findings.rival
    if rival and rival.is_worse and not findings.option(made or best).is_worse:
        return lesson_against(look, made or best, rival.choice, play=findings.settings.play)
    if made and made != best:
        return lesson_on(findings, look, made)
    if rival:
        return lesson_on(findings, look, rival.choice)
    alike = sentence("Your cards are all equal here: nothing can tell them apart.")
    return Lesson.of(best, findings.plain_cost(best), None, [alike] if findings.options[1:] else [])
