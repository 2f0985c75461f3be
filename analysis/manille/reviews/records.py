"""A review of deals as plain records, for JSON, CSV and pandas."""

from manille.deals.table import RecordedDeal, record_row
from manille.engine.stats.estimate import with_both_errors
from manille.game.cards import CONTRACTS, SEATS, cards_in, suit_of
from manille.game.deal import DealState, dealt
from manille.game.rules import Rules
from manille.notation.cards import RecalledHand
from manille.reviews.grades import INTERRUPTED, GradedChoice, GradedDeal, GradedRows
from manille.search.findings import MANCHE_COST_COLUMNS, cost_cells
from manille.storage.players_file import player_record
from manille.text.language import say

DECISION_COLUMNS = (
    "deal",
    "trick",
    "seat",
    "player",
    "choice",
    "best",
    "cost",
    "cost_error",
    "cost_model_error",
    "grade",
    "hindsight",
    "luck",
    "hand",
    "theme",
    "why",
)
THEME_COLUMNS = ("player", "theme", "count", *with_both_errors(cost=None))
SPLIT_COLUMNS = tuple(with_both_errors(par=None, declarers_lost=None, defenders_lost=None, luck=None))
RATE_COLUMNS = tuple(with_both_errors(calls=None, cards=None))
PLAYER_COLUMNS = ("player", "deals", "decisions", "mistakes", *RATE_COLUMNS)


def _default_table_cells(decision: GradedChoice) -> dict[str, object]:
    usual = decision.at_default_table
    return {"default_best": usual.best, **with_both_errors(default_cost=usual.lost)} if usual else {}


def _hand_held(deal: DealState, decision: GradedChoice) -> str:
    """The cards that the player still held, dotted, with `_` for each that is only guessed."""
    held = deal.held_at(decision.step, decision.seat)
    return str(RecalledHand(held & ~deal.guessed, tuple(map(suit_of, cards_in(held & deal.guessed)))))


def decision_rows(grading: GradedRows) -> list[dict[str, object]]:
    """A row for each graded choice, in the order played."""
    at_a_score = any(deal.deal.standing.score for deal in grading.deals)
    blank = dict.fromkeys(DECISION_COLUMNS + MANCHE_COST_COLUMNS * at_a_score)
    return [
        blank
        | {"deal": deal.number, "trick": deal.trick_of(decision), "seat": SEATS[decision.seat]}
        | {"player": deal.player(decision.seat), "choice": str(decision.choice)}
        | cost_cells(decision.cost, deal.deal.standing.score is not None)
        | {"grade": decision.grade, "hindsight": decision.hindsight, "luck": decision.luck}
        | {"hand": _hand_held(deal.deal, decision)}
        | ({"theme": decision.lesson.theme, "why": str(decision.lesson)} if decision.lesson else {})
        | _default_table_cells(decision)
        for deal in grading.deals
        for decision in deal.decisions
    ]


def _errors_and_luck(deal: GradedDeal | None) -> dict[str, float | None]:
    declarers, defenders, luck = (deal.lost_by(0), deal.lost_by(1), deal.luck) if deal else (None, None, None)
    return with_both_errors(declarers_lost=declarers, defenders_lost=defenders, luck=luck)


def deal_rows(grading: GradedRows) -> list[dict[str, object]]:
    """A table of deals with each one's par, errors and luck. A row that was not graded has its `problem`."""
    graded, rows = {deal.number: deal for deal in grading.deals}, []
    blank = dict.fromkeys(record_row(RecordedDeal(dealt([0] * len(SEATS), Rules()))))
    for number, (row, record) in enumerate(grading.rows.items(), 1):
        par = graded[number].par if number in graded else None
        problem = record if isinstance(record, str) else None if number in graded else say(INTERRUPTED)
        cells = blank if isinstance(record, str) else record_row(record)
        of_par = with_both_errors(par=par and par.score) | {
            "par_contract": par and CONTRACTS[par.auction.contract or 0]
        }
        split = _errors_and_luck(graded.get(number))
        rows.append({"deal": number, "row": row, **cells, **of_par, "problem": problem, **split})
    return rows


def player_rows(grading: GradedRows) -> list[dict[str, object]]:
    return [
        dict(zip(PLAYER_COLUMNS, (name, *counts), strict=False)) | with_both_errors(calls=calls, cards=cards)
        for name, (*counts, calls, cards) in grading.players.items()
    ]


def theme_rows(grading: GradedRows) -> list[dict[str, object]]:
    return [dict(zip(THEME_COLUMNS, (*names, *cost), strict=True)) for *names, cost, _ in grading.weaknesses]


def review_record(grading: GradedRows) -> dict[str, object]:
    """The whole review, as its JSON has it."""
    assumed = grading.assumed
    return {
        "play": grading.settings.play,
        **({"assumed": {name: player_record(who) for name, who in assumed.items()}} if assumed else {}),
        "seed": grading.settings.seed,
        "complete": grading.complete,
        "strange_calls": [deal.number for deal in grading.deals if deal.has_strange_calls],
        "players": player_rows(grading),
        "themes": theme_rows(grading),
        "deals": deal_rows(grading),
        "decisions": decision_rows(grading),
    }
