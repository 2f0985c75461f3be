"""Reasons and second opinions, in a card player's words."""

from manille.advice.insight import OTHER_TABLES, Insight
from manille.advice.wording import disagreement
from manille.coach.lesson import Lesson, Reason, Reasons
from manille.coach.sentences import Points
from manille.coach.themes import OTHER
from manille.display.facts import fact_text, seat_in_words
from manille.display.figures import rounded
from manille.display.words import doing
from manille.engine.stats.estimate import Estimate
from manille.game.auction import PASS
from manille.game.play_models import DEFAULT_PLAY, is_fast
from manille.game.question import Question
from manille.search.findings import NEAR_TIE, TRUMPS_HELD, Cost, Findings
from manille.text.language import ENGLISH, current_language, marked, say

_MOST_SENTENCES = 3
# Less than these is no news: in the chance of a trick, in its points, in trumps held, and in a second opinion's cost.
_TRICK_CHANCE, _TRICK_POINTS, _TRUMPS, _OTHER_TABLE_POINTS = 0.2, 0.5, 0.75, 0.3


def _gain_in_words(gain: Estimate, by_manche: bool) -> str:
    if by_manche:
        return say(
            "{gain:.1%} of the manche" if gain.error >= 0.0005 else "{gain:.2%} of the manche", gain=rounded(gain)
        )
    return say("{gain:.1f} points", gain=rounded(gain))


def _choice_ahead(gain: Estimate, reasons: Reasons) -> str | None:
    """Which of the two choices this gain favours; None if it is within its interval, or too small to matter."""
    if abs(gain.value) <= gain.error or (not reasons.by_manche and abs(gain.value) < NEAR_TIE):
        return None
    return reasons.best if gain.value > 0 else reasons.rival


def _lead_text(gain: Estimate, reasons: Reasons, better: str) -> str:
    if (ahead := _choice_ahead(gain, reasons)) is None:
        return say("{one} and {other} are level", one=doing(reasons.best), other=doing(reasons.rival))
    return say(
        better, choice=doing(ahead), amount=_gain_in_words(Estimate(abs(gain.value), gain.error), reasons.by_manche)
    )


def _fact_sentence(reason: Reason, reasons: Reasons, question: Question, with_the_rest: bool) -> str:
    """A sentence on the gap between two choices when a fact holds and, `with_the_rest`, when it doesn't."""
    same_ahead = _choice_ahead(reason.gain_if, reasons) == _choice_ahead(reason.gain_else, reasons)
    by_less = same_ahead and abs(reason.gain_if.value) < abs(reason.gain_else.value)
    better = marked("{choice} is better by {amount}")
    return say(
        "When {fact} ({chance:.0%} of deals), {lead}; otherwise {other_lead}."
        if with_the_rest
        else "When {fact} ({chance:.0%} of deals), {lead}.",
        fact=fact_text(reason.fact, question),
        chance=reason.chance.value,
        lead=_lead_text(reason.gain_if, reasons, marked("{choice} is better by only {amount}") if by_less else better),
        other_lead=_lead_text(reason.gain_else, reasons, marked("by {amount}") if same_ahead else better),
    )


def _trick_sentences(reasons: Reasons) -> list[str]:
    """A sentence on how the two cards fare in the trick under way, if they differ much there."""
    if (trick := reasons.trick) is None:
        return []
    more = trick.wins.value - trick.rival_wins.value
    if more >= _TRICK_CHANCE:
        message = marked(
            "With {best} your side takes this trick {wins:.0%} of the time, and with {rival} {rival_wins:.0%}."
        )
    elif more <= -_TRICK_CHANCE:
        message = marked(
            "{rival} takes this trick more often ({rival_wins:.0%} against {wins:.0%}), but {best} gains more later."
        )
    elif trick.gain.value - trick.gain.error < _TRICK_POINTS:
        return []
    elif trick.wins.value > 0.5:
        message = marked("After {best} your side takes this trick {wins:.0%} of the time, with more points in it.")
    else:
        message = marked(
            "After {rival} the other side takes this trick {loses:.0%} of the time, with more points in it."
        )
    wins, rival_wins = trick.wins.value, trick.rival_wins.value
    return [
        say(message, best=reasons.best, rival=reasons.rival, wins=wins, rival_wins=rival_wins, loses=1 - rival_wins)
    ]


def _what_the_calls_tell(findings: Findings) -> list[str]:
    """A sentence on the trumps that the calls give a seat, where nothing but the calls can have told it."""
    question = findings.question
    spoke = {before.seat for before, call in question.auction.steps if call != PASS}
    told = [clue for clue in findings.clues if clue.subject == TRUMPS_HELD and clue.seat in spoke]
    if question.facts or (question.history and question.history.played) or not told:
        return []
    clue = max(told, key=lambda clue: clue.average.value - clue.by_chance)
    if clue.average.value - clue.average.error - clue.by_chance < _TRUMPS:
        return []
    message = marked("The calls give {who} {count:.1f} trumps on average, where chance alone would give {usual:.1f}.")
    return [say(message, who=seat_in_words(clue.seat, question), count=clue.average.value, usual=clue.by_chance)]


def what_it_turns_on(findings: Findings, insight: Insight) -> list[str]:
    """Up to three sentences on what moves the gap between the best choice and its rival most."""
    if not (reasons := insight.reasons):
        return []
    facts = (_fact_sentence(one, reasons, findings.question, not place) for place, one in enumerate(reasons.facts[:2]))
    lines = [*_trick_sentences(reasons), *facts, *_what_the_calls_tell(findings)][:_MOST_SENTENCES]
    if lines and not is_fast(findings.settings.play):
        lines.append(say("These reasons come from a table that plays like {play}.", play=DEFAULT_PLAY))
    return lines


def lesson_in(findings: Findings, insight: Insight) -> Lesson:
    """The insight's lesson; or, in a file from before there were lessons, one made of the reasons that it has."""
    if insight.lesson:
        return insight.lesson
    rival = findings.rival or findings.options[0]
    cost, text = findings.plain_cost(rival.choice), " ".join(what_it_turns_on(findings, insight))
    return Lesson(rival.choice, cost, OTHER if rival.is_worse else None, {ENGLISH: text, current_language(): text})


def why(findings: Findings, insight: Insight) -> list[str]:
    """The lines under a verdict: its lesson, and a word if the score changes the advice."""
    return [*filter(None, [str(lesson_in(findings, insight))]), *disagreement(findings)]


def _default_table_sentence(cost: Cost) -> str:
    if not cost.is_at_least(_OTHER_TABLE_POINTS):
        return say("The verdict holds at the default table too.")
    message = marked(
        "Your table changes the verdict: at the default table, {choice} is better."
        if cost.manche
        else "Your table changes the verdict: at the default table, {choice} is better by {amount}."
    )
    return say(message, choice=doing(cost.best), amount=Points(*cost.lost.overall))


def second_opinion(insight: Insight) -> list[str]:
    """One line on the other tables at which the verdict changes, if there are any.

    A user who described his own table is told instead whether the verdict holds at the default one.
    """
    if insight.default_table:
        return [_default_table_sentence(insight.default_table)]
    changes = [
        say(
            "{where}, {choice} is better" if cost.manche else "{where}, {choice} is better by {amount}",
            where=say(OTHER_TABLES[table]),
            choice=doing(cost.best),
            amount=Points(*cost.lost.overall),
        )
        for table, cost in insight.other_tables.items()
        if cost.is_at_least(_OTHER_TABLE_POINTS)
    ]
    return [say("It depends on the table: {changes}.", changes=say("; ").join(changes))] if changes else []
