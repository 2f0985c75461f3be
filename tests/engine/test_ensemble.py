"""`club` as an ensemble, whose members each have a network for every ending of the auction."""

import numpy as np
import pytest

import manille
from manille.engine.play.card_players import Lineup
from manille.engine.play.contracts import Contracts
from manille.engine.play.dealing import for_members, members_of, random_bits, shuffled
from manille.engine.play.referee import play_card_by_card, played_out
from manille.engine.play.scoring import points_taken
from manille.engine.play.table import Table
from manille.engine.players.sampler import Sampler
from manille.engine.stats.members import MemberSums
from manille.engine.stats.tally import Tally
from manille.models.fitted import Models
from manille.models.fitting.training_deals import BidDeals
from manille.models.weights import as_arrays, club_of, from_arrays, members_in

RULES = manille.Rules()


@pytest.fixture(scope="module")
def club():
    return Models(RULES).club()


def test_each_deal_is_played_by_the_network_of_its_member_and_its_ending(club):
    rng = np.random.default_rng(0)
    hands, members = shuffled(rng, 3000), rng.integers(6, size=3000)
    trumps, endings = rng.integers(5, size=(2, 3000)), rng.integers(7, size=(2, 3000))
    tie_breaks = for_members(random_bits(rng, 3000), members)
    assert (members_of(tie_breaks) == members).all()
    together = played_out(club, Contracts(RULES, trumps, 2, endings), hands, tie_breaks)
    play_card_by_card(club, table := Table.start(Contracts(RULES, trumps[1], 2, endings[1]), hands, tie_breaks))
    assert (table.outcomes() == together[1]).all()
    networks = members_in(club)
    for member, ending in enumerate((0, 1, 2, 4, 5, 6)):
        alone = played_out(club_of([[networks[member][ending]]]), Contracts(RULES, trumps, 2), hands, tie_breaks)
        its_own = (members == member) & (endings == ending)
        assert (alone == together)[its_own].all() and (alone != together)[~its_own].mean() > 0.2


@pytest.mark.slow
@pytest.mark.parametrize("ending", [1, 2])
def test_declarers_gain_by_hearing_who_coinched(club, ending):
    rng = np.random.default_rng(1)
    *hands, trumps, namers = BidDeals(RULES, Models(RULES).bidder(), rng, 1 << 18, 10**6).of(ending, no_trump=False)
    deals = Contracts(RULES, trumps, namers, ending), np.array(hands), random_bits(rng, len(trumps))
    hearing, deaf, misled = (
        points_taken(RULES)[played_out(Lineup([declarer, club] * 2), *deals)].mean()
        for declarer in (club, *(club_of([[each[heard]] for each in members_in(club)]) for heard in (0, 3 - ending)))
    )
    assert hearing > deaf + 0.5 and hearing > misled + 0.3


def test_a_searcher_in_a_play_out_is_told_of_the_doubles(monkeypatch):
    heard = set()
    monkeypatch.setattr(Sampler, "_pick", lambda self, asked, cards, rng: heard.add(str(asked.auction)) or cards[0])
    rng = np.random.default_rng(3)
    played_out(Sampler(1), Contracts(RULES, 0, 0, 6), shuffled(rng, 1), random_bits(rng, 1))
    assert heard == {"spades pass coinche pass surcoinche"}


def test_club_comes_back_whole_from_the_arrays_that_he_is_stored_in(club):
    assert np.array_equal(from_arrays(as_arrays(club)).networks, club.networks)


@pytest.mark.parametrize(("whim", "low", "high"), [(1, 0.92, 0.98), (0, 0.9, 1)])
def test_both_errors_cover_another_ensemble_and_the_luck_of_the_deals_is_no_whim(whim, low, high):
    rng, members, weights, covered, errors = np.random.default_rng(2), np.arange(600) % 6, np.ones(600), [], []
    tie_breaks = for_members(random_bits(rng, 600), members)
    for _ in range(1000):
        values = (whim * rng.standard_normal(6)[members] + 2 * rng.standard_normal(600))[None]
        tally = Tally.of(values, weights)
        errors.append(MemberSums.of(values, weights, tie_breaks).model_error(tally, 0))
        another = whim * rng.standard_normal(6).mean()
        covered.append(abs(tally.mean(0) - another) <= np.hypot(tally.estimate(0).error, errors[-1]))
    assert low < np.mean(covered) <= high and (np.median(errors) > 0) == (whim > 0)


def test_only_a_table_with_club_has_a_model_error():
    with_club, without = (manille.analyse("AQ97.108.K.A", play=play, deals=60_000).table for play in ("club", "novice"))
    assert with_club.model_error.max() > 0.1 and with_club.gap_model_error.iloc[0] == 0
    assert not without.model_error.any() and not without.gap_model_error.any()
