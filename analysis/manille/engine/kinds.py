"""The kinds of player that a seat is taken to be, when his hand is inferred from the cards that he plays."""

import functools
from typing import NamedTuple

import numpy as np

from manille.game.players import Player, skill_of
from manille.kernels.arrays import Array
from manille.kernels.network.reading import MOST_KINDS, odds_of_scores


class Kind(NamedTuple):
    """One hypothesis about how a seat picks his cards: a mixture of a softened `club`, `novice`, and any card."""

    prior: float
    skill: float  # of the cards that aren't random, the share that are `club`'s and not `novice`'s
    inverse_temperature: float  # multiplies `club`'s log-odds: the higher, the surer he is to play `club`'s very card
    epsilon: float  # the share of his cards that are any legal card, so that none is ever impossible


Kinds = tuple[Kind, ...]

# Real people play far less predictably than `club`.
_PERSON = Kind(prior=1, skill=1, inverse_temperature=0.7, epsilon=0.1)
_SHARP = Kind(prior=1, skill=1, inverse_temperature=5.0, epsilon=0.02)
_NOVICE = Kind(prior=1, skill=0, inverse_temperature=0, epsilon=0.05)
# `expert` reads a stranger as any of the three, and his partner as one who may think as hard as he.
STRANGER = _SHARP._replace(prior=0.65), _PERSON._replace(prior=0.15), _NOVICE._replace(prior=0.2)
PARTNER = (Kind(prior=1, skill=1, inverse_temperature=1.5, epsilon=0.08),)
# The chance that a player with a known skill plays this deal as anybody might.
_OUT_OF_CHARACTER = 0.1


def kinds_of(player: Player) -> Kinds:
    """How he is read by someone who knows him."""
    if (skill := skill_of(player)) in (None, 1):
        return (_PERSON,)
    # The less he plays like `club`, the less there is to soften, and the more his rules of thumb give away.
    epsilon = _NOVICE.epsilon + skill * (_PERSON.epsilon - _NOVICE.epsilon)
    himself = _PERSON._replace(prior=1 - _OUT_OF_CHARACTER, skill=skill, epsilon=epsilon)
    return _PERSON._replace(prior=_OUT_OF_CHARACTER), himself


@functools.lru_cache(maxsize=16)
def kind_tables(by_seat: tuple[Kinds, ...]) -> tuple[Array, ...]:
    """The last four fields of a `Reading`."""
    shares = np.zeros((len(by_seat), MOST_KINDS, 3))
    odds = np.zeros((len(by_seat), MOST_KINDS, len(odds_of_scores(0))))
    for seat, kinds in enumerate(by_seat):
        for number, (prior, skill, inverse_temperature, epsilon) in enumerate(kinds):
            shares[seat, number] = prior, (1 - epsilon) * (1 - skill), epsilon
            odds[seat, number] = odds_of_scores(inverse_temperature)
    softened = [sum(kind.skill > 0 for kind in kinds) for kinds in by_seat]
    return np.array(list(map(len, by_seat))), np.array(softened), shares, odds
