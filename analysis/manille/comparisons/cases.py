"""Reading what a comparison varies into its cases."""

import itertools
import math
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from manille.game.cards import HAND_SIZE, PACK_SIZE, Card, bit, dotted
from manille.game.players import Player
from manille.game.rules import Rules
from manille.notation.cards import all_named, read_played
from manille.notation.questions import at_score, call_or_card_question
from manille.notation.seating import described_seats, pairs_in, seating_to_analyse
from manille.search.findings import Case
from manille.storage.rules_file import read_rules
from manille.text.errors import IllegalError, ManilleError, SettingError
from manille.text.reading import as_text, folded, reads
from manille.text.vocabulary import VARIED_WORDS

KEYS = ("hand", "after", "rules", "score", "players", "given", "card")
MAX_CASES = 500
_CASES_OF_A_CARD = 1 + PACK_SIZE - HAND_SIZE
# What a question has where nothing is said. For these keys a varied value takes the place of the question's own.
_UNSAID = {"hand": None, "after": "", "rules": Rules(), "score": None}


class Variations(NamedTuple):
    """The cases of a comparison, but for the swaps of a card, which only the simulator can check."""

    keys: tuple[str, ...]  # those that are varied, in order
    cases: dict[tuple[int, ...], Case]  # by the place of each key's value; the card's is 0
    card: Card | None


def _values_of(vary: object) -> dict[str, list[Any]]:
    """The values to try for each key. A list is read only as far as the limit."""
    if not (isinstance(vary, Mapping) and vary):
        raise SettingError("Say what to vary, such as {{'rules': ['coinchee', 'tournoi']}}; not {vary!r}.", vary=vary)
    found: dict[str, list[Any]] = {}
    for word, values in vary.items():
        if (key := VARIED_WORDS.get(folded(str(word)))) is None:
            raise SettingError("'{key:.40}' cannot be varied. These can: {keys}.", key=str(word), keys=", ".join(KEYS))
        is_one = isinstance(values, str | Mapping) or not isinstance(values, Iterable)
        some = [values] if is_one else list(itertools.islice(values, MAX_CASES + 1))
        is_one_score = key == "score" and some and all(isinstance(each, int) for each in some)
        found[key] = found.get(key, []) + ([values] if is_one_score else some)
        if not found[key]:
            raise SettingError("Give at least one value for {key}.", key=key)
    if found.get("card", [])[1:]:
        raise SettingError("Vary one card at a time. It is swapped for each of the others.")
    return found


def _case(asked: Mapping[str, Any], varied: Mapping[str, Any]) -> Case:
    """Read one case. Varied facts and players are added to the question's own."""
    own, lang = {**asked, **varied}, asked["lang"]
    if own["hand"] is None:
        raise SettingError("Give a hand, or several to compare.")
    facts = [asked["given"], varied.get("given") or ()]
    given = [fact for some in facts for fact in (some.split(";") if isinstance(some, str) else some)]
    rules, played = read_rules(own["rules"]), all_named(read_played(own["played"], lang))
    question = call_or_card_question(own["hand"], own["after"], played, given, rules, lang)
    play, table = asked["play"], varied.get("players") or ()
    if isinstance(table, str | Player):
        is_by_seat = isinstance(table, str) and not reads(seating_to_analyse, table) and described_seats(table)
        play, table = (play, described_seats(table)) if is_by_seat else (table, ())
    players = seating_to_analyse(play, [*pairs_in(asked["players"]), *pairs_in(table)], question.seat)
    return Case(at_score(question, own["score"] or None, own["manches"], own["carried"]), players)


def _with_the_questions_own(values: dict[str, list[Any]], asked: Mapping[str, Any]) -> dict[str, list[Any]]:
    """Add the question's own value before those that are varied, unless it is among them already.

    That is done for a key that the question itself sets, and where there would otherwise be only one case.
    """
    firsts, is_lone = {key: some[0] for key, some in values.items()}, all(not some[1:] for some in values.values())

    def case_with(key: str, value: object) -> Case | None:
        try:
            return _case(asked, firsts | {key: value})
        except ManilleError:
            return None

    found = dict(values)
    for key, some in values.items():
        own: Any = asked[key] if key in _UNSAID else ()
        is_said = key in _UNSAID and (read_rules(own) != Rules() if key == "rules" else bool(own))
        is_wanted = is_said or (is_lone and "card" not in values and (key != "hand" or own))
        if key != "card" and is_wanted and case_with(key, own) not in (case_with(key, each) for each in some):
            found[key] = [own, *some]
    return found


def _refuse_too_many(values: Mapping[str, list[Any]]) -> None:
    sizes = [_CASES_OF_A_CARD if key == "card" else len(some) for key, some in values.items()]
    if math.prod(sizes) > MAX_CASES:
        raise SettingError("A comparison takes {limit} cases at most, and this one has more.", limit=MAX_CASES)


def read_variations(vary: object, asked: Mapping[str, Any]) -> Variations:
    """Read every case of the product. `asked` has the other arguments of `compare`, by name."""
    _refuse_too_many(values := _values_of(vary))
    _refuse_too_many(values := _with_the_questions_own(values, asked))
    card = Card(as_text(values["card"][0]), asked["lang"]) if "card" in values else None
    cases = {}
    for numbered in itertools.product(*map(enumerate, values.values())):
        places, varied = zip(*numbered, strict=True)
        cases[places] = case = _case(asked, dict(zip(values, varied, strict=True)))
        if card and not case.question.hand & bit(card):
            raise IllegalError("{card} is not in the hand {hand}.", card=card, hand=dotted(case.question.hand))
    return Variations(tuple(values), cases, card)
