"""Whether comparisons, holdings and a table's own strategy say what is true."""

import tempfile

import numpy as np
import pandas as pd
from common import SEED, decisions_met, in_processes, markdown_table, process, write_page

import manille
from manille.engine.arrays import hands_of
from manille.engine.stats.estimate import Estimate
from manille.engine.stats.separating import where_true
from manille.engine.stats.tally import mean_of
from manille.game.auction import DECISIONS
from manille.game.cards import SEATS, cards_in, dotted
from manille.game.question import Question
from manille.game.rules import Rules
from manille.notation.facts import facts_of_any_seat

QUESTIONS, DEALS, CHECKING_DEALS, SWAPS_CHECKED = 12, 3840, 76_800, 3
KINDS = {"the dealer's call": DECISIONS[:1], "his partner's": DECISIONS[1:2], "a coinche": DECISIONS[2:4]}
OTHER_CASES = {"rules": "tournoi", "score": (85, 60), "players": {"them": "novice,bold"}}
SELF_PLAY, TRIAL = 1_000_000, 1_000_000
POSITIONS = [
    ("pass", ""),
    ("hearts", ""),
    ("pass hearts coinche", ""),
    ("hearts pass pass", ""),
    ("no-trump", ""),
    ("hearts pass pass", "10♥"),
    ("pass hearts pass pass", "10♠ 7♠"),
]
TABLES = {
    "at 85–60": {"score": (85, 60)},
    "at 60–85": {"score": (60, 85)},
    "against bold doublers": {"players": {"them": "doubling=8"}},
}

COMPARING = f"""
Each row takes {QUESTIONS} hands that come to the decision in self-play, on {DEALS:,} deals. A random card is swapped
for every other; or the rules become `tournoi`, the score 85–60, and the opponents bold novices. The truth is
`analyse` alone, on {CHECKING_DEALS:,} other deals, for {SWAPS_CHECKED} of the swaps or for each other case. An
interval covers if it reaches that, give or take the truth's own. Its width is set against that of a difference
between two separate analyses of {DEALS:,} deals.
"""
HOLDINGS = f"""
Every row of `holdings`, without a hand, is held against its share in those of {SELF_PLAY:,} deals of self-play that
began the same way. It agrees if the two lie within their joint interval. Once a card is played, `holdings` allows for
people who don't bid or play like `club`, as `play` does, so it moves less far from chance than self-play among
`club`s would have it.
"""
STRATEGY = f"""
Each sheet comes from `manille strategy` with its defaults, and is tried on {TRIAL:,} other deals at the table named.
A figure is the points a deal that it loses to the built-in bidder there; at a score, the manche in points at that
score's rate.
"""


def checked(piece: tuple[int, Question, bool]) -> pd.DataFrame:
    """A row for each choice in some cases of a comparison, with what separate analyses make of it."""
    number, question, swaps = piece
    rng, asked = np.random.default_rng([SEED, number]), {"hand": dotted(question.hand), "after": str(question.auction)}

    def alone(**case: object) -> pd.DataFrame:
        return manille.analyse(**asked | case, deals=CHECKING_DEALS, seed=int(rng.integers(1 << 32)), threads=1).table

    def compared(**vary: object) -> pd.DataFrame:
        return manille.compare(**asked, vary=vary, deals=DEALS, seed=SEED + number, threads=1).table

    if swaps:
        table = compared(card=rng.choice(list(cards_in(question.hand))))
        picked = (table[table.case == case] for case in 1 + rng.choice(table.case.max(), SWAPS_CHECKED, replace=False))
        cases = [(rows, {"hand": rows.hand.iloc[0]}) for rows in picked]
    else:
        cases = [(compared(**{key: [value]}).query("case == 1"), {key: value}) for key, value in OTHER_CASES.items()]
    first, parts = alone(), []
    for rows, case in cases:
        rows, truth = rows.set_index("choice"), alone(**case)
        both = np.hypot(truth.error, first.error)
        columns = {
            "agrees": (rows.value - truth.value).abs() / np.hypot(rows.error, truth.error) <= 1,
            "covers": (rows.change - truth.value + first.value).abs() / np.hypot(rows.change_error, both) <= 1,
            "width": rows.change_error / (both * (CHECKING_DEALS / DEALS) ** 0.5),
        }
        parts.append(pd.DataFrame(columns).assign(hand=number))
    return pd.concat(parts)


def comparing() -> str:
    rows = []
    for swaps, varied in ((True, "a card"), (False, "rules, score or players")):
        for name, kinds in KINDS.items():
            met = decisions_met(Rules(), kinds, QUESTIONS)
            found = pd.concat(
                in_processes(checked, [(len(rows) * QUESTIONS + n, q, swaps) for n, q in enumerate(met)], name)
            )
            # The rows of one hand err together, so the intervals are those between hands.
            agrees, covers, width = (mean_of(column.to_numpy()) for _, column in found.groupby("hand").mean().items())
            rows.append([varied, name, len(found), f"{agrees:.0%}", f"{covers:.0%}", f"{width:.2f}"])
    return markdown_table(["varied", "decision", "rows", "values agree", "changes covered", "width"], rows)


def holdings() -> str:
    deals, rows = manille.self_play(SELF_PLAY, seed=SEED), []
    for after, played in POSITIONS:
        some = deals[deals.after.str.startswith(after) & deals.played.str.startswith(played)]
        hands = [hands_of(some[seat]) for seat in SEATS]
        table = manille.holdings(after, played=played, seed=SEED).table
        facts = (facts_of_any_seat(text, 0, "en", None)[0] for text in table.fact)
        shares = np.array([where_true(fact, hands[fact.seat]).mean() for fact in facts])
        errors = np.hypot(1.96 * np.sqrt(shares * (1 - shares) / len(some)), table.error)
        misses = (table.chance - shares).abs()
        agree = f"{(misses <= errors).mean():.0%}"
        rows.append(
            [f"`{after}`", played, f"{len(some):,}", len(table), agree, f"{misses.mean():.1%}", f"{misses.max():.1%}"]
        )
    return markdown_table(["after", "played", "deals", "rows", "agree", "mean difference", "largest"], rows)


def sheet_for(**table: object) -> manille.CribSheet:
    with tempfile.TemporaryDirectory() as folder:
        return manille.strategy(folder=folder, **table).crib_sheet(deals=2)


def cost(sheet: manille.CribSheet, **table: object) -> str:
    return (
        f"{Estimate(*manille.bidding_cost(sheet, deals=TRIAL, seed=SEED, **table).loc['all', ['cost', 'error']]):+.2f}"
    )


def strategies() -> str:
    usual = sheet_for()
    rows = [["the default table", cost(usual), ""]]
    rows += [[name, cost(usual, **table), cost(sheet_for(**table), **table)] for name, table in TABLES.items()]
    return markdown_table(["tried", "the default sheet", "the sheet made for it"], rows)


def memory() -> str:
    def peak(hands: int) -> str:
        with tempfile.TemporaryDirectory() as folder:
            return f"{process('strategy', f'--hands={hands}', '--deals=2', '--threads=1', f'--out={folder}')[1]:.0f} MB"

    return f"On one thread, the command peaks at {peak(2000)} with 2,000 hands, and at {peak(16_000)} with 16,000."


def main() -> None:
    parts = (
        "## Comparisons",
        COMPARING,
        comparing(),
        "## Holdings",
        HOLDINGS,
        holdings(),
        "## A table's own sheet",
        STRATEGY,
    )
    write_page("exploring", "Comparisons, holdings and strategies", *parts, strategies(), memory())


if __name__ == "__main__":
    main()
