"""Speed as a ratio to the Rust belote engine colver, and memory. It can also time another commit beside this tree."""

import collections
import contextlib
import functools
import gc
import os
import platform
import statistics
import sys
import tempfile
import time
import tracemalloc
from collections.abc import Callable, Iterator
from importlib.metadata import version
from pathlib import Path
from unittest import mock

import click
import colver
import numpy as np
from against import DEALS_TIMED, EVENING, PLAY_OUTS, TARGETS, Timer, against_table, with_range
from browser import browser_section, seconds
from common import RESULTS, SEED, decisions_met, markdown_table, process

import manille
from manille.engine.arrays import dotted_hands
from manille.engine.play.contracts import Contracts
from manille.engine.play.dealing import Purpose, for_members, shuffled, stream
from manille.engine.play.table import Table
from manille.game.auction import DECISIONS, Auction
from manille.game.cards import CONTRACTS, SEATS, SOUTH, SUITS, dotted
from manille.game.players import Player
from manille.game.question import Question
from manille.game.rules import Rules
from manille.kernels import play_out
from manille.kernels.linking import KernelDispatcher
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
colver is a belote engine written in Rust, and here it plays its deals out with random cards. Each of {ROUNDS} rounds
times colver first and then every line below, so that a busy moment slows both sides of a ratio.
The play-outs are those of `analyse` for the dealer's hand `{HAND}`, with dealing and bidding included.
Each deal counts as six play-outs, one for each of the dealer's choices.
The solver is timed through `manille.solve` on random deals, and colver's through `solve_all_suits` (four solves).
"""
THREADS = """
The time outside the kernels is spent in Python and numpy. Python runs on only one thread at a time, so that share
limits what further threads can gain. A survey of 500 hands or more, and a review of 100 deals or more, therefore
start a process for each thread after the first. Each such process takes about as much memory as a `bid`."""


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
    rows, paths = [], {"512 bits (AVX-512)": "host", "256 bits (AVX2)": "avx2", "128 bits (SSE)": "128"}
    for name, target in paths.items():
        if int(name[:3]) > 8 * LANES:
            rows.append([name, "not measured: this machine lacks them", ""])
            continue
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
    return markdown_table(["speed on one thread, where the default players' is 1", *questions], rows)


def calls_to_review() -> str:
    """Each kind of decision equally often."""
    kinds = zip(*(decisions_met(Rules(), [kind], REVIEWED // len(DECISIONS) + 1) for kind in DECISIONS), strict=True)
    rows = [f"{dotted(question.hand)};{question.auction};{question.choices[0]}" for some in kinds for question in some]
    return "\n".join(["hand;after;call", *rows[:REVIEWED]])


def reasons_line() -> str:
    results = [manille.analyse(HAND, deals=2000, seed=seed) for seed in range(ROUNDS)]
    taken = statistics.median(seconds(lambda result=result: result.other_tables) for result in results)
    solver = f"The solver's working memory is {8 * MEMORY_WORDS / 1e6:.1f} MB for each thread."
    shares = []
    for position in (("AQ97.108.K.A", "spades", ""), ("J8.J.KJ.A7", "pass spades", "10C KC JC 8C")) * 2:
        start, result = time.perf_counter(), manille.analyse_play(*position)
        middle, _ = time.perf_counter(), result.why_not(result.table.index[-1])
        shares.append((time.perf_counter() - middle) / (middle - start))
    return (
        f"Explaining a call, and checking its verdict among other players, takes {taken:.2f} seconds.\n"
        f"Explaining a card of the first two tricks adds at most {max(shares):.0%} to the time of a default `play`.\n"
        f"{solver}"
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
                charged(
                    spent,
                    "checking whether one side must take all the rest",
                    claim_tricks,
                    table.hands,
                    table.public,
                    cards_left,
                    0,
                    STEP,
                )
            seen = table.hands[turn % PLAYERS], table.public, turn, 0, STEP, duties
            charged(spent, "finding the legal cards, and the inputs of the network", write_features, *seen, features)
            charged(spent, "the network", score_candidates, features, table.public, club.networks)
            charged(spent, "picking the best suit", pick_cards, features, table.public, 0, STEP, cards)
            charged(
                spent, "playing the card, and gathering tricks", play_cards, table.hands, *seen[1:-1], cards, duties
            )
    in_steps = spent.total()
    # Run by itself, this section would otherwise count the compiling of the other kernels.
    play_outs("club", STEP)
    with mock.patch.object(play_out, "play_deals", functools.partial(charged, spent, "all", play_out.play_deals)):
        whole = 1 / timed(lambda: bool(play_outs("club", 500_000)))
    playing = spent.pop("all") / whole
    shares = {job: playing * own / in_steps for job, own in spent.most_common()}
    shares["dealing, the doubles, scoring, sums and Python"] = 1 - playing
    return markdown_table(
        ["`club`, for a dealer", "share of the time"], [[job, f"{share:.0%}"] for job, share in shares.items()]
    )


@contextlib.contextmanager
def kernels_timed() -> Iterator[collections.Counter]:
    """Count the seconds spent in each kernel, by its name, wherever the package calls it."""
    spent = collections.Counter()
    modules = [module for name, module in sys.modules.items() if name.startswith("manille.")]
    with contextlib.ExitStack() as patches:
        for module, name, kernel in [(each, *item) for each in modules for item in vars(each).items()]:
            if isinstance(kernel, KernelDispatcher):
                patches.enter_context(mock.patch.object(module, name, functools.partial(charged, spent, name, kernel)))
        yield spent


def shares_by_kernel(job: Callable[[], object]) -> dict[str, float]:
    """Each kernel's share of a job's time. The job is run once before, so that all its kernels are compiled."""
    job()
    with kernels_timed() as spent:
        whole = seconds(job)
    return {name: own / whole for name, own in spent.items()}


def review_time_table() -> str:
    deals = manille.self_play(EVENING, "novice", seed=SEED)
    shares = shares_by_kernel(lambda: manille.review(deals, threads=1))
    in_python, kernels = (
        1 - sum(shares.values()),
        {
            "drawing layouts, and weighing them in the first three tricks": "draw_batches",
            "listing and weighing hands from the fourth trick on": "tabulate",
            "play-outs after cards": "play_on",
            "planning the player's later cards": "branch_out",
            "play-outs after calls, and for par": "play_deals",
        },
    )
    rows = {job: shares.pop(name) for job, name in kernels.items()}
    rows |= {"all other kernels": sum(shares.values()), "Python and numpy": in_python}
    return markdown_table(
        [f"a review of {EVENING} deals", "share of the time"], [[job, f"{share:.0%}"] for job, share in rows.items()]
    )


def threads_table() -> str:
    """How much of each job is Python, and what a second thread gains."""
    deals = manille.self_play(EVENING, "novice", seed=SEED)

    def survey(threads: int) -> None:
        with tempfile.TemporaryDirectory() as folder:
            manille.survey("", folder, hands=100, seed=SEED, threads=threads)

    jobs = {
        f"a review of {EVENING} deals": lambda threads: manille.review(deals, threads=threads),
        "a survey of 100 hands of the dealer's": survey,
        "a comparison of 25 hands": lambda threads: manille.compare(HAND, vary={"card": "7S"}, threads=threads),
    }
    rows = []
    for name, job in jobs.items():
        one, two = (functools.partial(job, threads) for threads in (1, 2))
        in_python = 1 - sum(shares_by_kernel(one).values())
        rounds = [(seconds(one), seconds(two)) for _ in range(ROUNDS)]
        alone = statistics.median(first for first, _ in rounds)
        rows.append([name, f"{alone:.2f}", f"{in_python:.0%}", with_range([first / both for first, both in rounds])])
    headings = ["", "seconds on one thread", "share outside the kernels", "times as fast on two threads"]
    return markdown_table(headings, rows)


def result_line() -> str:
    """How much memory the result of a review takes."""
    deals = manille.self_play(EVENING, "novice", seed=SEED)
    tracemalloc.start()
    review = manille.review(deals, precision=2, threads=1)
    _, with_it = review.table, tracemalloc.get_traced_memory()[0]
    del review, _
    gc.collect()
    kilobytes = (with_it - tracemalloc.get_traced_memory()[0]) / EVENING / 1e3
    tracemalloc.stop()
    return f"The result of a review takes {kilobytes:.0f} kB for each deal, with its explanations."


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
    rows = [[name, f"{taken:.2f}", f"{peak:.0f}"] for name, (taken, peak) in found.items()]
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
    "vectors": ("With each width of vector", vectors_table),
    "tables": ("With other players or an unshuffled pack", tables_table),
    "threads": ("On several threads", lambda: f"{threads_table()}\n{THREADS}"),
    "commands": ("Commands", lambda: f"{process_table()}\n\n{reasons_line()}\n{result_line()}"),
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
@click.option(
    "--against", metavar="COMMIT", help="Time that commit and this tree in alternation, and print the ratios."
)
@click.option("--brief", is_flag=True, help="With --against: only the main jobs, in fewer rounds.")
@click.option("--target", type=click.Choice(TARGETS), default="host", help="Print figures for narrower vectors.")
def main(sections: tuple[str, ...], against: str | None, brief: bool, target: str) -> None:
    # numba reads its target once, as it is imported.
    if not TARGETS[target].items() <= os.environ.items():
        os.execve(sys.executable, [sys.executable, *sys.argv], os.environ | TARGETS[target])
    if against:
        print(machine(), against_table(against, brief=brief), sep="\n\n")
    for heading, measure in map(SECTIONS.get, sections or ([] if against else SECTIONS)):
        rewrite(heading, measure())


if __name__ == "__main__":
    main()
