"""The rules of a table in plain words, for those who don't know the presets by name."""

from dataclasses import replace

from manille.game.rules import (
    PRESETS,
    SHORT_TARGET,
    SHUFFLED,
    Rules,
    nearest_preset,
    preset_and_changes,
    total_points,
)
from manille.text.language import marked, say

# What each switch means, by its value.
_IN_WORDS: dict[str, dict[object, str]] = {
    "may_pass": {
        True: marked("The dealer names trumps, or passes the choice to his partner."),
        False: marked("The dealer must name trumps himself."),
    },
    "leader": {
        "dealer": marked("The dealer leads to the first trick."),
        "next": marked("The player on the dealer's left leads to the first trick."),
    },
    "no_trump": {
        "slam": marked("No-trump counts double, and promises every trick: lose one, and you score nothing."),
        "doubled": marked("No-trump counts double."),
        "off": marked("There is no no-trump."),
    },
    "trick_points": {1: marked("Each trick is worth a point."), 0: marked("Only the cards count, and not the tricks.")},
    "beat_partner": {True: marked("You must beat or ruff your partner's card too.")},
    "under_ruff": {False: marked("You may not play a trump under a higher one, unless you have nothing else.")},
    "capot_doubles": {True: marked("Taking all eight tricks doubles the score.")},
    "tie_doubles_next": {True: marked("A tie doubles the next deal.")},
}


def rule_in_words(rules: Rules, switch: str) -> str:
    """The sentence for one switch of the rules; empty where it has its usual value, which needs none."""
    message = _IN_WORDS[switch].get(getattr(rules, switch))
    return say(message) if message else ""


def rules_in_words(rules: Rules) -> list[str]:
    """A sentence for each rule in which tables differ."""
    goal = say(
        "A manche goes to {target} points, and {manches} {manches:|manche wins|manches win} the match.",
        target=rules.target,
        manches=rules.manches,
    )
    lines = [rule_in_words(rules, switch) for switch in _IN_WORDS]
    if rules.dealing != SHUFFLED:
        lines.append(say("The pack is gathered, cut and dealt in packets, without a shuffle."))
    return [*filter(None, lines), goal]


def scoring_in_words(rules: Rules) -> str:
    total = total_points(rules)
    return say(
        "A deal has {total} points. The side that takes more than {half} scores what it has over that.",
        total=total,
        half=total // 2,
    )


def without_options(rules: Rules) -> Rules:
    """The rules with a shuffle and a full manche, since the lobby has separate controls for those two."""
    rules = replace(rules, dealing=SHUFFLED)
    return replace(rules, target=PRESETS[nearest_preset(rules)].target) if rules.target == SHORT_TARGET else rules


def dealing_label(dealing: str) -> str:
    return say("shuffled") if dealing == SHUFFLED else say("unshuffled, dealt {packets}", packets=dealing)


def rules_label(rules: Rules) -> str:
    """The rules' name for a menu or a page, without the names of switches."""
    preset, changes = preset_and_changes(rules)
    name = say("{preset}, with house rules", preset=preset) if changes.keys() - {"target", "dealing"} else preset
    name += f", {dealing_label(rules.dealing)}" if "dealing" in changes else ""
    return say("{rules}, to {target}", rules=name, target=rules.target) if "target" in changes else name
