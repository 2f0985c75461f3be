"""Whether reasons are true: each is checked by analysing again with its fact as given, on another seed."""

import math
import random
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from common import SEED, deals_between, in_processes, markdown_table, write_page

import manille
from manille.deals.view import View
from manille.engine.stats.tally import Tally, mean_of
from manille.notation.facts import read_facts
from manille.search.settings import read_settings
from manille.search.simulation import simulation

DECISIONS, DEALS, CHECKING_DEALS = 400, 30_000, 200_000
ROUNDING = 1e-9
HEADINGS = ["decisions", "tried", "with a reason", "within the reason's interval", "within both", "with model error"]


def checked(piece: tuple[int, manille.View]) -> tuple[str, bool, bool, bool] | tuple[str]:
    """Its kind, and if it has a reason whether that is confirmed: by its interval, by both, and with model error."""
    number, view = piece
    result = manille.advise(view, deals=DEALS, seed=SEED + number, threads=1)
    kind = "cards" if isinstance(view.choices[0], manille.Card) else "calls"
    if result.reasons.empty:
        return (kind,)
    reason = result.reasons.iloc[0]
    question, settings = view.question, read_settings("club", CHECKING_DEALS, None, SEED - number - 1, 1)
    given = replace(question, facts=read_facts(reason.fact, question.dealt, question.seat, "en"))
    again = simulation(given, settings)
    deals = again.posterior.deals(0, again.settings.deals)
    # A reason says what happens where the fact holds. The player isn't told it, so it must not guide his later cards.
    best, rival = simulation(question, settings).values(deals, [result.best, reason.rival])
    gain = Tally.of([best - rival], deals.weights, again.deals_a_round).estimate(0)
    miss = abs(gain.value - reason.gain_if) - ROUNDING
    errors = reason.gain_if_error, gain.error, result.table.gap_model_error[reason.rival]
    return kind, miss <= errors[0], miss <= math.hypot(*errors[:2]), miss <= math.hypot(*errors)


def views() -> Iterator[manille.View]:
    """One random decision of each deal, calls and cards by turns."""
    rng = random.Random(SEED)
    for number, whole in enumerate(deals_between("club", "club", range(DECISIONS))):
        faced = [state for state in whole.state.choices_faced() if bool(state.history) == number % 2]
        state = rng.choice(faced)
        yield View.of(state, state.turn)


def main() -> None:
    found, rows = in_processes(checked, enumerate(views()), "decisions"), []
    for kind in ("calls", "cards", "all"):
        some = [row[1:] for row in found if kind in (row[0], "all")]
        given = np.array([row for row in some if row], float)
        rows.append([kind, len(some), len(given), *(f"{mean_of(column):.1%}" for column in given.T)])
    write_page(
        "reasons",
        "Are the reasons true?",
        f"""
Random decisions from `club`'s self-play are analysed on {DEALS:,} deals. Where there is a reason, its fact is then
given, and {CHECKING_DEALS:,} deals of another seed measure the same gain again. That check has an interval of its
own, which "within both" allows for. A true 95% interval gives 95% there, if both runs have the same judge.

For cards they don't quite: the members of `club` count alike among the layouts that a question allows, so giving a fact
shifts their weights. That shows late in a deal, where every layout is played and the sampling error is nil. The last
column allows for the gap's model error too.
""",
        markdown_table(HEADINGS, rows),
    )


if __name__ == "__main__":
    main()
