"""Problems to solve."""

from __future__ import annotations

import functools
import random
from typing import TYPE_CHECKING

from manille.display.caller import Progress, Stop, frame_of, public
from manille.game.rules import DEFAULT_PRESET
from manille.practice.kinds import read_theme_and_kinds
from manille.storage.rules_file import RulesLike, read_rules
from manille.text.language import say
from manille.text.numbers import check_seed, check_threads, whole_number

if TYPE_CHECKING:
    import pandas as pd

    from manille.practice.sheet import ProblemSet

MAX_PROBLEMS, DEFAULT_PROBLEMS = 1000, 12
# A fresh seed is short enough to copy from a sheet.
_FRESH_SEEDS = 1_000_000


def found_problems(
    count: int, theme: object, kind: object, seed: int | None, threads: int | None, rules: RulesLike
) -> ProblemSet:
    """Check a user's settings and find that many problems; after an interrupt, fewer."""
    count, chosen = whole_number("count", count, 1, MAX_PROBLEMS), read_rules(rules)
    asked = read_theme_and_kinds(theme, kind, chosen)
    seed = random.SystemRandom().randrange(_FRESH_SEEDS) if seed is None else check_seed(seed)
    rng, threads = random.Random(seed), check_threads(threads)
    from manille.engine.runner import keep_results
    from manille.models.fitted import fitted_models
    from manille.practice.finding import Problem, find_problem, wanted_problems
    from manille.practice.sheet import ProblemSet

    # Models are fitted on all threads, before each problem is looked for on one.
    fitted_models(chosen, (0, 0) if asked[0] == "score" else None, threads)
    found: list[Problem] = []
    find = functools.partial(find_problem, rules=chosen)
    keep_results(say("Finding problems"), find, wanted_problems(count, *asked, rng), threads, found.append)
    return ProblemSet(found, asked[0], seed)


@public
def problems(
    count: int = DEFAULT_PROBLEMS,
    theme: str | None = None,
    kind: str | None = None,
    seed: int | None = None,
    *,
    threads: int | None = None,
    rules: RulesLike = DEFAULT_PRESET,
    lang: str = "en",
    progress: Progress = None,
    stop: Stop = None,
) -> pd.DataFrame:
    """Find positions with one clearly `best` choice and a `tempting` wrong one, each with its `theme` and `why`.

    `kind` is `naming`, `doubling`, `lead` or `cards`. Half of a theme's problems are a `near_miss`, in which its
    idea only seems to hold. Without a `seed` they are new each time. An interrupt returns those that were found.
    """
    found = found_problems(count, theme, kind, seed, threads, rules)
    from manille.practice.sheet import problem_rows

    return frame_of(problem_rows(found))
