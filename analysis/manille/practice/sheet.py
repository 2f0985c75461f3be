"""Problems as rows, as a screen, and as a sheet to print."""

from collections.abc import Sequence
from pathlib import Path

from manille.coach.themes import TITLES
from manille.display.html import rendered
from manille.display.screen import CommandResult, HandOfCards, Lines, Paragraph
from manille.display.situation import action, situation
from manille.display.words import run_line
from manille.engine.stats.estimate import with_both_errors
from manille.game.cards import dotted, listed
from manille.game.standing import for_seat
from manille.practice.finding import Problem
from manille.practice.kinds import kind_of
from manille.storage.files import writing
from manille.text.language import say


def problem_rows(problems: Sequence[Problem]) -> list[dict[str, object]]:
    rows = []
    for deal, lesson in problems:
        question, score = deal.question(), deal.standing.score
        row: dict[str, object] = {
            "hand": dotted(question.hand),
            "after": str(deal.auction),
            "played": listed(deal.played),
        }
        row |= {"best": lesson.cost.best, "theme": lesson.theme, "why": str(lesson), "kind": kind_of(question)}
        row |= {"tempting": lesson.choice, **with_both_errors(cost=lesson.cost.lost)}
        rows.append(row | ({"score": "{}-{}".format(*for_seat(score, question.seat))} if score else {}))
    return rows


def _question(number: int, problem: Problem) -> Paragraph:
    question = problem.deal.question()
    asked = say("Which card?" if question.history else "Which call?")
    return [Lines([f"{number}. {asked}"], "bold"), HandOfCards(question.hand), Lines(situation(question))]


def _answer(number: int, problem: Problem) -> Paragraph:
    lesson = problem.lesson
    title = say("{action}, not {choice}.", action=action(lesson.cost.best), choice=lesson.choice)
    return [Lines([f"{number}. {title} · {say(TITLES[str(lesson.theme)])}"], "bold"), Lines([str(lesson)])]


def _parts(problems: Sequence[Problem], seed: int) -> tuple[list[Paragraph], list[Paragraph], Lines]:
    """The questions, the answers and the footer."""
    numbered = list(enumerate(problems, 1))
    footer = Lines([run_line(problems[0].deal.rules, None, seed=seed)], "small")
    return [_question(*each) for each in numbered], [_answer(*each) for each in numbered], footer


def problems_result(problems: Sequence[Problem], seed: int, *, with_answers: bool) -> CommandResult:
    questions, answers, footer = _parts(problems, seed)
    screen = [*questions, *([[Lines([say("Answers")], "headline")], *answers] if with_answers else []), [footer]]
    return CommandResult(screen, {"seed": seed, "problems": (rows := problem_rows(problems))}, rows)


def write_sheet(problems: Sequence[Problem], seed: int, path: Path) -> None:
    """Write the problems as an HTML sheet to print, with the answers on their own page."""
    questions, answers, footer = _parts(problems, seed)
    with writing(path) as draft:
        page = rendered("practice/sheet.html", questions=questions, answers=answers, footer=footer)
        draft.write_text(page, encoding="utf-8")
