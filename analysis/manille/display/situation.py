"""A position in words: who the player is, what he has heard and seen, and what he is advised to do."""

from manille.display.words import seat_name, what_was_played, what_was_said, who_was_assumed
from manille.game.auction import COINCHE, PASS, SURCOINCHE
from manille.game.cards import CONTRACTS
from manille.game.players import DEFAULT_SEATING, Seating
from manille.game.question import Question
from manille.game.rules import SHUFFLED
from manille.game.standing import for_seat
from manille.text.language import marked, say

_ROLES = marked("the dealer"), marked("a defender"), marked("the dealer's partner"), marked("a defender")
_ADVICE = {PASS: marked("Pass"), COINCHE: marked("Coinche"), SURCOINCHE: marked("Surcoinche")}


def _score_lines(question: Question) -> list[str]:
    standing, parts = question.standing, []
    if standing.score:
        us, them = for_seat(standing.score, question.seat)
        target = question.rules.target
        parts.append(say("You have {us} and they have {them}, playing to {target}.", us=us, them=them, target=target))
    if standing.manches:
        us, them = for_seat(standing.manches, question.seat)
        parts.append(say("The manches stand {us}–{them}.", us=us, them=them))
    if standing.carried:
        parts.append(say("A carried tie doubles this deal."))
    return [" ".join(parts)] if parts else []


def situation(question: Question, players: Seating = DEFAULT_SEATING) -> list[str]:
    """The lines that say who the player is, what he has heard and seen, and what is assumed."""
    who = say("You are {seat}, {role}.", seat=seat_name(question.seat), role=say(_ROLES[question.seat]))
    lines = [f"{who} {what_was_said(question.auction, question.seat)}"]
    lines += [*(what_was_played(question.history) if question.history else []), *_score_lines(question)]
    if not players.is_plain:
        lines += who_was_assumed({seat_name(seat): player for seat, player in enumerate(players)})
    if question.rules.dealing != SHUFFLED:
        lines.append(say("The pack is dealt {packets}, without a shuffle.", packets=question.rules.dealing))
    if question.facts:
        lines.append(say("Given: {facts}.", facts="; ".join(map(str, question.facts))))
    return lines


def action(choice: str) -> str:
    """A choice in the words of advice, such as `Name hearts`."""
    if choice in CONTRACTS:
        return say("Name {contract}", contract=choice)
    return say(_ADVICE.get(choice, marked("Play {card}")), card=choice)
