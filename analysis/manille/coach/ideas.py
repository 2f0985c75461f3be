"""From a comparison of two choices to the one idea that a coach would name."""

from manille.coach.call_themes import CALL_THEMES, NO_TRUMP_CALL, other_call, own_hand, what_the_facts_say
from manille.coach.card_themes import top_line
from manille.coach.comparison import Comparison
from manille.coach.doubled_themes import what_the_coinche_says
from manille.coach.no_trump_themes import for_the_slam
from manille.coach.position import CardChoice
from manille.coach.sentences import Doing, Idea, Points, Sentence, contrast, sentence
from manille.coach.theme_order import card_themes_for
from manille.coach.themes import OTHER
from manille.game.auction import COINCHE, SURCOINCHE

# With this many estimated figures said, the cost would be one too many.
_MOST_FIGURES = 2
# The themes that say what not to lead, and leave open what to lead instead.
_AGAINST_A_LEAD = ("play-low", "avoid-ruff", "keep-master", "leave-suit", "into-coincher")
# A difference in the chance of ending the manche with this deal.
_NOTICEABLE = 0.02
# The calls that raise the stake, and the share of a side's wins that must end the manche for that to be idle.
_RAISES, _MOST_OF_THEM = (COINCHE, SURCOINCHE, NO_TRUMP_CALL), 0.6


def _why_the_score_matters(both: Comparison) -> Sentence:
    """A sentence on why the best choice wins the manche more often."""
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
    if not (both.cost.manche and (score := question.standing.score_for(question.seat))):
        return None
    # A card that loses points too has an idea of its own, which the score only makes dearer.
    if both.gap.value > max(both.gap.error, 0 if question.history else both.cost.points.value / 4):
        return None
    ours, theirs = (question.rules.target - points for points in score)
    advice = sentence(
        "Play for the manche, not for points: you need {ours}, and they need {theirs}.", ours=ours, theirs=theirs
    )
    if question.history:
        return Idea(advice, _why_the_score_matters(both))
    # A call's reason starts from the hand.
    return Idea(own_hand(both), advice, remark=_why_the_score_matters(both))


def _call_idea(call: Comparison) -> tuple[str, Idea]:
    found = ((theme, idea) for theme, holds in CALL_THEMES.items() if (idea := holds(call)))
    theme, idea = next(found, None) or (OTHER, other_call(call))
    return theme, idea.after(*what_the_facts_say(call))


def _card_idea(play: CardChoice) -> tuple[str, Idea]:
    found = next(((theme, idea) for theme, fits in card_themes_for(play) if (idea := fits(play))), None)
    if play.turns_on_slam:
        no_rule = Idea(sentence("There is no simple rule here, but play {best}.", best=play.best))
        theme, idea = found or (OTHER, no_rule)
        return theme, for_the_slam(play, idea)
    theme, idea = found or (OTHER, top_line(play)._replace(remark=what_the_coinche_says(play)))
    leads_to_namer = not play.trick and play.partner_named and play.is_trump(play.best) and not play.is_same_suit
    if leads_to_namer and theme in _AGAINST_A_LEAD:
        idea = idea._replace(remark=sentence("Lead trumps instead: they are partner's suit."))
    return theme, idea


def theme_and_idea(both: Comparison) -> tuple[str, Idea]:
    """The first theme that fits a comparison of two choices, with the coach's sentences for it."""
    if not both.cost.points.value:
        # The verdict came from more deals or from other players, and these deals don't bear it out.
        return OTHER, Idea(sentence("It is too close for any one idea to explain it."))
    if idea := _mind_the_score(both):
        theme = "score"
    else:
        theme, idea = _card_idea(CardChoice(both)) if both.question.history else _call_idea(both)
    return theme, idea.after(sentence("It is close.")) if both.is_close else idea


def cost_sentences(both: Comparison, idea: Idea) -> list[Sentence]:
    """The sentence on what the worse choice costs; none if the idea has two figures already, or the manche counts."""
    figures_said = sum(len(each.figures) for each in idea.sentences)
    if figures_said >= _MOST_FIGURES or both.cost.manche or not both.cost.points.value:
        return []
    return [sentence("{doing} costs {points}.", doing=Doing(both.choice), points=Points(*both.cost.lost.overall))]
