"""The deals behind an analysis, one by one."""

from collections.abc import Callable

import numpy as np

from manille.advice.study.simulation import Simulation
from manille.engine.posterior import Deals, joined
from manille.engine.runner import in_order
from manille.kernels.compiler import Array


def deal_by_deal(simulation: Simulation, report: Callable[[float], None]) -> tuple[Deals, Array]:
    """The simulation's deals, and each choice's score on each [choice, deal], averaged over the doubles."""

    def work(start: int) -> tuple[Deals, Array]:
        deals = simulation.chunk(start)
        return deals, simulation.values(deals)

    chunks, scores = [], []
    with in_order(work, simulation.starts, simulation.settings.threads) as results:
        for deals, values in results:
            chunks.append(deals)
            scores.append(values)
            report(len(chunks) / len(simulation.starts))
    return joined(chunks), np.concatenate(scores, axis=1)
