"""The kinds of player that a seat is taken to be, when his hand is inferred from the cards that he plays."""

import functools
from typing import NamedTuple

import numpy as np

from manille.game.play_models import DEFAULT_PLAY
from manille.game.players import Player, skill_of
from manille.kernels.arrays import Array
from manille.kernels.reading import cards as rows
from manille.kernels.reading.odds import DOUBLINGS_A_SCORE


class Kind(NamedTuple):
    """One hypothesis about how a seat picks his cards: a mixture of a softened `club`, `novice`, and any card."""

    prior: float
    skill: float  # of the cards that aren't random, the share that are `club`'s and not `novice`'s
    inverse_temperature: float  # multiplies `club`'s log-odds: the higher, the surer he is to play `club`'s very card
    epsilon: float  # the share of his cards that are any legal card, so that none is ever impossible


Kinds = tuple[Kind, ...]

# Real people play far less predictably than `club`.
_PERSON = Kind(prior=1, skill=1, inverse_temperature=0.7, epsilon=0.1)
# At this temperature one of `club`'s members best foretells another's cards. Any sharper, and he would read his whims.
_SHARP = Kind(prior=1, skill=1, inverse_temperature=2.0, epsilon=0.02)
_NOVICE = Kind(prior=1, skill=0, inverse_temperature=0, epsilon=0.05)
# A player whom nothing is known of may be any of the three. `expert`'s partner may think as hard as he does.
_NOVICE_PRIOR = 0.2
STRANGER = _SHARP._replace(prior=0.65), _PERSON._replace(prior=0.15), _NOVICE._replace(prior=_NOVICE_PRIOR)
PARTNER = (Kind(prior=1, skill=1, inverse_temperature=1.5, epsilon=0.08),)
# The chance that a player with a known skill plays this deal as anybody might.
_OUT_OF_CHARACTER = 0.1


def kinds_of(player: Player) -> Kinds:
    """List the kinds that a player may be. Only a skill on record takes the doubt out of the default player."""
    if player.play == DEFAULT_PLAY and player.skill is None:
        return STRANGER
    if (skill := skill_of(player)) in (None, 1):
        return (_PERSON,)
    # The less he plays like `club`, the less there is to soften, and the more his rules of thumb give away.
    epsilon = _NOVICE.epsilon + skill * (_PERSON.epsilon - _NOVICE.epsilon)
    himself = _PERSON._replace(prior=1 - _OUT_OF_CHARACTER, skill=skill, epsilon=epsilon)
    return _PERSON._replace(prior=_OUT_OF_CHARACTER), himself


def seeming_skill(kinds: Kinds, chances: list[float]) -> float:
    """The skill that a seat is played out with, given the chance that he is of each of his kinds.

    A stranger's falls gradually as he comes to look like a novice, so that no value jumps when the odds tip over.
    """
    if kinds is not STRANGER:
        return kinds[chances.index(max(chances))].skill
    doubt = (chances[-1] - _NOVICE_PRIOR) / (1 - 2 * _NOVICE_PRIOR)
    return round(1 - min(max(doubt, 0), 1), 1)


@functools.lru_cache(maxsize=16)
def kind_table(by_seat: tuple[Kinds, ...]) -> Array:
    """Lay each seat's kinds out as the table [seat, row, kind] that a `CardReading` holds."""
    table = np.zeros((len(by_seat), rows.KIND_ROWS, rows.MOST_KINDS), np.float32)
    for seat, kinds in enumerate(by_seat):
        for number, (prior, skill, inverse_temperature, epsilon) in enumerate(kinds):
            own = table[seat, :, number]
            own[rows.PRIOR], own[rows.SHARPNESS] = prior, inverse_temperature * DOUBLINGS_A_SCORE
            own[rows.CLUB_SHARE], own[rows.NOVICE_SHARE] = (1 - epsilon) * skill, (1 - epsilon) * (1 - skill)
            own[rows.RANDOM_SHARE] = epsilon
    return table
