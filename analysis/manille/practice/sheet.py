"""Problems as rows, and as a screen."""

from collections.abc import Sequence
from typing import NamedTuple

from manille.coach.themes import TITLES
from manille.display.screen import CommandResult, HandOfCards, Lines, Paragraph
from manille.display.situation import action, score_lines, situation
from manille.display.words import run_line, seat_name
from manille.engine.stats.estimate import with_both_errors
from manille.game.auction import CALLS
from manille.game.cards import SEATS, dotted, listed
from manille.game.question import Question
from manille.practice.finding import Problem
from manille.practice.kinds import kind_of
from manille.practice.maxims import is_near_miss
from manille.text.language import any_in_words, say, terms, translated


class ProblemSet(NamedTuple):
    """Problems that were found together, with the theme that was asked for and the seed that finds them again."""

    problems: Sequence[Problem]
    theme: str | None
    seed: int


def _is_near_miss(problem: Problem, theme: str | None) -> bool:
    return theme is not None and is_near_miss(problem.deal.question(), problem.lesson, theme)


def problem_rows(found: ProblemSet) -> list[dict[str, object]]:
    """A row for each problem, for a frame, JSON or CSV."""
    rows = []
    for problem in found.problems:
        deal, lesson = problem
        question = deal.question()
        score = deal.standing.score_for(question.seat)
        row: dict[str, object] = {
            "hand": dotted(question.hand),
            "after": str(deal.auction),
            "played": listed(deal.played),
        }
        row |= {"best": lesson.cost.best, "theme": found.theme or lesson.theme, "why": str(lesson)}
        row |= {"kind": kind_of(question), "tempting": lesson.choice, **with_both_errors(cost=lesson.cost.lost)}
        row |= {"score": "{}-{}".format(*score)} if score else {}
        rows.append(row | {"near_miss": _is_near_miss(problem, found.theme), "seed": found.seed})
    return rows


def near_miss_line(theme: str) -> str:
    return say("A near miss: this looks like “{idea}”, but it isn't.", idea=translated(TITLES[theme]))


def near_miss_lines(problem: Problem, theme: str | None) -> list[str]:
    """A line that says so, if the problem is a near miss for the theme that was asked for."""
    return [near_miss_line(theme)] if theme and _is_near_miss(problem, theme) else []


def answer_line(right: Sequence[str], wrong: str, theme: str | None) -> str:
    """A problem's answer in one line: every right choice, the wrong one that it warns of, and the idea."""
    advice = " / ".join(map(action, right)) if wrong in CALLS else action(any_in_words(list(right)))
    line = say("{action}, not {choice}.", action=advice, choice=wrong)
    return f"{line} · {translated(TITLES[theme])}" if theme else line


def _who_played_what(question: Question) -> list[str]:
    seats = question.history.seats if question.history else ()
    cards = [f"{seat_name(seat)} {terms(card)}" for seat, card in zip(seats, question.played, strict=True)]
    tricks = (cards[start : start + len(SEATS)] for start in range(0, len(cards), len(SEATS)))
    return [
        say("Trick {number}: {cards}.", number=number, cards=", ".join(trick)) for number, trick in enumerate(tricks, 1)
    ]


def _question(number: int, problem: Problem) -> Paragraph:
    question = problem.deal.question()
    asked = say("Which card?" if question.history else "Which call?")
    lines = [situation(question)[0], *_who_played_what(question), *score_lines(question)]
    return [Lines([f"{number}. {asked}"], "bold"), HandOfCards(question.hand), Lines(lines)]


def _answer(number: int, problem: Problem, theme: str | None) -> Paragraph:
    question, lesson = problem.deal.question(), problem.lesson
    right = [choice for choice in question.choices if question.are_equal(lesson.cost.best, choice)]
    title = f"{number}. {answer_line(right, lesson.choice, lesson.theme)}"
    return [Lines([title], "bold"), Lines([*near_miss_lines(problem, theme), str(lesson)])]


def problems_result(found: ProblemSet, *, with_answers: bool) -> CommandResult:
    """What `manille problems` prints, in each format."""
    numbered = list(enumerate(found.problems, 1))
    screen = [_question(*each) for each in numbered]
    if with_answers:
        screen += [[Lines([say("Answers")], "headline")], *(_answer(*each, found.theme) for each in numbered)]
    screen.append([Lines([run_line(found.problems[0].deal.rules, None, seed=found.seed)], "small")])
    return CommandResult(screen, {"seed": found.seed, "problems": (rows := problem_rows(found))}, rows)
