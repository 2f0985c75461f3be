"""How the cards should be played: opening leads from surveys, and maxims on trial."""

import tempfile
from pathlib import Path

from common import RESULTS, SEED, heat_map_images, in_processes, markdown_table, write_page
from maxims import MAXIMS, call_for_a_suit

import manille
from manille.engine.stats.estimate import Estimate

DEALS, CRIB_DEALS = 23_040, 200_000
# Rules, auction and hands.
LEADS = [
    ("coinchee", "hearts pass pass", 4000),
    ("coinchee", "pass hearts pass pass", 4000),
    ("tournoi", "hearts pass pass", 2000),
    ("tournoi", "pass hearts pass pass", 2000),
]
BOTS = [bot for both_ways in MAXIMS for bot in both_ways.values()] + [call_for_a_suit]

METHOD = f"""
Each maxim is a bot in [maxims.py](../scripts/measure/maxims.py). Both players of one side follow it whenever it
applies, and otherwise play like `club`, who also picks among the cards that it allows. They meet plain `club` over
{DEALS:,} deals from both sides, after the fitted auction. A figure is the points of score that the side gains a deal,
and in brackets is the share of deals in which that changed a card. `club` already follows a maxim where it is right, so
a good one costs little and its opposite much. Neither side knows of the other's habit.
"""


def trial(number: int) -> manille.Duel:
    return manille.duel(BOTS[number], deals=DEALS, seed=SEED)


def figures(duel: manille.Duel) -> str:
    return f"{Estimate(duel.margin, duel.error):+.2f} ({Estimate(duel.differed, duel.differed_error):.1%})"


def run_survey(piece: tuple[Path, int]) -> None:
    folder, number = piece
    rules, after, hands = LEADS[number]
    manille.survey(after, folder / rules / after, hands=hands, rules=rules, seed=SEED + number, threads=1)


def leads(folder: Path) -> list[str]:
    in_processes(run_survey, [(folder, number) for number in range(len(LEADS))], "Leads")
    rules, images = [], []
    for preset in dict.fromkeys(preset for preset, _, _ in LEADS):
        survey = manille.load_survey(folder / preset)
        (lines,) = survey.crib_sheet(deals=CRIB_DEALS, seed=SEED).printed.sections().values()
        rules += [f"- {line} (`{preset}`)" for line in lines]
        images += heat_map_images(survey, RESULTS / "card_play")
    return [
        f"Lead the first of these that you hold. The lists are fitted to {sum(hands for *_, hands in LEADS):,} "
        "surveyed hands of undoubled suit contracts, and their costs measured on fresh deals. Under the default rules "
        "a defender never leads first.",
        "\n".join(rules),
        *images,
    ]


def main() -> None:
    *duels, convention = in_processes(trial, range(len(BOTS)), "Maxims")
    rows = [
        [maxim, figures(duels[2 * number]), opposite, figures(duels[2 * number + 1])]
        for number, (maxim, opposite) in enumerate(MAXIMS)
    ]
    with tempfile.TemporaryDirectory() as scratch:
        write_page(
            "card_play",
            "How to play the cards",
            "## Maxims on trial",
            METHOD,
            markdown_table(["maxim", "following it", "its opposite", "following that"], rows),
            "## A convention",
            "A first discard of a 7, 8 or 9 shows that suit's manille and asks for the suit, and partner leads it. "
            f"Its gain is {figures(convention)}. "
            "The opponents don't read it, so at a real table it would do no better.",
            "## The opening lead",
            *leads(Path(scratch)),
        )


if __name__ == "__main__":
    main()
