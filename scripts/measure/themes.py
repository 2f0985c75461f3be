"""How often a mistake has a theme, whether the coach's figures hold, and whether problems and weaknesses are sound.

With `--sample N`, it prints N explanations with their positions and ledgers instead, for someone to read.
"""

import collections
import dataclasses
import functools
import random

import click
import pandas as pd
from common import SEED, in_processes, markdown_table, write_page
from mistakes import KINDS, Mistake, mistakes

import manille
from manille.arena.dealing import SelfPlay
from manille.coach.coaching import lesson_against, lesson_run, second_look
from manille.coach.comparison import compare
from manille.coach.examples import example_of
from manille.coach.ideas import cost_sentences, theme_and_idea
from manille.coach.paired_run import PairedRun
from manille.coach.themes import OTHER, TITLES
from manille.display.situation import situation
from manille.display.words import hand_text
from manille.engine.play.dealing import Purpose
from manille.engine.stats.estimate import Estimate
from manille.game.cards import PACK, SUITS, Card, by_tricks, mask_of
from manille.game.players import Player, Seating
from manille.game.rules import Rules
from manille.game.trick import holder
from manille.practice.kinds import KINDS as KINDS_OF_PROBLEM
from manille.reviews.grades import to_work_on
from manille.search.settings import Settings
from manille.search.simulation import simulation
from manille.text.language import speaking

MISTAKES, FRESH_DEALS, PROBLEMS, EVENINGS, DEALS_AN_EVENING = 500, 76_800, 100, 20, 30


class Twinned(float):
    """A figure that knows what it came to on other layouts. Arithmetic loses that, so a derived figure is noticed."""

    fresh: float


def twinned(found, fresh):
    """A comparison, or a part of one, with each float in it twinned with the same float of `fresh`."""
    if isinstance(found, float):
        (twin := Twinned(found)).fresh = fresh
        return twin
    if type(found).__module__.startswith("manille.game") or isinstance(found, str | int):
        return found
    if dataclasses.is_dataclass(found):
        return type(found)(*map(twinned, vars(found).values(), vars(fresh).values()))
    parts = map(twinned, found, fresh)
    return Estimate(*parts) if isinstance(found, Estimate) else type(found)(parts)


def checked(mistake: Mistake) -> tuple[str, list[bool]]:
    """Its theme, and for each figure that is said, whether other layouts give the same words."""
    question, pair = mistake.question, (mistake.cost.best, mistake.choice)
    found = compare(lesson_run(second_look(question, Settings(seed=SEED)), *pair))
    fresh = compare(PairedRun.of(simulation(question, Settings(deals=FRESH_DEALS, seed=SEED + 1)), *pair))
    theme, idea = theme_and_idea(both := twinned(found, fresh))
    figures = [figure for each in (*idea.sentences, *cost_sentences(both, idea)) for figure in each.figures]
    return theme, [figure.covers(figure.value.fresh) for figure in figures]


def share(count: int, total: int) -> str:
    chance = count / total
    return f"{chance:.1%} ± {1.96 * (chance * (1 - chance) / total) ** 0.5:.1%}"


def themes_table() -> str:
    found = in_processes(checked, mistakes(MISTAKES, SEED), "mistakes")
    counts, rows = collections.Counter(theme for theme, _ in found), []
    groups = {f"`{theme}`": {theme} for theme, _ in counts.most_common()}
    for name, themes in (groups | {"**any theme**": counts.keys() - {OTHER}, "**all**": counts.keys()}).items():
        some = [figures for theme, figures in found if theme in themes]
        held = [holds for figures in some for holds in figures]
        rows.append([name, len(some), share(len(some), len(found)), len(held), sum(held)])
    table = markdown_table(["theme", "mistakes", "share", "figures", "confirmed"], rows)
    return f"{table}\n\nOf all figures, {share(sum(held), len(held))} are confirmed."


def never_draws_trumps(view):
    return None if view.trick else [card for card in view.choices if card.suit != view.trump]


def never_loads(view):
    """To a trick that partner holds, he gives a card of the fewest points."""
    contract = SUITS.index(view.trump) if view.trump in SUITS else len(SUITS)
    if not view.trick or holder(view.trick, contract) != len(view.trick) - 2:
        return None
    return [card for card in view.choices if card.points == min(each.points for each in view.choices)]


PLANTED = {"draw-trumps": never_draws_trumps, "load": never_loads}


def top_themes(planted: str, evening: int) -> tuple[str, str]:
    """He is player A, who moves round the table, and otherwise plays like `club`, as the others do."""
    rows = []
    for number in range(DEALS_AN_EVENING):
        players = Seating(*(Player(PLANTED[planted] if seat == number % 4 else "club") for seat in range(4)))
        run = SelfPlay(Rules(), Settings(players, seed=SEED + evening), Purpose.MEASUREMENT)
        (deal,), names = run.deals(range(number, number + 1)), ["ABCD"[(seat - number) % 4] for seat in range(4)]
        rows.append({"after": str(deal.auction), "played": by_tricks(deal.played), "players": ", ".join(names)})
    review = manille.review(pd.DataFrame(rows), seed=SEED, threads=1, progress=lambda share: None)
    his = [each for each in review._explained().weaknesses if each.player == "A"]
    return to_work_on(his)[0].theme, his[0].theme


def weakness_table() -> str:
    rows = []
    for theme, bot in PLANTED.items():
        tops = in_processes(functools.partial(top_themes, theme), range(EVENINGS), "evenings")
        rows.append([bot.__name__.replace("_", " "), *(column.count(theme) for column in zip(*tops, strict=True))])
    return markdown_table(["the player", "first to work on, as the screens say", "costliest of all"], rows)


def rules_of_thumb(row) -> dict[str, str | None]:
    """What each one-line rule answers."""
    hand = [Card(rank + suit) for suit, held in zip("SHDC", row.hand.split("."), strict=True) for rank in ranks(held)]
    lengths = collections.Counter(card.suit for card in hand)
    if row.kind in ("naming", "doubling"):
        longest = max(SUITS, key=lambda suit: (lengths[suit], sum(card.points for card in hand if card.suit == suit)))
        double = "surcoinche" if "coinche" in row.after else "coinche"
        return {"pass": "pass", "double": double, "longest suit": longest, "no-trump": "no-trump"}
    trump = next(call for call in row.after.split() if call != "pass")
    trick = row.played.split()[len(row.played.split()) // 4 * 4 :]
    legal = sorted(manille.legal_cards(hand, trick, trump), key=lambda card: int(card) % 8)
    trumps, others = ([card for card in legal if (card.suit == trump) == is_trump] for is_trump in (True, False))
    by_length = sorted(legal, key=lambda card: lengths[card.suit])
    return {
        "lowest card": legal[0],
        "highest card": legal[-1],
        "lowest trump": (trumps or legal)[0],
        "highest trump": (trumps or legal)[-1],
        "lowest side card": (others or legal)[0],
        "highest side card": (others or legal)[-1],
        "low from the shortest suit": by_length[0],
        "high from the longest suit": by_length[-1],
    }


def ranks(holding: str) -> list[str]:
    return list(holding.replace("10", "T").strip("-"))


def problems_table() -> str:
    rows = []
    for kind in (*KINDS_OF_PROBLEM, None):
        found, right = manille.problems(PROBLEMS, kind=kind, seed=SEED), collections.Counter()
        for row in found.itertuples():
            right.update(rule for rule, answer in rules_of_thumb(row).items() if answer == row.best)
        rows.append([kind or "any", found.theme.nunique(), *right.most_common(1)[0]])
    return markdown_table(["kind", "themes", "the best one-line rule", f"answers, of {PROBLEMS}"], rows)


def reading(mistake: Mistake, lang: str) -> str:
    question, pair = mistake.question, (mistake.cost.best, mistake.choice)
    lesson = lesson_against(second_look(question, Settings()), *pair)
    lines = [f"Hand: {hand_text(question.hand)}", *situation(question)]
    if question.history:
        lines.append(f"Not yet seen: {hand_text(PACK & ~question.hand & ~mask_of(question.history.played))}")
    lines.append(f"Chosen: {pair[1]}. Best: {pair[0]}. Cost: {mistake.cost.points:.1f}.")
    both = compare(lesson_run(second_look(question, Settings()), *pair))
    if both.fates:
        ledger = (
            pd.DataFrame(example_of(question, Settings(), *pair).ledger).set_index("card").drop(columns="gain_error")
        )
        lines.append(ledger.loc[ledger.gain.abs().nlargest(6).index].round(2).to_string())
        for name, fates in zip(pair, both.fates, strict=True):
            events = {key: round(value, 2) for key, value in vars(fates).items() if isinstance(value, float)}
            lines.append(f"After {name}: {events}")
    else:
        lines += [
            f"After {name}: wins {each.wins:.2f}, loses {each.loses:.2f}"
            for name, each in zip(pair, both.chances, strict=True)
        ]
    with speaking(lang):
        return "\n".join([*lines, f"EXPLANATION [{TITLES[lesson.theme]}]: {lesson}"])


@click.command(help=__doc__)
@click.option("--sample", type=int, help="How many explanations to print.")
@click.option("--seed", type=int, default=SEED, help="Of the mistakes to print.")
@click.option("--lang", default="en")
def main(sample: int | None, seed: int, lang: str) -> None:
    if sample:
        drawn = random.Random(seed).sample(mistakes(sample + -sample % len(KINDS), seed), sample)
        for number, text in enumerate(in_processes(functools.partial(reading, lang=lang), drawn, "mistakes"), 1):
            print(f"## {number}\n{text}\n")
        return
    write_page(
        "themes",
        "Does the coach hold up?",
        f"""
## Themes and figures

{MISTAKES} mistakes of two points or more, made against `club` in equal shares by: {"; ".join(KINDS)}.
One deal in five is at a score.
Each figure in an explanation is measured again on {FRESH_DEALS:,} other layouts, and is confirmed if it would be
said in the same words.
""",
        themes_table(),
        f"""
## A planted weakness

One player has a single bad habit, and otherwise plays like `club`. The table says on how many of
{EVENINGS} evenings, of {DEALS_AN_EVENING} deals each, its theme came top.
""",
        weakness_table(),
        """
## Problems

Each of twelve one-line rules, such as "pass", "lowest trump" and "highest card", answers the same problems.
""",
        problems_table(),
    )


if __name__ == "__main__":
    main()
