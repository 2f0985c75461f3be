"""A table's rules, as a rules file that explains itself."""

import dataclasses

from manille.game.rules import FILE_FORMAT, Rules, as_toml, rules_name
from manille.text.language import marked, say

_MEANINGS = {
    "trick_points": marked("points for a trick: 1, or 0 for a 60-point game"),
    "may_pass": marked("the dealer may pass to his partner"),
    "leader": marked('who leads the first trick: "dealer" or "next"'),
    "no_trump": marked('"slam" (all eight tricks), "doubled" or "off"'),
    "beat_partner": marked("the duty to beat or ruff holds over partner too"),
    "under_ruff": marked("a void player may play under the winning trump"),
    "capot_doubles": marked("all eight tricks double the score again"),
    "tie_doubles_next": marked("an even split doubles the next deal"),
    "max_multiplier": marked("cap on no-trump x coinche x surcoinche"),
    "target": marked("points for a manche"),
    "manches": marked("manches needed for the match"),
}


def rules_sheet(rules: Rules) -> str:
    settings = {key: f"{key} = {as_toml(value)}" for key, value in dataclasses.asdict(rules).items()}
    width = max(map(len, settings.values()))
    lines = [f"{setting:{width}}  # {say(_MEANINGS[key])}" for key, setting in settings.items()]
    header = (
        say("Rules: {rules}", rules=rules_name(rules)),
        say("To change them, save this as a file and give it to --rules."),
    )
    return "\n".join([*(f"# {line}" for line in header), f"format = {FILE_FORMAT}", *lines])
