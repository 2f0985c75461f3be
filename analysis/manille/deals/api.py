"""The rules of the game, as functions."""

from manille.display.caller import public
from manille.game.cards import NO_TRUMP, SEATS, Card, cards_in, mask_of
from manille.game.rules import DEFAULT_PRESET
from manille.game.score import check_result, declarers_score
from manille.game.trick import playable
from manille.notation.calls import CallsLike, read_auction, read_contract
from manille.notation.cards import CardsLike, all_named, read_hand_and_play
from manille.storage.rules_file import RulesLike, read_rules
from manille.text.errors import IllegalError


@public
def legal_cards(
    hand: CardsLike, trick: CardsLike, trump: str, *, rules: RulesLike = DEFAULT_PRESET, lang: str = "en"
) -> list[Card]:
    """The cards of `hand` that may be played. `trick` is the cards on the table, in order."""
    recalled, played = read_hand_and_play(hand, trick, lang)
    on_table = all_named(played)
    held = recalled.lowest(elsewhere=mask_of(on_table))
    if len(on_table) >= len(SEATS):
        raise IllegalError("A trick under way has 0 to 3 cards, but this one has {count}.", count=len(on_table))
    if both := held & mask_of(on_table):
        raise IllegalError("{card} is both in the hand and in the trick.", card=next(cards_in(both)))
    return list(cards_in(playable(held, on_table, read_contract(trump), read_rules(rules))))


def deal_score(points: int, tricks: int, after: CallsLike, *, rules: RulesLike = DEFAULT_PRESET) -> int:
    """The deal's signed score for the declarers, from their points and tricks."""
    auction = read_auction(after, read_rules(rules)).finished()
    result = check_result(auction.rules, points, tricks)
    return declarers_score(auction.rules, *result, auction.contract == NO_TRUMP, auction.doublings)
