"""The themes of card play. Each is a predicate on the position and the ledger, and gives its sentences if it holds.

A theme must be what the ledger shows, and not only what the position looks like.
"""

from manille.coach.position import LIKELY, NEARLY_ALWAYS, OFTEN, SOMETIMES, SURELY, USUALLY, CardChoice
from manille.coach.sentences import About, Idea, Odds, Points, Sentence, sentence
from manille.game.cards import CONTRACTS, MANILLE, SUITS, Card, bit, cards_in, rank_of, suit_cards, suit_of
from manille.text.language import marked

# Differences in the number of ruffs in a deal.
_ANY_MORE_RUFFS, _MORE_RUFFS, _MANY_MORE_RUFFS = 0.05, 0.15, 0.3
# An average number of trumps that most likely means none.
_NO_TRUMPS = 0.2
# A card with no more points than a queen is cheap to lose.
_CHEAP = 2
_LONG = 4
# How many more points a kept card must bring in.
_RICHER = 1.5
# The least chance of a trick that is worth playing for, and the least gain in it that is worth a word.
_A_HOPE, _A_LATE_TRICK = 0.3, 0.03
# What happens more often than this is said to happen.
_SAFE = 0.96


def _spoils_its_suit(play: CardChoice) -> bool:
    """Whether the worse lead runs into a higher card, or breaks up a tenace."""
    runs_into = play.top_card == play.choice and play.after_choice.they_win_trick > OFTEN
    return runs_into or (not play.partner_named and bool(_rest_of_tenace(play)))


def _rest_of_tenace(play: CardChoice) -> Card | None:
    """The lower card of a tenace that the worse choice heads, or None.

    A tenace is a master and the player's next card below it, with just one unseen card between them, worth points.
    """
    if not play.is_master(play.choice) or not (below := play.held_below(play.choice)):
        return None
    second = max(cards_in(below))
    between = list(cards_in(play.unseen_above(second)))
    return second if len(between) == 1 and between[0].points else None


def _voids(play: CardChoice) -> list[int]:
    """The suits in which the player has no card."""
    return [suit for suit in range(len(SUITS)) if not play.hand & suit_cards(suit)]


def draw_trumps(play: CardChoice) -> Idea | None:
    """Advise leading trumps before the opponents can ruff."""
    good, bad, best, choice = play.after_best, play.after_choice, play.best, play.choice
    if play.trick or not play.is_trump(best) or not play.unseen & play.trumps:
        return None
    if play.is_trump(choice):
        if not play.is_master(best) or play.is_master(choice) or not (wins := play.wins_more()):
            return None
        return Idea(
            sentence("Draw trumps from the top: your {card} wins the round, and keeps the lead.", card=best), wins
        )
    if play.is_saved(choice) and bad.they_ruff_trick > max(SOMETIMES, bad.they_win_trick / 2):
        ruffed = sentence(
            "Your {card} is master, but led now it is ruffed {odds}."
            if play.is_master(choice)
            else "Led now, your {card} is ruffed {odds}.",
            card=choice,
            odds=Odds(bad.they_ruff_trick),
        )
        return Idea(sentence("Draw trumps first."), ruffed, choice)
    has_the_trumps = play.partner_named or (play.hand & play.trumps).bit_count() >= _LONG
    is_plain = has_the_trumps and not play.turns_on_suit_of(choice)
    if bad.their_ruffs - good.their_ruffs < (_ANY_MORE_RUFFS if is_plain else _MORE_RUFFS):
        return None
    # A side with few trumps draws none. And if the ledger turns on the suit that was led, the fault lies there.
    has_too_few = play.our_trumps < play.their_trumps - 1 and not play.is_master(best)
    if has_too_few or (play.top_card.suit == choice.suit and _spoils_its_suit(play)):
        return None
    can_draw = good.they_ruff_later < LIKELY or any(map(play.is_master, cards_in(play.hand & play.trumps)))
    advice = sentence(
        "Lead trumps: each round leaves them fewer to ruff your side's winners with."
        if not can_draw and not play.partner_named
        else "Draw trumps first, before they can ruff."
        if not play.partner_named
        else "Partner named {suit}: lead trumps, so that they have fewer left to ruff with."
        if not can_draw
        else "Partner named {suit}: lead trumps, and help him to draw theirs before they ruff."
        if play.is_master(best)
        else "Partner named {suit}: lead him a trump. He can draw theirs before they ruff."
        if play.held_with(best)
        else "Partner named {suit}: lead him your trump. He can draw theirs before they ruff.",
        suit=CONTRACTS[play.contract],
    )
    ruffs = play.contrast(
        "After {choice} they get a ruff {more}; after {best}, {less}.", bad.they_ruff_later, good.they_ruff_later
    )
    return Idea(advice, ruffs) if ruffs else play.borne_out(advice)


def give_a_ruff(play: CardChoice) -> Idea | None:
    """Advise leading a suit that partner can ruff."""
    good, bad = play.after_best, play.after_choice
    if play.trick or good.partner_ruffs_trick - bad.partner_ruffs_trick < SOMETIMES:
        return None
    # Where the opponents mostly ruff it, the lead is no gift to partner.
    if good.they_ruff_trick > USUALLY:
        return None
    if not play.turns_on_this_trick and good.partners_ruffs - bad.partners_ruffs < _MANY_MORE_RUFFS:
        return None
    ruffs = sentence("He ruffs that suit {odds}.", odds=Odds(good.partner_ruffs_trick))
    advice = sentence(
        "Lead low: if they beat it, partner must ruff."
        if play.is_same_suit and play.best < play.choice
        else "Give partner a ruff: lead {suit}.",
        suit=play.best.suit,
    )
    return Idea(advice, ruffs)


def load(play: CardChoice) -> Idea | None:
    """Advise putting points on a trick that partner takes."""
    good, card = play.after_best, play.best
    if not card.points or good.partner_wins_trick < max(USUALLY, good.we_win_trick - SOMETIMES):
        return None
    if play.is_same_suit and card < play.choice:
        return None
    # Where the other card would load more, and this one is seldom lost, the point is to keep the other.
    if play.choice.points > card.points and play.swing(card) < _A_HOPE:
        return None
    if not (play.trick or play.is_same_suit or play.after_choice.partner_wins_trick > USUALLY):
        return None
    if not play.trick:
        advice = sentence(
            "Lead your {card}: partner takes the trick {odds}, and then its points are yours.",
            odds=Odds(good.partner_wins_trick),
            card=card,
        )
    elif good.partner_wins_trick < SURELY or not play.partner_holds:
        odds = Odds(good.partner_wins_trick)
        advice = sentence("Partner takes this trick {odds}: give him your {card}.", odds=odds, card=card)
    elif play.is_ruff(play.trick[-2]):
        advice = sentence("Partner's ruff has won the trick: give him your {card}.", card=card)
    else:
        advice = sentence("Partner has won the trick: give him your {card}.", card=card)
    if play.is_saved(card):
        return Idea(advice, play.lost_if_kept(), card)
    if other := play.saved_by_touching():
        return play.borne_out(advice, other)
    # With several high cards to lose, the gain is spread over all of them.
    is_plain_load = play.partner_holds and card.points > play.choice.points and play.turns_on_this_trick
    gain = sum(map(play.gain, cards_in(play.hand)))
    return (
        Idea(advice, play.lost_if_kept(), card)
        if is_plain_load and play.swing(card) > 0 and gain > play.gap / 3
        else None
    )


def _wins_this_trick(play: CardChoice) -> bool:
    """Whether the best card wins the trick under way clearly more often, and that makes much of the gap."""
    return play.turns_on_this_trick and play.after_best.we_win_trick - play.after_choice.we_win_trick >= SOMETIMES


def cash(play: CardChoice) -> Idea | None:
    """Advise taking a trick with a high card now, since it would be lost if kept."""
    card = play.best
    # With a higher card of the suit as the other choice, the point is to keep that one.
    if play.after_best.i_win_trick < USUALLY or (play.is_same_suit and card < play.choice):
        return None
    # A card that is seldom lost is played now to win this trick, and not to save it.
    if play.after_choice.lost[card] < (LIKELY if play.partner_holds else OFTEN) and _wins_this_trick(play):
        return None
    advice = sentence(
        "Ruff with your {card} while it can win a trick."
        if play.is_ruff(card)
        else "Take your manille now."
        if rank_of(card) == MANILLE and play.trick
        else "Cash your {card} while you can.",
        card=card,
    )
    if play.is_saved(card):
        return Idea(advice, play.lost_if_kept(), card)
    return play.borne_out(advice, other) if (other := play.saved_by_touching()) else None


def lead_the_master(play: CardChoice) -> Idea | None:
    """Advise leading a suit's master, and not a lower card of it."""
    if play.trick or not play.is_same_suit or not play.is_master(play.best) or play.is_master(play.choice):
        return None
    if play.after_best.i_win_trick - play.after_choice.i_win_trick < SOMETIMES:
        return None
    return play.borne_out(sentence("Lead your master, {card}, and not a lower card of the suit.", card=play.best))


def avoid_ruff(play: CardChoice) -> Idea | None:
    """Advise against leading a suit that the opponents can ruff."""
    card, ruffed = play.choice, play.after_choice.they_ruff_trick
    more_often = ruffed - play.after_best.they_ruff_trick
    if play.trick or more_often < SOMETIMES:
        return None
    # The ruff must cost something: the card led, or the trick.
    if not play.is_saved(card) and not (more_often >= OFTEN and play.turns_on_this_trick):
        return None
    advice = sentence("Don't lead {suit}, which they can ruff.", suit=card.suit)
    return Idea(advice, sentence("They ruff your {card} {odds}.", card=card, odds=Odds(ruffed)), card)


def _why_it_is_lost(play: CardChoice) -> Sentence | None:
    """A sentence on how the worse card would be lost to this trick, and what to play instead."""
    card, best, bad = play.choice, play.best, play.after_choice
    is_ruffed, is_open = bad.they_ruff_trick > bad.they_win_trick / 2, bad.they_win_trick < NEARLY_ALWAYS
    higher = None if play.is_master(card) else play.highest_unseen(card)
    if not play.trick and play.is_same_suit and best > card:
        return None
    if not play.trick and is_ruffed:
        message = marked(
            "Don't lead your {card} into a ruff."
            if not play.is_same_suit
            else "They may ruff this suit: lead {best}, and keep your {card}."
            if is_open
            else "They will ruff this suit: let them have {best}, and keep your {card}."
        )
    elif not play.trick:
        if not higher or (best.points >= card.points and not play.is_master(best) and not play.is_trump(best)):
            return None
        message = marked(
            "Don't lead your {card} while {higher} is still out."
            if play.unseen_above(card).bit_count() == 1
            else "Don't lead your {card} while higher cards are out."
        )
    elif best.points >= card.points:
        if play.after_best.we_win_trick - bad.we_win_trick > SOMETIMES:
            return None
        has_an_equal = any(map(play.is_master, cards_in(play.held_with(best)))) and play.is_master(best)
        message = marked(
            "You can spare {best}, since you have another master in its suit: keep your {card}."
            if has_an_equal
            else "Give up {best}, and keep the card that can still be saved: {card}."
        )
    elif play.is_ruff(card) and play.is_ruff(best):
        message = marked(
            "They may over-ruff: ruff with {best}, and keep your {card}."
            if is_open
            else "They will over-ruff: let them have {best}, and keep your {card}."
        )
    elif is_open and is_ruffed:
        message = marked("They may ruff this trick: play {best}, and keep your {card}.")
    elif is_open and higher and play.takes_over(card):
        message = marked("{higher} may be behind you: play {best}, and keep your {card}.")
    elif bad.they_win_trick < LIKELY:
        message = marked("This trick isn't safe: play {best}, and keep your {card}.")
    elif not is_open and play.has_become_master(card) and play.after_best.taken[card] > USUALLY:
        message = marked("This trick is theirs: play {best}, and keep your {card}, which is now master.")
    else:
        message = marked("Don't feed their trick: play {best}, and keep your {card}.")
    return sentence(message, best=best, card=card, higher=higher)


def play_low(play: CardChoice) -> Idea | None:
    """Advise keeping a card that would only go to the opponents' trick."""
    card, good, bad = play.choice, play.after_best, play.after_choice
    if not play.is_saved(card) or bad.they_win_trick < (SOMETIMES if play.is_discard(card) else OFTEN):
        return None
    # The loss of a cheap card must itself be much of the gap.
    if card.points <= _CHEAP and play.gain(card) < play.gap / 4 and not play.is_master(card):
        return None
    # Where the best card does much more for this trick, that is the point.
    if good.we_win_trick - bad.we_win_trick > OFTEN and play.trick:
        return None
    if not (advice := _why_it_is_lost(play)):
        return None
    return Idea(advice, play.lost_if_played(), card)


def guard(play: CardChoice) -> Idea | None:
    """Advise against throwing the small card that protects a high one."""
    small = play.choice
    if not play.is_discard(small) or not play.is_discard(play.best) or play.is_same_suit or play.is_master(small):
        return None
    if (high := play.most_saved(play.held_above(small))) and play.needs_its_guards(high):
        return play.borne_out(sentence("Keep {small} to guard your {card}.", small=small, card=high), high)
    if not (saved := play.saved_in_suit_of(small)) and not play.turns_on_suit_of(small):
        return None
    high = max(cards_in(held := play.held_in_suit_of(small)))
    may_win = play.tricks_gained(held) > _A_LATE_TRICK
    is_guard = bool(high.points) and high != small and play.needs_its_guards(high) and (may_win or play.gain(high) > 0)
    if not is_guard and not may_win:
        return None
    advice = sentence(
        "Throw {best}: your {card} needs {small} to guard it."
        if is_guard
        else "Throw {best}, and keep your {suit}: they may win a late trick.",
        best=play.best,
        small=small,
        card=high,
        suit=small.suit,
    )
    return play.borne_out(advice, saved)


def lead_to_partner(play: CardChoice) -> Idea | None:
    """Advise leading a suit in which partner takes the trick."""
    if play.trick or play.is_same_suit or not play.turns_on_this_trick:
        return None
    wins = play.contrast(
        "He takes the trick {more}; after {choice}, {less}.",
        play.after_best.partner_wins_trick,
        play.after_choice.partner_wins_trick,
    )
    good, suit = play.after_best, play.best.suit
    if not wins or good.we_win_trick <= play.after_choice.we_win_trick or good.partner_wins_trick < _A_HOPE:
        return None
    if good.partner_ruffs_trick > good.partner_wins_trick / 2:
        return Idea(sentence("Lead {suit}, which partner may ruff.", suit=suit), wins)
    if play.is_master(play.best):
        return None
    advice = sentence(
        "Lead {suit} to partner: he probably has {master}."
        if play.partner_has[master := play.highest_unseen(play.best)] > LIKELY
        else "Your best hope is that partner has {master}: lead {suit}.",
        suit=suit,
        master=master,
    )
    return Idea(advice, wins)


def force_ruff(play: CardChoice) -> Idea | None:
    """Advise leading a card that makes the opponents spend a trump."""
    ruffed, card = play.after_best.they_ruff_trick, play.best
    if play.trick or ruffed < USUALLY or ruffed - play.after_choice.they_ruff_trick < SOMETIMES:
        return None
    if not (saved := play.most_saved(play.trumps)) and card.points > _CHEAP:
        return None
    advice = sentence("Make them spend a trump: lead {card}, which they ruff {odds}.", card=card, odds=Odds(ruffed))
    return play.borne_out(advice, saved)


def keep_trumps(play: CardChoice) -> Idea | None:
    """Advise against leading or spending a trump that is needed for ruffing."""
    good, bad = play.after_best, play.after_choice
    if not play.is_trump(play.choice) or play.is_trump(play.best):
        return None
    if play.trick:
        return play.borne_out(
            sentence(
                "Let this trick go: your trump is worth more later."
                if bad.we_win_trick - good.we_win_trick > SOMETIMES
                else "Keep your trump: it is wasted on this trick."
                if good.we_win_trick < USUALLY
                else "Don't spend a trump on partner's trick."
            )
        )
    if play.their_trumps < _NO_TRUMPS:
        return play.borne_out(
            sentence(
                "They probably have no trumps left, so you would only draw partner's. Keep yours for ruffing."
                if play.unseen & play.trumps
                else "There are no trumps left to draw. Keep yours for ruffing."
            )
        )
    mine, partners = good.own_ruffs - bad.own_ruffs, good.partners_ruffs - bad.partners_ruffs
    if mine + partners < _MANY_MORE_RUFFS or (_rest_of_tenace(play) and play.saved_in_suit_of(play.choice)):
        return None
    void = max(
        _voids(play),
        key=lambda suit: sum(card.points for card in cards_in(play.unseen & suit_cards(suit))),
        default=None,
    )
    advice = sentence(
        "Don't lead trumps: partner needs his for ruffing."
        if partners > 2 * mine
        else "Don't lead trumps: you will need yours for ruffing."
        if void is None
        else "Don't lead trumps: keep yours to ruff {suit}.",
        suit=SUITS[void or 0],
    )
    ruffs = play.contrast(
        "After {best} your side gets a ruff {more}; after {choice}, {less}.", good.we_ruff_later, bad.we_ruff_later
    )
    return Idea(advice, ruffs) if ruffs else play.borne_out(advice)


def take_trick(play: CardChoice) -> Idea | None:
    """Advise playing a card that wins the trick under way."""
    good, bad = play.after_best, play.after_choice
    if good.i_win_trick - bad.i_win_trick < SOMETIMES:
        return None
    if _wins_this_trick(play):
        advice = sentence(
            "Lead your winner, {card}, while you have the lead: {choice} may give it away."
            if not play.trick and play.is_master(play.best) and good.i_win_trick > LIKELY
            else "Lead {card}: it is your best chance to keep the lead."
            if not play.trick
            else "Ruff: don't count on partner for this trick."
            if play.is_ruff(play.best) and not play.is_same_suit
            else "Ruff high, with {card}: a small trump may be over-ruffed."
            if play.is_ruff(play.best)
            else "Partner's card may be beaten: go up with your {card}."
            if play.partner_holds
            else "Play high enough to win the trick: {card}."
            if good.i_win_trick > LIKELY
            else "Play high: {card} has a chance to win the trick.",
            card=play.best,
            choice=play.choice,
        )
        return Idea(advice, play.wins_more())
    if play.trick and min(good.i_win_trick, bad.partner_wins_trick) > USUALLY:
        return play.borne_out(sentence("Take this trick yourself: your side does better with you on lead."))
    return None


def keep_master(play: CardChoice) -> Idea | None:
    """Advise keeping a high card for a later and richer trick."""
    card, best, good, bad = play.choice, play.best, play.after_best, play.after_choice
    is_higher = play.is_same_suit and card > best
    if not (is_higher or (play.is_master(card) and not play.is_same_suit)) or bad.we_win_trick < USUALLY:
        return None
    if play.trick and is_higher and good.i_win_trick > USUALLY:
        advice = sentence(
            "Ruff with {best}, and keep your {card} for another trick."
            if play.is_ruff(card)
            else "Win with {best}, and keep your {card} for another trick.",
            card=card,
            best=best,
        )
        if play.is_saved(best):
            lost = sentence("Otherwise {best} is lost later {odds}.", best=best, odds=Odds(bad.lost[best]))
            return Idea(advice, lost, best)
        return play.borne_out(advice, play.saved_in_suit_of(card))
    if not play.trick and (second := _rest_of_tenace(play)) and (saved := play.saved_in_suit_of(card)):
        advice = sentence(
            "Your {card} and {second} are a tenace over {between}: let them lead {suit} to you.",
            card=card,
            second=second,
            between=play.highest_unseen(second),
            suit=card.suit,
        )
        return play.borne_out(advice, saved)
    caught = play.most_saved(play.unseen_below(card))
    if caught and bad.i_win_trick > USUALLY and good.taken[card] > USUALLY:
        advice = sentence(
            "Don't overtake partner. Keep your {card}: later it may catch a high card."
            if play.partner_holds and good.partner_wins_trick > NEARLY_ALWAYS
            else "Play low, and keep your {card}: later it may catch a high card."
            if play.is_same_suit
            else "Don't cash your {card} yet: later it may catch a high card.",
            card=card,
        )
        return play.borne_out(advice, caught)
    if good.with_choice.value - bad.with_choice.value >= _RICHER:
        brings = sentence(
            "Kept, it brings in {later}; played now, {now}.",
            later=Points(*good.with_choice),
            now=About(*bad.with_choice),
        )
        advice = sentence(
            "Keep your {card}: it will take a richer trick later."
            if good.wins[card] > _SAFE
            else "Keep your {card}: it may take a richer trick later.",
            card=card,
        )
        return Idea(advice, brings)
    if play.trick and min(good.partner_wins_trick, bad.i_win_trick) > USUALLY:
        return play.borne_out(sentence("Leave this trick to partner, and keep your {card}.", card=card))
    if play.trick and is_higher and play.is_master(card) and good.wins[card] > _A_HOPE:
        advice = sentence(
            "Play low: your {card} is master, and can win a trick of its own."
            if bad.i_win_trick < USUALLY
            else "Play low: your {card} will still win a trick, and can wait for a better one."
            if good.wins[card] > _SAFE
            else "Hold up your {card}, although it may never win a trick: your side gains more on the other cards.",
            card=card,
        )
        return play.borne_out(advice)
    if play.is_discard(card) and play.is_discard(best) and not play.is_master(best) and good.wins[card] > USUALLY:
        return play.borne_out(
            sentence("Don't throw a winner: keep your {card}, and throw {best}.", card=card, best=best)
        )
    if bad.i_win_trick < SOMETIMES < good.wins[card] and play.trick and (saved := play.saved_in_suit_of(card)):
        return play.borne_out(sentence("Keep your {card}: it can win a trick of its own.", card=card), saved)
    return None


def make_void(play: CardChoice) -> Idea | None:
    """Advise getting rid of a short suit, so as to ruff it."""
    good, bad = play.after_best, play.after_choice
    is_short = not play.is_trump(play.best) and play.held_with(play.best).bit_count() <= 1
    if not is_short or play.is_same_suit or good.own_ruffs - bad.own_ruffs < _MORE_RUFFS:
        return None
    # With a void already, a master that is led is being cashed, and the ruff is by the way.
    if not play.trick and play.is_master(play.best) and _voids(play):
        return None
    advice = sentence("Get rid of your {suit}, so that you can ruff that suit.", suit=play.best.suit)
    ruffs = play.contrast(
        "After {best} you get a ruff {more}; after {choice}, {less}.", good.i_ruff_later, bad.i_ruff_later
    )
    return Idea(advice, ruffs) if ruffs else play.borne_out(advice)


def set_up(play: CardChoice) -> Idea | None:
    """Advise forcing out a high card of the opponents', which makes a winner of one's own."""
    card, good = play.best, play.after_best
    if play.is_master(card) or play.is_discard(card) or good.they_win_trick - good.they_ruff_trick < OFTEN:
        return None
    if play.is_same_suit:
        # The higher card is given up for a trick in its suit.
        is_in_vain = not play.takes_over(card)
        if card < play.choice or is_in_vain or not (saved := play.saved_in_suit_of(card)) or saved == card:
            return None
        advice = sentence(
            "Play {best} to force out a high card of theirs: that may win your side a later trick.", best=card
        )
        return play.borne_out(advice, saved)
    saved = play.most_saved(play.held_with(card))
    if play.trick or not saved or play.is_master(saved) or not play.turns_on_suit_of(card):
        return None
    advice = sentence("Lead {best} to force out their high card: it sets up your {card}.", best=card, card=saved)
    return play.borne_out(advice, saved)


def _runs_into_a_ruff(play: CardChoice) -> bool:
    """Whether the opponents often ruff the worse lead, so that the suit's fault is not in who opens it."""
    return play.after_choice.they_ruff_trick - play.after_best.they_ruff_trick >= SOMETIMES


def lead_away(play: CardChoice) -> Idea | None:
    """Advise against leading a small card from under a high one."""
    above = play.held_above(play.choice)
    if play.trick or play.is_same_suit or play.is_master(play.choice) or not (high := play.most_saved(above)):
        return None
    # A card with nothing below it to beat gains nothing by playing last.
    if _runs_into_a_ruff(play) or not play.unseen_below(high):
        return None
    advice = sentence("Don't lead away from your {card}: let them lead {suit} to you.", card=high, suit=high.suit)
    return play.borne_out(advice, high)


def leave_suit(play: CardChoice) -> Idea | None:
    """Advise against opening a suit that does better when another player leads it."""
    if play.trick or play.is_same_suit or _runs_into_a_ruff(play) or not (saved := play.saved_in_suit_of(play.choice)):
        return None
    # Masters gain nothing by waiting, and a player who keeps the lead with nothing else to lead cannot wait.
    has_no_exit = not play.hand & ~bit(play.best) & ~suit_cards(suit_of(play.choice))
    if (bit(saved) & play.hand and play.is_master(saved)) or (has_no_exit and play.after_best.i_win_trick > USUALLY):
        return None
    if (top := max(cards_in(play.held_in_suit_of(play.choice)))) != play.choice and play.is_master(top):
        advice = sentence("Don't lead away from your {card}: let them lead {suit} to you.", card=top, suit=top.suit)
        return play.borne_out(advice, saved)
    advice = sentence(
        "Don't lead trumps for them: yours are worth more when someone else leads the suit."
        if play.is_trump(saved) and play.our_trumps <= play.their_trumps
        else "Leave {suit} alone: your side does better there when someone else leads the suit.",
        suit=saved.suit,
    )
    return play.borne_out(advice, saved)


def wait_in_suit(play: CardChoice) -> Idea | None:
    """Advise against leading a suit that gains by waiting, where the gain is spread over several of its cards."""
    card = play.choice
    if play.trick or play.is_same_suit or not play.turns_on_suit_of(card) or play.is_master(card):
        return None
    advice = sentence(
        "Leave {suit} alone: your side does better there when someone else leads the suit.", suit=card.suit
    )
    return Idea(advice, play.more_in_suit_of(card))


def wait_with_master(play: CardChoice) -> Idea | None:
    """Advise against cashing a master that controls its suit, and that catches more on another player's lead."""
    card, good, bad = play.choice, play.after_best, play.after_choice
    if play.trick or play.is_same_suit or not play.is_master(card) or good.regains[card] < _A_HOPE:
        return None
    if not play.turns_on_suit_of(card) and good.with_choice.value - bad.with_choice.value < play.gap / 3:
        return None
    advice = sentence(
        "Don't cash your {card} yet: it catches more when someone else leads {suit}.", card=card, suit=card.suit
    )
    return Idea(advice, play.more_in_suit_of(card))


def open_suit(play: CardChoice) -> Idea | None:
    """Advise leading a suit in which the opponents' high cards must be forced out."""
    card, good = play.best, play.after_best
    if play.trick or play.is_same_suit or play.is_master(card) or good.they_win_trick - good.they_ruff_trick < USUALLY:
        return None
    if not play.turns_on_suit_of(card) or play.tricks_gained(suit_cards(suit_of(card))) < _A_LATE_TRICK:
        return None
    advice = sentence("Lead {suit} to force out their high cards, and set up your side's.", suit=card.suit)
    return Idea(advice, play.more_in_suit_of(card))


def contest_trick(play: CardChoice) -> Idea | None:
    """Advise playing the higher card for the chance of the lead, though the trick itself holds few points."""
    if not play.trick or play.after_best.i_win_trick - play.after_choice.i_win_trick < SOMETIMES:
        return None
    advice = sentence("Play {card}, and fight for this trick: your side needs the lead.", card=play.best)
    return Idea(advice, wins) if (wins := play.wins_more()) else None


def top_line(play: CardChoice) -> Idea:
    """What to say where no theme fits: the card on which the ledger gains most."""
    evidence = play.taken_more(card := play.top_card)
    if evidence and play.gain(card) > play.gap / 2:
        advice = sentence("There is no simple rule here. The difference lies mostly in one card: {card}.", card=card)
    elif play.turns_on_suit_of(card) and (in_suit := play.more_in_suit_of(card)):
        advice = sentence("There is no simple rule here. The difference lies mostly in {suit}.", suit=card.suit)
        return Idea(advice, in_suit)
    else:
        advice = sentence("No single card decides it: {best} gains a little on several.", best=play.best)
    return Idea(advice, evidence, card if evidence else None)
