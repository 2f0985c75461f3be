"""The summary of a review on a page. The browser and the evening's report share it, and it opens on the answer."""

from collections.abc import Callable, Sequence

from manille.coach.themes import TITLES
from manille.display.screen import Folded, Grid, Lines, Paragraph, Screen
from manille.display.words import contract_text
from manille.game.standing import Pair, for_seat
from manille.reviews import wording
from manille.reviews.grades import GradedChoice, GradedDeal, GradedRows, Weakness, to_work_on
from manille.reviews.standings import Side, running_scores, side_totals, sides_of
from manille.text.language import figure, in_words, say

Mistake = tuple[GradedDeal, GradedChoice]
# The address of a mistake on the page or the site.
Link = Callable[[GradedDeal, GradedChoice], str]
_WORST_SHOWN = 3


def mistake_paragraph(mistake: Mistake, link: str, *, with_deal: bool) -> Paragraph:
    return [
        Lines([wording.mistake_line(*mistake, with_deal)], "bold", link),
        Lines(wording.mistake_details(*mistake), "indented"),
    ]


def side_name(side: Side) -> str:
    return in_words(sorted(map(wording.player_name, side), key=lambda name: (name != say("You"), name)))


def first_side(grading: GradedRows, own: str | None) -> Side:
    """The one whose figures come first: the user's, or else the first deal's declarers."""
    sides = sides_of(grading.deals[0])
    return next((side for side in sides if own in side), sides[0])


def scores_after_deals(grading: GradedRows, own: str | None) -> dict[int, Pair]:
    return running_scores(grading, first_side(grading, own)) if grading.deals else {}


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


def _score_line(grading: GradedRows, own: str | None) -> list[str]:
    if not (scores := scores_after_deals(grading, own)):
        return []
    first = first_side(grading, own)
    (second,) = set(sides_of(grading.deals[0])) - {first}
    points, names = scores[max(scores)], {"first": side_name(first), "second": side_name(second)}
    lines = [say("After the last deal: {first} {ours}, {second} {theirs}.", ours=points[0], theirs=points[1], **names)]
    last = next(deal for deal in grading.deals if deal.number == max(scores))
    if manches := last.deal.standing.manches:
        before = for_seat(manches, sides_of(last).index(first))
        us, them = (won + (own >= last.deal.rules.target) for won, own in zip(before, points, strict=True))
        lines.append(say("The manches stand {us}–{them}.", us=us, them=them))
    return [" ".join(lines)]


def _luck(grading: GradedRows, own: str | None) -> Paragraph:
    """Two sides mirror each other, so then one says it all."""
    if not (totals := side_totals(grading)):
        return []
    sides = [first_side(grading, own)] if len(totals) == 2 and first_side(grading, own) in totals else list(totals)
    rows = [
        [say("the cards, at par"), *(figure("{:+z.1f}", totals[side].cards) for side in sides)],
        [
            say("own errors"),
            *(figure("{:+z.1f} ± {:.1f}", -totals[s].errors.value, totals[s].errors.error) for s in sides),
        ],
        [say("the opponents' errors"), *(figure("{:+z.1f}", totals[side].their_errors) for side in sides)],
        [say("luck in the play"), *(figure("{:+z.1f}", totals[side].luck) for side in sides)],
        [say("points ahead"), *(figure("{:+}", totals[side].result) for side in sides)],
    ]
    return [Lines([say("Errors and luck")], "bold"), Grid(["", *map(side_name, sides)], rows)]


def _player(name: str, weaknesses: Sequence[Weakness], his: Sequence[Paragraph]) -> Folded:
    themes = to_work_on(each for each in weaknesses if each.player == name)[:_WORST_SHOWN]
    rows = [[say(TITLES[theme]), str(times), wording.rate_text(cost)] for _, theme, times, cost, _ in themes]
    title = " · ".join([wording.player_name(name), *(row[0] for row in rows[:1])])
    grid = [Grid([say("idea"), say("times"), say("points a deal")], rows)] if rows else []
    return Folded(title, [grid, *his] if his else [[Lines([say("No choice was wrong.")])]])


def page_summary(grading: GradedRows, link: Link, own: str | None = None) -> Screen:
    """With the user's `own` name, his costliest mistakes come first."""
    mistakes, several = grading.mistakes, len(grading.rows) > 1

    def worst(name: str | None) -> list[Paragraph]:
        his = [(deal, each) for deal, each in mistakes if name in (None, deal.player(each.seat))]
        return [mistake_paragraph(mistake, link(*mistake), with_deal=several) for mistake in his[:_WORST_SHOWN]]

    title = say("Your costliest mistakes" if own and worst(own) else "The costliest mistakes")
    weaknesses = grading.weaknesses
    players = [_player(name, weaknesses, worst(name)) for name in grading.players]
    return [
        [Lines(wording.warnings(grading), "warning"), Lines([wording.headline(grading)], "headline")],
        [Lines([*_score_line(grading, own), *wording.best_player_lines(grading)])],
        [Lines(wording.assumed_lines(grading), "small")],
        [Lines([title], "headline")] if mistakes else [],
        *(worst(own) or worst(None)),
        [Lines([say("Points lost a deal")], "bold"), wording.players_grid(grading)] if players else [],
        [Lines([say("Each player's mistakes, and what to work on")], "bold"), *players] if players else [],
        [Lines(wording.habits_note(len(grading.deals)), "small")] if mistakes else [],
        _luck(grading, own),
    ]
