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
        "When your side has most of the trumps, the danger is that the opponents ruff with their few. Each round of "
        "trumps takes up to two of theirs, and makes your manilles and aces safer. It is worth losing a small trump to "
        "do that."
    ),
    "keep-trumps": (
        "When trumps are led, yours and partner's fall on the same trick. Used for ruffing, each can take a trick of "
        "its own. So don't lead trumps when your side has voids, and don't spend one on a trick that is already won or "
        "lost."
    ),
    "cash": (
        "A suit has only eight cards, so it can seldom be led twice without a ruff. A winner that you keep for later "
        "is often ruffed, or thrown away on the last trick. So when you can take a trick with points in it, you "
        "usually should."
    ),
    "keep-master": (
        "Sometimes it pays to keep a winner. An opponent must beat the trick if he can, so his high cards get forced "
        "out, and a master that you have kept can capture them. Win as cheaply as you can, above all in trumps, where "
        "the card that you keep can't be ruffed."
    ),
    "load": (
        "Points matter more than tricks. An ace that will never win a trick still brings your side four points if you "
        "play it on a trick that partner wins."
    ),
    "play-low": (
        "The commonest mistake of all is to put a king or an ace on a trick that the opponents take. Before you play a "
        "card with points, ask yourself who will win the trick."
    ),
    "take-trick": (
        "Partner may be winning the trick now, but an opponent who plays after you can still beat him. Play high when "
        "that makes sure of the trick, or when your side needs you to have the lead."
    ),
    "guard": (
        "An ace that is alone in its suit falls when the manille is led. With one small card beside it, you play the "
        "small card under the manille, and the ace wins the second round. So before you throw a small card away, check "
        "whether it protects a high one."
    ),
    "make-void": (
        "If you have trumps to spare and only one card of a side suit, get rid of that card. The next time that the "
        "suit is led you can ruff, and perhaps capture the opponents' manille."
    ),
    "avoid-ruff": (
        "Count the cards of a suit before you lead it. When most of them have been seen, an opponent probably has none "
        "left, and he must ruff. Leading your master then only gives him its points."
    ),
    "force-ruff": (
        "An opponent who can't follow suit must ruff if that wins the trick, and you can use this against him. Lead a "
        "worthless card of a suit that he lacks: it costs him a trump, and brings him next to nothing."
    ),
    "lead-to-partner": (
        "When you have no good lead of your own, lead for partner's hand. Choose a suit that he can ruff, or the suit "
        "in which he most likely holds the master."
    ),
    "set-up": (
        "An opponent who has the master must play it if nothing else beats your card. Force it out with a card that "
        "you can spare, and your side's next card in that suit becomes the master."
    ),
    "leave-suit": (
        "Some suits cost points to the side that leads them first. If you have the ace but not the manille, you want "
        "to play last in that suit. Lead another suit, and wait for the opponents to lead this one."
    ),
    "run-suit": (
        "At no-trump nobody can ruff, so even the seven of a long suit wins a trick once the others have none of that "
        "suit left. Lead the suit from the top while you have the lead. Each round forces the others to throw a card "
        "away."
    ),
    "keep-entry": (
        "Winners are no use if you never get the lead to play them. While you set up one suit, keep the manille of "
        "another as an entry: a card with which to win the lead back. Keep a card of partner's suit too, so that you "
        "can give him the lead."
    ),
    "keep-stopper": (
        "At no-trump the opponents take a trick with every card of a long suit, unless you can win a round of it. Keep "
        "the high card that can do so, your stopper, and the small cards that guard it. Against a slam, one stopper is "
        "enough to break the contract."
    ),
    "discard": (
        "When someone leads out a long suit, you must throw cards away trick after trick. Throw those that can never "
        "win a trick, even if they have points, and keep those that may. Partner watches what you throw when he "
        "chooses what to keep."
    ),
    "unblock": (
        "Your high card in partner's long suit can get in his way: if you win a trick with it and have no small card "
        "left to lead back, he can't go on. Play the high card early, so that he can take the rest of the suit."
    ),
    "through-coincher": (
        "A coinche tells you who holds the high cards. With the coincher on your left, lead a suit in which he is "
        "strong. He must play before your partner, who can then see whether to win the trick, play low or add points."
    ),
    "into-coincher": (
        "The coincher has most of the missing manilles, and often good trumps. If you lead an ace or a king, he will "
        "probably capture it. Lead a cheap card instead, and leave him to lead the suits in which you have those high "
        "cards."
    ),
    "to-coincher": (
        "Partner's coinche shows that he has high cards. When you have the lead and no winner to play, lead the suit "
        "in which he most likely has the master, so that he wins the trick."
    ),
    "short-trumps": (
        "With three trumps, five are in other hands, and two of those three hands belong to the opponents. If you "
        "pass, partner names his own best suit, which is usually better. You can even pass with four small trumps if "
        "your high cards are in other suits, since those cards help whichever suit he names."
    ),
    "long-trumps": (
        "The number of your trumps matters more than their rank. Four small trumps are worth naming, and between two "
        "suits the longer is nearly always right. Your high cards in other suits will take their tricks anyway."
    ),
    "no-trump": (
        "No-trump counts double, and under the default rules it promises every trick. To name it you need manilles, "
        "and a long suit that you can lead from the top."
    ),
    "light-double": (
        "The player who named usually has about four trumps, and his side leads first. So a fair hand is not enough "
        "for a coinche. You should expect to win the deal clearly more often than not, because he may surcoinche. "
        "A surcoinche needs the same care."
    ),
    "missed-double": (
        "Manilles take tricks whichever suit is trumps. Three manilles, or two with good trumps, beat most contracts, "
        "above all a contract that the dealer's partner was forced to name."
    ),
    "score": (
        "Near the end of a manche, what matters is who reaches the target first. If the opponents need only five "
        "points, losing the deal by forty is no worse than losing it by ten, so doubling risks almost nothing. If you "
        "need only five, doubling gains almost nothing."
    ),
}
METHOD = f"""\
The table shows what a careless side would lose by ignoring each idea. An idea that seldom comes up costs little here,
however dear each such mistake is. The figures come from {DEALS} deals that `club` played.
At each decision a careless choice was graded: a random legal card, or the call of a `naive`, `bold` or `timid` bidder.
For the theme `score`, the careless choice was a call that ignores the score when one side is within 15 points of the
target. A mistake that fits no idea has the theme `other`. `scripts/results ideas` makes this page, with seed {SEED}.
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
        "Nearly every mistake at manille is one of a few kinds, and the program explains a mistake by naming one of "
        "the ideas below. Each idea comes with a position: choose your card or call before you read the answer under "
        "it. For more positions on one idea, run `manille problems --theme load`, with the idea's theme from [the "
        "table at the end](#what-ignoring-them-costs) in place of `load`.",
        "## With the cards",
        *(sections[theme] for theme in ranked if theme in CARD_THEME_TITLES),
        "## In the auction",
        *(sections[theme] for theme in ranked if theme not in CARD_THEME_TITLES),
        "## What ignoring them costs",
        markdown_table(["idea", "theme", "points that a side loses per deal"], rows),
        METHOD,
    ]
    (RESULTS.parent / "docs/ideas.md").write_text("\n\n".join(parts) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
