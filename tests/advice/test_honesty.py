"""The values that `analyse` reports are those of players who see only their own cards."""

import random

import numpy as np
import pytest

import manille
import plain

SEATS = ["south", "west", "north", "east"]
RULES = manille.Rules()


def next_seat(calls):
    """Whose turn it is, or None. Written out from docs/rules.md."""
    if calls in ([], ["pass"]):
        return 2 * len(calls)
    namer = 2 * (calls[0] == "pass")
    replies = " ".join(calls[1 + namer // 2 :])
    turns = {"": 1, "pass": 3, "coinche": namer, "pass coinche": namer}
    return (turns | {"coinche pass": 2 - namer, "pass coinche pass": 2 - namer}).get(replies)


def replayed(hands, calls, seed, play, known):
    """The declarers' expected score on one layout, through the public functions alone."""
    seat = next_seat(calls)
    if seat is not None:
        chances = manille.call_chances(hands[seat], calls).items()
        return sum(
            chance * replayed(hands, [*calls, call], seed, play, known) for call, chance in chances if chance > 0.02
        )
    naming = tuple(calls[: 1 + (calls[0] == "pass")])
    if (heard := tuple(calls) if play == "club" else naming) not in known:
        deal = plain.Deal(hands, plain.CONTRACTS[naming[-1]], RULES)
        while deal.hand:
            only = deal.legal()
            deal = deal.play(
                only[0] if len(only) == 1 else str(manille.choose_card(deal.hand, heard, deal.played, play, seed))
            )
        known[heard] = deal
    return manille.deal_score(known[heard].points, known[heard].tricks, calls)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("hand", "after", "play", "deals"),
    [
        ("AQ97.108.K.A", "", "novice", 48),
        ("10A.10K8.7.Q9", "hearts", "club", 120),
        ("98.K.10AJ8.10", "diamonds coinche", "novice", 120),
    ],
)
def test_deals_replayed_card_by_card_give_the_reported_value(hand, after, play, deals):
    table, layouts = (
        manille.analyse(hand, after, play=play, deals=deals, seed=8).table,
        manille.sample(hand, after, deals=deals, seed=8),
    )
    sign, scores = -1 if next_seat(after.split()) % 2 else 1, []
    for number, row in enumerate(layouts[SEATS].to_numpy()):
        hands, known = [plain.from_dotted(held) for held in row], {}
        scores.append([sign * replayed(hands, [*after.split(), call], number, play, known) for call in table.index])
    values = np.average(scores, axis=0, weights=layouts.weight)
    # The layouts are the same. Only ties between suits, the drawn calls and `club`'s member may fall otherwise.
    allowed = table.error * [0.6 if (after, call) == ("", "pass") or play == "club" else 0.3 for call in table.index]
    assert (abs(values - table.value) <= allowed).all(), (values, table)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("hand", "after"), [("AQ97.108.K.A", ""), ("10A.10K8.7.Q9", "hearts"), ("98.K.AJ8.107", "pass diamonds coinche")]
)
def test_intervals_cover_about_95_percent(hand, after, monkeypatch):
    # The clues to the hidden hands are no part of the table, and take longer than 400 deals do.
    monkeypatch.setattr("manille.search.values._clues", lambda simulation: ((), ()))
    truth, covered, gaps_covered = manille.analyse(hand, after, deals=400_000, seed=0).table.value.to_dict(), [], []
    for seed in range(1, 241):
        best, *others = manille.analyse(hand, after, deals=400, seed=seed, threads=1).findings.options
        covered += [abs(each.value - truth[each.choice]) <= each.error for each in (best, *others)]
        gaps_covered += [abs(each.gap - truth[best.choice] + truth[each.choice]) <= each.gap_error for each in others]
    assert 0.92 < np.mean(covered) < 0.98
    assert 0.91 < np.mean(gaps_covered) < 0.985


@pytest.mark.slow
def test_intervals_cover_as_well_when_choices_stop_apart():
    hand, play = "AQ97.108.K.A", {"play": "novice", "threads": 1}
    truth, covered = manille.analyse(hand, deals=1_000_000, seed=0, **play).table.value, []
    for seed in range(1, 121):
        table = manille.analyse(hand, precision=0.35, seed=seed, **play).table
        true_gaps = truth[table.index[0]] - truth[table.index]
        covered += list(abs(table.value - truth[table.index]) <= table.error)
        covered += list(abs(table.gap - true_gaps) <= table.gap_error)[1:]
    assert 0.925 < np.mean(covered) < 0.975


@pytest.mark.parametrize("play", ["novice", "club"])
def test_renaming_the_suits_changes_no_value(play):
    one = manille.analyse("AQ97.108.K.A", play=play, deals=200_000, seed=1).table
    other = manille.analyse("A.K.AQ97.108", play=play, deals=200_000, seed=2).table
    other = other.rename({"diamonds": "spades", "clubs": "hearts", "hearts": "diamonds", "spades": "clubs"}).loc[
        one.index
    ]
    assert (abs(one.value - other.value) < 1.7 * np.hypot(one.error, other.error)).all()


def test_simulated_bidding_ignores_the_names_of_the_suits():
    rng = random.Random(9)
    swap = str.maketrans("♠♥♦♣", "♥♦♣♠")
    for _ in range(30):
        hand = " ".join(plain.shuffled(rng)[0])
        assert manille.call_chances(hand)["spades"] == pytest.approx(
            manille.call_chances(hand.translate(swap))["hearts"], abs=1e-4
        )
