"""How much each way of spending deals better shortens the wait for an interval."""

import time

import numpy as np
from common import SEED, decisions_met, in_processes, markdown_table, write_page

from manille.engine.arrays import suit_lengths
from manille.engine.play.dealing import Purpose, shuffled, stream
from manille.engine.stats.tally import Tally, mean_of
from manille.game.auction import DECISIONS, Auction
from manille.game.cards import NO_TRUMP, SEATS
from manille.game.question import Question
from manille.game.rules import Rules
from manille.models.fitted import Models
from manille.search.controls import Controls
from manille.search.settings import Settings
from manille.search.simulation import simulation

HANDS, DEALS, RUNS_FOR_BIAS = 60, 7680, 120
HOPELESS = 1

METHOD = f"""
Each row takes {HANDS} hands from self-play under the default rules, and {DEALS:,} deals of each. A figure is how many
times fewer play-outs reach the same interval. The first five columns are for the best choice's value.

- **Rounds** (in use): each layout is played again with the unknown hands passed round.
- **Exact controls** (in use for the dealer's call, with a precision) are the [control variates](../docs/method.md)
  whose means can be worked out. After any call they can't.
- **Strata** by the three hidden trump lengths, and **controls** by the hidden hands' fitted values for doubling, are
  what a regression on those would gain beyond the rounds if their true means cost nothing. **Net** is what
  is left of the controls' gain, in time, once those means are found from the best number of extra layouts, drawn
  and weighed but not played. Neither is in use, since most of the gain goes.
- **Stopping apart** (in use): under `--precision`, each choice stops once its own interval is reached.
- **Dropping** (in use for a precision under 0.05): the most that stopping the choices over a point behind can gain
  beyond that, which is approached as the precision gets finer.
"""


def timed(work):
    start = time.process_time()
    return work(), time.process_time() - start


def gains(piece: tuple[int, Question]) -> list[float]:
    number, question = piece
    ready = simulation(question, Settings(deals=DEALS, seed=SEED + number))
    size, bidder = ready.deals_a_round, Models(question.rules).bidder()
    ready.values(ready.posterior.spare_deals().part(slice(1)))
    deals, drawing = timed(lambda: ready.posterior.deals(0, DEALS))
    values, playing = timed(lambda: ready.values(deals))
    tally = Tally.of(values, deals.weights, size)
    means, errors = np.array([tally.estimate(choice) for choice in range(len(values))]).T
    best, hidden = means.argmax(), [seat for seat in range(len(SEATS)) if seat != question.seat]
    # Before there is a contract, the suit that is best to name.
    suit = means[:NO_TRUMP].argmax() if question.auction.contract is None else question.auction.contract % NO_TRUMP
    named = Auction(question.rules).then(Auction(question.rules).choices[suit])

    def by_round(rows: np.ndarray) -> np.ndarray:
        centred = rows - np.average(rows, axis=-1, weights=deals.weights, keepdims=True)
        return (centred * deals.weights).reshape(len(rows), -1, size).sum(axis=-1).T

    def regressed(rows: np.ndarray) -> float:
        target, columns = by_round(values[best, None]), by_round(rows)
        return target.var() / (target - columns @ np.linalg.lstsq(columns, target)[0]).var()

    _, strata = np.unique(suit_lengths(deals.hands)[hidden, :, suit], axis=1, return_inverse=True)
    fitted, valuing = timed(
        lambda: [bidder.values(deals.hands[seat], point)[0] for seat in hidden for point in named.decisions]
    )
    left = 1 / regressed(np.array(fitted, float))
    two_levels = (np.sqrt(left * (drawing + valuing + playing)) + np.sqrt((1 - left) * (drawing + valuing))) ** 2
    stops_apart = question.auction.contract is None
    needs = errors**2 if stops_apart else np.full(len(errors), errors.max() ** 2)
    controlled = (
        tally if question.auction.calls else Controls(question.hand).folds(values, deals.hands, size).corrected()
    )
    return [
        (Tally.of(values, deals.weights).estimate(best).error / errors[best]) ** 2,
        (errors[best] / controlled.estimate(best).error) ** 2,
        regressed(np.eye(strata.max() + 1)[strata].T),
        1 / left,
        (drawing + playing) / two_levels,
        needs.max() / needs.mean(),
        needs.sum() / needs[means > means[best] - HOPELESS].sum() if stops_apart else 1,
    ]


def shift_by_controls(piece: tuple[int, int]) -> float:
    """How far the controls move a dealer's values on average, on the fewest deals that a precision plays."""
    number, hand = piece
    ready, controls = simulation(Question(hand, Auction(Rules())), Settings(seed=SEED + number)), Controls(hand)
    count, size, shifts, columns = ready.posterior.first_look, ready.deals_a_round, [], []
    for run in range(RUNS_FOR_BIAS):
        values = ready.values(deals := ready.posterior.deals(run * count, (run + 1) * count))
        net = controls.folds(values, deals.hands, size).corrected()
        shifts.append(np.mean([net.mean(choice) for choice in range(len(values))]) - values.mean())
        columns.append([*controls(deals.hands, size).mean(axis=1), 1])
    # The controls average zero, so what they explain of the shifts is only noise.
    return np.linalg.lstsq(np.array(columns), shifts)[0][-1]


def bias_line() -> str:
    hands = shuffled(stream(SEED, Purpose.MEASUREMENT), HANDS)[0].tolist()
    bias = mean_of(np.array(in_processes(shift_by_controls, enumerate(hands), "bias")))
    return (
        "The exact controls' slopes are fitted on other deals than those that they correct, so they add no bias. "
        f"On {HANDS} random hands, in {RUNS_FOR_BIAS} runs each of the fewest deals that a precision plays, they move "
        f"a value by {bias:+.4f} points on average."
    )


def main() -> None:
    rows = []
    for kind in DECISIONS:
        found = np.array(in_processes(gains, enumerate(decisions_met(Rules(), [kind], HANDS)), kind))
        rows.append([kind, *(f"{mean_of(column):.2f}" for column in found.T)])
    headings = ["decision", "rounds", "exact controls", "strata", "controls", "net", "stopping apart", "dropping"]
    table = markdown_table(headings, rows)
    write_page("variance", "Spending deals better", METHOD, table, bias_line())


if __name__ == "__main__":
    main()
