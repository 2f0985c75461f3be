"""Every play model against its neighbours."""

import time

import numpy as np
from common import SEED, markdown_table, write_page

import manille
from manille.engine.arrays import suit_strengths
from manille.engine.dealing import Purpose, random_bits, shuffled, stream
from manille.engine.estimate import Estimate
from manille.engine.players.fast import candidate_cards
from manille.engine.table import Table
from manille.engine.tally import mean_of
from manille.game.rules import PRESETS
from manille.kernels.play.table import TURNS
from manille.models.fitted import Models

BOUTS = [
    ("coinchee", "novice", "random", 100_000),
    ("coinchee", "club", "random", 100_000),
    ("coinchee", "club", "novice", 100_000),
    ("coinchee", "expert", "club", 2200),
    ("coinchee", "expert:300", "club", 1000),
    ("coinchee", "expert", "novice", 200),
    ("coinchee", "club", "sampler:10", 800),
    ("coinchee", "expert", "sampler:30", 250),
    ("coinchee", "open", "club", 2000),
    *((preset, "club", weaker, 100_000) for preset in ("tournoi", "manillen") for weaker in ("random", "novice")),
]
TIMED_DEALS = 10

METHOD = f"""
A row is `manille arena FIRST SECOND --rules RULES --deals DEALS --seed {SEED}`. Each deal is played twice with the
sides swapped; the dealer names his longest suit, and nobody doubles. The margin is half the difference between the
declarers' two totals, in points a deal out of 68 (60 under `manillen`). It is the mean of what the first player
gains when declaring and when defending, both measured against the quicker player meeting himself. `open` is
clairvoyant.
"""


def experts_pace() -> str:
    rules, rng, times = PRESETS["coinchee"], stream(SEED, Purpose.MEASUREMENT), []
    expert = Models(rules).player("expert")
    for _ in range(TIMED_DEALS):
        hands = shuffled(rng, 1)
        table = Table.start(rules, hands, suit_strengths(hands[0]).argmax(axis=1), 0, random_bits(rng, 1))
        while table.turn < TURNS:
            has_choice, start = int(candidate_cards(table.views())[0]).bit_count() > 1, time.process_time()
            table.play(expert.choose(table.views()))
            times += [1000 * (time.process_time() - start)] * has_choice
    pace = mean_of(np.array(times))
    return f"Where he had cards to weigh, `expert` took {pace:.0f} ms a card on one thread ({len(times)} cards)."


def main() -> None:
    rows = []
    for preset, first, second, deals in BOUTS:
        found = manille.duel(first, second, deals, SEED, bidding="longest", rules=preset)
        gains = (
            f"{Estimate(*pair):+.2f}"
            for pair in (
                (found.margin, found.error),
                (found.declaring, found.declaring_error),
                (found.defending, found.defending_error),
            )
        )
        rows.append([preset, f"`{first}`", f"`{second}`", f"{found.deals:,}", *gains])
        print(*rows[-1], flush=True)
    table = markdown_table(["rules", "first", "second", "deals", "margin", "declaring", "defending"], rows)
    write_page("ladder", "The ladder of play models", METHOD, table, experts_pace())


if __name__ == "__main__":
    main()
