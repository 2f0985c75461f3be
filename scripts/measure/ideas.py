"""docs/ideas.md: each theme with one position, and what ignoring it costs a deal."""

import collections
import random
from dataclasses import replace

import numpy as np
from common import RESULTS, SEED, deals_between, in_processes, markdown_table

from manille.coach.themes import CARD_THEME_TITLES, THEMES, TITLES
from manille.display.situation import action, situation
from manille.display.words import hand_text
from manille.engine.stats.tally import mean_of
from manille.game.deal import DealState
from manille.game.players import Player
from manille.game.rules import Rules
from manille.game.standing import Standing
from manille.practice.finding import Wanted, find_problem
from manille.practice.kinds import kinds_with
from manille.reviews.grading import grade_move, lesson_for
from manille.search.moves import simulated_move
from manille.search.settings import Settings

DEALS = 150
ABOUT = {
    "draw-trumps": (
        "A side that has the trumps has most to fear from the few that it lacks. Each round of trumps takes two of "
        "theirs, and makes your manilles and aces safer. It is worth giving up a small trump to do it."
    ),
    "keep-trumps": (
        "Trumps that are led fall two at a time, yours and partner's. Used for ruffing, each takes a trick of its "
        "own. So leave them alone when your side has voids, and don't spend one on a trick that is won or lost "
        "already."
    ),
    "cash": (
        "A suit has only eight cards, so it seldom goes round twice. A winner that you keep for later is ruffed, or "
        "thrown away on the last trick. When you can take a trick with points in it, be slow to refuse."
    ),
    "keep-master": (
        "The other side of the coin. Everyone must beat the trick if he can, so a high card that waits catches high "
        "cards. Win as cheaply as you can, above all in trumps, where nothing can ruff what you keep."
    ),
    "load": (
        "Points count, not tricks. An ace that will never win a trick is still worth four points, if you drop it on "
        "one that partner wins."
    ),
    "play-low": (
        "The commonest gift of all is a king or an ace on a trick that the opponents take. Before you play a card "
        "with points, ask who will pick it up."
    ),
    "take-trick": (
        "Partner's card is not a trick until the last player has had his say. When you can make sure of it, or when "
        "your side needs you on lead, play high."
    ),
    "guard": (
        "A bare ace falls under the manille. With one small card beside it, it wins the second round. When you "
        "discard, look at what the small card is protecting."
    ),
    "make-void": (
        "With trumps to spare, a singleton is a ruff waiting to happen. Get rid of it, and the next time that the "
        "suit is led their manille is yours."
    ),
    "avoid-ruff": (
        "Count the suit. When most of it has been seen, somebody is void, and he must ruff. Your master then only "
        "adds its points to his trick."
    ),
    "force-ruff": (
        "Since he must ruff, you can make him. A worthless card of a suit that he lacks costs him a trump, and brings "
        "him next to nothing."
    ),
    "lead-to-partner": (
        "When you have nothing of your own, play for partner's hand: the suit that he can ruff, or the one in which "
        "the missing master is most likely his."
    ),
    "set-up": (
        "Whoever has the master must play it to beat you. Lose to it with a card that you can spare, and the next one "
        "is yours."
    ),
    "leave-suit": (
        "Some suits cost points to whoever opens them. With the ace but not the manille, you want to play last. Lead "
        "something else, and wait."
    ),
    "run-suit": (
        "At no-trump nobody can ruff, so the seven of a long suit is as good as its manille once the others are out "
        "of it. Lead it from the top while you have the lead. Each round makes the others throw something."
    ),
    "keep-entry": (
        "Winners are no use in a hand that never gets the lead. While you set up a suit, keep the manille of another "
        "to get back in with. Keep a card of partner's suit too, or you can't reach his."
    ),
    "keep-stopper": (
        "At no-trump a suit that you can't stop takes every trick that it has cards for. Keep the high card that "
        "stops it, and the small ones that guard that. Against a slam, one stopper is the whole deal."
    ),
    "discard": (
        "When a long suit is run, you must throw and throw again. Let go of what can never win a trick, even if it "
        "has points, and keep what may. Partner chooses his own discards by yours."
    ),
    "unblock": (
        "A high card in partner's long suit can be in his way: it wins a trick when you have no small one left to "
        "lead back. Play it early, under his, and the suit runs."
    ),
    "through-coincher": (
        "A coinche tells you where the high cards are. With the coincher on your left, lead the suit that he holds: "
        "he must play before your partner, who then knows whether to win, duck or load."
    ),
    "into-coincher": (
        "The coincher has most of the missing manilles, and often good trumps. An ace or a king that you lead goes "
        "straight to him. Lead something cheap, and let him open those suits."
    ),
    "to-coincher": (
        "Partner's coinche promises high cards. When you are on lead with nothing to cash, lead the suit in which he "
        "is likeliest to have the master, and let him take over."
    ),
    "short-trumps": (
        "Three trumps look like a suit, but five are out, and the opponents have two hands to partner's one. He names "
        "his own best suit if you pass, and that is usually better. Even four small trumps can be passed when your "
        "strength lies outside them, since it helps in any suit."
    ),
    "long-trumps": (
        "Length beats honours. Four small trumps are worth naming, and between two suits the longer is nearly always "
        "right. High cards in the side suits take their tricks anyway."
    ),
    "no-trump": (
        "No-trump counts double, and under the usual rules it promises every trick. It needs manilles, and a long "
        "suit to run."
    ),
    "light-double": (
        "Whoever named has about four trumps, and the lead. A coinche needs more than a fair hand: it must win the "
        "deal clearly more often than not, since he may surcoinche."
    ),
    "missed-double": (
        "Manilles take tricks whatever the trumps are. Three of them, or two with good trumps, beat most contracts, "
        "above all one that the dealer's partner was forced to name."
    ),
    "score": (
        "Near the target, points are no longer all alike. When they need five, losing by ten or by forty is the same, "
        "and a double costs nothing. When you need five, it gains nothing."
    ),
}
METHOD = f"""\
At each decision of {DEALS} deals that `club` played, a thoughtless choice is graded: any legal card, or the call of a
`naive`, `bold` or `timid` bidder. For `score` it is a call that ignores the score, when one side is within 15 of the
target. A mistake that no theme fits is called `other`. `scripts/results ideas` makes this page, with seed {SEED}.
± is a 95% interval."""
THOUGHTLESS_CALLS = [Player("club", style) for style in ("naive", "bold", "timid")]


def lost_by_theme(piece: tuple[int, DealState]) -> dict[str, float]:
    """What a thoughtless choice at each decision would lose. The deal goes on as `club` played it."""
    (number, deal), lost = piece, collections.Counter()
    rng, settings = random.Random(SEED + number), Settings(precision=0.3, seed=SEED)
    late = Standing(tuple(rng.sample([rng.randrange(85, 100), rng.randrange(100)], 2)))
    for state, _ in deal.steps():
        if not state.has_choice:
            continue
        if state.history:
            made = [(state, rng.choice(state.choices))]
        else:
            made = [(state, simulated_move(state.question(), rng.choice(THOUGHTLESS_CALLS), rng))]
            made.append(
                (replace(state, standing=late), simulated_move(state.question(), Player("club", "points"), rng))
            )
        for before, choice in made:
            if (graded := grade_move(before.then(choice), settings, before)).is_wrong:
                theme = lesson_for(before, graded, settings).theme
                if theme == "score" or not before.standing.score:
                    lost[theme] += graded.cost.points.value
    return lost


def section(theme: str) -> str:
    deal, lesson = find_problem(Wanted(kinds_with(theme)[0], theme, "", SEED + THEMES.index(theme)), Rules())
    position = "  \n".join(
        f"> {line}" for line in [f"**{hand_text(deal.question().hand)}**", *situation(deal.question())]
    )
    answer = f"**{action(lesson.cost.best)}**, not {lesson.choice}. {lesson}"
    return "\n\n".join([f"### {TITLES[theme]}", ABOUT[theme], position, answer])


def main() -> None:
    deals = in_processes(
        lost_by_theme, enumerate(deal.state for deal in deals_between("club", "club", range(DEALS))), "deals"
    )
    costs = {theme: mean_of(np.array([deal[theme] / 2 for deal in deals])) for theme in THEMES}
    sections = dict(zip(THEMES, in_processes(section, THEMES, "positions"), strict=True))
    ranked = sorted(THEMES, key=lambda theme: -costs[theme].value)
    rows = [[TITLES[theme], f"`{theme}`", f"{costs[theme]:.2f}"] for theme in ranked]
    parts = [
        "# Ideas",
        "Nearly every mistake at manille is one of a few kinds. These are the ideas that the coach names, each with a "
        "position to try before you read on. `manille problems --theme load` sets more of them.",
        "## With the cards",
        *(sections[theme] for theme in ranked if theme in CARD_THEME_TITLES),
        "## In the auction",
        *(sections[theme] for theme in ranked if theme not in CARD_THEME_TITLES),
        "## What ignoring them costs",
        markdown_table(["idea", "theme", "points a deal, for a side"], rows),
        METHOD,
    ]
    (RESULTS.parent / "docs/ideas.md").write_text("\n\n".join(parts) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
