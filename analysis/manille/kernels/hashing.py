"""Random numbers as a hash of a counter. They need no state, so loops over them vectorise."""

import numpy as np

from manille.kernels.compiler import helper, signed, unsigned

# The golden ratio and the two multipliers of MurmurHash3's finaliser, and the same for SplitMix64.
_STEP, _FIRST_MIX, _SECOND_MIX = 0x9E3779B9, 0x85EBCA6B, 0xC2B2AE35
_LONG_STEP, _FIRST_LONG_MIX, _SECOND_LONG_MIX = np.array(
    [0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB], np.uint64
)
_MANTISSA_BITS = 53


@helper
def word(bits: int) -> int:
    """The low 32 bits of an integer. Where every step of a loop is cut down so, a vector holds twice as many."""
    return signed(np.uint32(bits))


@helper
def _random_bits(seed: int, counter: int) -> int:
    """24 random bits, from a 32-bit seed and a counter."""
    bits = word(seed + counter * _STEP)
    bits = word((bits ^ bits >> 16) * _FIRST_MIX)
    return word((bits ^ bits >> 13) * _SECOND_MIX) >> 8


@helper
def random_below(limit: int, seed: int, counter: int) -> int:
    """A random integer from 0 up to `limit`, which is at most 256, from a 32-bit seed and a counter."""
    return word(_random_bits(seed, counter) * limit) >> 24


@helper
def random_fraction(seed: int, counter: int) -> np.float32:
    """A uniform random number from 0 up to 1 in single precision, from a 32-bit seed and a counter."""
    return np.float32(np.int32(_random_bits(seed, counter))) * np.float32(1 / (1 << 24))


@helper
def random_key(key: int, counter: int) -> int:
    """64 random bits, which can be the key of a stream of their own."""
    bits = unsigned(key) + unsigned(counter + 1) * _LONG_STEP
    bits = (bits ^ bits >> unsigned(30)) * _FIRST_LONG_MIX
    bits = (bits ^ bits >> unsigned(27)) * _SECOND_LONG_MIX
    return signed(bits ^ bits >> unsigned(31))


@helper
def random_share(key: int, counter: int) -> float:
    """A uniform random number from 0 up to 1, from a key and a counter."""
    return (random_key(key, counter) & (1 << _MANTISSA_BITS) - 1) * (1 / (1 << _MANTISSA_BITS))
