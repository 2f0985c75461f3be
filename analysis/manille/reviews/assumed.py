"""Who is assumed to sit at each deal of a review: people by their names, and others by their seats."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from manille.deals.call_table import RecordedCall
from manille.deals.table import RecordedDeal
from manille.game.cards import SOUTH
from manille.game.players import Player, Seating
from manille.notation.seating import (
    PlayerLike,
    PlayersLike,
    pairs_in,
    read_player,
    read_seats,
    refuse_bots,
    refuse_slow,
    seating_to_analyse,
)
from manille.text.errors import SettingError
from manille.text.language import say
from manille.text.notices import notify
from manille.text.reading import folded, reads


@dataclass(frozen=True)
class AssumedPlayers:
    """The players that a user gave to a review. A name goes round the table with its owner, and outranks a seat."""

    usual: Player
    by_seat: Sequence[tuple[str, PlayerLike]]
    by_name: Mapping[str, Player]  # in folded letters

    def at(self, record: RecordedDeal | RecordedCall, own_seat: int = SOUTH) -> Seating:
        """Who sits at a deal or a call, with words such as `partner` as they are meant from `own_seat`."""
        seating = seating_to_analyse(self.usual, self.by_seat, own_seat)
        if not record.players:
            return seating
        seats = zip(record.players, seating, strict=True)
        return Seating(*(self.by_name.get(folded(name), usual) for name, usual in seats))


def read_assumed(
    players: PlayersLike, usual: Player, rows: Iterable[RecordedDeal | RecordedCall | str]
) -> AssumedPlayers | None:
    """Who is to sit at these deals, or None if a play model's name says it all.

    A file of players may hold people who were not there. Any other unknown name is refused as a slip.
    """
    if not (pairs := pairs_in(players)) and Seating.of(usual).is_plain:
        return None
    names = {folded(name) for row in rows if not isinstance(row, str) for name in row.players or ()}
    by_name, by_seat, absent = {}, [], []
    for word, written in pairs:
        player = read_player(written, usual)
        if folded(str(word)) in names:
            by_name[folded(str(word))] = player
        elif reads(lambda seat: read_seats(seat, SOUTH), word):
            by_seat.append((word, player))
        elif player.name == word:
            absent.append(word)
        else:
            raise SettingError("'{word:.40}' is neither a seat nor a player in these deals.", word=str(word))
    if absent:
        notify(say("Not in these deals: {names}.", names=", ".join(absent)))
    refuse_bots(by_name.values())
    refuse_slow([*seating_to_analyse(usual, by_seat), *by_name.values()])
    return AssumedPlayers(usual, by_seat, by_name)
