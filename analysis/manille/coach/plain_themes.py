"""The themes that a plain fact of the position names, even where the ledger's gain is spread over several cards.

The ledger need not turn on the fact, but it must not contradict it.
"""

from manille.coach.position import NEARLY_ALWAYS, OFTEN, SOMETIMES, USUALLY, CardChoice
from manille.coach.sentences import Idea, Odds, sentence
from manille.game.cards import bit, cards_in

# Differences in a chance, or in a number of tricks.
_A_LITTLE, _CLEARLY = 0.04, 0.1


def spare_partners_master(play: CardChoice) -> Idea | None:
    """Advise against ruffing a trick that partner holds with a master."""
    if not play.partner_holds or not play.is_ruff(play.choice) or play.is_trump(play.best):
        return None
    card = play.trick[-2]
    if play.is_trump(card) or not play.is_master(card):
        return None
    if play.after_choice.we_win_trick - play.after_best.we_win_trick > _CLEARLY:
        return None
    advice = sentence(
        "Don't ruff partner's master, {card}: play {best}, and keep your trump.", card=card, best=play.best
    )
    return play.borne_out(advice)


def keep_both_masters(play: CardChoice) -> Idea | None:
    """Advise throwing the second master of one suit, and not the only master of another."""
    best, card = play.best, play.choice
    if play.is_same_suit or not all(play.is_discard(each) and play.is_master(each) for each in (best, card)):
        return None
    other = max(filter(play.is_master, cards_in(play.held_with(best))), default=None)
    if not other or any(map(play.is_master, cards_in(play.held_with(card)))) or play.after_best.wins[card] < _A_LITTLE:
        return None
    advice = sentence(
        "Keep a master in each suit: your {card} already holds {suit}, so throw {best}.",
        card=other,
        suit=best.suit,
        best=best,
    )
    return play.borne_out(advice)


def cash_before_ruff(play: CardChoice) -> Idea | None:
    """Advise against leading from under a master, which is then ruffed on a later round."""
    good, bad = play.after_best, play.after_choice
    if play.trick or play.is_same_suit or play.is_master(play.choice):
        return None
    high = play.most_saved(play.held_with(play.choice))
    if not high or not play.is_master(high) or bad.ruffed[high] - good.ruffed[high] < SOMETIMES:
        return None
    advice = sentence(
        "Cash your masters before they are ruffed: {best} now, and {card} before any lower card of its suit."
        if play.is_master(play.best) and not play.is_trump(play.best)
        else "Don't lead {choice} from under your {card}: a master must win the first round, before they can ruff.",
        best=play.best,
        choice=play.choice,
        card=high,
    )
    return play.borne_out(advice, high)


def ruff_with_weak_trump(play: CardChoice) -> Idea | None:
    """Advise getting rid of a single card, so as to ruff with a trump that they would otherwise draw."""
    card = play.top_card
    if not bit(card) & play.hand & play.trumps or play.is_master(card) or not play.is_saved(card):
        return None
    if play.is_trump(play.best) or play.is_trump(play.choice) or play.held_with(play.best):
        return None
    if play.after_best.own_ruffs - play.after_choice.own_ruffs < SOMETIMES:
        return None
    advice = sentence("Get rid of {best}, so that you can make your {card} by a ruff.", best=play.best, card=card)
    return play.borne_out(advice, card)


def give_nothing(play: CardChoice) -> Idea | None:
    """Advise giving a lost trick the card with fewer points."""
    card, best = play.choice, play.best
    if not play.trick or card.points <= best.points or play.after_choice.they_win_trick < SOMETIMES:
        return None
    if play.swing(card) < _A_LITTLE or play.after_best.we_win_trick - play.after_choice.we_win_trick > SOMETIMES:
        return None
    is_lost = play.after_choice.they_win_trick > NEARLY_ALWAYS
    advice = sentence(
        "This trick is theirs: play {best}, and keep your {card}, which is now master."
        if is_lost and play.has_become_master(card)
        else "Don't feed their trick: play {best}, and keep your {card}."
        if is_lost
        else "This trick isn't safe: play {best}, and keep your {card}.",
        best=best,
        card=card,
    )
    return Idea(advice, lost, card) if (lost := play.lost_if_played()) else play.borne_out(advice)


def force_with_master(play: CardChoice) -> Idea | None:
    """Advise leading a master that the opponents can only take with a trump."""
    ruffed = play.after_best.they_ruff_trick
    if play.trick or not play.is_master(play.best) or play.is_master(play.choice) or ruffed < USUALLY:
        return None
    return play.borne_out(sentence("Lead your master, {card}: they must spend a trump to take it.", card=play.best))


def promote(play: CardChoice) -> Idea | None:
    """Advise giving a card up to a higher one, so that a lower card of the player's wins a trick."""
    best, good = play.best, play.after_best
    if play.is_master(best) or not play.takes_over(best) or good.they_win_trick - good.they_ruff_trick < USUALLY:
        return None
    card = max(cards_in(play.held_below(best)), key=lambda each: good.wins[each], default=None)
    if not card or min(play.tricks_gained(bit(card)), play.tricks_gained(play.held_in_suit_of(best))) < _CLEARLY:
        return None
    advice = sentence("Play {best} to force out a higher card: that promotes your {card}.", best=best, card=card)
    return Idea(advice, play.wins_a_trick(card))


def keep_off_ruff(play: CardChoice) -> Idea | None:
    """Advise against a lead that gives the opponents a ruff which they would not get otherwise."""
    good, bad = play.after_best, play.after_choice
    if play.trick or play.is_same_suit or bad.they_ruff_trick - good.they_ruff_trick < SOMETIMES:
        return None
    if bad.their_ruffs - good.their_ruffs < _CLEARLY:
        return None
    advice = sentence("Don't lead {suit}, which they can ruff.", suit=play.choice.suit)
    return Idea(advice, sentence("They ruff your {card} {odds}.", card=play.choice, odds=Odds(bad.they_ruff_trick)))


def only_way_to_partner(play: CardChoice) -> Idea | None:
    """Advise a lead that partner may win, where the other one is sure to lose the trick."""
    reaches = play.after_best.partner_wins_trick
    if play.trick or play.is_same_suit or play.after_choice.we_win_trick > _A_LITTLE / 4 or reaches < _A_LITTLE:
        return None
    advice = sentence("Lead {suit}: {choice} cannot reach partner.", suit=play.best.suit, choice=play.choice)
    return Idea(advice, sentence("Partner takes the trick {odds}.", odds=Odds(reaches)))


def build_partners_suit(play: CardChoice) -> Idea | None:
    """Advise leading a suit in which partner's high cards then win more tricks."""
    card, partners = play.best, play.unseen_in_suit_of(play.best)
    if play.trick or play.is_same_suit or play.is_master(card) or play.after_best.partner_wins_trick < OFTEN:
        return None
    if play.tricks_gained(partners) < _CLEARLY or not (points := play.more_in_suit_of(card)):
        return None
    return Idea(
        sentence("Lead {best} towards partner: it helps him to make his high {suit}.", best=card, suit=card.suit),
        points,
    )


def show_strength(play: CardChoice) -> Idea | None:
    """Advise throwing the higher of two masters, which tells partner who holds the suit."""
    best = play.best
    if not play.is_discard(best) or not play.is_same_suit or best < play.choice:
        return None
    second = max(filter(play.is_master, cards_in(play.held_below(best))), default=None)
    if not second or not (play.turns_on_slam or play.tricks_gained(play.held_in_suit_of(best)) > _CLEARLY):
        return None
    advice = sentence("Throw {best}: your {card} is as good, and it shows partner your suit.", best=best, card=second)
    return play.borne_out(advice)


def cash_solid_suit(play: CardChoice) -> Idea | None:
    """Advise cashing a suit of masters before the one master that protects a weak suit."""
    best, card = play.best, play.choice
    if play.trick or not play.held_with(best) or not all(map(play.is_master, cards_in(play.held_in_suit_of(best)))):
        return None
    if not play.is_master(card) or all(map(play.is_master, cards_in(play.held_with(card)))):
        return None
    advice = sentence(
        "Cash your {suit} first, which are all masters: {card} keeps control of {other}.",
        suit=best.suit,
        card=card,
        other=card.suit,
    )
    return play.borne_out(advice)
