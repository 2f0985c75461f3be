import numpy as np
import pytest

import manille
import plain
from manille.engine.beliefs.layouts import Knowledge, Layouts
from manille.engine.beliefs.play_belief import PlayBelief
from manille.engine.beliefs.record import leniently
from manille.engine.bidding.bidders import likelihood
from manille.engine.play.contracts import Contracts
from manille.engine.play.fast_players import candidates_in, features_of
from manille.engine.play.table import Table
from manille.game.players import Seating
from manille.game.rules import Rules
from manille.models.fitted import Models, shipped_bidder
from manille.notation.questions import call_question


@pytest.mark.slow
@pytest.mark.parametrize(
    ("hand", "after"), [("10A.10K8.7.Q9", "hearts"), ("98.K.AJ8.107", "pass diamonds coinche pass")]
)
def test_biasing_and_thinning_agree_with_plain_weighting(hand, after):
    question, rng = call_question(hand, after, (), manille.Rules(), "en"), np.random.default_rng(1)
    unseen = np.array([plain.mask([card]) for card in plain.PACK if card not in plain.from_dotted(hand)], np.uint32)
    others = rng.permuted(np.tile(unseen, (600_000, 1)), axis=1).reshape(-1, 3, 8).sum(axis=2, dtype=np.uint32).T
    hands = np.insert(others, question.seat, question.hand, axis=0).copy()
    weights = likelihood([shipped_bidder("coinchee")] * 4, question.auction, question.seat, hands)

    frame = manille.sample(hand, after, deals=20_000)
    noise = 0.5 * np.sqrt(np.square(weights).sum() / weights.sum() ** 2 + 1 / 15_000)
    for seat, name in enumerate(["south", "west", "north", "east"]):
        drawn = np.array([plain.mask(plain.from_dotted(held)) for held in frame[name]])
        for card in range(32):
            expected = np.average(hands[seat] >> card & 1, weights=weights)
            assert np.average(drawn >> card & 1, weights=frame.weight) == pytest.approx(expected, abs=4 * noise)


def test_a_sample_is_the_layouts_behind_the_analysis():
    weights = manille.sample("10A.10K8.7.Q9", "pass hearts pass", deals=9000, seed=4).weight
    result = manille.analyse("10A.10K8.7.Q9", "pass hearts pass", deals=9000, seed=4)
    assert result.effective_deals == pytest.approx(weights.sum() ** 2 / (weights**2).sum())


@pytest.mark.parametrize(
    ("hand", "after"), [("7.10AKQJ98..", "hearts"), ("98.K7.J87.9", "pass no-trump pass coinche pass")]
)
def test_the_strangest_auctions_are_answered(hand, after):
    result = manille.analyse(hand, after, deals=10_000)
    assert np.isfinite(result.table.to_numpy()).all()
    assert result.effective_deals > 3000


def test_calls_that_only_a_slip_explains_come_with_a_warning():
    assert "hardly ever" in str(manille.analyse("7.10AKQJ98..", "hearts", deals=1000))
    assert "Warning" not in str(manille.analyse("10A.10K8.7.Q9", "hearts", deals=1000))


@pytest.mark.parametrize(
    ("after", "given", "ring"),
    [("", (), "west north east"), ("hearts", (), "north east"), ("", ["west has 7♣"], "north east"), ("pass", (), "")],
)
def test_hands_go_round_among_the_seats_that_nothing_is_known_of(after, given, ring):
    frame, seats = manille.sample("10A.10K8.7.Q9", after, given, deals=6), ring.split()
    first_round = frame[: max(len(seats), 2)]
    assert (first_round.nunique() == 1)[["south", "west", "north", "east"]].sum() == (4 - len(seats) if seats else 1)
    assert all(set(first_round[seat]) == set(first_round.iloc[0][seats]) for seat in seats)


def test_the_cards_played_are_weighed_as_a_plain_softmax_would():
    club, styles = Models(Rules()).club(), Models(Rules()).styles()
    whole = manille.self_play(1, "random", seed=4).iloc[0]
    deal = manille.Deal(after=whole.after, played=whole.played)
    question = manille.Deal(deal.hands, whole.after, deal.played[:9]).state.question()
    history, hands = question.history, Layouts(Knowledge.of(question)).draw(np.random.default_rng(0), 300)
    table = Table.start(Contracts.of(history.auction), hands, np.zeros(300, np.uint32))
    expected = np.ones((6, 300))
    for card, seat in zip(map(int, history.played), history.seats, strict=True):
        scores, features = club.scores(table.views())[1], features_of(table.views())
        for column, (legal, candidates) in enumerate(zip(table.views().legal(), candidates_in(features), strict=False)):
            legal, candidates = (
                [each for each in range(32) if int(cards) >> each & 1] for cards in (legal, candidates)
            )
            odds = {each: np.exp(0.7 * scores[:, column, each] / 1024) for each in candidates}

            def standing_in(card, candidates=candidates):
                return max(
                    (
                        each
                        for each in candidates
                        if each == card or card - card % 8 <= each < card < card - card % 8 + 3
                    ),
                    default=None,
                )

            chance = 0
            if (scored := standing_in(card)) is not None:
                blanks = [each for each in legal if each not in candidates and scored < each < card - card % 8 + 3]
                chance = odds[scored] / sum(odds.values()) / (1 + len(blanks))
            expected[:, column] *= 1 if seat == history.on_turn else 0.9 * chance + 0.1 / len(legal)
        table.play(1 << card)
    players = Seating(*[manille.Player(skill=1)] * 4)
    bidders = [leniently(bidder) for bidder in styles.bidders(players, question.standing)]
    found = PlayBelief(question, Layouts(Knowledge.of(question)), players, styles, club).likelihoods(hands)
    found /= likelihood(bidders, question.auction, question.seat, hands)
    assert found == pytest.approx(expected, rel=0.03) and np.ptp(np.log(found)) > 2
