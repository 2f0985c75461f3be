"""The answer about a kind of hand, in sentences that a player can repeat."""

import numpy as np

from manille.coach.sentences import Odds, Points
from manille.display.facts import things_counted
from manille.display.figures import Rounded, rounded
from manille.display.screen import Lines, Paragraph
from manille.display.words import doing, hand_text
from manille.engine.stats.estimate import Estimate, with_both_errors, with_errors
from manille.engine.stats.tally import Tally
from manille.game.cards import cards_in, dotted
from manille.game.facts import Fact
from manille.kernels.arrays import Array
from manille.surveys.answers import Answer
from manille.surveys.exceptions import Exceptions
from manille.text.language import any_in_words, marked, say


def _share(flags: Array) -> Estimate:
    return Tally.of([flags], np.ones(len(flags))).share(0)


def _feature_text(fact: Fact, contract: int | None) -> str:
    if fact.any_of and fact.any_of[0].has:
        return say("with {card}", card=any_in_words([next(cards_in(each.has)) for each in fact.any_of]))
    if fact.any_of:
        return any_in_words([_feature_text(each, contract) for each in fact.any_of])
    if fact.shape:
        return say("with no suit of more than {count} cards", count=fact.shape[0][-1])
    if cards := fact.has | fact.lacks:
        return say("with {card}" if fact.has else "without {card}", card=next(cards_in(cards)))
    allowed = fact.amounts if fact.total else fact.lengths
    count = allowed[0] or allowed[-1]
    message = marked(
        "with at least {count} {cards}"
        if allowed[0]
        else "with at most {count} {cards}"
        if count
        else "with no {cards}"
    )
    return say(message, count=count, cards=things_counted(fact, contract, count))


def how_common(share: Estimate) -> str:
    """The sentence that says what share of the hands are of this kind."""
    if share.value > 0.1:
        return say("At this point {share:.1%} of the hands are of this kind.", share=rounded(share))
    once_in = Estimate(1 / share.value, share.error / share.value**2)
    message = marked("At this point one hand in {count:,.0f} is of this kind.")
    return say(message, count=once_in if once_in.error >= 1 else once_in.value)


def answer(
    usual: Answer, best: Estimate, cost: Rounded | Estimate, found: Exceptions, contract: int | None
) -> Paragraph:
    """Say what to call as a rule, how often that is `best`, what always doing so `cost`s, and the exceptions."""
    headline = say("{action}: with such a hand that is right {often}.", action=usual.as_advice, often=Odds(best.value))
    if found.answer is None:
        lines = [say("On none of these hands is another choice clearly better.")]
    else:
        message = marked("But on {share:.1%} of them another choice is clearly better, most often {choice}.")
        lines = [say(message, share=rounded(_share(found.flags)), choice=found.answer.as_subject)]
    if found.feature:
        with_it, without = found.flags[found.has_feature], found.flags[~found.has_feature]
        lines.append(
            say(
                "That happened most {feature}: on {some} of {hands} such hands, and {others} of the other {rest}.",
                feature=_feature_text(found.feature, contract),
                some=with_it.sum(),
                hands=len(with_it),
                others=without.sum(),
                rest=len(without),
            )
        )
    lines.append(say("Never making an exception costs {cost:.2f} points a hand.", cost=cost))
    examples = [
        say(
            "{hand}: {choice} is best, by {lead}.", hand=hand_text(hand), choice=doing(best), lead=Points(*lead.overall)
        )
        for hand, best, lead in found.examples
    ]
    return [Lines([headline], "headline"), Lines(lines), Lines(examples, "indented")]


def exceptions_record(found: Exceptions) -> dict[str, object]:
    feature, has_it = found.feature, found.has_feature
    with_it, without = (_share(found.flags[some]) if feature else None for some in (has_it, ~has_it))
    examples = [
        {"hand": dotted(hand), "best": best, **with_both_errors(lead=lead)} for hand, best, lead in found.examples
    ]
    shares = with_errors(share=_share(found.flags), share_with=with_it, share_without=without)
    return {
        "choice": found.answer and found.answer.name,
        "feature": feature and str(feature),
        **shares,
        "examples": examples,
    }
