"""The themes of card play at no-trump, where nobody can ruff, and a deal is a race between long suits.

They look at which cards win tricks, and not at the points, so they hold for a slam as for an ordinary deal.
"""

from manille.coach.position import LIKELY, OFTEN, SOMETIMES, USUALLY, CardChoice
from manille.coach.sentences import Idea, Odds, Sentence, sentence
from manille.game.cards import PACK, SUIT_COUNT, Card, bit, cards_in, suit_cards, suit_of

_LONG = 3
# A trick holds about eight points, so these many points of the gap call for two fifths of a trick.
_POINTS_A_TRICK_SHOWN = 20
# In tricks: the least gain that shows an idea, and what a card that is no loss wins at most.
_FEWEST_TRICKS, _HARDLY_EVER = 0.04, 0.1
_A_PART = 0.25


def _is_much(play: CardChoice, tricks: float) -> bool:
    """Whether a gain of so many tricks explains much of the gap between the two cards."""
    if play.turns_on_slam:
        return tricks >= play.slam_gain / 2
    return tricks >= max(play.gap / _POINTS_A_TRICK_SHOWN, _FEWEST_TRICKS)


def _gains(play: CardChoice, cards: int) -> bool:
    """Whether the tricks that these cards gain by the best choice explain much of the gap."""
    return _is_much(play, play.tricks_gained(cards))


def _plays_a_part(play: CardChoice, cards: int) -> bool:
    """Whether these cards gain at least a quarter of the tricks that `_gains` asks for."""
    return _is_much(play, play.tricks_gained(cards) / _A_PART)


def _partner_gains(play: CardChoice, cards: int) -> bool:
    """Whether partner wins much more with these unseen cards. Against a slam, only the trick that breaks it counts."""
    if not play.is_against_slam:
        return _gains(play, cards)
    good, bad = play.after_best.wins_first, play.after_choice.wins_first
    return _is_much(play, sum(good[card] - bad[card] for card in cards_in(cards)))


def _equal_below(play: CardChoice, card: Card) -> Card | None:
    """The player's next card below this one, if no unseen card lies between the two."""
    below = max(cards_in(play.held_below(card)), default=None)
    return below if below and not play.unseen & bit(card) - bit(below) else None


def _stops_their_tricks(play: CardChoice, card: Card) -> bool:
    """Whether the opponents take many fewer tricks in this card's suit after the best choice."""
    good, bad = play.after_best.wins_for_them, play.after_choice.wins_for_them
    return _is_much(play, sum(bad[each] - good[each] for each in cards_in(play.unseen_in_suit_of(card))))


def _shown_by(play: CardChoice, advice: Sentence, cards: int) -> Idea:
    """The advice, with the one of these cards that gains most tricks by it, or else with the points of its suit."""
    card = max(cards_in(cards), key=lambda card: play.tricks_gained(bit(card)))
    wins = play.wins_a_trick(card)
    if card == play.choice and play.trick and play.after_best.wins[card] > SOMETIMES:
        wins = sentence("Kept, {card} wins a trick {odds}.", card=card, odds=Odds(play.after_best.wins[card]))
    return Idea(advice, wins or play.more_in_suit_of(card), card if play.swing(card) > 0 else None)


def _wins_lead_back(play: CardChoice) -> Sentence:
    return sentence("Kept, it wins the lead back {odds}.", odds=Odds(play.after_best.regains[play.choice]))


def _may_lose_the_lead(play: CardChoice) -> bool:
    """Whether our side takes the trick under way clearly less often after the worse card."""
    return play.after_best.we_win_trick - play.after_choice.we_win_trick >= SOMETIMES


def run_suit(play: CardChoice) -> Idea | None:
    """Advise leading the masters of a long suit, before anything else."""
    best, choice, held = play.best, play.choice, play.held_in_suit_of(play.best)
    if play.trick or not play.is_master(best) or held.bit_count() < _LONG:
        return None
    if play.is_same_suit:
        if play.is_master(choice) or not _may_lose_the_lead(play):
            return None
        advice = sentence("Run your {suit} from the top: {choice} may lose the lead.", suit=best.suit, choice=choice)
        return Idea(advice, play.wins_more())
    if _may_lose_the_lead(play):
        advice = sentence(
            "Run your {suit} while you have the lead: {choice} may lose it.", suit=best.suit, choice=choice
        )
        return Idea(advice, play.wins_more())
    if held.bit_count() <= play.held_in_suit_of(choice).bit_count():
        return None
    advice = sentence(
        "Run your long suit first: the others must discard on your {suit}, and {choice} can wait.",
        suit=best.suit,
        choice=choice,
    )
    return play.borne_out(advice)


def overtake(play: CardChoice) -> Idea | None:
    """Advise taking partner's trick from him, so as to run a long suit."""
    card, held = play.best, play.held_in_suit_of(play.best)
    if not play.partner_holds or not play.is_same_suit or play.takes_over(play.choice) or held.bit_count() < _LONG:
        return None
    if play.after_best.i_win_trick < LIKELY or not _gains(play, play.held_with(card)):
        return None
    advice = sentence("Overtake partner with {card}, and run your {suit}.", card=card, suit=card.suit)
    return _shown_by(play, advice, play.held_with(card))


def set_up_long_suit(play: CardChoice) -> Idea | None:
    """Advise giving up a trick in a long suit, so that its other cards become winners."""
    held = play.held_in_suit_of(play.best)
    if play.trick or play.is_same_suit or play.is_master(play.best) or held.bit_count() < _LONG:
        return None
    if held.bit_count() < play.held_in_suit_of(play.choice).bit_count() or not _gains(play, held):
        return None
    advice = sentence(
        "Work on your long suit: lead {suit}, so that the rest of them may become winners.", suit=play.best.suit
    )
    return _shown_by(play, advice, held)


def keep_the_lead(play: CardChoice) -> Idea | None:
    """Advise taking a sure trick in a slam, where the other card may lose one."""
    if not _may_lose_the_lead(play) or play.after_best.i_win_trick < LIKELY:
        return None
    advice = sentence(
        "Play high enough to win the trick: {card}."
        if play.trick
        else "Lead your winner, {card}, while you have the lead: {choice} may give it away."
        if play.is_master(play.best)
        else "Lead {card}: it is your best chance to keep the lead.",
        card=play.best,
        choice=play.choice,
    )
    return Idea(advice, play.wins_more())


def reach_partner(play: CardChoice) -> Idea | None:
    """Advise the lead that is likeliest to put partner in, where it is his cards that must take the tricks."""
    good, bad = play.after_best, play.after_choice
    if play.trick or play.is_same_suit or play.is_master(play.best) or not _gains(play, play.unseen):
        return None
    if not _may_lose_the_lead(play) or good.partner_wins_trick - bad.partner_wins_trick < SOMETIMES:
        return None
    advice = sentence("Put partner on lead: {suit} are your best way to his hand.", suit=play.best.suit)
    wins = play.contrast(
        "He takes the trick {more}; after {choice}, {less}.", good.partner_wins_trick, bad.partner_wins_trick
    )
    return Idea(advice, wins)


def reach_partner_first(play: CardChoice) -> Idea | None:
    """Advise leading to partner before cashing a winner, in a slam that the player's own cards can't make."""
    reaches = play.after_best.partner_wins_trick
    if play.trick or play.is_master(play.best) or not play.is_master(play.choice) or reaches < OFTEN:
        return None
    advice = sentence(
        "You can't do it without partner: lead {best} to him now, before you cash {choice}.",
        best=play.best,
        choice=play.choice,
    )
    return Idea(advice)


def unblock(play: CardChoice) -> Idea | None:
    """Advise getting a high card out of the way of partner's suit."""
    partners = play.unseen_in_suit_of(play.best)
    if not play.is_same_suit or play.best < play.choice or play.is_discard(play.best):
        return None
    if not _gains(play, partners) or not _gains(play, suit_cards(suit_of(play.best))):
        return None
    # The high card must be what would have held partner up, by winning a later trick of the suit.
    if play.after_choice.wins[play.best] < SOMETIMES or play.after_best.we_win_trick < USUALLY:
        return None
    advice = sentence(
        "Unblock: play your {card} now, so that it doesn't hold up partner's {suit}.",
        card=play.best,
        suit=play.best.suit,
    )
    return _shown_by(play, advice, partners)


def keep_entry(play: CardChoice) -> Idea | None:
    """Advise keeping the high card that gets the player back on lead, to cash another suit."""
    card, good, bad = play.choice, play.after_best, play.after_choice
    if not play.is_master(card) or good.regains[card] < OFTEN or (play.is_same_suit and play.best > card):
        return None
    others = [play.hand & suit_cards(suit) for suit in range(SUIT_COUNT) if suit != suit_of(card)]
    waiting = max(others, key=play.tricks_gained)
    # Cards that win on another player's lead need no entry.
    regained = sum(good.regains[each] - bad.regains[each] for each in cards_in(waiting))
    if not waiting or not _gains(play, waiting) or not _is_much(play, play.tricks_gained(waiting) - regained):
        return None
    sets_up = not play.trick and bit(play.best) & waiting and not play.is_master(play.best)
    if sets_up and waiting.bit_count() < _LONG:
        return None
    advice = sentence(
        "Set up your {suit} first, and keep {card} as the entry to them."
        if sets_up
        else "Keep your {card}: it is the entry to your {suit}.",
        card=card,
        suit=next(cards_in(waiting)).suit,
    )
    return _shown_by(play, advice, waiting)


def keep_way_to_partner(play: CardChoice) -> Idea | None:
    """Advise keeping a card of partner's suit, to lead to him later."""
    card, good, bad = play.choice, play.after_best, play.after_choice
    partners = play.unseen_in_suit_of(card)
    if not play.is_discard(card) or play.is_same_suit or not _gains(play, partners):
        return None
    reached = sum(good.reaches[each] - bad.reaches[each] for each in cards_in(partners))
    if not _is_much(play, reached) or reached < play.tricks_gained(play.held_in_suit_of(card)):
        return None
    advice = sentence(
        "Throw {best}, and keep {card}: it is your way to partner's {suit}.", best=play.best, card=card, suit=card.suit
    )
    return _shown_by(play, advice, partners)


def keep_way_back(play: CardChoice) -> Idea | None:
    """Advise against cashing a master early, which leaves the player no way to regain the lead."""
    card = play.choice
    if play.trick or play.is_same_suit or not play.is_master(card) or play.after_best.regains[card] < USUALLY:
        return None
    if not play.turns_on_slam and not _gains(play, PACK):
        return None
    return Idea(
        sentence("Don't cash your {card} yet: it is your way back to the lead.", card=card), _wins_lead_back(play)
    )


def keep_stopper(play: CardChoice) -> Idea | None:
    """Advise keeping the card that stops the opponents from running a suit, and the small ones that guard it."""
    card, good, held = play.choice, play.after_best, play.held_in_suit_of(play.choice)
    # A suit in which he holds far more cards than are still out is not theirs to run.
    if not _stops_their_tricks(play, card) or held.bit_count() > play.unseen_in_suit_of(card).bit_count() + 1:
        return None
    stopper = max(cards_in(held), key=lambda each: good.regains[each] - play.after_choice.regains[each])
    if not play.trick:
        if play.is_same_suit or not play.is_master(card) or good.regains[card] < USUALLY:
            return None
        advice = sentence("Don't cash your {card} yet: it is your stopper in {suit}.", card=card, suit=card.suit)
        return Idea(advice, _wins_lead_back(play))
    if not _gains(play, held) or (play.is_same_suit and play.best > card) or play.takes_over(card):
        return None
    if not _is_much(play, (good.regains[stopper] - play.after_choice.regains[stopper]) / _A_PART):
        return None
    if stopper > card and play.needs_its_guards(stopper) and not play.is_same_suit:
        advice = sentence(
            "Throw {best}, and keep {small} to guard your {card}: it may stop their {suit}.",
            best=play.best,
            small=card,
            card=stopper,
            suit=card.suit,
        )
        return _shown_by(play, advice, bit(stopper))
    if stopper != card:
        return None
    advice = sentence(
        "Play {best}, and keep your {card}: it stops their {suit}."
        if play.is_master(card) and good.wins[card] > LIKELY
        else "Play {best}, and keep your {card}: it may stop their {suit}.",
        best=play.best,
        card=card,
        suit=card.suit,
    )
    return _shown_by(play, advice, bit(card))


def keep_high_card(play: CardChoice) -> Idea | None:
    """Advise playing the lower card of a suit, so that the higher can win a trick of its own."""
    card = play.choice
    if not play.is_same_suit or play.best > card or play.is_discard(card):
        return None
    if play.after_choice.i_win_trick > USUALLY or not _plays_a_part(play, bit(card)):
        return None
    advice = sentence("Play low, and keep your {card}: it may win a trick of its own.", card=card)
    return _shown_by(play, advice, bit(card))


def show_partner(play: CardChoice) -> Idea | None:
    """Advise throwing the top of a run, which tells partner that he can let that suit go."""
    best = play.best
    if not play.is_discard(best) or not best.points or (play.is_same_suit and best < play.choice):
        return None
    elsewhere = play.unseen & ~suit_cards(suit_of(best))
    if not (second := _equal_below(play, best)) or not _partner_gains(play, elsewhere):
        return None
    advice = sentence(
        "Throw {best}: your {card} is as good, and it helps partner to keep the right suit.",
        best=best,
        card=second,
    )
    return _shown_by(play, advice, elsewhere)


def throw_spare(play: CardChoice) -> Idea | None:
    """Advise throwing a card that will win no trick, and keeping the suit that may."""
    best, card, held = play.best, play.choice, play.held_in_suit_of(play.choice)
    if not play.is_discard(card) or (play.is_same_suit and best > card) or not _gains(play, held):
        return None
    if play.is_master(card) and play.after_best.wins[card] > SOMETIMES:
        advice = sentence("Don't throw a winner: keep your {card}, and throw {best}.", card=card, best=best)
        return _shown_by(play, advice, bit(card))
    high = max(cards_in(held), key=lambda each: play.tricks_gained(bit(each)))
    if high > card and high.points and play.needs_its_guards(high) and not play.is_same_suit:
        return _shown_by(play, sentence("Keep {small} to guard your {card}.", small=card, card=high), bit(high))
    advice = sentence(
        "Throw the lower card, {best}, and keep {card}, which may win a trick."
        if play.is_same_suit
        else "Throw {best}, which will hardly ever win a trick, and keep your {suit}, which may."
        if play.after_choice.wins[best] < _HARDLY_EVER
        else "You can spare {best} more easily than {card}: your {suit} are likelier to win a trick.",
        best=best,
        card=card,
        suit=card.suit,
    )
    return _shown_by(play, advice, held)


def throw_spare_winner(play: CardChoice) -> Idea | None:
    """Advise throwing one of two equal winners against a slam, which a single trick breaks."""
    best = play.best
    if not play.is_discard(best) or play.is_same_suit or not play.is_master(best) or not _equal_below(play, best):
        return None
    if not _plays_a_part(play, suit_cards(suit_of(play.choice))):
        return None
    advice = sentence(
        "You need only one winner in {suit}: throw {best}, and keep your {other}.",
        suit=best.suit,
        best=best,
        other=play.choice.suit,
    )
    return Idea(advice)


def leave_to_partner(play: CardChoice) -> Idea | None:
    """Advise throwing a card that is no loss, where the gain is in what partner then keeps."""
    best = play.best
    if not play.is_discard(best) or play.is_same_suit or not _partner_gains(play, play.unseen):
        return None
    advice = sentence(
        "Throw {best}, which will hardly ever win a trick: it helps partner to keep the right suit."
        if play.after_choice.wins[best] < _HARDLY_EVER
        else "Give up {suit}, and throw {best}: it helps partner to keep the right suit.",
        best=best,
        suit=best.suit,
    )
    return _shown_by(play, advice, play.unseen)


def for_the_slam(play: CardChoice, idea: Idea) -> Idea:
    """The same advice, borne out by the chance of the slam, since the points hardly count beside that."""
    good, bad = play.slams
    if play.is_against_slam:
        aim = sentence("One trick breaks their slam.")
        made = play.contrast("After {choice} they take all eight {more}; after {best}, {less}.", bad, good)
        slight = sentence("That breaks it a little more often.")
    else:
        aim = sentence("You need every trick.")
        made = play.contrast("After {best} your side takes all eight {more}; after {choice}, {less}.", good, bad)
        slight = sentence("That makes the slam a little likelier.")
    return Idea(idea.advice, made or slight).after(aim)
