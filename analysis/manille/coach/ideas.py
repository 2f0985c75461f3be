"""From a comparison of two choices to the one idea that a coach would name."""

from manille.coach.call_themes import CALL_THEMES, NO_TRUMP_CALL, other_call, own_hand
from manille.coach.card_themes import CARD_THEMES, top_line
from manille.coach.comparison import Comparison
from manille.coach.position import CardChoice
from manille.coach.sentences import Doing, Idea, Points, Sentence, contrast, sentence
from manille.coach.themes import OTHER
from manille.game.auction import COINCHE, SURCOINCHE
from manille.game.cards import NO_TRUMP
from manille.game.rules import total_points
from manille.game.standing import for_seat

# With this many estimated figures said, the cost would be one too many.
_MOST_FIGURES = 2
# The themes that say what not to lead, and leave open what to lead instead.
_AGAINST_A_LEAD = ("play-low", "avoid-ruff", "keep-master", "leave-suit")
# A difference in the chance of ending the manche with this deal.
_NOTICEABLE = 0.02
# The calls that raise the stake, and the share of a side's wins that must end the manche for that to be idle.
_RAISES, _MOST_OF_THEM = (COINCHE, SURCOINCHE, NO_TRUMP_CALL), 0.6


def _why_the_score_matters(both: Comparison) -> Sentence:
    good, bad = both.chances
    names = {"best": Doing(both.best), "choice": Doing(both.choice)}
    if both.best in _RAISES and bad.they_go_out > _MOST_OF_THEM * bad.loses:
        return sentence("If they win this deal they probably go out anyway, so a higher stake risks little.")
    if both.choice in _RAISES and good.goes_out > _MOST_OF_THEM * good.wins:
        return sentence("If you win this deal you probably go out anyway, so a higher stake gains little.")
    we_go_out = contrast(
        "{best} takes you out on this deal {more}; {choice}, {less}.", good.goes_out, bad.goes_out, **names
    )
    they_go_out = contrast(
        "{choice} lets them go out on this deal {more}; {best}, {less}.",
        bad.they_go_out,
        good.they_go_out,
        **names,
    )
    return (
        we_go_out
        or they_go_out
        or sentence(
            "{best} is your best chance to stop them going out on this deal."
            if bad.they_go_out - good.they_go_out > max(good.goes_out - bad.goes_out, _NOTICEABLE)
            else "{best} is your best chance to go out on this deal."
            if good.goes_out - bad.goes_out > _NOTICEABLE
            else "{choice} scores as much or more, but {best} wins the manche more often.",
            **names,
        )
    )


def _mind_the_score(both: Comparison) -> Idea | None:
    """The idea of playing for the manche, if the worse choice scores about as much but wins that less often."""
    question = both.question
    if not (both.cost.manche and question.standing.score):
        return None
    # A card that loses points too has an idea of its own, which the score only makes dearer.
    if both.gap.value > max(both.gap.error, 0 if question.history else both.cost.points.value / 4):
        return None
    ours, theirs = (question.rules.target - points for points in for_seat(question.standing.score, question.seat))
    advice = sentence(
        "Play for the manche, not for points: you need {ours}, and they need {theirs}.", ours=ours, theirs=theirs
    )
    if question.history:
        return Idea(advice, _why_the_score_matters(both))
    # A call's reason starts from the hand.
    return Idea(own_hand(both), advice, remark=_why_the_score_matters(both))


def _play_for_the_slam(both: Comparison, play: CardChoice) -> Idea | None:
    """The idea of making or breaking a no-trump slam, if its chance is most of the gap."""
    question, (good, bad) = both.question, both.chances
    if question.auction.contract != NO_TRUMP or question.rules.no_trump != "slam":
        return None
    # A slam is worth so much that a small change in its chance is the whole gap.
    worth = total_points(question.rules) << question.auction.doublings
    if abs(good.slam - bad.slam) * worth < both.gap.value / 2:
        return None
    names = {"best": both.best, "choice": both.choice}
    if not question.seat % 2:
        made = play.contrast(
            "After {best} your side takes all eight {more}; after {choice}, {less}.", good.slam, bad.slam
        )
        advice = sentence(
            "At no-trump you need every trick: keep {choice}, which may have to win one."
            if play.is_discard(play.choice)
            else "At no-trump you need every trick: play your sure winner, {best}, first."
            if play.is_master(play.best) and not play.is_master(play.choice) and not play.is_discard(play.best)
            else "At no-trump you need every trick, and {best} gives you the best chance of that.",
            **names,
        )
        return Idea(advice, made)
    advice = sentence(
        "One trick breaks their slam. Throw {best}, and keep {choice}: your best hope is in {suit}."
        if play.is_discard(play.choice)
        else "One trick breaks their slam. Play low, and keep {choice} to win it."
        if play.is_same_suit and play.choice > play.best
        else "One trick breaks their slam, and {best} gives you the best chance of it.",
        suit=play.choice.suit,
        **names,
    )
    made = play.contrast("After {choice} they take all eight {more}; after {best}, {less}.", bad.slam, good.slam)
    return Idea(advice, made)


def theme_and_idea(both: Comparison) -> tuple[str, Idea]:
    """The first theme that fits a comparison of two choices, with the coach's sentences for it."""
    if not both.cost.points.value:
        # The verdict came from more deals or from other players, and these deals don't bear it out.
        return OTHER, Idea(sentence("It is too close for any one idea to explain it."))
    if idea := _mind_the_score(both):
        return "score", idea
    if not both.question.history:
        found = ((theme, idea) for theme, holds in CALL_THEMES.items() if (idea := holds(both)))
        return next(found, None) or (OTHER, other_call(both))
    if idea := _play_for_the_slam(both, play := CardChoice(both)):
        return "no-trump", idea
    found = ((theme, idea) for theme, fits in CARD_THEMES if (idea := fits(play)))
    theme, idea = next(found, None) or (OTHER, top_line(play))
    leads_to_namer = not play.trick and play.partner_named and play.is_trump(play.best) and not play.is_same_suit
    if leads_to_namer and theme in _AGAINST_A_LEAD:
        idea = idea._replace(remark=sentence("Lead trumps instead: they are partner's suit."))
    return theme, idea


def cost_sentences(both: Comparison, idea: Idea) -> list[Sentence]:
    """The cost in points, unless two figures have been said already, or it is the manche that counts."""
    if (
        sum(len(each.figures) for each in idea.sentences) >= _MOST_FIGURES
        or both.cost.manche
        or not both.cost.points.value
    ):
        return []
    return [sentence("{doing} costs {points}.", doing=Doing(both.choice), points=Points(*both.cost.lost.overall))]
