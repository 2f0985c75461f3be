"""The strategy report: surveys of every kind of decision, their heat maps and crib sheet, and the presets compared.

The surveys go into a temporary folder, unless one is given to keep them in, or to go on from.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from common import RESULTS, SEED, heat_map_images, in_processes, markdown_table, write_page

import manille
from manille.engine.bidding.auctions import MOST_CALLS, by_seats, final_auctions
from manille.engine.play.contracts import Contracts
from manille.engine.play.dealing import Purpose, random_bits, shuffled, stream
from manille.engine.play.referee import played_out
from manille.engine.play.scoring import score_table
from manille.engine.stats.estimate import Estimate
from manille.engine.stats.tally import Tally, mean_of
from manille.game.auction import Auction
from manille.game.cards import NO_TRUMP, NORTH, SEATS
from manille.game.rules import PRESETS
from manille.models.fitted import Models
from manille.surveys.heat_map_tables import READING
from manille.text.language import speaking

CHARTS = RESULTS / "strategy"
CRIB_DEALS = PRESET_DEALS = 1_000_000
# The errors of single hands cancel in a cell, and in the fit.
PRECISION = 1
EXAMPLE = "10AK7.108.Q.9"

# Each of the four kinds of double has 20,000 hands too, shared equally among its auctions.
HANDS = {"pass": 20_000, "": 20_000}
for named in ("pass hearts", "hearts"):
    HANDS |= {named: 10_000, f"{named} pass": 10_000}
    for coinche in ("coinche", "pass coinche"):
        HANDS |= {f"{named} {coinche}": 5_000, f"{named} {coinche} pass": 5_000}
# No-trump is rare, and hardly ever coinched.
HANDS |= {"no-trump": 600, "no-trump pass": 600, "no-trump coinche": 200, "no-trump coinche pass": 200}


def run_survey(piece: tuple[Path, int, str]) -> None:
    folder, number, after = piece
    manille.survey(
        after, folder / (after or "dealer"), hands=HANDS[after], precision=PRECISION, seed=SEED + number, threads=1
    )


def self_play_row(preset: str) -> list[str]:
    rules, rng = PRESETS[preset], stream(SEED, Purpose.MEASUREMENT)
    models, hands = Models(rules), shuffled(rng, PRESET_DEALS)
    uniforms = rng.random((MOST_CALLS, PRESET_DEALS))
    under = Contracts.of_each(
        *final_auctions(Auction(rules), by_seats([models.bidder()] * len(SEATS), hands), uniforms)
    )
    doublings = under.doublings
    outcomes = played_out(models.club(), under, hands, random_bits(rng, PRESET_DEALS))
    scores = score_table(rules)[outcomes, doublings]
    shares = under.namer == NORTH, under.trumps == NO_TRUMP, doublings > 0, doublings > 1, scores > 0
    return [preset, f"{mean_of(scores):+.2f}", *(f"{mean_of(share):.2%}" for share in shares)]


def example_row(preset: str) -> list[str]:
    table = manille.analyse(EXAMPLE, rules=preset, seed=SEED).table
    worth = {choice: f"{Estimate(row.value, row.error):+.2f}" for choice, row in table.iterrows()}
    return [preset, *(worth.get(choice, "") for choice in ("spades", "no-trump", "pass"))]


def survey_rows(table: pd.DataFrame) -> list[list[str]]:
    rows = []
    for after in HANDS:
        of_call = table[table.after == after].dropna(axis=1)
        quiet = "pass" if after != "pass" else "no-trump"
        widest = of_call.filter(like="_error").to_numpy().max()
        share = Tally.of([of_call.best == quiet], np.ones(len(of_call))).share(0)
        rows.append(
            [f"`{after}`" if after else "nothing", f"{len(of_call):,}", f"±{widest:.2f}", f"{quiet} {share:.1%}"]
        )
    return rows


def main(folder: Path) -> None:
    in_processes(run_survey, [(folder, *numbered) for numbered in enumerate(HANDS)], "Surveys")
    CHARTS.mkdir(exist_ok=True)
    survey = manille.load_survey(folder)
    crib = survey.crib_sheet(deals=CRIB_DEALS, seed=SEED)
    crib.save(CHARTS / "crib-sheet.pdf")
    with speaking("fr"):
        manille.CribSheet(crib.printed).save(CHARTS / "aide-memoire.pdf")
    sections = [
        f"**{heading}**\n\n" + "\n".join(f"{number}. {rule}" for number, rule in rules)
        for heading, rules in crib.printed.numbered().items()
    ]
    write_page(
        "strategy",
        "A strategy for the default rules",
        "## The crib sheet",
        "To print: [in English](strategy/crib-sheet.pdf), [en français](strategy/aide-memoire.pdf).",
        *sections,
        " ".join([f"**{crib.printed.verdict}**", *crib.printed.small_print]) + ".",
        "## What the calls are worth",
        READING + " Blue is a gain and orange a loss; a bold figure is above zero by more than its interval.",
        *heat_map_images(survey, CHARTS),
        "## The presets",
        f"The simulated players among themselves, over {PRESET_DEALS:,} deals. `manillen` has 60 points, not 68.",
        markdown_table(
            ["rules", "declarers' score", "dealer passes", "no-trump", "coinched", "surcoinched", "declarers win"],
            map(self_play_row, PRESETS),
        ),
        f"What the dealer's `{EXAMPLE}` is worth. Only under `coinchee` does he lead, and is no-trump a slam.",
        markdown_table(["rules", "spades", "no-trump", "pass"], map(example_row, PRESETS)),
        "## The surveys",
        f"A row is `manille survey --after CALLS --hands HANDS --precision {PRECISION}`, with seeds counted up.",
        markdown_table(
            ["after", "hands", "widest interval", "share of hands whose best call is"], survey_rows(survey.table)
        ),
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1] if sys.argv[1:] else scratch))
