"""The order in which the themes of card play are tried: where several hold, the first is the one a coach would name.

A theme may have more than one predicate.
"""

from collections.abc import Callable

from manille.coach import card_themes as cards
from manille.coach import doubled_themes as doubled
from manille.coach import no_trump_themes as no_trump
from manille.coach import plain_themes as plain
from manille.coach.position import CardChoice
from manille.coach.sentences import Idea

Predicates = list[tuple[str, Callable[[CardChoice], Idea | None]]]

_AGAINST_A_COINCHE: Predicates = [
    ("through-coincher", doubled.through_coincher),
    ("into-coincher", doubled.into_coincher),
]
# These rest on a whole suit's lines of the ledger, or on less, so they come after all that rest on one card.
_BROADLY: Predicates = [
    ("play-low", plain.give_nothing),
    ("avoid-ruff", plain.keep_off_ruff),
    ("force-ruff", plain.force_with_master),
    ("keep-master", cards.wait_with_master),
    ("leave-suit", cards.wait_in_suit),
    ("set-up", cards.open_suit),
    ("take-trick", cards.contest_trick),
    ("set-up", plain.promote),
    ("lead-to-partner", plain.build_partners_suit),
    ("lead-to-partner", plain.only_way_to_partner),
]
_IN_A_SUIT: Predicates = [
    ("to-coincher", doubled.to_coincher),
    ("through-coincher", doubled.trump_through_coincher),
    ("draw-trumps", cards.draw_trumps),
    ("keep-trumps", plain.spare_partners_master),
    ("load", cards.load),
    ("cash", cards.cash),
    ("avoid-ruff", cards.avoid_ruff),
    ("lead-to-partner", cards.give_a_ruff),
    *_AGAINST_A_COINCHE,
    ("keep-master", plain.keep_both_masters),
    ("play-low", cards.play_low),
    ("guard", cards.guard),
    ("cash", plain.cash_before_ruff),
    ("make-void", plain.ruff_with_weak_trump),
    ("leave-suit", cards.lead_away),
    ("lead-to-partner", cards.lead_to_partner),
    ("keep-trumps", cards.keep_trumps),
    ("force-ruff", cards.force_ruff),
    ("keep-master", cards.keep_master),
    ("make-void", cards.make_void),
    ("set-up", cards.set_up),
    ("leave-suit", cards.leave_suit),
    ("take-trick", cards.take_trick),
    ("cash", cards.lead_the_master),
    *_BROADLY,
]
_AT_NO_TRUMP: Predicates = [
    ("unblock", no_trump.unblock),
    ("keep-entry", no_trump.keep_entry),
    ("run-suit", no_trump.run_suit),
    ("run-suit", no_trump.overtake),
    ("keep-entry", no_trump.keep_way_to_partner),
    ("to-coincher", doubled.to_coincher),
    ("load", cards.load),
    ("cash", cards.cash),
    ("keep-master", plain.keep_both_masters),
    ("keep-stopper", no_trump.keep_stopper),
    *_AGAINST_A_COINCHE,
    ("play-low", cards.play_low),
    ("discard", no_trump.throw_spare),
    ("lead-to-partner", no_trump.reach_partner),
    ("take-trick", cards.take_trick),
    ("guard", cards.guard),
    ("leave-suit", cards.lead_away),
    ("lead-to-partner", cards.lead_to_partner),
    ("run-suit", no_trump.set_up_long_suit),
    ("keep-master", cards.keep_master),
    ("set-up", cards.set_up),
    ("leave-suit", cards.leave_suit),
    ("cash", cards.lead_the_master),
    ("keep-master", no_trump.keep_high_card),
    ("keep-entry", no_trump.keep_way_back),
    *_BROADLY,
    ("discard", no_trump.show_partner),
    ("discard", plain.show_strength),
    ("discard", no_trump.leave_to_partner),
]
# Where a slam hangs on the card, an idea about points would be beside the point.
_FOR_A_SLAM: Predicates = [
    ("unblock", no_trump.unblock),
    ("run-suit", no_trump.run_suit),
    ("run-suit", no_trump.overtake),
    ("take-trick", no_trump.keep_the_lead),
    ("lead-to-partner", no_trump.reach_partner),
    ("keep-master", no_trump.keep_high_card),
    ("keep-entry", no_trump.keep_entry),
    ("keep-entry", no_trump.keep_way_to_partner),
    ("discard", no_trump.throw_spare),
    ("discard", no_trump.show_partner),
    ("keep-entry", no_trump.keep_way_back),
    ("run-suit", no_trump.set_up_long_suit),
    ("lead-to-partner", no_trump.reach_partner_first),
    ("cash", plain.cash_solid_suit),
    ("lead-to-partner", plain.only_way_to_partner),
    ("discard", no_trump.leave_to_partner),
]
# One trick is enough, so what would follow it, such as an entry, counts for nothing.
_AGAINST_A_SLAM: Predicates = [
    ("take-trick", no_trump.keep_the_lead),
    ("lead-to-partner", no_trump.reach_partner),
    ("keep-stopper", no_trump.keep_stopper),
    ("discard", no_trump.throw_spare),
    ("keep-master", no_trump.keep_high_card),
    ("discard", no_trump.show_partner),
    ("discard", no_trump.throw_spare_winner),
    ("discard", plain.show_strength),
    ("discard", no_trump.leave_to_partner),
]


def card_themes_for(play: CardChoice) -> Predicates:
    """The themes that this position can have, each with a predicate, in the order in which they are tried."""
    if play.turns_on_slam:
        return _AGAINST_A_SLAM if play.is_against_slam else _FOR_A_SLAM
    return _IN_A_SUIT if play.trumps else _AT_NO_TRUMP
