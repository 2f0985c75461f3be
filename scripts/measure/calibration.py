"""Whether the values that `analyse` predicts are the scores that self-play then realises."""

import matplotlib.pyplot as plt
import numpy as np
from common import RESULTS, SEED, decisions_met, in_processes, markdown_table, write_page

import manille
from manille.display.charts import BLUE, GREY
from manille.engine.bidding.auctions import MOST_CALLS, by_seats, final_auctions
from manille.engine.play.contracts import Contracts
from manille.engine.play.dealing import Purpose, random_bits, stream
from manille.engine.play.referee import played_out
from manille.engine.play.scoring import score_table
from manille.engine.stats.tally import mean_of
from manille.game.auction import DECISIONS
from manille.game.cards import PACK, SEATS, cards_in, dotted, side_sign
from manille.game.question import Question
from manille.game.rules import Rules
from manille.models.fitted import Models

HANDS, GROUPS = 500, 5
PREDICTION_DEALS, REALISED_DEALS = 16_384, 4000
DEALS_A_DRAW, MOST_DRAWS = 100_000, 12
KINDS = {"dealers": DECISIONS[:1], "coinchers": DECISIONS[2:4], "surcoinchers": DECISIONS[4:]}

METHOD = f"""
Under the default rules, {HANDS} dealers, {HANDS} players who coinche and {HANDS} who surcoinche are taken from
self-play. The prediction is the value that `analyse` gives to the advised call (for dealers) or to the double, from
{PREDICTION_DEALS:,} deals. The realised score owes nothing to that analysis: the other 24 cards are shuffled, every
call is drawn, deals whose auction went otherwise are thrown away, and up to {REALISED_DEALS:,} of the rest are bid to
the end, played and scored. Hands are grouped in fifths by prediction. This checks the sampling and the arithmetic
against the simulated players, not those players against people.

![Predicted against realised scores](calibration.png)
"""


def dealt_around(question: Question, rng: np.random.Generator) -> np.ndarray:
    unseen = np.array([1 << int(card) for card in cards_in(PACK ^ question.hand)], np.uint32)
    others = rng.permuted(np.tile(unseen, (DEALS_A_DRAW, 1)), axis=1).reshape(-1, 3, 8).sum(axis=2, dtype=np.uint32)
    return np.ascontiguousarray(np.insert(others.T, question.seat, question.hand, axis=0))


def realised(question: Question, call: str, rng: np.random.Generator) -> float:
    models, kept = Models(question.rules), []
    while len(kept) < MOST_DRAWS and sum(part.shape[1] for part in kept) < REALISED_DEALS:
        hands = dealt_around(question, rng)
        for before, said in question.auction.steps:
            if before.seat != question.seat:
                chance = models.bidder().chances(hands[before.seat], before)[before.choices.index(said)]
                hands = hands.compress(rng.random(len(chance)) < chance, axis=1)
        kept.append(hands)
    hands = np.concatenate(kept, axis=1)[:, :REALISED_DEALS]
    uniforms = rng.random((MOST_CALLS, hands.shape[1]))
    under = Contracts.of_each(
        *final_auctions(question.auction.then(call), by_seats([models.bidder()] * len(SEATS), hands), uniforms)
    )
    outcomes = played_out(models.club(), under, hands, random_bits(rng, hands.shape[1]))
    return side_sign(question.seat) * score_table(question.rules)[outcomes, under.doublings].mean()


def predicted_and_realised(piece: tuple[int, Question]) -> tuple[float, float]:
    number, question = piece
    hand, after = dotted(question.hand), str(question.auction)
    result = manille.analyse(hand, after, deals=PREDICTION_DEALS, seed=SEED + number, threads=1)
    call = question.choices[0] if after else result.best
    return result.table.value[call], realised(question, call, stream(SEED, Purpose.MEASUREMENT, number))


def main() -> None:
    figure, axes = plt.subplots(
        2, len(KINDS), figsize=(10, 5.6), height_ratios=(2, 1), sharex="col", layout="constrained"
    )
    rows = []
    for (name, kinds), (above, below) in zip(KINDS.items(), axes.T, strict=True):
        questions = decisions_met(Rules(), kinds, HANDS, doubling=name != "dealers")
        pairs = np.array(sorted(in_processes(predicted_and_realised, enumerate(questions), name)))
        groups = np.split(pairs, GROUPS)
        means = np.array([group.mean(axis=0) for group in groups])
        misses = [mean_of(group[:, 1] - group[:, 0]) for group in groups]
        rows += [
            [name, f"{mean[0]:+.2f}", f"{mean[1]:+.2f}", f"{miss:+.2f}"]
            for mean, miss in zip(means, misses, strict=True)
        ]
        above.axline(means[0, [0, 0]], slope=1, color=GREY, zorder=1)
        above.plot(*means.T, "o", color=BLUE)
        above.set_title(name.title(), loc="left")
        below.axhspan(-0.5, 0.5, color=GREY, alpha=0.3, linewidth=0)
        below.axhline(0, color=GREY)
        below.errorbar(means[:, 0], *np.array(misses).T, fmt="o", color=BLUE, capsize=3)
        below.set(xlabel="Predicted points", ylim=(-0.9, 0.9))
        for ax in (above, below):
            ax.spines[["top", "right"]].set_visible(False)
    axes[0, 0].set_ylabel("Realised points")
    axes[1, 0].set_ylabel("Realised − predicted")
    figure.suptitle("Predicted and realised scores, with 95% intervals and a band of ±0.5", x=0.01, ha="left")
    figure.savefig(RESULTS / "calibration.png", dpi=110)
    write_page(
        "calibration",
        "Calibration of the advice",
        METHOD,
        markdown_table(["hands", "predicted", "realised", "difference"], rows),
    )


if __name__ == "__main__":
    main()
