"""The themes of the lead in a doubled deal. A coinche shows where the missing high cards lie."""

from manille.coach.position import LIKELY, OFTEN, SOMETIMES, USUALLY, CardChoice
from manille.coach.sentences import Idea, Odds, Sentence, sentence
from manille.game.cards import NOBODY, Card, cards_in

_ON_THE_LEFT, _OPPOSITE, _ON_THE_RIGHT = 1, 2, 3


def _coincher_sits(play: CardChoice, *places: int) -> bool:
    """Whether the player is on lead, with the coincher in one of these places."""
    return not play.trick and play.coincher != NOBODY and play.places_after(play.coincher) in places


def _placed_with_coincher(play: CardChoice, card: Card) -> Card | None:
    """The highest unseen card in this card's suit, if it beats this one and the coincher is likely to hold it."""
    if play.is_master(card):
        return None
    return higher if play.has[play.coincher][higher := play.highest_unseen(card)] > LIKELY else None


def _partner_wins(play: CardChoice) -> Sentence | None:
    return play.contrast(
        "Partner takes the trick {more}; after {choice}, {less}.",
        play.after_best.partner_wins_trick,
        play.after_choice.partner_wins_trick,
    )


def _in_suit(play: CardChoice, advice: Sentence, card: Card) -> Idea:
    """The advice, with what the ledger shows in this card's suit."""
    saved = play.saved_in_suit_of(card)
    return Idea(advice, play.taken_more(saved) or play.more_in_suit_of(card), saved)


def through_coincher(play: CardChoice) -> Idea | None:
    """Advise leading a suit in which the coincher must play his high cards before partner does."""
    card, out = play.best, play.unseen_in_suit_of(play.best)
    if not _coincher_sits(play, _ON_THE_LEFT) or play.is_same_suit or play.is_master(card):
        return None
    placed = [each for each in cards_in(out) if each.points and each > card and play.has[play.coincher][each] > USUALLY]
    # A high card that is led to its loss is the plainer fault.
    if not placed or (play.top_card == play.choice and play.gain(play.choice) > play.gap / 2):
        return None
    good, bad = play.after_best, play.after_choice
    wins = _partner_wins(play) if good.partner_wins_trick - good.partner_ruffs_trick > OFTEN else None
    wins_the_trick = wins and play.turns_on_this_trick and good.we_win_trick > bad.we_win_trick
    if not (wins_the_trick or play.turns_on_suit_of(card)) or good.they_ruff_trick > SOMETIMES:
        return None
    advice = sentence(
        "Lead {suit} through the coincher: he may well have {high}, and must play before partner.",
        high=placed[0],
        suit=card.suit,
    )
    return Idea(advice, wins) if wins_the_trick else _in_suit(play, advice, card)


def trump_through_coincher(play: CardChoice) -> Idea | None:
    """Advise a trump lead through the coincher, where it makes a trump of partner's more than it stops ruffs."""
    return through_coincher(play) if play.is_trump(play.best) and play.is_trump(play.top_card) else None


def into_coincher(play: CardChoice) -> Idea | None:
    """Advise against a lead that runs into the high card that the coinche has shown."""
    card, bad = play.choice, play.after_choice
    if not _coincher_sits(play, _ON_THE_LEFT, _ON_THE_RIGHT) or not (higher := _placed_with_coincher(play, card)):
        return None
    if bad.they_win_trick - bad.they_ruff_trick < USUALLY:
        return None
    details = {"card": card, "higher": higher, "odds": Odds(play.has[play.coincher][higher]), "suit": card.suit}
    if play.is_saved(card) and card.points > play.best.points * play.is_same_suit:
        advice = sentence("Don't lead your {card} into the coincher: he has {higher} {odds}.", **details)
        return Idea(advice, play.lost_if_played(), card)
    if play.is_same_suit or not play.turns_on_suit_of(card):
        return None
    advice = sentence("Don't open {suit} for the coincher: he has {higher} {odds}.", **details)
    return _in_suit(play, advice, card)


def to_coincher(play: CardChoice) -> Idea | None:
    """Advise leading to the high cards that partner's coinche has shown."""
    card, good = play.best, play.after_best
    if not _coincher_sits(play, _OPPOSITE) or play.is_same_suit or play.is_master(card):
        return None
    if good.partner_wins_trick - good.partner_ruffs_trick < OFTEN or not (wins := _partner_wins(play)):
        return None
    keeps_the_lead = good.we_win_trick - play.after_choice.we_win_trick > SOMETIMES
    if not (keeps_the_lead or play.turns_on_this_trick or play.turns_on_suit_of(card)):
        return None
    advice = sentence(
        "Lead {suit} to partner's coinche: he probably has {master}."
        if (higher := _placed_with_coincher(play, card))
        else "Partner's coinche promises high cards: look for them in {suit}.",
        suit=card.suit,
        master=higher,
    )
    return Idea(advice, wins)


def what_the_coinche_says(play: CardChoice) -> Sentence | None:
    """For a lead that no theme explains: the card that a coinche places, or else that it doubles a small loss."""
    if play.trick or play.coincher == NOBODY:
        return None
    for card in (play.choice, play.best) if play.coincher != play.seat else ():
        if higher := _placed_with_coincher(play, card):
            odds = Odds(play.has[play.coincher][higher])
            return sentence("Mind the coinche: the coincher has {higher} {odds}.", higher=higher, odds=odds)
    return sentence("In a coinched deal even a small loss counts double or more.")
