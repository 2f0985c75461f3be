"""The PettingZoo environment."""

import functools

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

import manille
from manille.rl.observations import MOVES


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("players", [None, {"them": "club", "north": "novice"}], ids=["four agents", "one"])
@pytest.mark.parametrize("rules", ["coinchee", "tournoi", "manillen"])
def test_pettingzoos_own_checks_pass(rules, players):
    api_test(manille.env(rules=rules, players=players), num_cycles=100)
    seed_test(functools.partial(manille.env, rules=rules, players=players), num_cycles=50)


def test_an_episode_is_a_deal_and_its_rewards_are_the_score():
    (env := manille.env()).reset(seed=5)
    deal, rng, rewards = manille.Deal.shuffled(5), np.random.default_rng(1), {}
    for agent in env.agent_iter():
        seen, rewards[agent], done, *_ = env.last()
        legal = np.flatnonzero(seen["action_mask"])
        assert {MOVES[number] for number in legal} == set(deal.choices) and (done or agent == deal.turn)
        env.step(action := None if done else rng.choice(legal))
        deal = deal if done else deal.then(MOVES[action])
    assert deal.result and rewards == {
        "south": deal.result,
        "west": -deal.result,
        "north": deal.result,
        "east": -deal.result,
    }


def test_an_observation_does_not_change_when_the_hidden_hands_do():
    def seen(hands, seat):
        env = manille.env()
        env.reset()
        env.unwrapped._deal = manille.Deal(hands, "spades pass pass", "10♠ 9♠").state
        return np.concatenate([*env.observe(seat).values()])

    hands = "10AK7.108.Q.9 Q9.AK7.A7.J J.QJ.10KJ.A8 8.9.98.10KQ7"
    others = "10AK.108.Q9.9 97.AK7.A7.10 J.QJ.10KJ.A8 Q8.9.8.KQJ7"
    assert np.array_equal(seen(hands, "north"), seen(others, "north"))
    assert not np.array_equal(seen(hands, "east"), seen(others, "east"))


def test_an_illegal_action_is_refused_and_changes_nothing():
    (env := manille.env(render_mode="ansi")).reset(seed=1)
    with pytest.raises(manille.ManilleError, match="not possible here"):
        env.step(0)
    assert manille.Deal(env.render()) == manille.Deal.shuffled(1)


def test_a_cards_action_is_eight_times_its_suit_plus_its_rank():
    (env := manille.env(render_mode="ansi")).reset(seed=1)
    for call in (32, 37, 37):
        env.step(call)
    seen, hand = env.observe("south"), manille.Deal.shuffled(1).view().hand
    numbers = {
        8 * "♠♥♦♣".index(card[-1]) + ["7", "8", "9", "J", "Q", "K", "A", "10"].index(card[:-1]): card for card in hand
    }
    assert set(np.flatnonzero(seen["action_mask"])) == set(np.flatnonzero(seen["observation"][:32])) == set(numbers)
    env.step(min(numbers))
    assert manille.Deal(env.render()).played == (numbers[min(numbers)],)
