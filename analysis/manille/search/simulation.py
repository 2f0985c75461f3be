"""A position and a table, made ready to play every choice out on the same deals, chunk by chunk."""

import functools
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from manille.engine.beliefs.belief import Belief, are_calls_strange
from manille.engine.beliefs.layouts import Layouts, possible_layouts
from manille.engine.beliefs.play_belief import PlayBelief
from manille.engine.beliefs.posterior import Deals, EveryLayout, NumberedDeals
from manille.engine.play.card_players import CardPlayer
from manille.engine.play.fast_players import LanePlayer
from manille.engine.play.pack import pack_at
from manille.engine.play.referee import NO_PLAN
from manille.game.play_models import is_fast
from manille.game.players import Seating, skill_of
from manille.game.question import Question
from manille.kernels.arrays import Array
from manille.models.fitted import Models, models_for
from manille.models.registry import table_player
from manille.search.calls import call_play_outs
from manille.search.controls import Controls
from manille.search.later_cards import plan_of_later_cards
from manille.search.play_outs import CardPlayOuts, PlayOuts
from manille.search.settings import Settings
from manille.search.stakes import VALUE, in_points, payoffs

_DEALS_FOR_ROUNDS = 20
# An interval from fewer deals is too rough to stop on, however slow the player.
_FIRST_LOOK_IF_SLOW = 200
# The deals that an interval needs are known only roughly. So aim a little past them, and grow only so fast.
_MARGIN, _MOST_GROWTH = 1.04, 8
# A look at the intervals costs about as much as this many of the least steps.
_STEPS_A_LOOK = 4


@dataclass(frozen=True)
class Simulation:
    """A question made ready to simulate: where its deals come from, how they are played out, and what each end pays."""

    question: Question
    settings: Settings
    belief: Belief
    posterior: NumberedDeals
    play_outs: PlayOuts
    payoffs: Array  # [measure, outcome, doublings]
    controls: Controls | None = None

    @property
    def deals_a_round(self) -> int:
        """How many deals share their cards. In a handful there are too few rounds, and each deal counts by itself."""
        return self.posterior.deals_a_round if self.settings.deals >= _DEALS_FOR_ROUNDS else 1

    @property
    def deals_a_chunk(self) -> int:
        """How many deals make one piece of work: whole blocks or, for a slow player, whole rounds."""
        most, block = self.play_outs.player.deals_a_chunk, self.posterior.block
        return most - most % block if most >= block else most + -most % self.deals_a_round

    @property
    def has_a_plan(self) -> bool:
        """Whether any of the seat's later cards are planned, and not left to `club`."""
        return isinstance(self.play_outs, CardPlayOuts) and self.play_outs.plan is not NO_PLAN

    @property
    def has_strange_calls(self) -> bool:
        """Whether the simulated players would hardly ever call like this against the player's hand."""
        asked, players = self.question, self.settings.players
        if not asked.history:
            return self.posterior.is_strange
        styles = Models(asked.rules).styles(asked.standing.score)
        return are_calls_strange(asked.auction, asked.seat, asked.dealt, asked.standing, players, styles)

    def limited_to(self, deals: int) -> "Simulation":
        """Copy this for just so many deals; or for a few more, where every layout is played equally often."""
        deals = self.posterior.whole_rounds(deals) if isinstance(self.posterior, EveryLayout) else deals
        return replace(self, settings=replace(self.settings, deals=deals, precision=None), controls=None)

    def with_plan(self, suspects: Collection[str] | None) -> "Simulation":
        """Copy this with the seat's own later cards planned, if he plays like `club`. The copy has the same deals.

        A card that seems to cost much is checked with a plan too. Given some `suspects`, only those are.
        """
        question, players, play_outs = self.question, self.settings.players, self.play_outs
        if not (isinstance(play_outs, CardPlayOuts) and isinstance(self.belief, PlayBelief)):
            return self
        if not isinstance(play_outs.player, LanePlayer) or skill_of(players[question.seat]) != 1:
            return self
        worth, suspects = in_points(question, self.payoffs), () if players.has_bidding_function else suspects
        plan = plan_of_later_cards(question, self.belief, play_outs.player, worth, suspects)
        return self if plan is play_outs.plan else replace(self, play_outs=replace(play_outs, plan=plan))

    def with_controls(self) -> "Simulation":
        """Copy this with control variates, and for whole rounds, if every layout is equally likely."""
        if self.question.auction.calls or self.question.facts or self.belief.layouts.pack:
            return self
        deals = self.settings.deals + -self.settings.deals % self.deals_a_round
        return replace(self, settings=replace(self.settings, deals=deals), controls=Controls(self.question.hand))

    def chunks(self, deals: range) -> Iterator[range]:
        """Cut a range of deals into pieces of work."""
        step = self.deals_a_chunk
        firsts = range(deals.start - deals.start % step, deals.stop, step)
        return (range(max(first, deals.start), min(first + step, deals.stop)) for first in firsts)

    def next_look(self, played: int, share: float = 0) -> int:
        """How many deals to have played before looking at the intervals, if those so far are this share of enough."""
        if self.settings.precision is None:
            return self.settings.deals
        first, step = self.posterior.first_look, self.posterior.least_step
        if self.deals_a_chunk < step:
            first, step = _FIRST_LOOK_IF_SLOW, self.deals_a_chunk
        wanted = first
        if played:
            wanted = max(int(played * min(_MARGIN / share, _MOST_GROWTH)), played + _STEPS_A_LOOK * step)
        return min(wanted + -wanted % step, self.settings.deals)

    def values(self, deals: Deals, choices: Sequence[str] = ()) -> Array:
        """Play the deals out, and give each choice's score on each [choice, deal]."""
        return self.play_outs(deals, choices or self.question.choices).values(self.payoffs[VALUE])


def belief_of(
    question: Question, settings: Settings, layouts: Layouts | None = None, *, calls_alone: bool = False
) -> Belief:
    """Work out what the seat on turn should believe about the hidden hands. Facts that clash are refused first.

    With `calls_alone`, a finished auction is still read as the auction is, without allowing for other ways to bid.
    """
    layouts, models = layouts or possible_layouts(question), models_for(question.rules, settings.threads)
    if pack := pack_at(question.standing, models.pack()):
        layouts = Layouts(layouts.knowledge, pack)
    given = question, layouts, settings.players, models.styles(question.standing.score)
    return PlayBelief(*given, models.club()) if question.history and not calls_alone else Belief(*given)


@functools.lru_cache(maxsize=64)
def _table_player(models: Models, players: Seating, doubted: tuple[tuple[int, float], ...]) -> CardPlayer:
    """Make the card player for all four seats of this table, of which the `doubted` have a lower skill."""
    for seat, skill in doubted:
        players = players.with_player(seat, replace(players[seat], skill=skill))
    return table_player(models, players)


def simulation(question: Question, settings: Settings, suspects: Collection[str] | None = None) -> Simulation:
    """Make a question ready to simulate at the table of the `settings`. The `suspects` are as for `with_plan`."""
    belief, models = belief_of(question, settings), Models(question.rules, settings.threads)
    styles, player = belief.styles, _table_player(models, settings.players, belief.doubted_skills)
    posterior = belief.deals(settings.seed, may_enumerate=is_fast(settings.play))
    if isinstance(posterior, EveryLayout):
        settings = replace(settings, deals=posterior.whole_rounds(settings.deals))
    if question.history:
        play_outs: PlayOuts = CardPlayOuts(question.history, question.lowest_equals, player)
    else:
        play_outs = call_play_outs(question, settings.players, posterior, styles, player, models.club())
    ready = Simulation(question, settings, belief, posterior, play_outs, payoffs(question, styles.manche))
    # With a fixed number of deals, a value stays the plain mean of the deals that `outcomes` shows.
    return (ready.with_controls() if settings.precision else ready).with_plan(suspects)
