"""Grading every choice of a position, for a page to practise on: of problems, or of a player's own mistakes."""

import functools
import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from manille.coach.themes import TITLES
from manille.deals.table import RecordedDeal
from manille.display.situation import score_lines
from manille.display.words import label, seat_name, who_was_assumed
from manille.engine.runner import all_results
from manille.game.cards import SEATS, SOUTH, mask_of, partner
from manille.game.deal import DealState
from manille.notation.facts import read_seat
from manille.practice.finding import Problem
from manille.practice.page import Answer, Exercise, page_of
from manille.practice.sheet import ProblemSet, answer_line, near_miss_lines
from manille.reviews.calls import REVIEW_PRECISION
from manille.reviews.grades import SCALE, GradedChoice, GradedDeal, GradedRows
from manille.reviews.grading import grade_move, lesson_for
from manille.reviews.wording import (
    choice_and_grade,
    moment_of,
    names_at,
    player_name,
    what_each_called,
    what_he_did,
    what_was_better,
)
from manille.search.settings import Settings
from manille.storage.files import writing
from manille.text.errors import SettingError
from manille.text.language import capitalised, in_words, say, translated
from manille.text.numbers import check_threads
from manille.text.reading import folded
from manille.text.vocabulary import SEAT_WORDS

# Four printed pages.
MOST_MISTAKES = 48


def _all_graded(position: DealState, settings: Settings) -> list[GradedChoice]:
    """Grade each legal choice as a review would, with a lesson on each wrong one."""
    found = []
    for move in position.choices:
        graded = grade_move(after := position.then(move), settings, position)
        found.append(graded.explained(lesson_for(after, graded, settings) if graded.is_wrong else None))
    return found


def _story(position: DealState, names: Sequence[str]) -> list[str]:
    """Who the player's partner is, what each has called, and the score."""
    question = position.question()
    mate = names[partner(question.seat)]
    return [
        *[say("Your partner is {name}.", name=mate)] * (mate != say("Partner")),
        *what_each_called(question.auction, names),
        *score_lines(question),
    ]


def _answer(graded: GradedChoice, if_right: Sequence[str], remarks: Sequence[str]) -> Answer:
    """What is said of a choice. A right one has no lesson of its own."""
    if not graded.is_wrong:
        return Answer(graded.grade, True, say("Right!"), [*if_right, *remarks])
    lines = [f"{capitalised(what_was_better(graded.cost))}.", str(graded.lesson), *remarks]
    return Answer(graded.grade, False, choice_and_grade(graded), lines)


def exercise_of(
    position: DealState,
    grades: Sequence[GradedChoice],
    names: Sequence[str],
    *,
    warns_of: str | None = None,
    remarks: Sequence[str] = (),
    origin: str = "",
) -> Exercise:
    """A position with the grades of all its choices. The `remarks` follow each answer.

    Its printed answer `warns_of` this choice, if that is wrong, and else of the costliest.
    """
    wrong = max(grades, key=lambda each: (each.is_wrong, each.choice == warns_of, each.cost.points.value))
    right = [each.choice for each in grades if not each.is_wrong]
    if wrong.lesson:
        reasons, headline = [str(wrong.lesson)], answer_line(right, wrong.choice, wrong.lesson.theme)
    else:
        reasons, headline = [], say("No choice is wrong here.")
    # The reason names only one of the right choices.
    level = [capitalised(say("{choices} are as good as each other.", choices=in_words(list(map(label, right)))))]
    names = [say("You") if seat == position.turn else name for seat, name in enumerate(names)]
    answers = {each.choice: _answer(each, level * (len(right) > 1) + reasons, remarks) for each in grades}
    return Exercise(position, names, origin, _story(position, names), answers, [headline, *reasons, *remarks])


def recall_line(who: str, choice: str) -> str:
    """What the player chose when he first had the position."""
    return say("{did} at the table.", did=what_he_did(who, choice))


def cut_short_lines(mistakes: int) -> list[str]:
    """A line for a page that has no mistakes, or that can't hold them all."""
    if mistakes > MOST_MISTAKES:
        return [say("These are {shown} of {count:,} mistakes.", shown=MOST_MISTAKES, count=mistakes)]
    return [] if mistakes else [say("There is no mistake of {points:g} points or more.", points=SCALE["mistake"])]


def _from_problem(problem: Problem, theme: str | None) -> Exercise:
    grades = _all_graded(problem.deal, Settings(precision=REVIEW_PRECISION))
    names, remarks = list(map(seat_name, range(len(SEATS)))), near_miss_lines(problem, theme)
    return exercise_of(problem.deal, grades, names, warns_of=problem.lesson.choice, remarks=remarks)


def write_problems(found: ProblemSet, threads: int | None, path: Path) -> None:
    """Write problems as a page to play or print."""
    title, remarks, work = say("Problems"), [], functools.partial(_from_problem, theme=found.theme)
    if found.theme:
        title = f"{title} · {translated(TITLES[found.theme])}"
        remarks = [say("In some of them the idea holds, and in the others it only seems to.")]
    with writing(path) as draft:
        exercises = all_results(say("Grading every choice"), work, found.problems, check_threads(threads))
        draft.write_text(page_of(title, remarks, exercises, found.seed), encoding="utf-8")


def player_among(name: object, rows: Iterable[RecordedDeal | str]) -> str:
    """The player whom a user means by a name, or by a seat where deals have no names."""
    names = dict.fromkeys(each for row in rows if isinstance(row, RecordedDeal) for each in row.players or SEATS)
    word = folded(str(name))
    for meant in (word, *([SEATS[read_seat(word, SOUTH)]] if word in SEAT_WORDS else [])):
        if found := next((each for each in names if folded(each) == meant), None):
            return found
    raise SettingError(
        "'{name:.40}' is not in these deals. Their players are {names:.200}.",
        name=str(name),
        names=", ".join(map(player_name, names)),
    )


def _from_mistake(mistake: tuple[GradedDeal, GradedChoice], settings: Settings, player: str | None) -> Exercise:
    deal, decision = mistake
    position, made = deal.deal.at(decision.step), deal.deal.moves[decision.step]
    grades = _all_graded(position, replace(settings, players=deal.assumed or settings.players, threads=1))
    names = names_at(deal)
    origin = " · ".join([moment_of(deal, decision, True), *[names[decision.seat]] * (not player)])
    remarks = [recall_line(say("You") if player else names[decision.seat], made)]
    if deal.deal.other_auctions or deal.deal.guessed & (position.held(decision.seat) | mask_of(position.played)):
        remarks.append(say("What the record doesn't say has been filled in."))
    return exercise_of(position, grades, names, warns_of=made, remarks=remarks, origin=origin)


def write_mistakes(grading: GradedRows, player: str | None, path: str | os.PathLike[str]) -> None:
    """Write one player's costliest mistakes, or everyone's, as a page to play or print."""
    mistakes = [
        (deal, decision)
        for deal, decision in grading.mistakes
        if decision.cost.is_at_least(SCALE["mistake"]) and player in (None, deal.player(decision.seat))
    ]
    title = " · ".join([say("Mistakes to practise"), *([player_name(player)] if player else [])])
    assumed = who_was_assumed({player_name(name): who for name, who in grading.assumed.items()})
    work = functools.partial(_from_mistake, settings=grading.settings, player=player)
    with writing(path) as draft:
        exercises = all_results(say("Grading every choice"), work, mistakes[:MOST_MISTAKES], grading.settings.threads)
        draft.write_text(page_of(title, [*cut_short_lines(len(mistakes)), *assumed], exercises), encoding="utf-8")
