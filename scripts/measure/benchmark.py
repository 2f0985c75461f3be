"""Speed as a ratio to the Rust belote engine colver or to another commit, and memory."""

import collections
import contextlib
import functools
import os
import platform
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from unittest import mock

import click
import colver
import numpy as np
from against import DEALS_TIMED, EVENING, PLAY_OUTS, TARGETS, Timer, against_table, with_range
from browser import browser_section
from common import RESULTS, SEED, decisions_met, markdown_table, process

import manille
from manille.engine.arrays import dotted_hands
from manille.engine.beliefs import hand_tables, seat_by_seat
from manille.engine.play import solver
from manille.engine.play.contracts import Contracts
from manille.engine.play.dealing import Purpose, for_members, shuffled, stream
from manille.engine.play.table import Table
from manille.game.auction import DECISIONS, Auction
from manille.game.cards import CONTRACTS, SEATS, SOUTH, SUITS, dotted
from manille.game.players import Player
from manille.game.question import Question
from manille.game.rules import Rules
from manille.kernels import play_out
from manille.kernels.network.club import blank_features, pick_cards, score_candidates
from manille.kernels.network.encoding import write_features
from manille.kernels.play.claims import claim_tricks
from manille.kernels.play.moves import play_cards
from manille.kernels.play.table import LAST_TRICK, MEMBERS, PLAYERS, TURNS
from manille.kernels.simd.lanes import LANES
from manille.kernels.solver.search import MEMORY_WORDS
from manille.models.fitted import Models
from manille.notation.cards import read_hand
from manille.search.settings import read_settings
from manille.search.simulation import simulation
from manille.text.numbers import check_threads

HAND = "10AK7.108.Q.9"
PLAY_OUTS_A_DEAL = 6
ROUNDS = 5
SOLVES_A_ROUND = 200
REVIEWED = 200
# Deals that are timed together: enough to dwarf the cost of a call from Python.
STEP = 3840
PAGE = RESULTS.parent / "docs/speed.md"

METHOD = f"""
Each of {ROUNDS} rounds times colver and then each line, so that a busy moment slows both sides of a ratio. The
figures are medians, with the lowest and highest ratio in brackets. `analyse` runs on `{HAND}` as the dealer, with
dealing and bidding included, and a deal counts as six play-outs. (`novice` plays alike whoever named, so his sixth
is looked up among the other five.) colver plays belote out at random. The solver is
timed through `manille.solve` on random full deals, beside colver's `solve_all_suits`, which is four solves.
"""


def timed(work: Callable[[], float]) -> float:
    """`work` returns how many things it did; this gives them per second."""
    start = time.perf_counter()
    return work() / (time.perf_counter() - start)


def colver_play_outs(count: int = 300_000) -> int:
    game = colver.Env.deal(dealer=0, seed=1)
    game.set_contract(0, 80, 0, 0)
    game.set_phase_playing()
    game.rollout(count)
    return count


def colver_solves(first_seed: int, deals: int = 12) -> int:
    for seed in range(first_seed, first_seed + deals):
        colver.Env.deal(dealer=0, seed=seed).solve_all_suits()
    return deals * len(SUITS)


def play_outs(play: str, deals: int, threads: int = 1) -> int:
    return PLAY_OUTS_A_DEAL * manille.analyse(HAND, play=play, deals=deals, threads=threads).deals


def effective_deals(hand: str, after: str) -> float:
    return manille.analyse(hand, after, deals=400_000, threads=1).effective_deals


def solves(round_number: int) -> int:
    deals = shuffled(stream(SEED, Purpose.MEASUREMENT, round_number), SOLVES_A_ROUND // len(SUITS))
    for hands in deals.T:
        for suit in SUITS:
            manille.solve(dotted_hands(hands), suit)
    return SOLVES_A_ROUND


def rates(round_number: int) -> dict[str, float]:
    return {
        "colver's random play-outs": timed(colver_play_outs),
        "`club` play-outs": timed(lambda: play_outs("club", 100_000)),
        "`novice` play-outs": timed(lambda: play_outs("novice", 500_000)),
        "`club` play-outs on two threads": timed(lambda: play_outs("club", 600_000, threads=2)),
        "effective deals, `10A.10K8.7.Q9 --after hearts`": timed(lambda: effective_deals("10A.10K8.7.Q9", "hearts")),
        'effective deals, `98.K.10AJ8.10 --after "diamonds coinche"`': timed(
            lambda: effective_deals("98.K.10AJ8.10", "diamonds coinche")
        ),
        "`self_play`, deals": timed(lambda: len(manille.self_play(100_000, threads=1))),
        "`duel` with a bot that always returns None, deals": timed(
            lambda: manille.duel(lambda view: None, deals=1000).deals
        ),
        "colver's solves": timed(lambda: colver_solves(100 * round_number)),
        "solves": timed(lambda: solves(round_number)),
    }


def rounded(rate: float) -> str:
    return f"{float(f'{rate:.3g}'):,.0f}"


def speed_table() -> str:
    names = list(rates(ROUNDS))
    found = np.array([list(rates(number).values()) for number in range(ROUNDS)]).T
    peer, club, novice, both_cores, defender, surcoinche, _, _, peer_solves, own_solves = found
    comparisons = [
        None,
        (club / peer, "× colver"),
        (novice / peer, "× colver"),
        (both_cores / club, "× one thread"),
        (club / defender, "play-outs each"),
        (club / surcoinche, "play-outs each"),
        None,
        None,
        None,
        (own_solves / peer_solves, "× colver"),
    ]
    rows = []
    for name, rate, comparison in zip(names, found, comparisons, strict=True):
        ratio = ""
        if comparison:
            ratios, unit = comparison
            ratio = f"{np.median(ratios):.2f} {unit} ({ratios.min():.2f} to {ratios.max():.2f})"
        rows.append([name, rounded(np.median(rate)), ratio])
    return markdown_table(["on one thread, unless stated", "a second", "ratio"], rows)


def vectors_table() -> str:
    """Each path runs in a Python of its own, and is timed straight after colver."""
    rows = []
    for name, target in {"this machine's own": "host", "AVX2 alone": "avx2", "128 bits": "128"}.items():
        with Timer(TARGETS[target]) as python:
            python.run(PLAY_OUTS)
            pairs = [
                (timed(colver_play_outs), PLAY_OUTS_A_DEAL * DEALS_TIMED / python.run(PLAY_OUTS))
                for _ in range(3 * ROUNDS)
            ]
        peer, own = np.transpose(pairs)
        rows.append([name, rounded(np.median(own)), with_range(own / peer)])
    return markdown_table(["vectors", "`club` play-outs a second, on one thread", "× colver"], rows)


def tables_table() -> str:
    """Each table is timed straight after the default one."""
    four = [
        Player(skill=0.8, naming=2),
        Player("novice", doubling=8),
        Player(no_trump=-10),
        Player(skill=0.4, naming=-3),
    ]
    tables = {
        "four different `Player`s": {"players": dict(zip(SEATS, four, strict=True))},
        "a pack dealt 4-4": {"rules": Rules(dealing="4-4")},
    }
    questions = {
        "the dealer's call": lambda **table: manille.analyse(HAND, deals=200_000, threads=1, **table).deals,
        "a lead": lambda **table: manille.analyse_play(HAND, "spades", deals=100_000, threads=1, **table).deals,
    }
    rows = []
    for name, table in tables.items():
        rows.append([name])
        for ask in questions.values():
            ask(**table)
            ratios = [1 / timed(ask) * timed(functools.partial(ask, **table)) for _ in range(2 * ROUNDS + 1)]
            rows[-1].append(with_range(ratios))
    return markdown_table(["deals a second on one thread, against the default table", *questions], rows)


def calls_to_review() -> str:
    """Each kind of decision equally often."""
    kinds = zip(*(decisions_met(Rules(), [kind], REVIEWED // len(DECISIONS) + 1) for kind in DECISIONS), strict=True)
    rows = [f"{dotted(question.hand)};{question.auction};{question.choices[0]}" for some in kinds for question in some]
    return "\n".join(["hand;after;call", *rows[:REVIEWED]])


def reasons_line() -> str:
    results = [manille.analyse(HAND, deals=2000, seed=seed) for seed in range(ROUNDS)]
    seconds = statistics.median(1 / timed(lambda result=result: len(result.other_tables)) for result in results)
    solver = f"The solver's working memory is {8 * MEMORY_WORDS / 1e6:.1f} MB a thread."
    shares = []
    for position in (("AQ97.108.K.A", "spades", ""), ("J8.J.KJ.A7", "pass spades", "10C KC JC 8C")) * 2:
        start, result = time.perf_counter(), manille.analyse_play(*position)
        middle, _ = time.perf_counter(), result.why_not(result.table.index[-1])
        shares.append((time.perf_counter() - middle) / (middle - start))
    return (
        f"A call's explanation, reasons and second opinion take {seconds:.2f} seconds together.\n"
        f"An explanation adds at most {max(shares):.0%} to the analysis of a default `play`,\n"
        f"at the first or the second trick. {solver}"
    )


def charged(spent: collections.Counter, job: str, kernel: Callable[..., object], *arguments: object) -> object:
    start, result = time.perf_counter(), kernel(*arguments)
    spent[job] += time.perf_counter() - start
    return result


def time_table() -> str:
    """The kernels of a play-out are timed one by one, and scaled to their share of a whole analysis."""
    rules, spent = Rules(), collections.Counter()
    club, deals = (
        Models(rules).club(),
        simulation(Question(read_hand(HAND), Auction(rules)), read_settings("club", 2, None, SEED, 1)).posterior,
    )

    for number in range(126):
        # The first round loads the kernels.
        if number == 1:
            spent.clear()
        some = deals.deals(number * STEP, (number + 1) * STEP)
        tie_breaks = for_members(some.tie_breaks, number % MEMBERS)
        table = Table.start(Contracts(rules, number % len(CONTRACTS), SOUTH), some.hands, tie_breaks)
        table.play(club.choose(table.views()))
        features, cards, duties = blank_features(STEP), table.blank_cards(), table.trick_rules
        for turn in range(1, LAST_TRICK):
            if turn >= play_out.FIRST_CLAIM and turn % PLAYERS == 0:
                cards_left = (TURNS - turn) // PLAYERS
                charged(spent, "looking for a claim", claim_tricks, table.hands, table.public, cards_left, 0, STEP)
            seen = table.hands[turn % PLAYERS], table.public, turn, 0, STEP, duties
            charged(spent, "describing each suit in eight bytes, legal cards included", write_features, *seen, features)
            charged(spent, "the network", score_candidates, features, table.public, club.networks)
            charged(spent, "picking the best suit", pick_cards, features, table.public, 0, STEP, False, cards)
            charged(
                spent, "playing the card, and gathering tricks", play_cards, table.hands, *seen[1:-1], cards, duties
            )
    in_steps = spent.total()
    # Run by itself, this section would otherwise count the compiling of the other kernels.
    play_outs("club", STEP)
    with mock.patch.object(play_out, "play_deals", functools.partial(charged, spent, "all", play_out.play_deals)):
        whole = 1 / timed(lambda: bool(play_outs("club", 500_000)))
    playing = spent.pop("all") / whole
    shares = {job: playing * seconds / in_steps for job, seconds in spent.most_common()}
    shares["dealing, the doubles, scoring, sums and Python"] = 1 - playing
    return markdown_table(
        ["`club`, for a dealer", "share of the time"], [[job, f"{share:.0%}"] for job, share in shares.items()]
    )


def review_time_table() -> str:
    spent, deals = collections.Counter(), manille.self_play(EVENING, "novice", seed=SEED)
    kernels = {
        "drawing layouts, and weighing them in the first three tricks": (seat_by_seat, "draw_batches"),
        "listing and weighing hands from the fourth trick on": (hand_tables, "tabulate"),
        "play-outs after cards": (play_out, "play_on"),
        "play-outs after calls, and for par": (play_out, "play_deals"),
        "hindsight": (solver, "solve_losses"),
    }
    manille.review(deals, threads=1)
    with contextlib.ExitStack() as patches:
        for job, (module, name) in kernels.items():
            timing = functools.partial(charged, spent, job, getattr(module, name))
            patches.enter_context(mock.patch.object(module, name, timing))
        whole = 1 / timed(lambda: bool(manille.review(deals, threads=1)))
    spent["Python, numpy and small kernels"] = whole - spent.total()
    rows = [[job, f"{seconds / whole:.0%}"] for job, seconds in spent.items()]
    return markdown_table([f"a review of {EVENING} deals", "share of the time"], rows)


def process_table() -> str:
    def usual(*arguments: str) -> tuple[float, ...]:
        return tuple(map(statistics.median, zip(*(process(*arguments) for _ in range(3)), strict=True)))

    with tempfile.TemporaryDirectory() as cache:
        calls = Path(cache, "calls.csv")
        calls.write_text(calls_to_review())
        for count in (10, 100, 1000):
            process("deal", "--deals", str(count), "--play", "novice", "--out", f"{cache}/{count}.csv")
        found = {
            "`--help`": usual("--help"),
            "`bid`": usual("bid", HAND),
            "`bid --deals 5e6`": process("bid", HAND, "--deals", "5e6"),
            f"`review` of {REVIEWED} calls": process("review", str(calls)),
            "`review` of 10 deals": usual("review", f"{cache}/10.csv"),
            **{f"`review` of {count:,} deals": process("review", f"{cache}/{count}.csv") for count in (100, 1000)},
            **{
                f"`deal --deals {count}`": process("deal", "--deals", count, "--out", f"{cache}/a.parquet")
                for count in ("1e5", "1e6")
            },
        }
    rows = [[name, f"{seconds:.2f}", f"{peak:.0f}"] for name, (seconds, peak) in found.items()]
    return markdown_table(["whole process, all cores", "seconds", "peak MB"], rows)


def machine() -> str:
    listing = Path("/proc/cpuinfo")
    lines = listing.read_text().splitlines() if listing.exists() else []
    cpu = next((line.split(":")[1].strip() for line in lines if line.startswith("model name")), platform.machine())
    tools = ", ".join(f"{name} {version(name)}" for name in ("numba", "colver"))
    cores = f"{check_threads(None)} cores of an {cpu}, with vectors of {8 * LANES} bits"
    return f"Machine: {cores}; Python {platform.python_version()}, {tools}."


SECTIONS = {
    "colver": ("Against colver", lambda: f"{machine()}\n{METHOD}\n{speed_table()}"),
    "vectors": ("On other vectors", vectors_table),
    "tables": ("At other tables", tables_table),
    "commands": ("Commands", lambda: f"{process_table()}\n\n{reasons_line()}"),
    "browser": ("In the browser", browser_section),
    "profile": ("Where the time goes", lambda: f"{time_table()}\n\n{review_time_table()}"),
}


def rewrite(heading: str, text: str) -> None:
    """One section of the page, which holds only the figures of the machine's own vectors."""
    print(text, flush=True)
    if "NUMBA_CPU_NAME" in os.environ:
        return
    before, _, rest = PAGE.read_text("utf-8").partition(f"## {heading}\n")
    PAGE.write_text(f"{before}## {heading}\n\n{text}\n\n{rest[rest.index('## ') :]}", "utf-8")


@click.command(help=__doc__)
@click.argument("sections", nargs=-1, type=click.Choice(SECTIONS))
@click.option("--against", metavar="COMMIT", help="Time that commit and this tree in alternation.")
@click.option("--brief", is_flag=True, help="With --against: only the main jobs, in fewer rounds.")
@click.option("--target", type=click.Choice(TARGETS), default="host", help="Print figures for narrower vectors.")
def main(sections: tuple[str, ...], against: str | None, brief: bool, target: str) -> None:
    # numba reads its target once, as it is imported.
    if not TARGETS[target].items() <= os.environ.items():
        os.execve(sys.executable, [sys.executable, *sys.argv], os.environ | TARGETS[target])
    if against:
        rewrite("Against an earlier commit", f"{machine()}\n\n{against_table(against, brief=brief)}")
    for heading, measure in map(SECTIONS.get, sections or ([] if against else SECTIONS)):
        rewrite(heading, measure())


if __name__ == "__main__":
    main()
