"""Fits for rules that are no preset, at a fraction of their real effort."""

import re
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import manille
from manille.arena.dealing import SelfPlay
from manille.engine.play.card_players import Lineup
from manille.engine.play.dealing import Purpose, shuffled
from manille.engine.play.fast_players import RANDOM
from manille.game.auction import Auction
from manille.models import fitted, recipes
from manille.models.fitting.card_play import TrainingSchedule, untrained
from manille.models.fitting.members import Course
from manille.models.weights import club_of
from manille.search.settings import Settings

pytestmark = pytest.mark.usefixtures("brief_fits")

H = "AQ97.108.K.A"


@pytest.mark.slow
def test_other_rules_get_their_own_fit_once_and_a_damaged_one_is_redone(tmp_path, capsys):
    def analysed():
        fitted._in_memory.cache_clear()
        table = manille.analyse(H, rules=manille.Rules(beat_partner=True, no_trump="off"), deals=2000).table
        return table, capsys.readouterr().err

    first, notices = analysed()
    assert "Fitting the card play" in notices and "Fitting the auction" in notices
    assert "no-trump" not in first.index
    second, notices = analysed()
    assert second.equals(first) and not notices

    (auction,) = tmp_path.rglob("*-auction.npz")
    auction.write_bytes(auction.read_bytes()[:1000])
    third, notices = analysed()
    assert third.equals(first) and "Fitting the auction" in notices and "card play" not in notices


@pytest.mark.slow
def test_the_fit_follows_the_rules():
    """Without a pass to fall back on, the dealer names weak hands too, so defenders coinche him with less."""
    hand = "10A.A87.K9.10"
    forced = manille.call_chances(hand, "hearts", rules=manille.Rules(may_pass=False))
    assert forced["coinche"] > 0.9 > 0.1 > manille.call_chances(hand, "hearts")["coinche"]


@pytest.mark.slow
def test_a_few_deals_leave_a_presets_values_alone_only_where_they_still_hold():
    hands, start = shuffled(np.random.default_rng(0), 2000), Auction(manille.Rules())
    usual = fitted.shipped_bidder("coinchee").values(hands[0], start)

    def moved(**switches):
        values = fitted.Models(manille.Rules(**switches)).bidder().values(hands[0], start)
        return np.abs(values.max(axis=0) - usual.max(axis=0)).mean()

    assert moved(max_multiplier=4) < 0.45 and moved(no_trump="doubled") > 0.8


@pytest.mark.slow
def test_another_target_refits_only_the_manche(capsys):
    short = manille.Rules(target=21)
    assert manille.analyse(H, rules=short, deals=500).table.equals(manille.analyse(H, deals=500).table)
    assert not capsys.readouterr().err
    assert manille.analyse(H, rules=short, score=(20, 0), deals=500).table.manche.iloc[0] > 0.8
    assert re.fullmatch(r"Fitting the manche to these rules\. .* roughly \d+ seconds\.\n", capsys.readouterr().err)


@pytest.mark.slow
def test_training_learns_and_is_the_same_on_any_threads():
    rules, schedule = manille.Rules(), TrainingSchedule(16, (0.15, 0.05), (1, 1))
    blank = untrained(np.random.default_rng(1))
    fitters = (recipes.Fitter(rules, 1, threads) for threads in (1, 2))
    one, two = (club_of(fitter.train([[blank] * 7] * 2, None, Course(schedule))) for fitter in fitters)
    assert (one.rows[0, 0] != one.rows[0, 1]).any() and (one.rows[0] == one.rows[6]).all()
    assert (one.rows == two.rows).all() and (one.heads == two.heads).all()
    deals = SelfPlay(rules, Settings(), Purpose.ARENA, bidding=False).batch(range(5000))
    declaring, defending = (deals.played(Lineup(sides * 2)).points.mean() for sides in ((one, RANDOM), (RANDOM, one)))
    assert (declaring - defending) / 2 > 5


def test_a_fit_holds_nobody_else_up_prints_nothing_when_watched_and_can_be_stopped(capsys):
    fitting, answered, stop = threading.Event(), threading.Event(), threading.Event()

    def hold_the_fit(share):
        fitting.set()
        assert answered.wait(120)
        stop.set()

    with ThreadPoolExecutor(1) as pool:
        fit = pool.submit(manille.analyse, H, rules=manille.Rules(may_pass=False), progress=hold_the_fit, stop=stop)
        assert fitting.wait(120)
        assert manille.analyse(H, rules="tournoi", deals=100, progress=[].append).complete
        answered.set()
        assert isinstance(fit.exception(120), KeyboardInterrupt)
    assert capsys.readouterr() == ("", "")
