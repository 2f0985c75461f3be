import re

import matplotlib as mpl
import numpy as np
import pytest

import manille
import plain

mpl.use("Agg")
H = "AQ97.108.K.A"
SEATS = ["south", "west", "north", "east"]


@pytest.fixture(scope="module")
def dealer():
    return manille.analyse(H, deals=2000)


@pytest.fixture(scope="module")
def defender():
    return manille.analyse("10A.10K8.7.Q9", "hearts", deals=2000)


def test_outcomes_are_the_sample_and_average_to_the_table(defender):
    outcomes = defender.outcomes
    assert outcomes[[*SEATS, "weight", "round"]].equals(manille.sample("10A.10K8.7.Q9", "hearts", deals=2000))
    means = np.average(outcomes[defender.table.index], axis=0, weights=outcomes.weight)
    assert means == pytest.approx(defender.table.value.to_numpy())


def test_the_spread_of_scores_has_the_tables_mean_and_chances(defender):
    scores, chances = defender._explainer._breakdown.spread()
    for choice, row in defender.table.iterrows():
        assert [chances[choice] @ scores, chances[choice][scores > 0].sum()] == pytest.approx([row.value, row.win])


def test_splits_match_the_deals(dealer):
    spades = dealer.outcomes[SEATS].map(lambda hand: "".join(plain.from_dotted(hand)).count("♠"))
    even = dealer.outcomes[(spades.north == 2) & (spades.west == 1)]
    (split,) = [split for split in dealer._explainer._breakdown.splits() if split[:2] == (2, (1, 1))]
    assert (split.chance, split.values["spades"].value) == pytest.approx((len(even) / 2000, even.spades.mean()))


def test_convergence_ends_at_the_table(dealer):
    ends = [line.get_ydata()[-1] for line in dealer.plot(kind="convergence").lines]
    assert ends == pytest.approx(dealer.table.value.iloc[:2].tolist())


def test_the_grid_of_scores_flips_at_the_corners():
    ax = manille.analyse("AJ.K87.Q9.10", "hearts pass", deals=1000).plot(kind="scores")
    calls = {text.get_position(): text.get_text() for text in ax.texts}
    assert (calls[6, 0], calls[0, 6]) == ("coin.", "pass")


@pytest.mark.slow
def test_each_what_if_really_flips_the_verdict(defender):
    flips = defender.what_if()
    assert ("10♥", "7♥") in zip(flips.removed, flips.added, strict=True)
    for flip in flips.head(3).itertuples():
        hand = [flip.added if card == flip.removed else card for card in plain.from_dotted("10A.10K8.7.Q9")]
        assert manille.analyse(hand, "hearts", deals=20_000, seed=5).best == flip.best == "pass"


def test_replays_are_legal_and_in_order(dealer):
    scores = []
    for example in ("bad", "typical", "good"):
        tricks = dealer.replay(example)
        after = tricks.attrs["after"]
        contract = next(call for call in after.split() if call != "pass")
        deal = plain.Deal([tricks[seat].tolist() for seat in SEATS], plain.CONTRACTS[contract], manille.Rules())
        while deal.hand:
            card = tricks[SEATS[deal.seat]].iloc[len(deal.played) // 4]
            assert card in deal.legal()
            deal = deal.play(card)
        assert deal.points == tricks.points[tricks.winner.isin(["south", "north"])].sum()
        scores.append(manille.deal_score(deal.points, deal.tricks, after))
    assert scores[0] < 0 < scores[1] < scores[2]


@pytest.mark.slow
def test_the_report_needs_nothing_outside_itself(defender, tmp_path):
    card = manille.analyse_play("Q9.K87.J.J", "spades", "9♦ A♦ 8♦ 7♦", deals=300)
    for result, charts in ((defender, 5), (card, 4)):
        result.report(tmp_path / "page.html")
        page = (tmp_path / "page.html").read_text("utf-8")
        assert re.findall(r'(?:src|href)="(\w+)', page) == ["data"] * charts
        assert "A bad deal" in page
