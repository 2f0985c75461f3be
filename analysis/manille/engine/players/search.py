"""The honest players who search: `expert`, and the textbook yardstick `sampler`."""

from dataclasses import dataclass

import numpy as np

from manille.engine.arrays import each_card
from manille.engine.dealing import Purpose, random_bits, stream
from manille.engine.inference import Reader
from manille.engine.layouts import Knowledge, Layouts
from manille.engine.players.fast import Player
from manille.engine.posterior import thinned
from manille.engine.runner import stop_if_asked
from manille.engine.scoring import declarers_worth
from manille.engine.solver import points_after_each_card
from manille.engine.table import Table, table_at
from manille.game.auction import PASS, Auction
from manille.game.cards import CONTRACTS, NORTH, SUIT_SIZE, Card, side_sign, suit_cards
from manille.game.history import replay
from manille.game.question import Question
from manille.kernels.arrays import Array
from manille.kernels.play import table as rows

# The expert draws many layouts, reads the cards played on fewer, and plays out the best of those.
_DRAWN, _READ, _PLAYED_OUT = 48_000, 16_000, 6_000
# How often one possible layout may be played out, on average.
_REPEATS = 30
_SOLVED_AT_ONCE = 20
_TRUMP_CARDS = [suit_cards(contract) for contract in range(len(CONTRACTS))]


def _question(table: Table, column: int) -> Question:
    """All that the player on turn knows of one deal. Like `club`, he pays no heed to the doubles."""
    contract = CONTRACTS[_TRUMP_CARDS.index(table.row(rows.TRUMPS)[column])]
    naming = Auction(table.rules, (PASS, contract) if table.row(rows.NAMER)[column] == NORTH else (contract,))
    history = replay(naming, [Card(int(cards[column]).bit_length() - 1) for cards in table.played])
    return Question(int(table.words(table.own_hands)[column]), naming, (), history)


class _Thinker(Player):
    deals_a_chunk = 1

    def choose(self, table: Table) -> Array:
        chosen = table.legal()
        for column in np.flatnonzero(np.bitwise_count(chosen) > 1).tolist():
            stop_if_asked()
            _, cards = each_card(chosen[column : column + 1])
            # Of cards that do equally well, the lowest is played.
            cards = cards[np.argsort(cards % SUIT_SIZE, kind="stable")]
            question = _question(table, column)
            rng = stream(int(table.row(rows.LUCK)[column]), Purpose.CARD, table.turn)
            worth = side_sign(question.seat) * self._declarers_totals(question, cards, rng)
            chosen[column] = 1 << int(cards[worth.argmax()])
        return chosen

    def _declarers_totals(self, question: Question, cards: Array, rng: np.random.Generator) -> Array:
        raise NotImplementedError


class Sampler(_Thinker):
    """Solves uniformly drawn layouts with open cards, and plays the card with the most points on average."""

    def __init__(self, layouts: int) -> None:
        self.layouts, self.cost = layouts, 25_000 * layouts

    def _declarers_totals(self, question: Question, cards: Array, rng: np.random.Generator) -> Array:
        assert question.history is not None
        hands, _ = Layouts(Knowledge.of(question)).dealer().draw(rng, self.layouts)
        totals = np.zeros(len(cards))
        for some in np.array_split(hands, -(-self.layouts // _SOLVED_AT_ONCE), axis=1):
            stop_if_asked()
            table = table_at(question.history, some, np.zeros(some.shape[1], np.uint32))
            totals += points_after_each_card(table)[:, cards].sum(axis=0)
        return totals


def _about(count: float, hands: Array, weights: Array, rng: np.random.Generator) -> tuple[Array, Array]:
    """At most about `count` layouts that stand for them all."""
    return thinned(hands, weights, weights.sum() / count, rng)


@dataclass(frozen=True)
class Expert(_Thinker):
    """Plays each card out with `club`, over layouts weighted by how well they explain the calls and cards."""

    reader: Reader
    cost = 400_000
    heeds_namer = True

    def _declarers_totals(self, question: Question, cards: Array, rng: np.random.Generator) -> Array:
        assert question.history is not None
        layouts = Layouts(Knowledge.of(question))
        # Late in a deal there are few layouts, and no use in drawing each hundreds of times.
        share = min(1, _REPEATS * layouts.count / _PLAYED_OUT)
        hands, _ = layouts.dealer().draw(rng, int(share * _DRAWN))
        weights = self.reader.fit_of_calls(question.auction, question.seat, hands)
        hands, weights = _about(share * _READ, hands, weights, rng)
        weights *= self.reader.fit_of_cards(question.history, hands)
        hands, weights = _about(share * _PLAYED_OUT, hands, weights, rng)
        table = table_at(question.history, hands, random_bits(rng, len(weights)))
        totals = []
        for card in cards:
            trial = table.copy()
            trial.play(1 << int(card))
            self.reader.club.finish(trial)
            totals.append((declarers_worth(trial) * weights).sum())
        return np.array(totals)
