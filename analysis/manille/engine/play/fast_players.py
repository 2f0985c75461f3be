"""The simulated players who play on vector instructions: `random`, `novice`, `club`, and mixtures of the last two."""

from collections.abc import Sequence

import numpy as np

from manille.engine.arrays import card_bits
from manille.engine.play.card_players import HonestPlayer
from manille.engine.play.table import Views, as_words
from manille.game.cards import PACK_SIZE, SUIT_SIZE
from manille.kernels.arrays import Array
from manille.kernels.network.club import blank_features, pick_cards, score_candidates, score_cards
from manille.kernels.network.encoding import write_features
from manille.kernels.network.features import CHOICES, FEATURE_ROWS
from manille.kernels.network.weights import packed_networks
from manille.kernels.play.simple_players import ALL_CLUBS, ALL_NOVICES, FULL_SKILL, choose_novice, choose_random
from manille.kernels.simd.lanes import LANES, PLANES

_BELOW_ANY_SCORE = -(1 << 16)


class LanePlayer(HonestPlayer):
    """A simulated card player who is also built into the SIMD kernel `play_out`, which knows him by his `skills`."""

    skills: int
    networks = np.zeros((0, 0, 0), np.int8)


def _with_novices_cards(views: Views, cards: Array, skills: int) -> Array:
    choose_novice(views.own_hands, views.public, views.turn, (0, views.width), cards, views.trick_rules, skills)
    return views.words(cards)


class _Random(HonestPlayer):
    """Plays any legal card at random. He is left out of `play_out`, so that he is compiled only when asked for."""

    def choose(self, views: Views) -> Array:
        cards = views.blank_cards()
        choose_random(views.own_hands, views.public, views.turn, 0, views.width, cards, views.trick_rules)
        return views.words(cards)


class _Novice(LanePlayer):
    """Plays by a beginner's rules of thumb: draw trumps, cash masters, load partner's tricks, and else play low."""

    skills = ALL_NOVICES

    def choose(self, views: Views) -> Array:
        return _with_novices_cards(views, views.blank_cards(), self.skills)


RANDOM, NOVICE = _Random(), _Novice()


def features_of(views: Views) -> Array:
    """The inputs of `club`'s network for every deal."""
    features = blank_features(views.width)
    write_features(views.own_hands, views.public, views.turn, 0, views.width, views.trick_rules, features)
    return features


def candidates_in(features: Array) -> Array:
    """The cards that `club` chooses from, in each column."""
    return as_words(features.reshape(-1, FEATURE_ROWS, PLANES, LANES)[:, CHOICES])


def _best_cards(views: Views, networks: Array) -> Array:
    """The card that its network scores highest in each deal, in planes."""
    features, cards = features_of(views), views.blank_cards()
    score_candidates(features, views.public, networks)
    pick_cards(features, views.public, 0, views.width, cards)
    return cards


class Club(LanePlayer):
    """The default simulated card player: a small trained neural network scores his cards, and he plays the best.

    He is an ensemble. Each deal is played by one of its members, who has a network for each ending of the auction.
    The weights are those of `packed_networks`.
    """

    skills = ALL_CLUBS
    hears_auction = uses_members = True

    def __init__(self, used: Array, rows: Array, heads: Array) -> None:
        self.used, self.rows, self.heads, self.networks = used, rows, heads, packed_networks(used, rows, heads)

    def choose(self, views: Views) -> Array:
        return views.words(_best_cards(views, self.networks))

    def scores(self, views: Views) -> tuple[Array, Array]:
        """Whether each card is a candidate [deal, card], and its scores [member, deal, card] if he has a choice."""
        features, scores = features_of(views), np.zeros((self.networks.shape[1], views.width, PACK_SIZE), np.int16)
        score_cards(features, views.public, self.networks, scores)
        return candidates_in(features)[: views.size, None] & card_bits(np.arange(PACK_SIZE)) != 0, scores[
            :, : views.size
        ]

    def choose_among(self, views: Views, allowed: Array) -> Array:
        """His own card if it is allowed; else the allowed candidate that scores best, or failing that the lowest."""
        cards = self.choose(views)
        if len(columns := np.flatnonzero(cards & allowed == 0)):
            (is_candidate, scores), numbers = self.scores(views), np.arange(PACK_SIZE)
            is_allowed = allowed[columns, None] & card_bits(numbers) != 0
            means = scores[:, columns].mean(axis=0)
            liking = np.where(is_candidate[columns], means, _BELOW_ANY_SCORE - numbers % SUIT_SIZE)
            cards[columns] = card_bits(np.where(is_allowed, liking, -np.inf).argmax(axis=1))
        return cards


class _MixedSkills(LanePlayer):
    """Moves for four players of whom each plays a share of his cards as `club` would, and the rest as `novice`."""

    hears_auction = uses_members = True

    def __init__(self, club: Club, skills: int) -> None:
        self.networks, self.skills = club.networks, skills

    def choose(self, views: Views) -> Array:
        return _with_novices_cards(views, _best_cards(views, self.networks), self.skills)


def with_skills(club: Club, skills: Sequence[float]) -> LanePlayer:
    """The mover for a table whose seats have these skills."""
    packed = int.from_bytes(bytes(round(skill * FULL_SKILL) for skill in skills), "little")
    return {ALL_CLUBS: club, ALL_NOVICES: NOVICE}.get(packed) or _MixedSkills(club, packed)


def candidate_cards(views: Views) -> Array:
    """The legal cards that a sensible player would consider, in each deal."""
    return candidates_in(features_of(views))[: views.size]
