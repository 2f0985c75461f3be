"""What a review says and draws, against its own tables and the deals replayed."""

import json
import math
import re
import threading
from typing import NamedTuple

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import manille
import plain
from manille import Deal
from manille.coach.sentences import Points
from pages import CARD, as_shown, figures_in, in_order, one_line, parsed, rows_in, words_in

SEATS = ["south", "west", "north", "east"]
MARKS = {"good": "", "inaccuracy": "?!", "mistake": "?", "blunder": "??"}
# Three deals that `novice` played. In the last, South's call and West's coinche are bad too.
EVENING = pd.DataFrame(
    {
        "after": ["spades pass pass", "pass diamonds pass coinche pass pass", "hearts coinche pass pass"],
        "played": [
            "10♦ 9♦ J♦ 8♦ J♥ 10♥ 8♥ K♥ 10♣ 8♣ Q♣ K♣ A♣ J♣ 7♣ 8♠ Q♦ 7♠ 7♦ K♦ 9♥ A♥ 7♥ K♠ J♠ 10♠ A♠ 9♠ 9♣ Q♥ A♦ Q♠",
            "10♠ 7♠ 9♠ 7♦ 10♥ A♥ J♥ 8♥ 10♣ 9♣ 7♣ 9♦ 8♠ 10♦ K♠ J♠ 7♥ 8♦ K♥ 9♥ A♦ J♦ Q♦ 8♣ J♣ Q♠ Q♥ A♣ K♣ Q♣ A♠ K♦",
            "10♣ 9♣ 8♣ 7♣ 7♠ 8♠ 8♥ K♠ A♣ 7♥ J♣ K♣ 10♦ Q♦ J♦ 7♦ A♦ A♥ 9♦ 8♦ J♠ A♠ Q♥ 10♠ K♦ J♥ Q♠ 9♠ 10♥ Q♣ 9♥ K♥",
        ],
        "players": ["Anne, Bruno, Chloé, Didier", "Bruno, Chloé, Didier, Anne", "Chloé, Didier, Anne, Bruno"],
    }
)
DEALS = {number: Deal(None, row.after, row.played) for number, row in enumerate(EVENING.itertuples(), 1)}
DID = {"pass": "passed", "coinche": "coinched", "surcoinche": "surcoinched"}
DOING = {"pass": "passing", "coinche": "coinching", "surcoinche": "surcoinching"}


class Shown(NamedTuple):
    screen: str
    notebook: str
    report: str


def shown(review, folder):
    review.report(folder / "report.html")
    return Shown(one_line(review), review._repr_html_(), (folder / "report.html").read_text("utf-8"))


@pytest.fixture(scope="module")
def evening():
    return manille.review(EVENING, precision=1)


@pytest.fixture(scope="module")
def pages(evening, tmp_path_factory):
    return shown(evening, tmp_path_factory.mktemp("evening"))


@pytest.fixture(scope="module")
def texts(pages):
    return Shown(pages.screen, words_in(pages.notebook), words_in(pages.report))


def mistakes_of(review):
    return review.table[review.table.grade != "good"].sort_values("cost", ascending=False, kind="stable")


def what_happened(row):
    is_card = pd.notna(row.trick)
    did = DID.get(row.choice, f"{'played' if is_card else 'named'} {row.choice}")
    return f"{f'trick {row.trick}' if is_card else 'auction'}: {row.player} {did}"


def mistake_line(row):
    best = DOING.get(row.best, row.best if pd.notna(row.trick) else f"naming {row.best}")
    points = Points(row.cost, math.hypot(row.cost_error, row.cost_model_error))
    return f"{what_happened(row)}, but {best} was better by {points} ({row.grade})."


def verdict_on(row):
    """The sentence under a drawn mistake."""
    return mistake_line(row).split(": ", 1)[1].replace(f" ({row.grade})", "")


def as_a_loss(value, *errors):
    """A figure with its ±, unless that reaches below zero."""
    shown = as_shown(value, *errors)
    return shown if figures_in(shown)[0] >= figures_in(shown)[1] else f"{shown.split()[0]} (0–"


@pytest.mark.slow
def test_grades_follow_the_scale_that_the_screen_states(evening, texts):
    assert "An inaccuracy costs 0.5 points or more, a mistake 2 and a blunder 5." in texts.screen
    costs = evening.table.groupby("grade").cost
    assert costs.min()["inaccuracy"] >= 0.5 and costs.max()["inaccuracy"] < 2 <= costs.min()["mistake"]
    assert costs.max()["mistake"] < 5 <= costs.min()["blunder"]
    good = evening.table.query("grade == 'good' and cost >= 0.5")
    assert (good.cost <= (good.cost_error**2 + good.cost_model_error**2) ** 0.5).all()


def test_a_cost_within_its_interval_is_no_mistake(cli):
    deal = "--after", EVENING.after[1], "--played", EVENING.played[1]
    rows = json.loads(cli("review", *deal, "--deals", 20, "--format", "json").stdout)["decisions"]
    assert {row["grade"] for row in rows if 0.5 < row["cost"] < row["cost_error"]} == {"good"}


def test_each_row_names_its_trick_and_its_player(evening):
    for row in evening.table.itertuples():
        played = DEALS[row.deal].played
        assert row.trick == played.index(row.choice) // 4 + 1 if row.choice in played else pd.isna(row.trick)
        assert row.player == EVENING.players[row.deal - 1].split(", ")[SEATS.index(row.seat)]
    assert evening.deals.result.to_dict() == {number: deal.result for number, deal in DEALS.items()}
    assert evening.complete and evening.deals.problem.isna().all() and "manche_cost" not in evening.table


def test_a_players_losses_are_the_means_of_his_deals(evening, pages):
    for name, lost in evening.players.iterrows():
        own = evening.table[evening.table.player == name]
        assert (lost.deals, lost.decisions, lost.mistakes) == (3, len(own), (own.grade != "good").sum())
        for kind, some in (("calls", own[own.trick.isna()]), ("cards", own[own.trick.notna()])):
            by_deal = some.groupby("deal").cost.sum().reindex(DEALS, fill_value=0)
            assert lost[kind] == pytest.approx(by_deal.mean())
            # Three deals are too few for an interval between deals.
            error = math.hypot(*some.cost_error) / 3
            assert lost[f"{kind}_error"] == pytest.approx(error, rel=0.01)
        cells = [name, *(as_a_loss(*lost[kind : f"{kind}_model_error"]) for kind in ("calls", "cards"))]
        cells.append(f"{lost.mistakes:.0f} / {lost.decisions:.0f}")
        assert any(
            all(map(str.startswith, row, cells)) and " ".join(row) in pages.screen for row in rows_in(pages.notebook)
        )
    simulated = {row[0]: [figures_in(cell)[:1] for cell in row] for row in rows_in(pages.notebook)}
    novice, club, expert = (simulated[f"simulated {model}"] for model in ("novice", "club", "expert"))
    assert novice[2] > club[2] > expert[2] > expert[1]


def test_every_display_leads_with_the_count_and_the_few_costliest(evening, texts):
    wrong = mistakes_of(evening)
    cost = as_shown(wrong.cost.sum(), *wrong.cost_error, *wrong.cost_model_error)
    headline = f"3 deals and {len(evening.table)} decisions: {len(wrong)} were wrong, at a cost of {cost} points."
    lines = [f"Deal {row.deal}, {mistake_line(row)}" for row in wrong.itertuples()]
    verdicts = [verdict_on(row) for row in wrong.itertuples()]
    expected = [headline, *lines[:5]], [headline, *verdicts[:5]], ["The score, deal by deal", *verdicts[:3], headline]
    for text, parts, count in zip(texts, expected, (5, 5, 3), strict=True):
        top = text.split("Points lost a deal")[0]
        assert in_order(parts, top) and top.count("was better by") == count
        assert not re.search("Interrupted|could not be read|not known|At a score|default rules", text)
        assert "each cost within ±1 · seed 1" in text and "Columns used: after, played, players." in text
    assert f"have the other {len(wrong) - 5}." in texts.screen and "See the deal" not in texts.notebook


def step_of(review, row):
    """How many moves came before a row's choice. Every call is a choice, so a deal's first rows are its calls."""
    if pd.isna(row.trick):
        return row.Index - review.table.index[review.table.deal == row.deal][0]
    return len(EVENING.after[row.deal - 1].split()) + DEALS[row.deal].played.index(row.choice)


def test_the_report_gives_each_players_own_worst_mistakes_and_folds_the_deals(evening, pages):
    page = parsed(pages.report)
    for name, his in mistakes_of(evening).groupby("player"):
        (folded,) = (each for each in page.select("details") if each.summary.text.startswith(name))
        assert in_order([mistake_line(row) for row in his.head(3).itertuples()], words_in(folded))
        assert [link["href"] for link in folded.select("a")] == [
            f"#deal-{row.deal}-{step_of(evening, row)}" for row in his.head(3).itertuples()
        ]
    assert all(section.find_parent("details") for section in page.select("section")) and not page.select("[open]")
    assert [cell.text for cell in page.select_one(".tricks").select("th")][1:5] == evening.deals.players[1].split(", ")


def test_the_worst_of_the_right_cards_that_lost_are_called_unlucky(evening, texts):
    unlucky = evening.table[evening.table.luck == "unlucky"].sort_values("hindsight", ascending=False, kind="stable")
    lines = [
        f"Deal {row.deal}, {what_happened(row)}, which was right but unlucky. "
        f"As the cards lay, it lost {row.hindsight:.0f} "
        for row in unlucky.itertuples()
    ]
    assert all(
        in_order(lines[:3], text) and lines[3] not in text
        for text in [*texts[:2], texts.report.split("Deal by deal")[0]]
    )


def test_each_deal_is_listed_with_its_result_and_par(evening, pages, texts):
    contracts = ["♠ spades", "♦ diamonds, coinched", "♥ hearts, coinched"]
    for (number, row), contract in zip(evening.deals.iterrows(), contracts, strict=True):
        par = as_shown(row.par, row.par_error, row.par_model_error, sign="+")
        for text in texts:
            assert in_order(["The result against par", f"{number} {contract} {row.result:+.0f} ", par], text)
        story = [f"Deal {number} · {contract}", f"took {row.points:.0f} of 68", f"score {abs(row.result):.0f}.", par]
        assert in_order(story, texts.report)
    assert "The evening's deals" in texts.report and pages.report.count("<img") == 2


def cards_drawn(part):
    return ["".join(card.stripped_strings) for card in part.select(".mini, .chip")]


def test_the_report_draws_each_mistake_from_what_its_player_saw(evening, pages):
    page, wrong = parsed(pages.report), mistakes_of(evening)
    assert wrong.trick.isna().sum() >= 2 and len(page.select("section .position")) == len(wrong)
    for row in wrong.itertuples():
        deal, names = DEALS[row.deal], EVENING.players[row.deal - 1].split(", ")
        note, hands = (
            page.select_one(f"#deal-{row.deal}-{step_of(evening, row)}"),
            list(map(plain.from_dotted, deal.hands)),
        )
        before = deal.played[: deal.played.index(row.choice)] if pd.notna(row.trick) else ()
        held = [card for card in hands[SEATS.index(row.seat)] if card not in before]
        assert cards_drawn(note.select_one(".held")) == held
        told, seen = words_in(note), note.select_one(".position")["aria-label"]
        assert in_order([row.grade, verdict_on(row), row.why], told)
        suits = (f"{suit} {' '.join(card[:-1] for card in held if card[-1] == suit) or '-'}" for suit in plain.SUITS)
        assert one_line(seen).startswith(f"Holding {' '.join(suits)}.")
        marked = {
            mark: {"".join(each.stripped_strings) for each in note.select(f".{mark}")} for mark in ("played", "better")
        }
        if pd.notna(row.trick):
            trick = before[4 * (row.trick - 1) :]
            holders = [next(name for name, hand in zip(names, hands, strict=True) if card in hand) for card in trick]
            assert cards_drawn(note.select_one(".laid")) == [*trick, row.choice, row.best]
            assert [name.text for name in note.select(".laid small")] == [*holders, row.player, "better"]
            assert (
                marked == {"played": {row.choice}, "better": {row.best}}
                and len(note.select(".held .played, .held .better")) == 2
            )
            assert (f"On the table: {' '.join(trick)}," if trick else "On lead.") in seen
            assert (f"it lost {row.hindsight:.0f} point" if row.hindsight else "Lucky: ") in told
        else:
            assert marked["played"].pop().endswith(row.choice) and marked["better"].pop().endswith(row.best)
            assert "As the cards lay" not in told and "Lucky" not in told and "On lead" not in seen


def test_the_report_opens_on_both_sides_scores_with_each_pin_on_its_deal_and_its_side(evening, pages):
    graph, wrong = parsed(pages.report).select_one(".graph"), mistakes_of(evening)
    # Anne and Chloé declare the first deal and the last.
    gains = evening.deals.result * [1, -1, 1]
    scores = [[0, *side.clip(lower=0).cumsum()] for side in (gains, -gains)]
    lines = [np.reshape(figures_in(line["points"].replace(",", " ")), (-1, 2)).T for line in graph.select("polyline")]
    for (xs, ys), score in zip(lines, scores, strict=True):
        drawn_scores = (100 - np.interp([0, 100 / 3, 200 / 3, 100], xs, ys)) / 100 * np.max(scores)
        assert drawn_scores == pytest.approx(score, abs=0.05)
    assert [name.text for name in graph.select(".legend span")] == ["Anne and Chloé", "Bruno and Didier"]
    rows = {f"#deal-{row.deal}-{step_of(evening, row)}": row for row in wrong.itertuples()}
    pins = graph.select(".pin")
    assert set(list(rows)[:5]) <= {pin["href"] for pin in pins}
    for pin, stem in zip(pins, graph.select(".stem"), strict=True):
        row, (x, y, *_) = rows[pin["href"]], figures_in(stem["d"])
        assert pin.text == MARKS[row.grade] and math.ceil(x * 3 / 100) == row.deal
        assert y == pytest.approx(np.interp(x, *lines[row.player in ("Bruno", "Didier")]), abs=0.02)


def test_one_large_blunder_leaves_no_interval_below_zero(tmp_path):
    # The dealer passes with all the spades, and then rightly names no-trump four times.
    deals = [Deal(["10AKQJ987...", None, None, None], call) for call in ("pass", *["no-trump"] * 4)]
    review = manille.review(deals, precision=2)
    lost = review.players.loc["south"]
    assert lost.calls_error > lost.calls > 1
    pages = shown(review, tmp_path)
    for text in (pages.screen, words_in(pages.notebook), words_in(pages.report)):
        mean, most = map(float, re.search(r"South ([\d.]+) \(0–([\d.]+)\)", text).groups())
        assert (mean, most) == pytest.approx((lost.calls, lost.calls + lost.calls_error), abs=1)
        assert all(float(value) >= float(error) for value, error in re.findall(r" ([\d.]+) ± (\d+\.?\d*)", text))


def test_a_mistakes_reason_speaks_for_the_better_card(texts):
    # North is third to J♣ Q♠, with a trump and a heart. East's club can't beat the trump.
    for text in texts:
        assert "With K♦ your side takes this trick every time; with Q♥, never." in text
        assert "of the manche" not in text


def test_the_report_lays_out_each_trick_by_seat_with_its_marks(evening, pages, texts):
    grades = {(row.deal, row.choice): row.grade for row in evening.table.itertuples()}
    found = [row for row in rows_in(pages.report) if re.search(CARD, row[1])]
    for number, deal in DEALS.items():
        hands = [plain.from_dotted(hand) for hand in deal.hands]
        for start in range(0, 32, 4):
            trick, row = deal.played[start : start + 4], found.pop(0)
            cards = [next(card for card in trick if card in hand) for hand in hands]
            cells = [f"{'▸' * (card == trick[0])}{card}{MARKS[grades.get((number, card), 'good')]}" for card in cards]
            assert [cell.replace(" ", "") for cell in row[:5]] == [str(start // 4 + 1), *cells]
    assert f"Chloé hearts{MARKS[grades[3, 'hearts']]} · Didier coinche{MARKS[grades[3, 'coinche']]} ·" in texts.report
    assert "Bruno (dealer) ♠ 10 K ♥ A ♦ A 8 ♣ Q J 9" in texts.report


def drawn(review, **kind):
    return review.plot(Figure().subplots(), **kind)


def test_each_players_line_climbs_by_his_costs_within_their_deals(evening):
    ax = drawn(evening)
    assert [text.get_text().strip() for text in ax.get_legend().get_texts()] == list(evening.players.index)
    assert len({line.get_color() for line in ax.lines}) == len({line.get_linestyle() for line in ax.lines}) == 4
    for name, line, dots in zip(evening.players.index, ax.lines, ax.collections, strict=True):
        own, (times, lost) = evening.table[evening.table.player == name], line.get_data()
        assert list(lost) == pytest.approx([0, *own.cost.cumsum(), own.cost.sum()])
        assert (times[0], times[-1]) == (0.5, 3.5) and list(times) == sorted(times)
        assert [math.floor(time + 0.5) for time in times[1:-1]] == own.deal.tolist()
        wrong = (own.grade != "good").to_numpy()
        assert dots.get_offsets().tolist() == line.get_xydata()[1:-1][wrong].tolist()
        sizes = pd.Series(dots.get_sizes(), own.grade[wrong]).groupby(level=0).max().reindex(MARKS).dropna()
        assert sizes.is_monotonic_increasing and sizes.is_unique
    assert ax.get_xlabel() == "Deal"


def test_the_chart_of_par_has_a_bar_and_a_mark_for_each_deal(evening):
    ax = drawn(evening, kind="par")
    assert [(bar.get_center()[0], bar.get_height()) for bar in ax.patches] == list(evening.deals.result.items())
    assert ax.lines[0].get_xydata().tolist() == [list(pair) for pair in evening.deals.par.items()]
    assert list(ax.lines[-1].get_ydata()) == [0, 0] and all(tick == round(tick) for tick in ax.get_xticks())
    with pytest.raises(manille.ManilleError, match="losses, par"):
        evening.plot(kind="pie")


@pytest.mark.slow
def test_one_deal_is_told_by_tricks_and_seats_and_at_a_score_by_the_manche(tmp_path):
    review = manille.review(Deal(None, EVENING.after[2], EVENING.played[2], score=(30, 55)), precision=2)
    ax, pages, worst = drawn(review), shown(review, tmp_path), mistakes_of(review).iloc[0]
    for seat, line in zip(SEATS, ax.lines, strict=True):
        times = line.get_xdata()
        assert [math.floor(time + 0.5) for time in times[1:-1]] == review.table.trick[review.table.seat == seat].fillna(
            0
        ).tolist()
        assert (times[0], times[-1]) == (-0.5, 8.5) and list(times) == sorted(times)
    assert ax.get_xlabel().startswith("Trick") and ax.get_legend().get_texts()[0].get_text().strip() == "South"
    for text in (pages.screen, words_in(pages.notebook), words_in(pages.report)):
        lost = as_shown(*100 * pd.Series([worst.manche_cost, worst.manche_cost_error, worst.manche_cost_model_error]))
        assert f"points, or {lost.split()[0]}% of the manche" in text and worst.grade in text
        assert "Deal 1," not in text and "South (South)" not in text and text.count("At a score") == 1
        assert worst.why in text
    # A point moves the manche by something like one in a hundred.
    assert 0.002 < worst.manche_cost / worst.cost < 0.02
    assert worst.manche_cost / worst.cost == pytest.approx(worst.manche_cost_error / worst.cost_error)
    assert "the declarers had 30 and the defenders 55" in words_in(pages.report)
    assert "One deal, reviewed" in pages.report and pages.report.count("<img") == 1


def test_what_is_missing_from_a_review_is_said(tmp_path):
    rows = [
        {"after": "spades", "played": "AS AS"},
        {"after": "spades pass", "west": "987.98.87.7", "rules": "tournoi"},
        {"after": "spades pass pass", **dict(zip(SEATS, DEALS[1].hands, strict=True))},
    ]
    review = manille.review(pd.DataFrame(rows), precision=2)
    pages = shown(review, tmp_path)
    for text in (pages.screen, words_in(pages.notebook), words_in(pages.report)):
        assert "1 row could not be read. In 1 deal some hands are not known." in text
        assert (
            "2 deals and 4 decisions: none was wrong. Graded: 4 calls and 0 cards." in text
            and "have the other" not in text
        )
        assert text.count("under the default rules") == text.count("Rules tournoi") == text.count("Rules coinchee") == 1
    assert in_order(["Row 1: ", "Deal 2", "stops before the end", "Deal 3", "stops", "Par"], words_in(pages.report))
    assert review.deals.par.notna().tolist() == [False, False, True] and review.deals.row.tolist() == [1, 2, 3]
    assert review.complete and not drawn(review, kind="par").patches and pages.report.count("<img") == 1


def test_every_display_splits_each_sides_lead_into_par_errors_and_luck(evening, texts):
    # Anne and Chloé declare the first deal and the last.
    luck, result = (evening.deals[column] @ [1, -1, 1] for column in ("luck", "result"))
    errors = *evening.deals.luck_error, *evening.deals.luck_model_error
    row = f"luck in the play {as_shown(luck, *errors, sign='+')} {as_shown(-luck, *errors, sign='+')}"
    for text in texts:
        assert in_order(
            ["Errors and luck", "Anne and Chloé Bruno and Didier", row, f"{result:+.0f} {-result:+.0f}"], text
        )


def test_one_unfinished_deal_says_what_was_graded_and_has_no_empty_table(tmp_path):
    review = manille.review(Deal([None, DEALS[1].hands[1], None, None], "spades", DEALS[1].played[:9]), precision=2)
    pages = shown(review, tmp_path)
    for text in (pages.screen, words_in(pages.notebook), words_in(pages.report)):
        assert "the record stops before the end" in text and "Graded: 1 call and 1 card." in text
        assert not re.search("against par|No choice was wrong|Points lost a deal", text)


def test_a_review_warns_of_the_auctions_that_advice_warns_of(cli, tmp_path):
    cases = [("987.98.87.7", "spades pass"), ("10A.10A.10A.10A", "no-trump coinche")]
    assert ["hardly ever" in one_line(manille.analyse(hand, after.split()[0], deals=200)) for hand, after in cases] == [
        False,
        True,
    ]
    review = manille.review([Deal([None, hand, None, None], after) for hand, after in cases], precision=2)
    pages = shown(review, tmp_path)
    for text in (pages.screen, words_in(pages.notebook), words_in(pages.report)):
        assert "Warning: in deal 2 the simulated players would hardly ever call like this." in text
    data = cli("review", "--after", cases[1][1], "--hand", f"west={cases[1][0]}", "--format", "json")
    assert json.loads(data.stdout)["strange_calls"] == [1]


def test_a_review_with_nothing_to_grade_keeps_its_columns(cli, evening):
    review = manille.review(Deal(None, "spades"))
    assert review.table.empty and list(review.table) == list(evening.table)
    assert "Nothing could be graded." in str(review) and not re.search("was wrong|Points lost a|par", str(review))
    assert cli("review", "--after", "spades", "--format", "csv").stdout.startswith(",".join(evening.table))


def test_a_long_review_lists_its_first_deals_and_says_so():
    shares, screens = [], []
    for count in (30, 31):
        screens.append(one_line(manille.review([Deal(DEALS[1].hands)] * count, progress=shares.append)))
    assert "The first" not in screens[0] and "The first 30 deals" in screens[1]
    assert "30 – " in screens[1] and "31 – " not in screens[1]
    assert max(shares) == 1 and any(0 < share < 1 for share in shares)


def test_an_interrupted_review_says_how_far_it_got():
    stop = threading.Event()
    deals = [Deal([None, "987.98.87.7", None, None], "spades pass")] * 200
    cut = manille.review(deals, threads=1, progress=lambda share: share and stop.set(), stop=stop)
    assert f"Interrupted: this is a partial result, from {cut.deals.problem.isna().sum()} deal" in one_line(cut)
