"""A table's rules, as a rules file that explains itself."""

import dataclasses

from manille.game.rules import FILE_FORMAT, Rules, as_toml, rules_name

_MEANINGS = {
    "trick_points": "points for a trick: 1, or 0 for a 60-point game",
    "may_pass": "the dealer may pass to his partner",
    "leader": 'who leads the first trick: "dealer" or "next"',
    "no_trump": '"slam" (all eight tricks), "doubled" or "off"',
    "beat_partner": "the duty to beat or ruff holds over partner too",
    "under_ruff": "a void player may play under the winning trump",
    "capot_doubles": "all eight tricks double the score again",
    "tie_doubles_next": "an even split doubles the next deal",
    "max_multiplier": "cap on no-trump x coinche x surcoinche",
    "target": "points for a manche",
    "manches": "manches needed for the match",
}


def rules_sheet(rules: Rules) -> str:
    settings = {key: f"{key} = {as_toml(value)}" for key, value in dataclasses.asdict(rules).items()}
    width = max(map(len, settings.values()))
    lines = [f"{setting:{width}}  # {_MEANINGS[key]}" for key, setting in settings.items()]
    header = [f"# Rules: {rules_name(rules)}", "# To change them, save this as a file and give it to --rules."]
    return "\n".join([*header, f"format = {FILE_FORMAT}", *lines])
