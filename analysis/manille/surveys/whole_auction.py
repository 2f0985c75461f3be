"""The surveys that make a strategy: one for each decision of the auction, with its share of the hands."""

import math
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from manille.engine.beliefs.posterior import STRANGE_CALLS
from manille.game.auction import Auction, opening
from manille.game.cards import NO_TRUMP, SUIT_COUNT, SUITS
from manille.game.rules import Rules
from manille.models.fitted import fitted_models
from manille.surveys.plan import SurveyPlan
from manille.surveys.surveyor import bidders_of, chance_of_calls

_FEWEST_HANDS = 20
# One suit stands for all four.
_STAND_IN = SUITS.index("hearts")


def plans_for(
    rules: Rules, hands: int, plan_at: Callable[[Auction], SurveyPlan], folder: Path
) -> dict[Path, SurveyPlan]:
    """A plan for each decision that these players ever come to, by its folder.

    A rule's error counts as often as its decision comes up, and falls with the number of its hands. So the `hands` are
    shared out by the square root of how often that is.
    """
    chances = {}
    for auction in (each for each in opening(rules).decisions if each.contract in (None, _STAND_IN, NO_TRUMP)):
        plan = plan_at(auction)
        fitted_models(rules, plan.standing.score, plan.settings.threads)
        if (chance := chance_of_calls(auction, (), bidders_of(plan)).value) >= STRANGE_CALLS:
            chances[plan] = chance * (SUIT_COUNT if auction.contract == _STAND_IN else 1)
    hands_a_root = hands / sum(map(math.sqrt, chances.values()))
    return {
        folder / plan.folder_name: replace(plan, hands=max(round(hands_a_root * math.sqrt(chance)), _FEWEST_HANDS))
        for plan, chance in chances.items()
    }
