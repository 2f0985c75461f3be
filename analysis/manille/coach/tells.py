"""What the calls and the cards tell of the hidden hands, in a player's sentences."""

from manille.coach.sentences import Odds, sentence
from manille.display.facts import fact_text
from manille.display.words import percent
from manille.game.question import Question
from manille.search.findings import Tell
from manille.text.language import say


def tells_title(question: Question) -> str:
    return say("What the calls and cards tell" if question.played else "What the calls tell")


def tell_text(tell: Tell, question: Question) -> str:
    """A fact, how often it holds now, and how often it would by chance: in words, unless those would be the same."""
    chances = tell.chance.value, tell.by_chance
    now, usually = map(percent if Odds(chances[0]).covers(chances[1]) else Odds, chances)
    fact = fact_text(tell.fact, question)
    return str(sentence("{fact}: {now}, against {usually} by chance.", fact=fact, now=now, usually=usually))
