"""What the hidden hands hold, as a screen and as rows."""

from manille.coach.tells import tell_text
from manille.display.facts import fact_label
from manille.display.figures import rounded_alike
from manille.display.screen import Grid, HandOfCards, Lines, Screen
from manille.display.situation import STRANGE_CALLS, circumstance_cells, situation
from manille.display.words import chance_text, deals_text, intervals_line, partial_result, percent, run_line
from manille.game.cards import SEATS
from manille.search.clues import worth_saying
from manille.search.findings import Tell
from manille.search.holdings import Inference
from manille.text.language import say

_MOST_SENTENCES, _MOST_ROWS = 3, 10


def tell_rows(found: Inference) -> list[dict[str, object]]:
    """A row for each fact about a hidden hand, for a frame, JSON or CSV."""
    cells = circumstance_cells(found.question, found.settings.players)
    return [
        {"seat": SEATS[tell.fact.seat], "fact": str(tell.fact), "chance": tell.chance.value, "error": tell.chance.error}
        | {"by_chance": tell.by_chance, **cells}
        for tell in found.tells
    ]


def most_telling(found: Inference) -> list[Tell]:
    return worth_saying(found.tells, found.question)[:_MOST_ROWS]


def sentences(found: Inference) -> list[str]:
    """What a player should take from it, the most telling fact first."""
    said = [tell_text(tell, found.question) for tell in most_telling(found)[:_MOST_SENTENCES]]
    return said or [say("So far, the hidden hands are much as chance would deal them.")]


def holdings_screen(found: Inference) -> Screen:
    question, players, tells = found.question, found.settings.players, most_telling(found)
    rows = [
        [fact_label(tell.fact, question), chance_text(shown), percent(tell.by_chance)]
        for tell, shown in zip(tells, rounded_alike([tell.chance for tell in tells]), strict=True)
    ]
    warnings = [partial_result(deals_text(found.deals))] * (not found.complete)
    warnings += [say(STRANGE_CALLS)] * found.has_strange_calls
    headline, *others = sentences(found)
    run = run_line(
        question.rules,
        found.settings.play if players.is_plain else None,
        deals_text(found.deals),
        seed=found.settings.seed,
    )
    by_chance = say("By chance is how often it would be so, were the unseen cards dealt at random.")
    return [
        [*[HandOfCards(question.hand)] * bool(question.hand), Lines(situation(question, players))],
        [Lines(warnings, "warning"), Lines([headline], "headline"), Lines(others)],
        [Grid(["", say("now"), say("by chance")], rows)] if rows else [],
        [Lines([run, by_chance, intervals_line(with_model_error=False)], "small")],
    ]
