"""The PettingZoo environment."""

import functools

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

import manille
from manille.rl.observations import MOVES

FOUR = "10AK7.108.Q.9 Q9.AK7.A7.J J.QJ.10KJ.A8 8.9.98.10KQ7"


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
        (env := manille.env()).reset(options={"deal": manille.Deal(hands, "spades pass pass", "10♠ 9♠")})
        return np.concatenate([*env.observe(seat).values()])

    others = "10AK.108.Q9.9 97.AK7.A7.10 J.QJ.10KJ.A8 Q8.9.8.KQJ7"
    assert np.array_equal(seen(FOUR, "north"), seen(others, "north"))
    assert not np.array_equal(seen(FOUR, "east"), seen(others, "east"))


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


def test_an_action_may_be_an_array_of_no_dimensions():
    (env := manille.env()).reset(seed=1)
    env.step(np.array(37))
    assert env.agent_selection == "north"


@pytest.mark.parametrize("truncated", [["south"], ["south", "west", "north", "east"]])
def test_a_truncated_agent_steps_out_and_the_episode_ends(truncated):
    (env := manille.env()).reset(seed=1)
    env.truncations.update(dict.fromkeys(truncated, True))
    for _ in env.agent_iter(4):
        assert env.last()[3]
        env.step(None)
    assert not env.agents


def test_the_state_holds_every_hand():
    (env := manille.env()).reset(options={"deal": f"{FOUR}; spades; 10♠ 9♠"})
    assert env.state_space.contains(state := env.state())
    assert [list(np.flatnonzero(hand)) for hand in state[:64].reshape(2, 32)] == [
        [0, 5, 6, 9, 15, 20, 26],
        [4, 8, 13, 14, 16, 22, 27],
    ]
    assert state[:128].sum() == 30 and np.array_equal(state[128:], env.observe("north")["observation"])


def test_a_deal_to_start_from_is_played_on_by_the_simulated_seats():
    (env := manille.env("tournoi", players={"them": "club"}, render_mode="ansi")).reset(
        seed=1, options={"deal": f"{FOUR}; spades pass pass;"}
    )
    deal = manille.Deal(env.render())
    assert (deal.hands, deal.rules.leader, len(deal.played)) == (tuple(FOUR.split()), "next", 1)
    assert env.agent_selection == "north"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"hands": FOUR}, "The only option"),
        (manille.Deal(FOUR), "The only option"),
        ({"deal": manille.Deal(FOUR, rules="tournoi")}, "the environment's rules, coinchee"),
        ({"deal": "10AK7.108.Q.9 ? ? ?"}, "four known hands"),
    ],
)
def test_no_option_is_ignored(options, message):
    with pytest.raises(manille.ManilleError, match=message):
        manille.env().reset(options=options)
