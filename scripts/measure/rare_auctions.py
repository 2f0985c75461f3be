"""How often the intervals cover a long run's values after rare auctions."""

import itertools

import numpy as np
from common import SEED, in_processes, markdown_table, write_page

import manille
from manille.engine.beliefs.layouts import Knowledge, Layouts
from manille.engine.bidding.bidders import likelihood
from manille.engine.play.dealing import Purpose, shuffled, stream
from manille.engine.stats.tally import mean_of
from manille.game.cards import SEATS, dotted
from manille.game.rules import Rules
from manille.models.fitted import Models
from manille.notation.questions import call_question

Case = tuple[str, str]

AUCTIONS = [
    calls.format(contract)
    for calls in ("pass {}", "{} pass coinche", "{} coinche pass", "pass {} coinche pass", "{} pass coinche pass")
    for contract in ("no-trump", "hearts")
]
RARE, CONTRADICTED = 1e-3, 1e-5
KNOWN_HARD = "987.98.87.7", "no-trump coinche pass"
PRECISION, FINER, SEEDS = 0.3, 4, 30
# A glance spares the long count for the hands against which the calls are plainly common.
GLANCE, SHUFFLES = 1000, 100_000

METHOD = f"""
Each of {len(AUCTIONS)} auctions is asked with two random hands: the first against which the calls have a chance
between 1 in {1 / RARE:,.0f} and 1 in {1 / CONTRADICTED:,.0f}, and the first against which they are rarer still, by
{SHUFFLES:,} plain shuffles. `{KNOWN_HARD[0]}`, whose value hangs on a rare way to name no-trump, takes the place of
its auction's first hand. Each is analysed with {SEEDS} seeds at `precision={PRECISION}`. The reference is a run with
another seed and intervals {FINER} times as narrow. Its own error counts against the intervals, so true 95% intervals
would cover it about 94 times in 100.
"""


def chance_of_calls(hand: str, after: str, shuffles: int, rng: np.random.Generator) -> float:
    question, bidders = call_question(hand, after, (), Rules(), "en"), [Models(Rules()).bidder()] * len(SEATS)
    hands = Layouts(Knowledge.of(question)).draw(rng, shuffles)
    return likelihood(bidders, question.auction, question.seat, hands).mean()


def first_hand(after: str, least: float, most: float) -> str:
    """Deal hands until the chance of the calls against one lies between these two."""
    rng = stream(SEED, Purpose.MEASUREMENT, *after.encode(), least > 0)
    while True:
        hand = dotted(int(shuffled(rng, 1)[0, 0]))
        may_be_rare = chance_of_calls(hand, after, GLANCE, rng) < 5 * most
        if may_be_rare and least <= chance_of_calls(hand, after, SHUFFLES, rng) < most:
            return hand


def two_cases(after: str) -> list[Case]:
    rare = KNOWN_HARD[0] if after == KNOWN_HARD[1] else first_hand(after, CONTRADICTED, RARE)
    return [(rare, after), (first_hand(after, 0, CONTRADICTED), after)]


def reference(case: Case) -> dict[str, float]:
    return manille.analyse(*case, precision=PRECISION / FINER, seed=SEED, threads=1).table.value.to_dict()


def shares_covered(piece: tuple[int, Case, dict[str, float]]) -> list[float]:
    """The shares of the values and of the gaps whose intervals cover the reference, and the mean number of deals."""
    number, case, truth = piece
    found = []
    for seed in range(SEED + 1 + number * SEEDS, SEED + 1 + (number + 1) * SEEDS):
        result = manille.analyse(*case, precision=PRECISION, seed=seed, threads=1)
        table = result.table
        values = table.index.map(truth).to_numpy()
        gaps = abs(table.gap - (values[0] - values)) <= table.gap_error
        found.append([(abs(table.value - values) <= table.error).mean(), gaps.iloc[1:].mean(), result.deals])
    return np.mean(found, axis=0).tolist()


def main() -> None:
    cases = list(itertools.chain(*in_processes(two_cases, AUCTIONS, "hands")))
    truths = in_processes(reference, cases, "references")
    found = np.array(in_processes(shares_covered, zip(itertools.count(), cases, truths), "seeds"))
    rows = [
        [f"`{hand}`", after, f"{truth['pass']:+.2f}", f"{deals:,.0f}", f"{values:.0%}", f"{gaps:.0%}"]
        for (hand, after), truth, (values, gaps, deals) in zip(cases, truths, found, strict=True)
    ]
    values, gaps, _ = found.T
    summary = (
        f"The intervals cover {mean_of(values):.1%} of the values, and {mean_of(gaps):.1%} of the gaps. "
        f"In the worst case they cover {values.min():.0%} and {gaps.min():.0%}."
    )
    table = markdown_table(["hand", "after", "a pass is worth", "deals", "values covered", "gaps covered"], rows)
    write_page("rare_auctions", "Intervals after rare auctions", METHOD, summary, table)


if __name__ == "__main__":
    main()
