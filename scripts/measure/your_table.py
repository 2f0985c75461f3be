"""How often other people, or another pack, change the advice."""

import collections
import functools
import itertools

import numpy as np
from common import SEED, in_processes, markdown_table, write_page

from manille.arena.dealing import SelfPlay
from manille.coach.comparison import compare
from manille.coach.ideas import theme_and_idea
from manille.coach.paired_run import PairedRun
from manille.coach.themes import OTHER, TITLES
from manille.engine.play.dealing import Purpose
from manille.engine.stats.tally import mean_of
from manille.game.auction import PASS
from manille.game.cards import CONTRACTS, SEATS, SUITS, suit_cards
from manille.game.deal import DealState, dealt
from manille.game.players import Player
from manille.game.question import Question
from manille.game.rules import DEALINGS, Rules
from manille.notation.seating import read_seating
from manille.reviews.calls import REVIEW_PRECISION
from manille.search.costs import CostSearch
from manille.search.settings import Settings
from manille.search.simulation import simulation

TABLES = {
    "three novices": ({"others": "novice"}, Rules()),
    "bold doublers (`them=doubling=8`)": ({"them": Player(doubling=8)}, Rules()),
    "timid namers (`others=naming=-3`)": ({"others": Player(naming=-3)}, Rules()),
    **{f"a pack dealt {dealing}": ({}, Rules(dealing=dealing)) for dealing in DEALINGS[1:]},
}
# Cards are many and calls few, so cards are looked at in the first deals of each batch only.
BATCHES, DEALS_A_BATCH, WITH_CARDS = 16, 50, 8
LAYOUTS, LEAST_GAIN, RULES_SHOWN, FEWEST_FOR_A_RULE = 7680, 0.3, 3, 4

METHOD = f"""
A player sits in each seat in turn at each of these tables, for {BATCHES * DEALS_A_BATCH} deals.
His cards are looked at in {BATCHES * WITH_CARDS} of them.
Each of his choices is advised twice: for the default table, and for this one. Where the two
differ, both are played out at this table on {LAYOUTS:,} other layouts. The verdict turns if the informed choice gains
{LEAST_GAIN} points or more there, beyond its interval. The loss is what following the default advice costs him a deal.
"""


def change_of_call(question: Question, usual: str, here: str) -> str:
    def length(call: str) -> int:
        return (question.hand & suit_cards(CONTRACTS.index(call))).bit_count()

    if question.auction.contract is not None:
        return f"{question.choices[0].capitalize()} {'less' if here == PASS else 'more'} readily"
    if here == PASS and usual in SUITS:
        return f"Pass some hands with a suit of {length(usual)} that you would name"
    if usual == PASS and here in SUITS:
        return f"Name some suits of {length(here)} that you would pass"
    if usual in SUITS and here in SUITS:
        return "Name the longer suit" if length(here) > length(usual) else "Of two suits, name the other one"
    return "Go no-trump less often" if here in (*SUITS, PASS) else "Go no-trump more often"


def gain_and_change(state: DealState, settings: Settings) -> tuple[float, str | None]:
    """What knowing the table gains at one decision, and the rule that changes; None unless the verdict turns."""
    question, shuffled = state.question(), functools.reduce(DealState.then, state.moves, dealt(state.hands, Rules()))
    usual = (
        CostSearch(simulation(shuffled.question(), Settings(precision=REVIEW_PRECISION, seed=SEED)), None).cost().best
    )
    if (here := CostSearch(simulation(question, settings), usual).cost().best) == usual:
        return 0.0, None
    both = compare(PairedRun.of(simulation(question, Settings(settings.players, LAYOUTS, seed=SEED + 1)), here, usual))
    if not both.cost.is_at_least(LEAST_GAIN):
        return both.gap.value, None
    return both.gap.value, theme_and_idea(both)[0] if question.history else change_of_call(question, usual, here)


def batch_at(piece: tuple[str, int]) -> list[tuple[list, list | None]]:
    """For each deal: the gains and changes of his calls, and of his cards if they were looked at."""
    (table, batch), seat = piece, piece[1] % len(SEATS)
    players, rules = TABLES[table]
    settings = Settings(read_seating("club", players, seat), precision=REVIEW_PRECISION, seed=SEED)
    deals = SelfPlay(rules, settings, Purpose.MEASUREMENT).deals(
        range(batch * DEALS_A_BATCH, (batch + 1) * DEALS_A_BATCH)
    )
    found = []
    for number, deal in enumerate(deals):
        faced = [state for state in deal.choices_faced() if state.turn == seat]
        calls = [gain_and_change(state, settings) for state in faced if not state.history]
        cards = [gain_and_change(state, settings) for state in faced if state.history and number < WITH_CARDS]
        found.append((calls, cards if number < WITH_CARDS else None))
    return found


def main() -> None:
    rows, changes = [], []
    for table in TABLES:
        deals = list(itertools.chain(*in_processes(batch_at, [(table, batch) for batch in range(BATCHES)], table)))
        row, gains, counts = [table], collections.Counter(), collections.Counter()
        for kind in ([calls for calls, _ in deals], [cards for _, cards in deals if cards is not None]):
            choices = list(itertools.chain(*kind))
            row.append(f"{mean_of(np.array([change is not None for _, change in choices])):.1%}")
            row.append(f"{mean_of(np.array([sum(gain for gain, _ in deal) for deal in kind])):.2f}")
            for gain, change in choices:
                if change not in (None, OTHER):
                    rule = f"In the play, mind this more: {TITLES[change].lower()}" if change in TITLES else change
                    gains[rule] += gain / len(kind)
                    counts[rule] += 1
        rows.append(row)
        common = [rule for rule, _ in gains.most_common() if counts[rule] >= FEWEST_FOR_A_RULE][:RULES_SHOWN]
        lines = [f"- {rule} ({counts[rule]} verdicts)." for rule in common] or ["No rule changes."]
        changes += [f"### {table[0].upper()}{table[1:]}", "\n".join(lines)]
    headings = ["table", "calls that turn", "loss on calls", "cards that turn", "loss on cards"]
    reading = f"Those behind {FEWEST_FOR_A_RULE} turned verdicts or more, costliest first in this sample."
    parts = METHOD, markdown_table(headings, rows), "## The rules that change", reading
    write_page("your_table", "Does your table change the advice?", *parts, *changes)


if __name__ == "__main__":
    main()
