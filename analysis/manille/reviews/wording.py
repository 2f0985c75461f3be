"""A review of deals in words, for the terminal, the notebook and the page alike."""

import math
from collections.abc import Iterable

from manille.advice.displays.reasons import doing
from manille.advice.displays.wording import effort
from manille.advice.insight import Cost
from manille.display.words import (
    INTERVALS,
    Grid,
    contract_line,
    contract_text,
    deals_text,
    hand_text,
    partial_result,
    run_line,
    seat_name,
    what_was_played,
    what_was_said,
)
from manille.engine.estimate import Estimate
from manille.game.auction import COINCHE, PASS, SURCOINCHE
from manille.game.cards import SEATS, Card
from manille.game.rules import Rules
from manille.reviews.grades import LUCKY, SCALE, UNLUCKY, Decision, GradedDeal, Grading, Losses, yardsticks
from manille.text.language import figure, marked, say, terms, translated

COST_AT_A_SCORE = marked("At a score, a cost is the chance of the manche lost, told in points at that score's rate.")
_DID = {PASS: marked("{who} passed"), COINCHE: marked("{who} coinched"), SURCOINCHE: marked("{who} surcoinched")}
_UNLUCKY_SHOWN = 3


def player_name(name: str) -> str:
    return terms(name.title()) if name in SEATS else figure("{}", name)


def _who(deal: GradedDeal, seat: int) -> str:
    return f"{player_name(deal.player(seat))} ({seat_name(seat)})" if deal.record.players else seat_name(seat)


def when(deal: GradedDeal, decision: Decision, with_deal: bool) -> str:
    trick = deal.trick_of(decision)
    if with_deal:
        return say("Deal {deal}, trick {trick}" if trick else "Deal {deal}, auction", deal=deal.number, trick=trick)
    return say("Trick {trick}" if trick else "Auction", trick=trick)


def what_he_did(who: str, choice: str) -> str:
    other = marked("{who} played {choice}" if isinstance(choice, Card) else "{who} named {choice}")
    return say(_DID.get(choice, other), who=who, choice=choice)


def what_was_better(cost: Cost) -> str:
    words = say("{best} was better by {cost:.1f} points", best=doing(cost.best), cost=cost.points)
    return say("{words}, or {manche:.1%} of the manche", words=words, manche=cost.manche) if cost.manche else words


def mistake_line(deal: GradedDeal, decision: Decision, with_deal: bool = True) -> str:
    return say(
        "{when}: {did}, but {better} ({grade}).",
        when=when(deal, decision, with_deal),
        did=what_he_did(_who(deal, decision.seat), decision.choice),
        better=what_was_better(decision.cost),
        grade=translated(decision.grade),
    )


def what_he_saw(deal: GradedDeal, decision: Decision) -> str:
    state = deal.deal.at(decision.step)
    hand = say("Holding {hand}.", hand=hand_text(state.held(decision.seat)))
    if not state.history:
        return f"{hand} {what_was_said(state.auction, None)}"
    table = what_was_played(state.history)[-1] if state.history.trick else say("On lead.")
    return f"{hand} {contract_line(state.auction)} {table}"


def hindsight_lines(decision: Decision) -> list[str]:
    if decision.luck == LUCKY:
        return [say("Lucky: as the cards lay, it lost nothing.")]
    if decision.hindsight:
        return [say("As the cards lay, it lost {points} {points:|point|points} in tricks.", points=decision.hindsight)]
    return []


def unlucky_lines(deals: Iterable[GradedDeal], with_deal: bool = True) -> list[str]:
    """The worst few."""
    unlucky = [(deal, decision) for deal in deals for decision in deal.decisions if decision.luck == UNLUCKY]
    return [
        say(
            "{when}: {did}, which was right but unlucky. As the cards lay, it lost {points} {points:|point|points}.",
            when=when(deal, decision, with_deal),
            did=what_he_did(_who(deal, decision.seat), decision.choice),
            points=decision.hindsight,
        )
        for deal, decision in sorted(unlucky, key=lambda entry: -(entry[1].hindsight or 0))[:_UNLUCKY_SHOWN]
    ]


def headline(grading: Grading) -> str:
    costs = [decision.cost.points for _, decision in grading.mistakes]
    return say(
        "{deals} {deals:|deal|deals} and {decisions:,} {decisions:|decision|decisions}: "
        "{count:,} {count:|was|were} wrong, at a cost of {cost:,.1f} points."
        if costs
        else "{deals} {deals:|deal|deals} and {decisions:,} {decisions:|decision|decisions}: none was wrong.",
        deals=len(grading.deals),
        decisions=sum(len(deal.decisions) for deal in grading.deals),
        count=len(costs),
        cost=Estimate(math.fsum(cost.value for cost in costs), math.hypot(*(cost.error for cost in costs))),
    )


def warnings(grading: Grading) -> list[str]:
    lines = [] if grading.complete else [partial_result(deals_text(len(grading.deals)))]
    if problems := len(grading.problems):
        lines.append(say("{count} {count:|row|rows} could not be read.", count=problems))
    if unknown := sum(not all(deal.deal.hands) for deal in grading.deals):
        message = marked("In {count} {count:|deal|deals} some hands are not known. Those seats are not graded.")
        lines.append(say(message, count=unknown))
    return lines


def players_grid(grading: Grading) -> Grid:
    def cells(lost: Losses) -> list[str]:
        return [figure("{:.1f}", lost.calls), figure("{:.1f}", lost.cards)]

    rows = [
        [player_name(name), *cells(lost), figure("{:,} / {:,}", lost.mistakes, lost.decisions)]
        for name, lost in grading.players.items()
    ]
    rows += [[say("simulated {model}", model=model), *cells(lost), ""] for model, lost in yardsticks().items()]
    return Grid([say("player"), say("on calls"), say("on cards"), say("wrong")], rows)


def result_text(deal: GradedDeal) -> str:
    return "" if deal.deal.result is None else figure("{:+}", deal.deal.result) if deal.deal.result else "0"


def par_text(deal: GradedDeal) -> str:
    return figure("{:+z.1f}", deal.par) if deal.par else ""


def deals_grid(deals: Iterable[GradedDeal]) -> Grid:
    rows = [[str(deal.number), contract_text(deal.deal.auction), result_text(deal), par_text(deal)] for deal in deals]
    return Grid([say("deal"), say("contract"), say("result"), say("par")], rows)


def footer(grading: Grading) -> list[str]:
    blunder, mistake, inaccuracy = SCALE.values()
    scale = marked(
        "Each choice is judged from what its seat could see. An inaccuracy costs {inaccuracy:g} points or more, "
        "a mistake {mistake:g} and a blunder {blunder:g}. What is within its interval is not wrong."
    )
    settings, rules = grading.settings, dict.fromkeys(deal.deal.rules for deal in grading.deals)
    size = (
        say("each cost within ±{precision:g}", precision=settings.precision) if settings.precision else effort(settings)
    )
    return [
        say(scale, blunder=blunder, mistake=mistake, inaccuracy=inaccuracy),
        say("Results are the declarers'. Par is what simulated players score with the same four hands."),
        *[say(COST_AT_A_SCORE)] * any(deal.deal.standing.score for deal in grading.deals),
        *[say("The simulated players' losses are those under the default rules.")] * (list(rules) != [Rules()]),
        *filter(None, [grading.columns_used]),
        *(run_line(each, settings.play, size, seed=settings.seed) for each in rules),
        say(INTERVALS),
    ]
