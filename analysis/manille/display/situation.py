"""A position in words: who the player is, what he has heard and seen, and what he is advised to do."""

from collections.abc import Mapping

from manille.display.words import hand_text, player_title, seat_name, what_was_played, what_was_said, who_was_assumed
from manille.game.auction import COINCHE, PASS, SURCOINCHE
from manille.game.cards import CONTRACTS, by_tricks, dotted, listed
from manille.game.players import DEFAULT_SEATING, Seating, seating_words
from manille.game.question import Question
from manille.game.rules import SHUFFLED, rules_name
from manille.storage.rules_file import rules_line
from manille.text.language import capitalised, marked, say

_ROLES = marked("the dealer"), marked("a defender"), marked("the dealer's partner"), marked("a defender")
STRANGE_CALLS = marked(
    "Warning: these calls are very unusual. The simulated players would hardly ever call like this. "
    "So the hidden hands are partly a guess, and the answer is less sure than its intervals say."
)
_ADVICE = {PASS: marked("Pass"), COINCHE: marked("Coinche"), SURCOINCHE: marked("Surcoinche")}


def score_lines(question: Question) -> list[str]:
    """One line on the score, the manches and a carried tie, as the player on turn sees them; or none."""
    standing, parts = question.standing, []
    if score := standing.score_for(question.seat):
        (us, them), target = score, question.rules.target
        parts.append(say("You have {us} and they have {them}, playing to {target}.", us=us, them=them, target=target))
    if manches := standing.manches_for(question.seat):
        parts.append(say("The manches stand {us}–{them}.", us=manches[0], them=manches[1]))
    if standing.carried:
        parts.append(say("A carried tie doubles this deal."))
    return [" ".join(parts)] if parts else []


def assumed_lines(players: Seating) -> list[str]:
    """The lines that say who sits where; none if the name of one play model says it all."""
    return [] if players.is_plain else who_was_assumed({seat_name(seat): each for seat, each in enumerate(players)})


def _facts_text(question: Question) -> str:
    return "; ".join(map(str, question.facts))


def given_lines(question: Question) -> list[str]:
    """One line with the facts that the user gave, or none."""
    return [say("Given: {facts}.", facts=_facts_text(question))] if question.facts else []


def situation(question: Question, players: Seating = DEFAULT_SEATING) -> list[str]:
    """The lines that say who the player is, what he has heard and seen, and what is assumed."""
    who = say("You are {seat}, {role}.", seat=seat_name(question.seat), role=say(_ROLES[question.seat]))
    said = what_was_said(question.auction, question.seat if question.hand else None)
    lines = [f"{who} {said}" if question.hand else said]
    lines += [*(what_was_played(question.history) if question.history else []), *score_lines(question)]
    lines += assumed_lines(players)
    if question.rules.dealing != SHUFFLED:
        lines.append(say("The pack is dealt {packets}, without a shuffle.", packets=question.rules.dealing))
    return lines + given_lines(question)


def circumstances(question: Question, players: Seating, *, without: str = "") -> dict[str, str]:
    """What a result is of, in a few words for each of its hand, calls, cards, facts, rules, score and players.

    `without` is the key of one to leave out, such as the `score` for a chart that varies it.
    """
    calls, standing, facts = question.auction, question.standing, _facts_text(question)
    score = standing.score_for(question.seat)
    # One who holds a hand has opponents, and `them=bold` is shorter than two seats.
    seated = min((seating_words(players, seat) for seat in (None, question.seat if question.hand else None)), key=len)
    phrases = {
        "hand": question.hand and say("with {hand}", hand=hand_text(question.hand)),
        "after": say("after '{calls}'", calls=calls) if calls.calls else say("before any call"),
        "played": question.played and say("after the cards {cards}", cards=by_tricks(question.played)),
        "given": facts and say("given {facts}", facts=facts),
        "rules": say("under {rules}", rules=rules_name(question.rules)),
        "score": say("at {us}–{them}", us=score[0], them=score[1]) if score else say("without a score"),
        "carried": standing.carried and say("after a tie"),
        "players": say("with the players {players}", players=player_title(seated)),
    }
    return {key: str(words) for key, words in phrases.items() if words and key != without}


def caption(phrases: Mapping[str, str]) -> str:
    """The line under a title that says what the chart or table is of."""
    return capitalised(" · ".join(phrases.values()))


def circumstance_cells(question: Question, players: Seating) -> dict[str, str]:
    """What a result is of, as cells of a table. Each is written as the argument of its name would take it."""
    score = question.standing.score_for(question.seat)
    return {
        "hand": dotted(question.hand) if question.hand else "",
        "after": str(question.auction),
        "played": listed(question.played),
        "given": _facts_text(question),
        "rules": rules_line(question.rules),
        "score": "{}-{}".format(*score) if score else "",
        "players": seating_words(players),
    }


def action(choice: str) -> str:
    """A choice in the words of advice, such as `Name hearts`."""
    if choice in CONTRACTS:
        return say("Name {contract}", contract=choice)
    return say(_ADVICE.get(choice, marked("Play {card}")), card=choice)
