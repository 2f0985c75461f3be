"""The figures behind each chart of an analysis, as frames. The charts are drawn from these."""

from collections.abc import Mapping

import pandas as pd

from manille.advice.breakdown import Breakdown
from manille.game.standing import Pair
from manille.search.findings import Findings


def spread_frame(breakdown: Breakdown) -> pd.DataFrame:
    """A row for each of the two choices and each score that the deal can bring, with its chance."""
    scores, chances = breakdown.spread()
    parts = [pd.DataFrame({"choice": choice, "result": scores, "chance": each}) for choice, each in chances.items()]
    return pd.concat(parts, ignore_index=True)


def split_frame(breakdown: Breakdown) -> pd.DataFrame:
    """A row for each way that the key suit may lie, and each of the two choices."""
    rows = [
        (split.partner, *split.opponents, split.chance, choice, *value)
        for split in breakdown.splits()
        for choice, value in split.values.items()
    ]
    return pd.DataFrame(rows, columns=["partner", "longer", "shorter", "chance", "choice", "worth", "error"])


def convergence_frame(breakdown: Breakdown) -> pd.DataFrame:
    """A row for each of a growing number of deals, and each of the two choices."""
    rows = [
        (deals, choice, *value) for deals, step in breakdown.convergence().items() for choice, value in step.items()
    ]
    return pd.DataFrame(rows, columns=["deals", "choice", "worth", "error"])


def scores_frame(verdicts: Mapping[Pair, Findings]) -> pd.DataFrame:
    """A row for each score of the grid and each choice, with the columns of an analysis."""
    return pd.DataFrame(
        {"us": us, "them": them, "choice": option.choice, "best": option is found.options[0]}
        | {"ties_with_best": option.ties_with_best, **option.columns()}
        for (us, them), found in verdicts.items()
        for option in found.options
    )
