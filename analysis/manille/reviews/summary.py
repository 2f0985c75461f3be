"""The summary of a review, for the terminal, Jupyter, the report and the site. It opens on the answer."""

from manille.coach.themes import TITLES
from manille.display.screen import Drawn, Folded, Grid, Lines, Paragraph, Screen
from manille.display.words import contract_text, deals_text, intervals_line, partial_result, run_line, who_was_assumed
from manille.game.rules import Rules
from manille.game.standing import Pair
from manille.reviews import wording
from manille.reviews.at_the_table import hint_lines, played_here, take_back_lines
from manille.reviews.grades import GradedDeal, GradedRows, Losses, losses_of, to_work_on, weaknesses_of
from manille.reviews.graph import score_graph
from manille.reviews.mistakes import Link, Mistake, drawn, mistakes_in
from manille.reviews.standings import best_player, first_side, running_scores, side_totals, sides_of
from manille.reviews.wording import (
    COST_AT_A_SCORE,
    DEALS_SHOWN,
    cost_effort,
    lead_text,
    player_name,
    points_text,
    scale_line,
    side_name,
)
from manille.text.language import figure, marked, say

# A page leads with fewer mistakes, since each of the others is a click away.
_MISTAKES_SHOWN, _MISTAKES_ON_A_PAGE = 5, 3
_MISTAKES_A_PLAYER, _THEMES_A_PLAYER = 3, 2


def deal_title(deal: GradedDeal, scores: dict[int, Pair]) -> str:
    """One line for a list of deals: its contract, who scored what, the running score and its mistakes."""
    parts, result = [say("Deal {number}", number=deal.number), contract_text(deal.deal.auction)], deal.deal.result
    if result:
        parts.append(figure("{} {:+}", side_name(sides_of(deal)[result < 0]), abs(result)))
    elif result == 0:
        parts.append(say("Nobody scores.").rstrip("."))
    parts.append(figure("{}–{}", *scores[deal.number]) if deal.number in scores else "")
    marks = [decision.mark for decision in deal.decisions if decision.is_wrong]
    counts = (f"{marks.count(mark)} × {mark}" for mark in ("??", "?") if mark in marks)
    return " · ".join(filter(None, [*parts, *counts]))


def _score_lines(grading: GradedRows, own: str | None) -> Paragraph:
    """Who won the match, the score after the last deal and the manches, if the same two sides played throughout."""
    if not (scores := running_scores(grading, own)):
        return []
    first = first_side(grading, own)
    (second,) = set(sides_of(grading.deals[0])) - {first}
    points, names = scores[max(scores)], {"first": side_name(first), "second": side_name(second)}
    lines = [say("After the last deal: {first} {ours}, {second} {theirs}.", ours=points[0], theirs=points[1], **names)]
    last, winners = next(deal for deal in grading.deals if deal.number == max(scores)), []
    if before := last.deal.standing.manches_for(sides_of(last).index(first)):
        rules = last.deal.rules
        us, them = (won + (score >= rules.target) for won, score in zip(before, points, strict=True))
        lines.append(say("The manches stand {us}–{them}.", us=us, them=them))
        winners = [name for name, won in zip(names.values(), (us, them), strict=True) if won >= rules.manches]
    return [Lines([say("{side} won the match.", side=name) for name in winners], "headline"), Lines([" ".join(lines)])]


def _help_lines(grading: GradedRows) -> list[str]:
    """The hints that the user had and the mistakes that he took back, if there were any."""
    deals = played_here(grading.deals)
    lines = [*hint_lines(deals), *take_back_lines([each for deal in deals for each in deal.mistakes_taken_back])]
    return lines and [" ".join([*lines, say("Since you had help, the players are not ranked.")])]


def _best_player_lines(grading: GradedRows) -> list[str]:
    if (best := best_player(grading)) is None:
        return []
    message = marked(
        "Best player: {name}, who gave away clearly the fewest points."
        if best.is_clear
        else "Fewest points given away: {name}. But these deals are too few to tell who is the best player."
    )
    return [say(message, name=player_name(best.name))]


def _assumed_lines(grading: GradedRows) -> list[str]:
    """Who was assumed, and how many verdicts hang on that."""
    if not (lines := who_was_assumed({player_name(name): player for name, player in grading.assumed.items()})):
        return []
    turned = [each.is_wrong for deal in grading.deals for each in deal.decisions if each.hangs_on_the_players]
    if played_here(grading.deals):
        message = marked(
            "Among players of whom nothing is known, {excused} of the wrong choices would be good, "
            "and {blamed} of the good ones wrong."
        )
    elif turned:
        message = marked(
            "At the default table, {excused} of the wrong choices would be good, and {blamed} of the good ones wrong."
        )
    else:
        message = marked("At the default table the same choices would be wrong.")
    return [*lines, say(message, excused=turned.count(True), blamed=turned.count(False))]


def _row_warnings(grading: GradedRows) -> list[str]:
    """Whether rows were left out, by an interrupt or because they could not be read."""
    lines = [] if grading.complete else [partial_result(deals_text(len(grading.deals)))]
    if problems := len(grading.problems):
        lines.append(say("{count} {count:|row|rows} could not be read.", count=problems))
    return lines


def _titled(title: str, grid: Grid) -> Paragraph:
    """A table under its title, or nothing if it has no rows."""
    return [Lines([title], "bold"), grid] if grid.rows else []


def _in_full(mistake: Mistake, link: Link | None, with_deal: bool) -> Drawn:
    """A mistake in cards, or for the terminal in words."""
    deal, decision, *_ = mistake
    details = [wording.what_he_saw(deal, decision), *wording.why_it_was_wrong(deal, decision)]
    in_words = Lines([wording.mistake_line(deal, decision, with_deal)], "bold"), Lines(details, "indented")
    return Drawn(drawn(mistake, link, with_deal=with_deal), in_words)


def _costliest_mistakes(grading: GradedRows, link: Link | None, own: str | None) -> Screen:
    """The few costliest mistakes in full: the user's own if he made any, and else everybody's."""
    mistakes = mistakes_in(grading.deals)
    his = [each for each in mistakes if each.player == own]
    shown = (his or mistakes)[: _MISTAKES_ON_A_PAGE if link else _MISTAKES_SHOWN]
    title = say("Your costliest mistakes" if his else "The costliest mistakes")
    paragraphs = [[_in_full(each, link, len(grading.rows) > 1)] for each in shown]
    return [[Lines([title], "heading")], *paragraphs] if shown else []


def _each_players_mistakes(grading: GradedRows, link: Link | None) -> Paragraph:
    """Each player's costliest few, a line each, folded under his name. One deal needs no such list."""
    by_player: dict[str, list[Paragraph]] = {name: [] for name in grading.by_player()}
    for mistake in mistakes_in(grading.deals) if len(grading.rows) > 1 else ():
        deal, decision, circumstance, is_reached = mistake
        if len(his := by_player[mistake.player]) < _MISTAKES_A_PLAYER:
            line = wording.mistake_line(deal, decision) + (f" ({say(circumstance)})" if circumstance else "")
            his.append([Lines([line], "indented", link(deal, decision) if link and is_reached else "")])
    folded = [Folded(player_name(name), his) for name, his in by_player.items() if his]
    return [Lines([say("Each player's costliest mistakes")], "bold"), *folded] if folded else []


def _losses(grading: GradedRows) -> dict[str, Losses]:
    """What each player lost, by the name to show. At the table, the user's hints and take-backs are set apart."""
    losses = {player_name(name): lost for name, lost in grading.players.items()}
    if not (deals := played_here(grading.deals)):
        return losses
    own = wording.name_at(deals[0], deals[0].seat)
    return {
        own: losses_of([(deal, deal.unaided) for deal in deals if not deal.is_mostly_hinted]),
        say("You, taken back"): losses_of([(deal, deal.mistakes_taken_back) for deal in deals]),
    } | {name: lost for name, lost in losses.items() if name != own}


def _losses_grid(grading: GradedRows) -> Grid:
    """The points lost a deal by each player who had a choice to make, beside the simulated players'."""
    headings, simulated, *_ = wording.yardsticks_grid()
    rows = [
        [name, points_text(calls), points_text(cards), figure("{:,} / {:,}", mistakes, decisions)]
        for name, (_, decisions, mistakes, calls, cards) in _losses(grading).items()
        if decisions
    ]
    return Grid([*headings, say("wrong")], rows and rows + [[*row, ""] for row in simulated])


def _themes_grid(grading: GradedRows) -> Grid:
    """What each player should work on. The mistakes that the user took back count too."""
    rows, at_the_table = [], played_here(grading.deals)
    for name in grading.players:
        weaknesses = [each for each in grading.weaknesses if each.player == name]
        if at_the_table and name == at_the_table[0].player(at_the_table[0].seat):
            weaknesses = weaknesses_of(name, [deal.own_choices + deal.mistakes_taken_back for deal in at_the_table])
        for place, (_, theme, times, cost, _) in enumerate(to_work_on(weaknesses)[:_THEMES_A_PLAYER]):
            rows.append([player_name(name) * (not place), say(TITLES[theme]), str(times), points_text(cost)])
    return Grid([say("player"), say("idea"), say("times"), say("points a deal")], rows, text_columns=2)


def _sides_grid(grading: GradedRows, own: str | None) -> Grid:
    """Each side's lead over its opponents, split into its cards, both sides' errors and luck. The user's is first."""
    totals = sorted(side_totals(grading).items(), key=lambda entry: own not in entry[0])
    rows = [
        [side_name(side), *map(lead_text, (cards, errors.times(-1), their_errors, luck)), figure("{:+}", result)]
        for side, (result, cards, errors, their_errors, luck) in totals
    ]
    parts = [say("the cards, at par"), say("own errors"), say("the opponents' errors"), say("luck in the play")]
    headings, *by_part = map(list, zip(["", *parts, say("points ahead")], *rows, strict=True))
    return Grid(headings, by_part if rows else [])


def _results(grading: GradedRows) -> Screen:
    """Each deal's result against its par and then its errors and luck, folded. A deal without a par has no row."""
    deals, against_par, split = [deal for deal in grading.deals if deal.par], [], []
    for graded in deals[:DEALS_SHOWN]:
        assert graded.par is not None
        number, result = str(graded.number), graded.deal.result
        scored = "–" if result is None else figure("{:+}" if result else "0", result)
        par = lead_text(graded.par.score), wording.par_contract(graded.par)
        against_par.append([number, contract_text(graded.deal.auction), scored, *par])
        if luck := graded.luck:
            split.append([number, *(points_text(graded.lost_by(side)) for side in (0, 1)), lead_text(luck)])
    headings = [say("deal"), say("contract"), say("result"), say("par"), say("par's contract")]
    parts = [say("deal"), say("declarers lost"), say("defenders lost"), say("declarers' luck")]
    title = say("The first {count} deals" if len(deals) > DEALS_SHOWN else "The result against par", count=DEALS_SHOWN)
    return [
        [Folded(title, [[Grid(headings, against_par, text_columns=2)]])] if deals else [],
        # The sides' totals say it all for one deal.
        [Folded(say("Errors and luck, deal by deal"), [[Grid(parts, split)]])] if len(split) > 1 else [],
    ]


def _method_lines(grading: GradedRows) -> list[str]:
    """How the figures are to be read, and all that it takes to get them again."""
    settings, rules = grading.settings, dict.fromkeys(deal.deal.rules for deal in grading.deals)
    unfinished = any(deal.deal.turn is not None for deal in grading.deals)
    return [
        scale_line(),
        *[say("Results are the declarers'. Par is what simulated players score, bidding and playing the same hands.")]
        * any(deal.par for deal in grading.deals),
        *[say("A default player whose cards look like a novice's is taken to go on that way for the rest of the deal.")]
        * (not played_here(grading.deals)),
        *[say("Points lost on cards count only the deals that were played to the end.")] * unfinished,
        *[say(COST_AT_A_SCORE)] * any(deal.deal.standing.score for deal in grading.deals),
        *[say("The simulated players' losses are those under the default rules.")] * (list(rules) != [Rules()]),
        *filter(None, [grading.columns_used]),
        *(
            run_line(each, None if grading.assumed else settings.play, cost_effort(settings), seed=settings.seed)
            for each in rules
        ),
        intervals_line(any(each.cost.model_error for deal in grading.deals for each in deal.decisions)),
    ]


def _figures(grading: GradedRows, link: Link | None, own: str | None) -> Screen:
    """What follows the costliest mistakes: bad luck, each player's losses and ideas, and each side's luck."""
    has_rates = len(grading.deals) > 1 or any(deal.deal.turn is None for deal in grading.deals)
    return [
        [Lines(wording.unlucky_lines(grading.deals, len(grading.rows) > 1))],
        _titled(say("Points lost a deal"), _losses_grid(grading)) if has_rates else [],
        _titled(say("What to work on"), _themes_grid(grading)),
        [Lines(wording.habits_note(len(grading.deals)), "small")] if grading.weaknesses else [],
        _each_players_mistakes(grading, link),
        _titled(say("Errors and luck"), _sides_grid(grading, own)),
        *_results(grading),
        [Folded(say("How this was graded"), [[Lines(_method_lines(grading), "small")]])],
    ]


def review_summary(grading: GradedRows, link: Link | None = None, own: str | None = None) -> Screen:
    """All that a review says about its deals together. With the user's `own` name, his mistakes and side come first.

    A page, which can `link` to each mistake, opens on the graph of the score and counts the choices further down.
    """
    warnings = Lines([*_row_warnings(grading), *wording.warnings(grading.deals)], "warning")
    count, helped = wording.headline(grading.deals), _help_lines(grading)
    score, best = _score_lines(grading, own), Lines([] if helped else _best_player_lines(grading))
    assumed, mistakes = Lines(_assumed_lines(grading)), _costliest_mistakes(grading, link, own)
    if link:
        graph = score_graph(grading.deals, link, own)
        opening: Screen = [[warnings], score, [Drawn(graph)] if graph else [], [Lines(helped)]]
        return [*opening, *mistakes, [Lines([count], "bold"), best, assumed], *_figures(grading, link, own)]
    others = len(grading.mistakes[_MISTAKES_SHOWN:])
    return [
        [warnings, Lines([count], "headline")],
        [*score, best],
        [assumed],
        *mistakes,
        [Lines([say("The report and the table have the other {count:,}.", count=others)])] if others else [],
        *_figures(grading, link, own),
    ]
