"""How often a mistake has a theme, whether the coach's figures hold, and whether weaknesses are found.

With `--sample N`, it prints N explanations with their positions and ledgers instead, for someone to read.
A third are at no-trump, a third in doubled suits, and a third in undoubled suits.
"""

import collections
import dataclasses
import functools

import click
import pandas as pd
from common import SEED, in_processes, markdown_table, share_text, write_page
from mistakes import AT_NO_TRUMP, DOUBLED, KINDS, UNDOUBLED, Mistake, mistakes, mistakes_in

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
from manille.game.cards import HIGH_CARDS, NO_TRUMP, NOBODY, PACK, SEATS, SUITS, by_tricks, cards_in, mask_of
from manille.game.players import Player, Seating
from manille.game.question import Question
from manille.game.rules import Rules
from manille.game.trick import holder
from manille.reviews.grades import to_work_on
from manille.search.settings import Settings
from manille.search.simulation import simulation
from manille.text.language import speaking

MISTAKES, FRESH_DEALS, EVENINGS, DEALS_AN_EVENING = 500, 76_800, 20, 30
MISTAKES_A_SORT = 200
# No-trump is a slam under the first of these rules, and an ordinary deal under the second.
PRESETS_OF = {AT_NO_TRUMP: ("coinchee", "tournoi"), DOUBLED: ("coinchee",), UNDOUBLED: ("coinchee",)}
NO_TRUMP_RULES = {
    "slam": "No-trump promises all eight tricks. Made, it scores 68. Broken, the declarers score nothing, "
    "and the defenders twice what they took over 34.",
    "doubled": "No-trump is an ordinary deal that counts double.",
}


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
    """A mistake's theme and, for each figure in its lesson, whether other layouts give the same words."""
    question, pair = mistake.question, (mistake.cost.best, mistake.choice)
    found = compare(lesson_run(second_look(question, Settings(seed=SEED)), *pair))
    fresh = compare(PairedRun.of(simulation(question, Settings(deals=FRESH_DEALS, seed=SEED + 1)), *pair))
    theme, idea = theme_and_idea(both := twinned(found, fresh))
    figures = [figure for each in (*idea.sentences, *cost_sentences(both, idea)) for figure in each.figures]
    return theme, [figure.covers(figure.value.fresh) for figure in figures]


def themes_table() -> str:
    found = in_processes(checked, mistakes(MISTAKES, SEED), "mistakes")
    counts, rows = collections.Counter(theme for theme, _ in found), []
    groups = {f"`{theme}`": {theme} for theme, _ in counts.most_common()}
    for name, themes in (groups | {"**any theme**": counts.keys() - {OTHER}, "**all**": counts.keys()}).items():
        some = [figures for theme, figures in found if theme in themes]
        held = [holds for figures in some for holds in figures]
        rows.append([name, len(some), share_text(len(some), len(found)), len(held), sum(held)])
    table = markdown_table(["theme", "mistakes", "share", "figures", "confirmed"], rows)
    return f"{table}\n\nOf all figures, {share_text(sum(held), len(held))} are confirmed."


def theme_of(mistake: Mistake) -> str:
    return lesson_against(second_look(mistake.question, Settings(seed=SEED)), mistake.cost.best, mistake.choice).theme


def contracts_table() -> str:
    """Each theme's share of the wrong cards at no-trump, under either rule for it, and in doubled suits."""
    columns = {
        f"{sort}, `{preset}`": collections.Counter(
            in_processes(theme_of, mistakes_in(sort, [preset], MISTAKES_A_SORT, SEED), "themes")
        )
        for sort in (AT_NO_TRUMP, DOUBLED)
        for preset in PRESETS_OF[sort]
    }
    rows = [
        [
            f"`{theme}`",
            *(share_text(counts[theme], MISTAKES_A_SORT) if counts[theme] else "" for counts in columns.values()),
        ]
        for theme, _ in sum(columns.values(), collections.Counter()).most_common()
    ]
    return markdown_table(["theme", *columns], rows)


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
    """The theme that a review of one evening tells the player to work on first, and his costliest of all.

    He is player A, who moves round the table. But for his planted habit, he plays like `club`, as the others do.
    """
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


def tricks_by_seat(question: Question) -> list[str]:
    """Each trick so far, with who played each card."""
    cards = [
        f"{SEATS[seat].title()} {card}" for seat, card in zip(question.history.seats, question.played, strict=True)
    ]
    return [f"Trick {at // 4 + 1}: {', '.join(cards[at : at + 4])}" for at in range(0, len(cards), 4)]


def reading(mistake: Mistake, lang: str) -> str:
    question, pair = mistake.question, (mistake.cost.best, mistake.choice)
    lesson = lesson_against(second_look(question, Settings()), *pair)
    lines = [f"Hand: {hand_text(question.hand)}", situation(question)[0], *tricks_by_seat(question)]
    lines.append(f"Not yet seen: {hand_text(PACK & ~question.hand & ~mask_of(question.played))}")
    if question.auction.contract == NO_TRUMP:
        lines.append(NO_TRUMP_RULES[question.rules.no_trump])
    lines.append(f"Chosen: {pair[1]}. Best: {pair[0]}. Cost: {mistake.cost.points:.1f}.")
    both = compare(lesson_run(second_look(question, Settings()), *pair))
    ledger = pd.DataFrame(example_of(question, Settings(), *pair).ledger).set_index("card").drop(columns="gain_error")
    lines.append(ledger.loc[ledger.gain.abs().nlargest(6).index].round(2).to_string())
    telling = sorted(cards_in(PACK), key=lambda card: -abs(both.fates[0].wins[card] - both.fates[1].wins[card]))[:5]
    for name, fates, chances in zip(pair, both.fates, both.chances, strict=True):
        events = {key: round(value, 2) for key, value in vars(fates).items() if isinstance(value, float)}
        wins = ", ".join(f"{card} {fates.wins[card]:.2f}" for card in telling)
        lines.append(f"After {name}: {events}")
        lines.append(f"  Wins a trick for our side: {wins}. The declarers take all eight: {chances.slam:.2f}")
    if (coincher := question.auction.doublers[0]) not in (NOBODY, question.seat):
        unseen = cards_in(HIGH_CARDS & ~question.hand & ~mask_of(question.played))
        lines.append(f"The coincher has: {', '.join(f'{card} {both.has[coincher][card]:.2f}' for card in unseen)}")
    with speaking(lang):
        return "\n".join([*lines, f"EXPLANATION [{TITLES[lesson.theme]}]: {lesson}"])


@click.command(help=__doc__)
@click.option("--sample", type=int, help="How many explanations to print.")
@click.option("--seed", type=int, default=SEED, help="Of the mistakes to print.")
@click.option("--lang", default="en")
def main(sample: int | None, seed: int, lang: str) -> None:
    if sample:
        drawn = [
            (sort, mistake)
            for place, (sort, presets) in enumerate(PRESETS_OF.items())
            for mistake in mistakes_in(sort, presets, len(range(place, sample, len(PRESETS_OF))), seed + place)
        ]
        texts = in_processes(functools.partial(reading, lang=lang), [mistake for _, mistake in drawn], "mistakes")
        for number, ((sort, _), text) in enumerate(zip(drawn, texts, strict=True), 1):
            print(f"## {number}, {sort}\n{text}\n")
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
## At no-trump, and doubled

In each column are {MISTAKES_A_SORT} wrong cards of the same players, each from another deal, in contracts that
`club` bid. Under `coinchee` no-trump promises all eight tricks; under `tournoi` it is an ordinary deal at ×2.
""",
        contracts_table(),
        f"""
## A planted weakness

One player has a single bad habit, and otherwise plays like `club`. The table says on how many of
{EVENINGS} evenings, of {DEALS_AN_EVENING} deals each, its theme came top.
""",
        weakness_table(),
    )


if __name__ == "__main__":
    main()
