"""A review of deals in words, for the terminal, the notebook and the page alike."""

from collections.abc import Iterable, Sequence

from manille.coach.sentences import Points
from manille.display.figures import rounded
from manille.display.screen import Grid
from manille.display.words import (
    contract_text,
    doing,
    hand_text,
    how_it_ended,
    label,
    percent,
    score_worked_out,
    what_was_said,
)
from manille.engine.stats.estimate import Appraisal, Estimate
from manille.game.auction import COINCHE, PASS, SURCOINCHE, Auction
from manille.game.cards import CONTRACTS, SEATS, listed
from manille.game.deal import DealState
from manille.reviews.grades import (
    DEALS_FOR_HABITS,
    LUCKY,
    SCALE,
    UNLUCKY,
    GradedChoice,
    GradedDeal,
    Par,
    total_cost,
    yardsticks,
)
from manille.search.findings import Cost
from manille.search.settings import Settings, effort
from manille.text.language import capitalised, figure, in_words, marked, say, terms, translated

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
_UNFINISHED = marked("In {count} {count:|deal|deals} the record stops before the end.")
_UNKNOWN_HANDS = marked("In {count} {count:|deal|deals} some hands are not known. Those seats are not graded.")
_UNKNOWN_DOUBLER = marked("In {count} {count:|deal|deals} it is not known who doubled. Those calls are not graded.")
_GUESSED_CARDS = marked(
    "In {count} {count:|deal|deals} some small cards are not known, and are shown as _. "
    "A choice is charged the least that it can have cost."
)
_STRANGE_CALLS = marked(
    "Warning: in {count:|deal|deals} {numbers} the simulated players would hardly ever call like this. "
    "So the hidden hands are partly a guess, and the grades are less sure than their intervals say."
)
_UNLUCKY_SHOWN = 3
DEALS_SHOWN = 30
# Par names its contract without a share when the simulated players bid it this often.
_NEARLY_ALWAYS = 0.95


def player_name(name: str) -> str:
    """A person's name as he typed it, or a seat's in the user's language."""
    return terms(name.title()) if name in SEATS else figure("{}", name)


def name_at(deal: GradedDeal, seat: int) -> str:
    return player_name(deal.player(seat))


def names_at(deal: GradedDeal) -> list[str]:
    """The name to show for each seat of a deal, South's first."""
    return [name_at(deal, seat) for seat in range(len(SEATS))]


def side_name(side: Iterable[str]) -> str:
    """A side by its two players' names, with the user first, and Left before Right in every language."""
    return in_words(sorted(map(player_name, side), key=lambda name: (name not in (say("You"), say("Left")), name)))


def moment_of(deal: GradedDeal, decision: GradedChoice, with_deal: bool) -> str:
    """When a choice was made, such as `Deal 2, trick 7` or `Auction`."""
    trick = deal.trick_of(decision)
    if with_deal:
        return say("Deal {deal}, trick {trick}" if trick else "Deal {deal}, auction", deal=deal.number, trick=trick)
    return say("Trick {trick}" if trick else "Auction", trick=trick)


def what_he_did(who: str, choice: str) -> str:
    """A move in words, such as `West played K♠`. The user of the browser is spoken to."""
    other = (
        (marked("{who} named {choice}"), marked("You named {choice}"))
        if choice in CONTRACTS
        else (marked("{who} played {choice}"), marked("You played {choice}"))
    )
    return say(_DID.get(choice, other)[who == say("You")], who=who, choice=choice)


def what_each_called(auction: Auction, names: Sequence[str]) -> list[str]:
    """A sentence for each call so far, or one that says there was none. `names` go by seat."""
    calls = [f"{what_he_did(names[before.seat], call)}." for before, call in auction.steps]
    return calls or [what_was_said(auction, None)]


def choice_and_grade(graded: GradedChoice) -> str:
    """The title of a wrong choice, such as `K♠: blunder`."""
    return capitalised(say("{choice}: {grade}", choice=label(graded.choice), grade=translated(graded.grade)))


def what_was_better(cost: Cost) -> str:
    """The better choice and its lead, as a person would say it. Where guessed cards decide which, it names each."""
    *others, best = map(doing, cost.best.split())
    best = say("{low} or {high}", low=", ".join(others), high=best) if others else best
    amount = str(Points(*cost.lost.overall))
    if cost.manche:
        amount = say("{words}, or {manche:.1%} of the manche", words=amount, manche=rounded(cost.manche).alone)
    return say("{best} was better by {amount}", best=best, amount=amount)


def mistake_line(deal: GradedDeal, decision: GradedChoice, with_deal: bool = True) -> str:
    """One sentence on a wrong choice: when it was made, what was better, and its grade."""
    return say(
        "{when}: {did}, but {better} ({grade}).",
        when=moment_of(deal, decision, with_deal),
        did=what_he_did(name_at(deal, decision.seat), decision.choice),
        better=what_was_better(decision.cost),
        grade=translated(decision.grade),
    )


def what_he_saw(deal: GradedDeal, decision: GradedChoice) -> str:
    """The player's hand, the auction and the trick under way, as he made a choice."""
    state = deal.deal.at(decision.step)
    parts = [say("Holding {hand}.", hand=hand_text(state.held(decision.seat), deal.deal.guessed))]
    if not (history := state.history):
        return " ".join([*parts, *what_each_called(state.auction, names_at(deal))])
    named = what_he_did(name_at(deal, state.auction.namer), CONTRACTS[history.contract])
    parts.append(say(_NAMED[state.auction.doublings], named=named))
    if not history.trick:
        return " ".join([*parts, say("On lead.")])
    leader, cards = name_at(deal, history.leaders[-1]), deal.deal.shown(listed(history.trick))
    return " ".join([*parts, say("On the table: {cards}, led by {name}.", cards=cards, name=leader)])


def why_it_was_wrong(deal: GradedDeal, decision: GradedChoice) -> list[str]:
    """A mistake's lesson, whether it is one only among the players assumed, and how the cards lay."""
    elsewhere = marked(
        "Among players of whom nothing is known, it would be a good choice."
        if say("You") in (deal.record.players or ())
        else "At the default table it would be a good choice."
    )
    return [
        *([str(decision.lesson)] if decision.lesson else []),
        *[say(elsewhere)] * decision.hangs_on_the_players,
        *_hindsight_lines(decision),
    ]


def _hindsight_lines(decision: GradedChoice) -> list[str]:
    """A line on what a wrong card lost as the cards lay, if that is known."""
    if decision.luck == LUCKY:
        return [say("Lucky: as the cards lay, it lost nothing.")]
    if decision.hindsight:
        return [say("As the cards lay, it lost {points} {points:|point|points} in tricks.", points=decision.hindsight)]
    return []


def unlucky_lines(deals: Iterable[GradedDeal], with_deal: bool = True) -> list[str]:
    """A line for each of the few right cards that lost most as the cards lay."""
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


def what_was_graded(choices: Sequence[GradedChoice]) -> str:
    """How many calls and cards were graded, for a record that doesn't have them all."""
    cards = sum(each.is_card for each in choices)
    message = marked("Graded: {calls:,} {calls:|call|calls} and {cards:,} {cards:|card|cards}.")
    return say(message, calls=len(choices) - cards, cards=cards)


def headline(deals: Sequence[GradedDeal]) -> str:
    """How many choices were graded in these deals, and how many of them were wrong."""
    if not (choices := [each for deal in deals for each in deal.decisions]):
        return say("Nothing could be graded.")
    wrong = [each for each in choices if each.is_wrong]
    count = say(
        "{deals} {deals:|deal|deals} and {decisions:,} {decisions:|decision|decisions}: "
        "{count:,} {count:|was|were} wrong, at a cost of {cost:,.1f} points."
        if wrong
        else "{deals} {deals:|deal|deals} and {decisions:,} {decisions:|decision|decisions}: none was wrong.",
        deals=len(deals),
        decisions=len(choices),
        count=len(wrong),
        cost=rounded(total_cost(wrong)),
    )
    return count if all(deal.deal.turn is None for deal in deals) else f"{count} {what_was_graded(choices)}"


def warnings(deals: Sequence[GradedDeal]) -> list[str]:
    """What could not be graded in these deals, and what makes their grades less sure."""
    lines = [
        say("Deal {number}: {problem}", number=deal.number, problem=_where_it_stops(deal.deal))
        for deal in deals
        if deal.deal.stops_at_a_forgotten_card
    ][:DEALS_SHOWN]
    for message, count in (
        (_UNKNOWN_HANDS, sum(not all(deal.deal.hands) for deal in deals)),
        (_UNFINISHED, sum(deal.deal.turn is not None and not deal.deal.stops_at_a_forgotten_card for deal in deals)),
        (_UNKNOWN_DOUBLER, sum(bool(deal.deal.other_auctions) for deal in deals)),
        (_GUESSED_CARDS, sum(bool(deal.deal.guessed) for deal in deals)),
    ):
        lines += [say(message, count=count)] if count else []
    if strange := [str(deal.number) for deal in deals if deal.has_strange_calls]:
        numbers = strange[:DEALS_SHOWN] + ["…"] * (len(strange) > DEALS_SHOWN)
        lines.append(say(_STRANGE_CALLS, count=len(strange), numbers=", ".join(numbers)))
    return lines


def points_text(points: Appraisal | Estimate | None) -> str:
    """Points lost, with their ±; or a dash for none. An interval that would reach below zero is cut there."""
    if not points:
        return "–"
    lost = rounded(points)
    value, error = (float(part) for part in format(lost, ".1f").split(" ± "))
    if error <= value:
        return figure("{:.1f}", lost)
    return figure("{:.1f} (0–{:.1f})", lost.alone, lost._replace(value=lost.value + max(error, lost.error)).alone)


def lead_text(points: Estimate | Appraisal) -> str:
    """Points that may be won or lost, with their sign and their ±."""
    return figure("{:+z.1f}", rounded(points))


def yardsticks_grid() -> Grid:
    """The points that each simulated player loses a deal, on calls and on cards."""
    rows = [
        [say("simulated {model}", model=model), points_text(lost.calls), points_text(lost.cards)]
        for model, lost in yardsticks().items()
    ]
    return Grid([say("player"), say("on calls"), say("on cards")], rows)


def habits_note(deals: int) -> list[str]:
    """A line on how themes are ranked, once there are enough deals for habits."""
    habits_first = say("Habits come first: the one deal in which an idea cost most doesn't count for its place.")
    return [habits_first] if deals >= DEALS_FOR_HABITS else []


def par_contract(par: Par) -> str:
    """The contract that the simulated players most often bid, with its chance unless they nearly always do."""
    return contract_text(par.auction) + (f" ({percent(par.chance)})" if par.chance < _NEARLY_ALWAYS else "")


def _where_it_stops(deal: DealState) -> str:
    """Why a deal was not reviewed to its end."""
    if not deal.stops_at_a_forgotten_card:
        return say("The record stops before the end.")
    tricks, written = len(deal.played) // len(SEATS), deal.as_written.played
    if not written[len(deal.played)].startswith("?"):
        return say("Who took trick {trick} hangs on its small cards, so the review stops there.", trick=tricks)
    return say("A card is forgotten in trick {trick}, so the review stops there.", trick=tricks + 1)


def deal_story(graded: GradedDeal) -> list[str]:
    """One paragraph on how a deal went: the score before it, its result, its par, and errors against luck."""
    deal, lines = graded.deal, []
    if score := deal.standing.score:
        lines.append(
            say("Before it the declarers had {first} and the defenders {second}.", first=score[0], second=score[1])
        )
    declarers = side_name(graded.record.players[::2]) if graded.record.players else ""
    lines.append(how_it_ended(deal, declarers=declarers) if deal.turn is None else _where_it_stops(deal))
    if deal.result:
        lines.append(f"{score_worked_out(deal)}.")
    if par := graded.par:
        message = marked("Par for the declarers is {par:+z.1f}, with the simulated players' contract: {contract}.")
        lines.append(say(message, par=rounded(par.score), contract=par_contract(par)))
    if luck := graded.luck:
        message = marked(
            "Their errors cost the declarers {declarers:.0f} and the defenders {defenders:.0f}. "
            "The rest, {luck:+z.0f} for the declarers, is luck."
        )
        lost = {"declarers": graded.lost_by(0).value, "defenders": graded.lost_by(1).value}
        # Guessed cards can make its interval wide.
        lines.append(say(message, luck=rounded(luck) if deal.guessed else luck.value, **lost))
    return [" ".join(lines)]


def scale_line() -> str:
    """What each grade means."""
    return say(
        "Each choice is judged from what its seat could see. An inaccuracy costs {inaccuracy:g} points or more, "
        "a mistake {mistake:g} and a blunder {blunder:g}. What is within its interval is not wrong.",
        **SCALE,
    )


def cost_effort(settings: Settings) -> str:
    """How precisely, or on how many deals, each cost was found."""
    return (
        say("sampling of each cost within ±{precision:g}", precision=settings.precision)
        if settings.precision
        else effort(settings)
    )
