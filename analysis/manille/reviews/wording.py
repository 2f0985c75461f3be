"""A review of deals in words, for the terminal, the notebook and the page alike."""

from collections.abc import Iterable

from manille.coach.sentences import Points
from manille.coach.themes import TITLES
from manille.display.screen import Grid
from manille.display.words import (
    INTERVALS,
    contract_text,
    deals_text,
    doing,
    hand_text,
    how_it_ended,
    partial_result,
    percent,
    run_line,
    score_worked_out,
    what_was_said,
    who_was_assumed,
)
from manille.engine.stats.estimate import Estimate
from manille.game.auction import COINCHE, PASS, SURCOINCHE
from manille.game.cards import CONTRACTS, SEATS, Card, listed
from manille.game.deal import DealState
from manille.game.rules import Rules
from manille.reviews.grades import (
    DEALS_FOR_HABITS,
    LUCKY,
    SCALE,
    UNLUCKY,
    GradedChoice,
    GradedDeal,
    GradedRows,
    Losses,
    Par,
    to_work_on,
    total_cost,
    yardsticks,
)
from manille.reviews.standings import best_player
from manille.search.findings import Cost
from manille.search.settings import Settings, effort
from manille.text.language import figure, marked, say, terms, translated

COST_AT_A_SCORE = marked(
    "At a score, a cost is the chance of the manche lost, told in points at that score's rate. "
    "Where the manche doesn't hang on a choice, it is the points lost."
)
_DID = {
    PASS: (marked("{who} passed"), marked("You passed")),
    COINCHE: (marked("{who} coinched"), marked("You coinched")),
    SURCOINCHE: (marked("{who} surcoinched"), marked("You surcoinched")),
}
_NAMED = marked("{named}."), marked("{named}, and it was coinched."), marked("{named}, and it was surcoinched.")
_UNLUCKY_SHOWN = 3
MISTAKES_SHOWN, THEMES_SHOWN, DEALS_SHOWN = 5, 2, 30
# Par names its contract without a share when the simulated players bid it this often.
_NEARLY_ALWAYS = 0.95


def player_name(name: str) -> str:
    return terms(name.title()) if name in SEATS else figure("{}", name)


def name_at(deal: GradedDeal, seat: int) -> str:
    return player_name(deal.player(seat))


def moment_of(deal: GradedDeal, decision: GradedChoice, with_deal: bool) -> str:
    trick = deal.trick_of(decision)
    if with_deal:
        return say("Deal {deal}, trick {trick}" if trick else "Deal {deal}, auction", deal=deal.number, trick=trick)
    return say("Trick {trick}" if trick else "Auction", trick=trick)


def what_he_did(who: str, choice: str) -> str:
    """The user of the browser is spoken to."""
    other = (
        (marked("{who} played {choice}"), marked("You played {choice}"))
        if isinstance(choice, Card)
        else (marked("{who} named {choice}"), marked("You named {choice}"))
    )
    return say(_DID.get(choice, other)[who == say("You")], who=who, choice=choice)


def cost_text(cost: Cost) -> str:
    """As a person would say it. The tables have its interval."""
    points = str(Points(*cost.points))
    return (
        say("{words}, or {manche:.1%} of the manche", words=points, manche=cost.manche.value) if cost.manche else points
    )


def what_was_better(cost: Cost) -> str:
    return say("{best} was better by {amount}", best=doing(cost.best), amount=cost_text(cost))


def mistake_line(deal: GradedDeal, decision: GradedChoice, with_deal: bool = True) -> str:
    return say(
        "{when}: {did}, but {better} ({grade}).",
        when=moment_of(deal, decision, with_deal),
        did=what_he_did(name_at(deal, decision.seat), decision.choice),
        better=what_was_better(decision.cost),
        grade=translated(decision.grade),
    )


def _what_he_saw(deal: GradedDeal, decision: GradedChoice) -> str:
    state = deal.deal.at(decision.step)
    parts = [say("Holding {hand}.", hand=hand_text(state.held(decision.seat)))]
    if not (history := state.history):
        calls = [f"{what_he_did(name_at(deal, before.seat), call)}." for before, call in state.auction.steps]
        return " ".join([*parts, *(calls or [what_was_said(state.auction, None)])])
    named = what_he_did(name_at(deal, state.auction.namer), CONTRACTS[history.contract])
    parts.append(say(_NAMED[state.auction.doublings], named=named))
    if not history.trick:
        return " ".join([*parts, say("On lead.")])
    leader = name_at(deal, history.leaders[-1])
    return " ".join([*parts, say("On the table: {cards}, led by {name}.", cards=listed(history.trick), name=leader)])


def default_table_lines(decision: GradedChoice) -> list[str]:
    return [say("At the default table it would be a good choice.")] * decision.hangs_on_the_players


def mistake_details(deal: GradedDeal, decision: GradedChoice) -> list[str]:
    """What follows a mistake's own line: what the player saw, why he was wrong, and how the cards lay."""
    return [
        _what_he_saw(deal, decision),
        *([str(decision.lesson)] if decision.lesson else []),
        *default_table_lines(decision),
        *hindsight_lines(decision),
    ]


def hindsight_lines(decision: GradedChoice) -> list[str]:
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
            when=moment_of(deal, decision, with_deal),
            did=what_he_did(name_at(deal, decision.seat), decision.choice),
            points=decision.hindsight,
        )
        for deal, decision in sorted(unlucky, key=lambda entry: -(entry[1].hindsight or 0))[:_UNLUCKY_SHOWN]
    ]


def headline(grading: GradedRows) -> str:
    costs = [decision for _, decision in grading.mistakes]
    return say(
        "{deals} {deals:|deal|deals} and {decisions:,} {decisions:|decision|decisions}: "
        "{count:,} {count:|was|were} wrong, at a cost of {cost:,.1f} points."
        if costs
        else "{deals} {deals:|deal|deals} and {decisions:,} {decisions:|decision|decisions}: none was wrong.",
        deals=len(grading.deals),
        decisions=sum(len(deal.decisions) for deal in grading.deals),
        count=len(costs),
        cost=total_cost(costs),
    )


def best_player_lines(grading: GradedRows) -> list[str]:
    if (best := best_player(grading)) is None:
        return []
    message = marked(
        "Best player: {name}, who gave away clearly the fewest points."
        if best.is_clear
        else "Fewest points given away: {name}. But these deals are too few to tell who is the best player."
    )
    return [say(message, name=player_name(best.name))]


def warnings(grading: GradedRows) -> list[str]:
    lines = [] if grading.complete else [partial_result(deals_text(len(grading.deals)))]
    if problems := len(grading.problems):
        lines.append(say("{count} {count:|row|rows} could not be read.", count=problems))
    lines += [
        say("Deal {number}: {problem}", number=deal.number, problem=where_it_stops(deal.deal))
        for deal in grading.deals
        if deal.deal.stops_at_a_forgotten_card
    ][:DEALS_SHOWN]
    if unknown := sum(not all(deal.deal.hands) for deal in grading.deals):
        message = marked("In {count} {count:|deal|deals} some hands are not known. Those seats are not graded.")
        lines.append(say(message, count=unknown))
    if unsure := sum(bool(deal.deal.other_auctions) for deal in grading.deals):
        message = marked("In {count} {count:|deal|deals} it is not known who doubled. Those calls are not graded.")
        lines.append(say(message, count=unsure))
    return lines


def rate_text(rate: Estimate | None) -> str:
    return figure("{:.1f}", rate) if rate else "–"


def _rates(lost: Losses) -> list[str]:
    return [rate_text(lost.calls), rate_text(lost.cards)]


def yardsticks_grid() -> Grid:
    rows = [[say("simulated {model}", model=model), *_rates(lost)] for model, lost in yardsticks().items()]
    return Grid([say("player"), say("on calls"), say("on cards")], rows)


def players_grid(grading: GradedRows) -> Grid:
    headings, simulated, *_ = yardsticks_grid()
    rows = [
        [player_name(name), *_rates(lost), figure("{:,} / {:,}", lost.mistakes, lost.decisions)]
        for name, lost in grading.players.items()
    ]
    return Grid([*headings, say("wrong")], rows + [[*row, ""] for row in simulated])


def themes_grid(grading: GradedRows) -> Grid:
    """What each player should work on."""
    rows, named = [], to_work_on(grading.weaknesses)
    for name in grading.players:
        his = [each for each in named if each.player == name]
        for place, (_, theme, times, cost, _) in enumerate(his[:THEMES_SHOWN]):
            rows.append([player_name(name) * (not place), say(TITLES[theme]), str(times), rate_text(cost)])
    return Grid([say("player"), say("idea"), say("times"), say("points a deal")], rows, text_columns=2)


def habits_note(deals: int) -> list[str]:
    habits_first = say("Habits come first: the one deal in which an idea cost most doesn't count for its place.")
    return [habits_first] if deals >= DEALS_FOR_HABITS else []


def _par_contract(par: Par) -> str:
    return contract_text(par.auction) + (f" ({percent(par.chance)})" if par.chance < _NEARLY_ALWAYS else "")


def where_it_stops(deal: DealState) -> str:
    if not deal.stops_at_a_forgotten_card:
        return say("The record stops before the end.")
    message = marked("A card is forgotten in trick {trick}, so the review stops there.")
    return say(message, trick=len(deal.played) // len(SEATS) + 1)


def deal_story(graded: GradedDeal) -> list[str]:
    deal, lines = graded.deal, []
    if score := deal.standing.score:
        lines.append(
            say("Before it the declarers had {first} and the defenders {second}.", first=score[0], second=score[1])
        )
    lines.append(how_it_ended(deal) if deal.turn is None else where_it_stops(deal))
    if deal.result:
        lines.append(f"{score_worked_out(deal)}.")
    if par := graded.par:
        message = marked("Par for the declarers is {par:+z.1f}, with the simulated players' contract: {contract}.")
        lines.append(say(message, par=par.score, contract=_par_contract(par)))
    if luck := graded.luck:
        message = marked(
            "Their errors cost the declarers {declarers:.0f} and the defenders {defenders:.0f}. "
            "The rest, {luck:+z.0f} for the declarers, is luck."
        )
        lines.append(
            say(message, declarers=graded.lost_by(0).value, defenders=graded.lost_by(1).value, luck=luck.value)
        )
    return [" ".join(lines)]


def deals_title(grading: GradedRows) -> str:
    many = len(grading.deals) > DEALS_SHOWN
    return say("The first {count} deals" if many else "The result against par", count=DEALS_SHOWN)


def deals_grid(grading: GradedRows) -> Grid:
    rows = []
    for graded in grading.deals[:DEALS_SHOWN]:
        result = "" if graded.deal.result is None else figure("{:+}" if graded.deal.result else "0", graded.deal.result)
        par = [figure("{:+z.1f}", graded.par.score), _par_contract(graded.par)] if graded.par else ["", ""]
        rows.append([str(graded.number), contract_text(graded.deal.auction), result, *par])
    return Grid([say("deal"), say("contract"), say("result"), say("par"), say("par's contract")], rows, text_columns=2)


def luck_grid(grading: GradedRows) -> Grid:
    """Each result, split into par, the two sides' errors and luck."""
    rows = [
        [str(graded.number), *(figure("{:.1f}", graded.lost_by(side)) for side in (0, 1)), figure("{:+z.1f}", luck)]
        for graded in grading.deals[:DEALS_SHOWN]
        if (luck := graded.luck)
    ]
    return Grid([say("deal"), say("declarers lost"), say("defenders lost"), say("declarers' luck")], rows)


def scale_line() -> str:
    return say(
        "Each choice is judged from what its seat could see. An inaccuracy costs {inaccuracy:g} points or more, "
        "a mistake {mistake:g} and a blunder {blunder:g}. What is within its interval is not wrong.",
        **SCALE,
    )


def cost_effort(settings: Settings) -> str:
    return (
        say("each cost within ±{precision:g}", precision=settings.precision) if settings.precision else effort(settings)
    )


def assumed_lines(grading: GradedRows) -> list[str]:
    """Who was assumed, and how many verdicts hang on that."""
    if not (lines := who_was_assumed({player_name(name): player for name, player in grading.assumed.items()})):
        return []
    turned = [each.is_wrong for deal in grading.deals for each in deal.decisions if each.hangs_on_the_players]
    if not turned:
        return [*lines, say("At the default table the same choices would be wrong.")]
    message = marked(
        "At the default table, {excused} of the wrong choices would be good, and {blamed} of the good ones wrong."
    )
    return [*lines, say(message, excused=turned.count(True), blamed=turned.count(False))]


def footer(grading: GradedRows) -> list[str]:
    settings, rules = grading.settings, dict.fromkeys(deal.deal.rules for deal in grading.deals)
    unfinished = any(deal.deal.turn is not None for deal in grading.deals)
    return [
        scale_line(),
        say("Results are the declarers'. Par is what simulated players score, bidding and playing the same hands."),
        say("A default player whose cards look like a novice's is taken to go on that way for the rest of the deal."),
        *[say("Points lost on cards count only the deals that were played to the end.")] * unfinished,
        *[say(COST_AT_A_SCORE)] * any(deal.deal.standing.score for deal in grading.deals),
        *[say("The simulated players' losses are those under the default rules.")] * (list(rules) != [Rules()]),
        *filter(None, [grading.columns_used]),
        *(
            run_line(each, None if grading.assumed else settings.play, cost_effort(settings), seed=settings.seed)
            for each in rules
        ),
        say(INTERVALS),
    ]
