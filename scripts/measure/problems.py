"""Whether a problem can be solved without thought: by knowing its theme, or by a rule of thumb."""

import collections
import statistics
from collections.abc import Sequence
from typing import NamedTuple

from common import SEED, in_processes, markdown_table, write_page

from manille.coach.themes import THEMES
from manille.game.auction import COINCHE, PASS, SURCOINCHE
from manille.game.cards import SUITS, Card, cards_in, partner, rank_of, suit_of
from manille.game.question import Question
from manille.practice.api import found_problems
from manille.practice.finding import Problem
from manille.practice.kinds import KINDS
from manille.practice.maxims import longest_suit, maxim_in
from manille.search.settings import Settings
from manille.search.values import analyse_quietly

A_THEME, A_KIND, FRESH_DEALS = 60, 100, 7680
LIMIT = 0.65
Z = statistics.NormalDist().inv_cdf(0.975)


class Solved(NamedTuple):
    """One problem, as deals that did not find it answer it."""

    theme: str  # of its lesson
    answer: str
    is_confirmed: bool  # the choice that it calls best
    right_rules: list[str]
    partner_named: bool


def rules_of_thumb(question: Question) -> dict[str, str]:
    """What each one-line rule answers."""
    if not question.history:
        double = SURCOINCHE if question.auction.doublings else COINCHE
        return {"pass": PASS, "double": double, "longest suit": longest_suit(question.hand), "no-trump": "no-trump"}
    lengths = collections.Counter(card.suit for card in cards_in(question.hand))
    legal, contract = sorted(map(Card, question.choices), key=rank_of), question.history.contract
    trumps, others = ([card for card in legal if (suit_of(card) == contract) == is_trump] for is_trump in (True, False))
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


def solved(problem: Problem, theme: str | None) -> Solved:
    question = problem.deal.question()
    findings = analyse_quietly(question, Settings(deals=FRESH_DEALS, seed=SEED + 1))
    best, right = findings.options[0].choice, {option.choice for option in findings.options if not option.is_worse}
    if question.history:
        answer = "the theme's move" if theme and best in maxim_in(question, theme).advised else "another card"
    else:
        answer = "a suit" if best in SUITS else "a double" if best in (COINCHE, SURCOINCHE) else best
    rules = [rule for rule, choice in rules_of_thumb(question).items() if choice in right]
    partner_named = question.auction.namer == partner(question.seat)
    return Solved(problem.lesson.theme, answer, problem.lesson.cost.best in right, rules, partner_named)


def solved_set(asked: tuple[int, str | None, str | None]) -> list[Solved]:
    count, theme, kind = asked
    return [solved(problem, theme) for problem in found_problems(count, theme, kind, SEED, 1, "coinchee").problems]


def share(count: int, total: int) -> str:
    """A share with Wilson's interval, which also holds near 0 and 1."""
    middle = (count + Z**2 / 2) / (total + Z**2)
    error = Z * (count * (total - count) / total + Z**2 / 4) ** 0.5 / (total + Z**2)
    return f"{count / total:.0%} ({100 * (middle - error):.0f}–{100 * (middle + error):.0f})"


def commonest_answer(problems: Sequence[Solved]) -> tuple[str, int]:
    return collections.Counter(each.answer for each in problems).most_common(1)[0]


def best_rule(problems: Sequence[Solved]) -> list[str]:
    ((rule, count),) = collections.Counter(rule for each in problems for rule in each.right_rules).most_common(1)
    return [rule, share(count, len(problems))]


def main() -> None:
    asked = [*((A_THEME, theme, None) for theme in THEMES), *((A_KIND, None, kind) for kind in (*KINDS, None))]
    sets = in_processes(solved_set, asked, "sets")
    by_theme = dict(zip(THEMES, sets, strict=False))
    by_kind = dict(zip((*KINDS, "any"), sets[len(THEMES) :], strict=True))
    answers = {theme: commonest_answer(problems) for theme, problems in by_theme.items()}
    over = [f"`{theme}`" for theme, (_, count) in answers.items() if count > LIMIT * A_THEME]
    every = [each for problems in sets for each in problems]
    write_page(
        "problems",
        "Can a problem be solved without thought?",
        f"""
Each problem is valued again on {FRESH_DEALS:,} deals that had no part in finding it, and those give its answer.
They confirm the stated one in {sum(each.is_confirmed for each in every):,} of {len(every):,} problems.
The rules are `coinchee`, and a range in brackets is a 95% interval.

## By theme

Each row is one set of {A_THEME} problems, as `manille problems --theme` gives it. The answer to a call is the call,
with all suits alike and both doubles alike. The answer to a card is whether the theme's own move is right, such as a
trump lead for `draw-trumps`. That move is read from the position alone, by `practice/maxims.py`.

A set is planned with as many near misses as other problems, so it is more even than its intervals say. They are those
of independent draws, as on the site, where a coin decides for each problem.

The last two columns try twelve one-line rules, such as "pass", "lowest trump" and "highest card". The best is picked
after the fact, which flatters it. Many problems have only two choices, where a guess is right half the time.

The commonest answer comes at most {max(count for _, count in answers.values()) / A_THEME:.0%} of the time.
Themes over {LIMIT:.0%}: {", ".join(over) or "none"}.
""",
        markdown_table(
            ["theme", "commonest answer", "its share", "best one-line rule", "it solves"],
            [
                [f"`{theme}`", answer, share(count, A_THEME), *best_rule(by_theme[theme])]
                for theme, (answer, count) in answers.items()
            ],
        ),
        f"""
## By kind

Each row is {A_KIND} problems without a theme. Of the leads,
{share(sum(each.partner_named for each in by_kind["lead"]), A_KIND)} come after partner named.
""",
        markdown_table(
            ["kind", "themes", "best one-line rule", "it solves"],
            [[kind, len({each.theme for each in found}), *best_rule(found)] for kind, found in by_kind.items()],
        ),
    )


if __name__ == "__main__":
    main()
