"""A softmax over `club`'s scores, at two temperatures at once. Each of a suit's options has a pair of floats."""

import math
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types

from manille.game.cards import ONE_SUIT, SUIT_SIZE
from manille.kernels.network.neurons import SCORE_SCALE
from manille.kernels.network.options import OPTION_OF, OPTIONS
from manille.kernels.simd import emit
from manille.kernels.simd.emit import SHORT, WORD, VectorType, instruction, shuffle

TEMPERATURES = 2
ODDS_A_SUIT = OPTIONS * TEMPERATURES
# An inverse temperature times this turns a score into the binary logarithm of its odds.
DOUBLINGS_A_SCORE = 1 / SCORE_SCALE / math.log(2)
# [choices, option and temperature]: how many of the cards have that option's score.
CARDS_WITH = np.array(
    [
        np.bincount(OPTION_OF[choices, [rank for rank in range(SUIT_SIZE) if choices >> rank & 1]], minlength=OPTIONS)
        for choices in range(ONE_SUIT + 1)
    ],
    np.float32,
).repeat(TEMPERATURES, axis=1)

_FLOATS, _PAIR = (ir.VectorType(ir.FloatType(), count) for count in (ODDS_A_SUIT, TEMPERATURES))
_SCORES, _WORDS = (ir.VectorType(kind, ODDS_A_SUIT) for kind in (SHORT, WORD))
_odds = VectorType("Odds", _FLOATS)
# A float's exponent. Within these limits the odds of a whole hand can be added up.
_EXPONENT_BIAS, _FRACTION_BITS, _LEAST_EXPONENT, _MOST_EXPONENT = 127, 23, 4, 250
# From 0 to 1, the parabola through 1 and 2 with this square term is within 0.3% of 2ˣ.
_BEND = 0.34375


def _powers_of_two(builder: Any, powers: Any) -> Any:
    """Approximate 2ˣ for a vector of powers. The whole part becomes the exponent, and a parabola does the rest."""
    biased = builder.fadd(powers, _FLOATS(float(_EXPONENT_BIAS)))
    for sign, limit in ((">", _FLOATS(float(_LEAST_EXPONENT))), ("<", _FLOATS(float(_MOST_EXPONENT)))):
        biased = builder.select(builder.fcmp_ordered(sign, biased, limit), biased, limit)
    whole = builder.fptosi(biased, _WORDS)
    rest = builder.fsub(biased, builder.sitofp(whole, _FLOATS))
    slope = builder.fadd(builder.fmul(rest, _FLOATS(_BEND)), _FLOATS(1 - _BEND))
    scale = builder.bitcast(builder.shl(whole, _WORDS(_FRACTION_BITS)), _FLOATS)
    return builder.fmul(builder.fadd(builder.fmul(rest, slope), _FLOATS(1.0)), scale)


@instruction(_odds)
def option_odds(builder: Any, all_scores: Any, at: Any, sharpness: Any) -> Any:
    """The odds of one suit's options at both temperatures. `sharpness` has their inverses, in doublings a score."""
    scores = emit.load_vector(builder, all_scores, at, _SCORES)
    pair = emit.load_vector(builder, sharpness, WORD(0), _PAIR)
    factors = shuffle(builder, pair, [*range(TEMPERATURES)] * OPTIONS)
    return _powers_of_two(builder, builder.fmul(builder.sitofp(scores, _FLOATS), factors))


@instruction(types.void)
def add_to_totals(builder: Any, totals: Any, offset: Any, odds: Any, at: Any, counts: Any, counts_at: Any) -> None:
    """Add the odds of all one suit's cards to the pair of totals at `offset`."""
    terms = builder.fmul(
        emit.load_vector(builder, odds, at, _FLOATS), emit.load_vector(builder, counts, counts_at, _FLOATS)
    )
    while (half := terms.type.count // 2) >= TEMPERATURES:
        terms = builder.fadd(*(shuffle(builder, terms, [*range(first, first + half)]) for first in (0, half)))
    emit.store_vector(builder, totals, offset, builder.fadd(emit.load_vector(builder, totals, offset, _PAIR), terms))
