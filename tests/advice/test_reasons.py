import copy
import dataclasses
import functools
import itertools
import json
import pickle

import numpy as np
import pytest

import manille
import plain
from manille.advice import answers
from manille.search.play_outs import Outcomes
from pages import one_line

H = "AQ97.108.K.A"


@pytest.fixture(scope="module")
def dealer():
    return manille.analyse(H, deals=60_000)


@pytest.mark.parametrize(
    "ask",
    [
        functools.partial(manille.analyse, H),
        functools.partial(manille.analyse, "10A.10K8.7.Q9", "hearts", score=(70, 40)),
        functools.partial(manille.analyse_play, "Q9.K87.J.J", "spades", "9♦ A♦ 8♦ 7♦"),
    ],
)
def test_a_reason_comes_true_when_its_fact_is_given(ask):
    result = ask(deals=30_000)
    reason, column = result.reasons.iloc[0], "manche" if "manche" in result.table else "value"
    table = ask(given=reason.fact, deals=60_000, seed=2).table
    assert table[column][result.best] - table[column][reason.rival] == pytest.approx(
        reason.gain_if, abs=2 * reason.gain_if_error
    )


@pytest.mark.slow
def test_the_screen_gives_the_idea_and_the_report_the_facts_that_it_turns_on(dealer, tmp_path, monkeypatch):
    # The report also tries 241 other hands and scores, which are not looked at here.
    monkeypatch.setattr("manille.advice.explainer._DEALS_A_VARIATION", 2)
    dealer.report(tmp_path / "page.html")
    assert "When partner has no spade (17% of deals), passing is better by 1" in (tmp_path / "page.html").read_text(
        "utf-8"
    )
    assert dealer.reasons.iloc[0][["rival", "fact"]].tolist() == ["pass", "north spades=0"]
    assert (
        str(dealer).splitlines()[4].startswith("It is close. With four trumps") and dealer.why in dealer._repr_html_()
    )


@pytest.mark.slow
def test_noise_gives_no_reason(monkeypatch):
    rng = np.random.default_rng(0)
    monkeypatch.setattr(Outcomes, "values", lambda outcomes, payoffs: 30 * rng.standard_normal(outcomes.outcomes.shape))
    assert all(manille.analyse(H, deals=100, seed=seed).reasons.empty for seed in range(8))


def test_cards_that_tie_are_not_compared_with_each_other():
    lead = manille.analyse_play(H, "spades", deals=30_000)
    compared = [line.get_label() for line in lead.plot(kind="convergence").lines]
    assert lead.best in ("9♠", "7♠") and compared == [lead.best, lead.reasons.rival[0]]
    assert compared[1] not in ("9♠", "7♠")


def test_a_frail_verdict_says_so_and_a_firm_one_does_not():
    frail = manille.analyse("108.K.AKJ8.9", "diamonds coinche", deals=30_000)
    bold = manille.analyse("108.K.AKJ8.9", "diamonds coinche", players={"them": "bold"}, deals=30_000, seed=3)
    assert (frail.best, frail.other_tables.best["bold"]) == ("pass", "surcoinche")
    assert frail.other_tables.cost["bold"] == pytest.approx(bold.table.gap["pass"], abs=0.7)
    assert "against bold opponents, surcoinching is better" in str(frail)
    firm = manille.analyse("987.98.87.7", deals=3000)
    assert "It depends" not in str(firm) and firm.other_tables.cost.to_dict() == {"novice": 0, "bold": 0, "timid": 0}


def test_reasons_are_worked_out_only_when_asked_for_and_a_saved_result_keeps_them(dealer, tmp_path, monkeypatch):
    dealer.save(tmp_path / "kept.json")
    monkeypatch.setattr(answers, "second_look", None)
    assert manille.analyse(H, deals=100).table.size
    loaded = manille.load(tmp_path / "kept.json")
    assert loaded.why == dealer.why and loaded.reasons.equals(dealer.reasons)
    assert loaded.other_tables.equals(dealer.other_tables)


def test_a_file_never_keeps_only_a_part_of_the_explanation(dealer, tmp_path):
    partial = manille.Analysis(dataclasses.replace(dealer.findings, complete=False))
    assert partial.why == dealer.why
    partial.save(tmp_path / "kept.json")
    loaded = manille.load(tmp_path / "kept.json")
    assert loaded.reasons.equals(dealer.reasons) and loaded.other_tables.equals(dealer.other_tables)


# Each is a hand as it is now, the calls, the cards played, and the seat on turn.
CALLS = [(H, "", None, 0), ("10A.10K8.7.Q9", "hearts", None, 1), ("Q9.K87.J7.J", "spades coinche pass", None, 2)]
CARDS = [
    ("Q9.K87.J.J", "spades", "9♦ A♦ 8♦ 7♦", 1),
    ("10Q9.8.7.AQ", "spades", "A♠ 7♠ K♠ J♠", 0),
    ("K.K8.Q7.109", "pass spades", "A♠ 8♠ 9♠ 10♠ Q♣ J♣", 1),
    ("-.KQ.10AQ87.9", "spades", "A♠ Q♠ 7♠", 3),
    ("J9.A9.87.-", "pass diamonds", "7♠ 10♠ K♠ A♠ 10♣ 7♣ K♣ Q♦", 0),
]
SEATS, SUITS = ["south", "west", "north", "east"], ["spades", "hearts", "diamonds", "clubs"]


@functools.cache
def analysed(hand, after, played, seat):
    if played is None:
        return manille.analyse(hand, after, deals=4000, seed=3)
    return manille.analyse_play(hand, after, played, deals=4000, seed=3)


def facts_about(deals, seats):
    """By its name, each fact about a top card or a length: its subject, and the deals of which it is true."""
    facts = {}
    for seat in seats:
        holdings = zip(
            *(hand.replace("10", "T").replace("-", "").split(".") for hand in deals[seat].tolist()), strict=True
        )
        for suit, symbol, held in zip(SUITS, plain.SUITS, map(np.array, holdings), strict=True):
            for rank in "TAK":
                facts[f"{seat} has {rank.replace('T', '10')}{symbol}"] = symbol, np.char.find(held, rank) >= 0
            lengths = np.char.str_len(held)
            for count in range(7):
                facts[f"{seat} {suit}{'<=' if count else '='}{count}"] = suit, lengths <= count
                facts[f"{seat} {suit}>={count + 1}"] = suit, lengths > count
    return facts


@pytest.mark.slow
@pytest.mark.parametrize("position", [*CALLS, *CARDS[:3], CARDS[4]], ids=str)
def test_reasons_are_true_of_the_deals_and_leave_out_no_stronger_fact(position):
    result = analysed(*position)
    reasons, deals = result.reasons, result.outcomes
    weights, gains = deals.weight.to_numpy(), (deals[result.best] - deals[reasons.rival[0]]).to_numpy()
    facts = facts_about(deals, set(SEATS) - {SEATS[position[-1]]})
    least_swing = max(1, abs(np.average(gains, weights=weights)) / 2)

    def figures(true):
        return np.average(true, weights=weights), *(np.average(gains, weights=weights * some) for some in (true, ~true))

    def explained(chance, gain_if, gain_else):
        return chance * (1 - chance) * (gain_if - gain_else) ** 2

    def likeness(one, other):
        (first, both), (_, second) = np.cov(one[1], other[1], aweights=weights)
        return 1 if one[0] == other[0] else abs(both) / (first * second) ** 0.5

    told = [facts[fact] for fact in reasons.fact]
    for reason, (_, true) in zip(reasons.itertuples(), told, strict=True):
        chance, gain_if, gain_else = figures(true)
        assert reason.chance == pytest.approx(chance, abs=0.04) and 0.04 < chance < 0.96
        assert reason.gain_if == pytest.approx(gain_if, abs=4 * reason.gain_if_error)
        assert reason.gain_else == pytest.approx(gain_else, abs=4 * reason.gain_else_error)
        assert "has" in reason.fact or chance < 0.53, "a length is told by its rarer side"
        assert abs(reason.gain_if - reason.gain_else) > 0.9 * least_swing
    strengths = explained(reasons.chance, reasons.gain_if, reasons.gain_else)
    assert len(reasons) <= 3 and strengths.is_monotonic_decreasing and strengths.min() > 0.15 * strengths[0]
    assert all(likeness(*pair) < 0.45 for pair in itertools.combinations(told, 2))

    for name, fact in facts.items():
        if 0.06 < np.average(fact[1], weights=weights) < 0.94:
            _, gain_if, gain_else = found = figures(fact[1])
            stronger = [each for each in told if 1.5 * explained(*figures(each[1])) >= explained(*found)]
            is_minor = explained(*found) < 0.3 * strengths[0] or abs(gain_if - gain_else) < 1.2 * least_swing
            assert is_minor or len(stronger) == 3 or any(likeness(fact, each) > 0.35 for each in stronger), name


def test_a_verdict_that_turns_on_several_things_names_each_once():
    facts = analysed(*CALLS[1]).reasons.fact
    assert len(facts) >= 2 and {fact.split()[-1] for fact in facts[:2]} == {"10♣", "10♦"}


def saved(result, folder):
    result.save(folder / "saved.json")
    return json.loads((folder / "saved.json").read_text("utf-8"))


@pytest.mark.slow
@pytest.mark.parametrize("position", CARDS[1:], ids=str)
def test_what_is_said_of_this_trick_is_what_happens_when_club_plays_it_out(position, tmp_path):
    result, (_, after, played, seat) = analysed(*position), position
    reasons, trump = saved(result, tmp_path)["insight"]["reasons"], plain.CONTRACTS[after.split()[-1]]
    deals = result.outcomes.sample(80, weights="weight", replace=True, random_state=2)

    # Another seed may have another of `club`'s members play.
    seeds = itertools.count()

    def played_out(hands, card):
        deal = manille.Deal(hands, after, played).then(card)
        while len(deal.played) % 4:
            deal = deal.then(manille.choose_card(deal.view().hand, after, deal.played, seed=next(seeds)))
        trick = deal.played[-4:]
        is_ours = (plain.winner(trick, trump) - trick.index(card)) % 2 == 0
        return is_ours, (1 if is_ours else -1) * (1 + sum(plain.POINTS.get(each.rank, 0) for each in trick)) / 2

    assert manille.Deal(deals[SEATS].iloc[0].tolist(), after, played).turn == SEATS[seat]
    best, rival = (
        np.array([played_out(hands, reasons[which]) for hands in deals[SEATS].values.tolist()])
        for which in ("best", "rival")
    )
    assert reasons["best"] == result.best
    for name, found in {"wins": best[:, 0], "rival_wins": rival[:, 0], "gain": best[:, 1] - rival[:, 1]}.items():
        assert reasons["trick"][name][0] == pytest.approx(
            found.mean(), abs=3.5 * found.std() / len(found) ** 0.5 + 0.02
        )


@pytest.fixture
def worded(tmp_path):
    """An analysis saved without a lesson, whose reasons were replaced. West took the first trick, and is on lead."""

    def load(facts=(), trick=None, by_manche=False, tables=None, position=CARDS[0], choices=("J♦", "8♥"), **others):
        record = saved(analysed(*position), tmp_path) | others
        del record["insight"]["lesson"]
        record["insight"]["reasons"] = {
            "best": choices[0],
            "rival": choices[1],
            "by_manche": by_manche,
            "facts": [
                {"fact": fact, "chance": [0.25, 0.01], "gain_if": gain_if, "gain_else": gain_else}
                for fact, gain_if, gain_else in facts
            ],
            "trick": trick and {"wins": [trick[0], 0], "rival_wins": [trick[1], 0], "gain": trick[2]},
        }
        for table, cost in record["insight"]["other_tables"].items():
            best, points, worth = (tables or {}).get(table, (choices[0], [0, 0], 0))
            cost.update(best=best, points=points, point_worth=worth)
        (tmp_path / "edited.json").write_text(json.dumps(record), "utf-8")
        return manille.load(tmp_path / "edited.json")

    return load


@pytest.mark.parametrize(
    ("fact", "words"),
    [
        ("east has 10♥", "partner has 10♥"),
        ("south hearts>=3", "South has at least 3 hearts"),
        ("north clubs>=1", "North has at least 1 club"),
        ("north spades<=2", "North has at most 2 trumps"),
        ("north spades=0", "North has no trump"),
        # Each has played one diamond.
        ("north diamonds<=1", "North has no diamond left"),
        ("east diamonds<=2", "partner has at most 1 diamond left"),
        ("south diamonds>=4", "South still has at least 3 diamonds"),
    ],
)
def test_a_fact_is_told_of_the_cards_that_are_left(worded, fact, words):
    assert worded([(fact, [2, 0.1], [-1, 0.1])]).why.startswith(f"When {words} (25% of deals), ")


@pytest.mark.parametrize(
    ("gain_if", "gain_else", "words"),
    [
        ([3, 0.2], [-0.5, 0.1], "J♦ is better by 3.0 ± 0.2 points; otherwise 8♥ is better by 0.5 ± 0.1 points."),
        ([-3, 0.2], [4, 0.1], "8♥ is better by 3.0 ± 0.2 points; otherwise J♦ is better by 4.0 ± 0.1 points."),
        ([3, 0.2], [0.5, 0.1], "J♦ is better by 3.0 ± 0.2 points; otherwise by 0.5 ± 0.1 points."),
        ([1, 0.2], [3, 0.1], "J♦ is better by only 1.0 ± 0.2 points; otherwise by 3.0 ± 0.1 points."),
        ([3, 0.2], [-0.4, 0.5], "J♦ is better by 3.0 ± 0.2 points; otherwise J♦ and 8♥ are level."),
        ([0.04, 0], [3, 0.1], "J♦ and 8♥ are level; otherwise J♦ is better by 3.0 ± 0.1 points."),
    ],
)
def test_a_sentence_says_which_choice_is_ahead_where(worded, gain_if, gain_else, words):
    assert worded([("east has 10♥", gain_if, gain_else)]).why == f"When partner has 10♥ (25% of deals), {words}"


def test_chances_of_the_manche_get_the_digits_that_their_intervals_need(worded):
    assert worded([("east has 10♥", [0.031, 0.002], [-0.0012, 0.0003])], by_manche=True).why.endswith(
        "J♦ is better by 3.1% ± 0.2% of the manche; otherwise 8♥ is better by 0.12% ± 0.03% of the manche."
    )


@pytest.mark.parametrize(
    ("trick", "words"),
    [
        ((0.7, 0.4, [0, 0]), "With J♦ your side takes this trick 70% of the time, and with 8♥ 40%."),
        ((0.4, 0.7, [2, 0]), "8♥ takes this trick more often (70% against 40%), but J♦ gains more later."),
        ((0.7, 0.6, [0.9, 0.2]), "After J♦ your side takes this trick 70% of the time, with more points in it."),
        ((0.3, 0.4, [3, 0.2]), "After 8♥ the other side takes this trick 60% of the time, with more points in it."),
        ((0.7, 0.6, [2, 1.8]), ""),
        ((0.6, 0.7, [-2, 0.1]), ""),
    ],
)
def test_this_trick_is_spoken_of_only_where_the_two_cards_differ_in_it(worded, trick, words):
    assert worded(trick=trick).why == words


def test_the_trick_comes_first_and_at_most_two_facts_follow(worded):
    facts = [(f"east has {card}", [2, 0.1], [-1, 0.1]) for card in ("10♥", "10♣", "10♠")]
    assert worded(facts).why == (
        "When partner has 10♥ (25% of deals), J♦ is better by 2.0 ± 0.1 points; otherwise 8♥ is better by 1.0 ± 0.1 "
        "points. When partner has 10♣ (25% of deals), J♦ is better by 2.0 ± 0.1 points."
    )
    assert worded(facts, trick=(0.9, 0.1, [3, 0])).why.endswith(f"and with 8♥ 10%. {worded(facts).why}")
    assert (
        worded(facts, play="expert").why == f"{worded(facts).why} These reasons come from a table that plays like club."
    )
    assert worded(play="expert").why == ""


def test_the_calls_are_said_to_tell_of_trumps_only_where_they_do(worded):
    def told(position=CALLS[2], choices=("pass", "surcoinche"), given=(), **trumps):
        clues = [
            {"seat": seat, "subject": "trumps", "value": value, "error": error, "by_chance": usual}
            for seat, (value, error, usual) in trumps.items()
        ]
        clues.append({"seat": "south", "subject": "card points", "value": 30, "error": 0, "by_chance": 15})
        return worded(position=position, choices=choices, clues=clues, given=list(given)).why

    # South named spades, West coinched, and East has not spoken.
    words = "The calls give {} trumps on average, where chance alone would give {}."
    assert told(south=(3.6, 0.1, 2), west=(3, 0.1, 2), east=(5, 0.1, 2)) == words.format("partner 3.6", "2.0")
    assert told(south=(3.6, 0.1, 3), west=(1.4, 0.1, 0.4)) == words.format("West 1.4", "0.4")
    assert told(south=(2.6, 0.05, 2)) == told(south=(3.6, 1.2, 2)) == told(east=(5, 0.1, 2)) == ""
    assert told(south=(3.6, 0.1, 2), given=["south has 10♠"]) == told(CARDS[0], ("J♦", "8♥"), south=(3.6, 0, 2)) == ""


def test_a_second_opinion_is_given_where_it_is_worth_something_and_beyond_the_noise(worded):
    def opinion(**tables):
        return one_line(worded(tables=tables))

    assert "It depends" not in opinion(novice=("J♣", [0.2, 0.05], 0), bold=("J♣", [1, 1.2], 0))
    assert (
        "It depends on the table: at a novice table, J♣ is better by less than a point; "
        "against timid opponents, 8♥ is better."
    ) in opinion(novice=("J♣", [0.4, 0.1], 0), timid=("8♥", [2, 0.4], 0.005))


@pytest.mark.parametrize("position", [CALLS[1], ("98.K.10AJ8.10", "diamonds coinche"), ("J9.Q8.10AK7.-", "")], ids=str)
def test_other_tables_are_what_an_analysis_at_each_of_them_finds(position):
    result = manille.analyse(*position[:2], deals=4000)
    settings = {
        "novice": {"play": "novice"},
        "bold": {"players": {"them": "bold"}},
        "timid": {"players": {"them": "timid"}},
    }
    for row in result.other_tables.itertuples():
        there = manille.analyse(*position[:2], deals=8000, seed=4, **settings[row.Index]).table.loc[result.best]
        assert row.cost == pytest.approx(there.gap, abs=1.5 * (row.cost_error + there.gap_error) + 0.01)
        assert row.cost_error < 1


def test_a_forced_card_needs_no_reason():
    forced = manille.analyse_play("Q9.K87.J7.J", "spades", "10♣", deals=100)
    assert forced.why == "" and forced.reasons.empty


def test_a_slow_models_verdict_is_compared_with_no_table_that_differs_twice():
    result = manille.analyse_play(
        "-.K97.-.K",
        "pass hearts pass coinche",
        "10S 7S QS 9S 8D JD 10D KD 8C 10C QC JC AD 9D 7D QD AS 8S KS",
        play="open",
        deals=20,
    )
    assert list(result.other_tables.index) == ["novice"]
    assert "It depends on the table" not in str(result) and "default table" in " ".join(str(result).split())


def test_the_lesson_and_the_reasons_have_one_rival():
    for hand in ("AQ97.108.K.A", "10AK7.108.Q.9", "KQ98.A7.10.J"):
        result = manille.analyse_play(hand, "spades", deals=4000)
        assert set(result.reasons.rival) <= {result.why.choice}


def test_csv_plays_no_table_that_it_would_not_print(cli, monkeypatch):
    monkeypatch.setattr(answers, "second_look", None)
    assert cli("bid", H, "--deals", 100, "--format", "csv").exit_code == 0
    assert cli("bid", H, "--deals", 100).exit_code == 1


@pytest.mark.parametrize("copied", [copy.copy, copy.deepcopy, lambda said: pickle.loads(pickle.dumps(said))])
def test_a_copy_of_an_explanation_keeps_its_members_and_its_language(copied):
    said = manille.analyse("AD97.108.R.A", deals=2000, lang="fr").why
    assert copied(said) == said and (copied(said).theme, copied(said).lines) == (said.theme, said.lines)
