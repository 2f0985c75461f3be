"""What only a survey of every hand can tell. It goes into a temporary folder, unless one is given to keep it in."""

import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from common import SEED, in_processes, markdown_table, write_page

import manille
from manille.engine.arrays import hands_of, holdings, suit_strengths
from manille.engine.stats.estimate import Estimate
from manille.engine.stats.tally import mean_of
from manille.game.auction import opening
from manille.game.cards import MANILLE, RANKS, SUITS
from manille.models.fitted import Models

PRECISION, FINE, SHOWN = 2, 0.1, 5
# Hands valued again with other seeds: at random, to measure what noise does to a figure, and at each extreme.
CHECKED, CHECKING, EXTREMES = 4000, 0.4, 60
FEWEST_CLASSES = 40
# Unlike noise, the small bias of the control variates doesn't average out over hands. variance.py measures it.
BIAS = 0.01
AUCTION = opening(manille.Rules())
CALLS = {"a suit": SUITS, "no-trump": ("no-trump",), "pass": ("pass",)}


def valued(piece: tuple[int, str, float]) -> np.ndarray:
    number, hand, precision = piece
    return (
        manille.analyse(hand, precision=precision, seed=SEED + number, threads=1)
        .table.value[list(AUCTION.choices)]
        .to_numpy()
    )


def again(hands: pd.Series, precision: float) -> np.ndarray:
    """Value these hands again at this precision, each with a seed of its own, as [hand, call]."""
    return np.array(in_processes(valued, [(number, hand, precision) for number, hand in hands.items()], "Again"))


def total(figures: np.ndarray, shares: np.ndarray) -> float:
    """The error of a mean weighted by `shares`, from the independent errors of its `figures`."""
    return float(np.sqrt(np.square(figures * shares).sum()))


def kinds_of(hands: np.ndarray) -> pd.Series:
    longest = holdings(hands)[np.arange(len(hands)), suit_strengths(hands).argmax(axis=1)]
    manilles = (holdings(hands) >> MANILLE).sum(axis=1) - (longest >> MANILLE)
    tops = [
        " ".join(rank for rank in ("10", "A", "K") if held >> RANKS.index(rank) & 1) or "none of 10 A K"
        for held in range(256)
    ]
    return pd.Series(
        f"{held.bit_count()} cards with {tops[held]}; side manilles: {count}"
        for held, count in zip(longest.tolist(), manilles.tolist(), strict=True)
    )


def worst_kinds(
    losses: np.ndarray, errors: np.ndarray, shares: np.ndarray, kinds: pd.Series, calls: pd.DataFrame
) -> str:
    rows = []
    for kind, which in kinds.groupby(kinds).indices.items():
        if len(which) >= FEWEST_CLASSES:
            weights = shares[which] / shares[which].sum()
            pairs = calls.iloc[which].assign(lost=weights * losses[which]).groupby(["made", "best"]).lost.sum()
            loss = Estimate(weights @ losses[which], total(errors[which], weights))
            rows.append((loss, kind, f"{shares[which].sum():.3%}", "{} instead of {}".format(*pairs.idxmax())))
    worst = [[*words, f"{loss:.2f}"] for loss, *words in sorted(rows, reverse=True)[:SHOWN]]
    return markdown_table(["longest suit", "share of hands", "mostly by calling", "loses a hand, at most"], worst)


def extremes(table: pd.DataFrame, worth: pd.Series) -> str:
    values = again(table.hand[worth.index], FINE)
    order = np.argsort(-np.sign(worth.mean()) * values.max(axis=1))[:SHOWN]
    rows = [
        [f"`{table.hand[worth.index[at]]}`", AUCTION.choices[values[at].argmax()], f"{values[at].max():+.1f} ± {FINE}"]
        for at in order
    ]
    return markdown_table(["hand", "best call", "points"], rows)


def main(folder: Path) -> None:
    survey = manille.survey(folder=folder, every_hand=True, precision=PRECISION, seed=SEED)
    table = survey.table
    hands, shares = hands_of(table.hand), table.weight.to_numpy() / table.weight.sum()
    values, errors = (table[[f"{call}{end}" for call in AUCTION.choices]].to_numpy() for end in ("", "_error"))
    each, best = np.arange(len(table)), values.argmax(axis=1)
    group = np.array([next(name for name, calls in CALLS.items() if call in calls) for call in AUCTION.choices])
    some = np.random.default_rng(SEED).choice(each, CHECKED, p=shares)
    finer = again(table.hand[some].reset_index(drop=True), CHECKING)
    bidders = {
        "the simulated dealer": Models(AUCTION.rules).bidder(),
        "the crib sheet": survey.crib_sheet(deals=2).printed.crib,
    }
    chances = {name: bidder.chances(hands, AUCTION).T.astype(float) for name, bidder in bidders.items()}

    rows = []
    for name in CALLS:
        is_best = group[best] == name
        shift = mean_of((group[finer.argmax(axis=1)] == name) - is_best[some].astype(float))
        made = (shares @ of_bidder[:, group == name].sum(axis=1) for of_bidder in chances.values())
        rows.append([name, f"{shares @ is_best:.2%}", f"{shift:+.2%}", *(f"{share:.2%}" for share in made)])
    worths, wrong = [], []
    for name, of_bidder in chances.items():
        worth, error = (values * of_bidder).sum(axis=1), (errors * of_bidder).sum(axis=1)
        worths.append(f"{shares @ worth:+.2f} ± {total(error, shares) + BIAS:.2f} when he calls like {name}")
        made = of_bidder.argmax(axis=1)
        calls = pd.DataFrame(
            {"made": group[made], "best": np.where((group[best] == group[made]), "another suit", group[best])}
        )
        gap_errors = (best != made) * (errors[each, best] + errors[each, made])
        wrong += [
            f"### {name.capitalize()}",
            worst_kinds(values[each, best] - values[each, made], gap_errors, shares, kinds_of(hands), calls),
        ]
    worth = pd.Series(values.max(axis=1))
    write_page(
        "all_hands",
        "Every hand of the dealer",
        f"`manille survey --all --precision {PRECISION}` values all {len(table):,} classes of the dealer's "
        f"{table.weight.sum():,} hands, under the default rules.",
        "## The worth of the deal",
        f"Over all hands, the dealer's side scores {', and '.join(worths)}.",
        "The intervals allow for [the bias of the control variates](variance.md). "
        "The crib sheet here is fitted to this survey.",
        "## The share of each call",
        "The bidders' shares are exact. The best call of a close hand can fall either way, so "
        f"{CHECKED:,} random hands were valued again at ±{CHECKING}; the third column is how that moved the share.",
        markdown_table(["call", "best on", "moved by", *(f"made by {name}" for name in bidders)], rows),
        "## The best and the worst hands",
        f"The {EXTREMES} at each end were valued again.",
        extremes(table, worth.nlargest(EXTREMES)),
        extremes(table, worth.nsmallest(EXTREMES)),
        "## Where the bidders are most wrong",
        f"Hands are grouped by their longest suit, and groups of under {FEWEST_CLASSES} classes left out. "
        "Noise counts as loss here, since the best call is picked and valued on the same deals.",
        *wrong,
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1] if sys.argv[1:] else scratch))
