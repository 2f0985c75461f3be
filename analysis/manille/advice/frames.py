"""An analysis's deals as a frame, with a row for each."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from manille.engine.arrays import dotted_hands
from manille.engine.beliefs.posterior import Deals, joined
from manille.engine.runner import all_results
from manille.game.cards import SEATS
from manille.game.question import Question
from manille.kernels.arrays import Array
from manille.search.settings import Settings
from manille.search.simulation import simulation
from manille.text.language import say


def deals_frame(question: Question, settings: Settings, choices: Sequence[str] = ()) -> pd.DataFrame:
    """The layouts that an analysis plays, with their weights and rounds, and the score after each of the `choices`."""
    ready = simulation(question, replace(settings, precision=None))

    def work(chunk: range) -> tuple[Deals, Array]:
        deals = ready.posterior.deals(chunk.start, chunk.stop)
        return deals, ready.values(deals, choices) if choices else np.empty((0, len(chunk)))

    chunks = list(ready.chunks(range(ready.settings.deals)))
    parts, scores = zip(*all_results(say("Playing deals"), work, chunks, settings.threads), strict=True)
    deals = joined(parts)
    columns = {name: dotted_hands(hands) for name, hands in zip(SEATS, deals.hands, strict=True)}
    columns |= {"weight": deals.weights} | dict(zip(choices, np.hstack(scores), strict=True))
    return pd.DataFrame(columns | {"round": np.arange(len(deals.weights)) // ready.posterior.deals_a_round})
