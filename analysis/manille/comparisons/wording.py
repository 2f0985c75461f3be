"""A comparison in words: what changes the verdict, what changes the hand's worth, and the table."""

import itertools
from collections.abc import Sequence

from manille.coach.sentences import sentence
from manille.comparisons.compared import Cases, Compared
from manille.display.figures import rounded, rounded_alike
from manille.display.screen import Grid, HandOfCards, Lines, Screen
from manille.display.situation import STRANGE_CALLS, action, caption
from manille.display.words import chance_text, deals_text, intervals_line, label, partial_result, what_was_played
from manille.engine.stats.estimate import Appraisal
from manille.game.play_models import CLAIRVOYANT
from manille.search.findings import NEAR_TIE, NEAR_TIE_AT_EVENS
from manille.text.language import any_in_words, figure, in_words, marked, say, terms

_MOST_NAMED, _MOST_SIDE_BY_SIDE = 8, 3
# By whether it is told in the chance of the manche, and whether it is a gain.
_CHANGES = {
    (False, True): marked("{case}, the hand is worth {change:.1f} points more than {first}."),
    (False, False): marked("{case}, the hand is worth {change:.1f} points less than {first}."),
    (True, True): marked("{case}, your chance of the manche is {change:.1%} higher than {first}."),
    (True, False): marked("{case}, your chance of the manche is {change:.1%} lower than {first}."),
}


def verdicts(found: Cases) -> list[str]:
    """The choice to advise in each case: the first case's wherever that ties with the best, and else the best."""
    usual = found.cases[0].best.choice
    levels = ([option.choice for option in case.found.findings.level_with_best] for case in found.cases)
    return [usual if usual in level else level[0] for level in levels]


def _deciding_keys(found: Cases) -> tuple[str, ...]:
    """The fewest of the varied keys from which the verdict follows."""
    sizes = range(1, len(found.keys))
    for keys in (keys for size in sizes for keys in itertools.combinations(found.keys, size)):
        labels = [case.label(keys) for case in found.cases]
        if len(set(labels)) == len(set(zip(labels, verdicts(found), strict=True))):
            return keys
    return found.keys


def _listed(cases: Sequence[Compared], keys: tuple[str, ...], found: Cases) -> str:
    """The words that name some cases at the end of a sentence, such as `under tournoi and under manillen`."""
    if keys == ("card",):
        own, cards = found.cases[0].card, dict.fromkeys(str(case.card) for case in cases)
        swaps = say(
            "with {cards} in place of {card}", cards=any_in_words([c for c in cards if c != own] or [""]), card=own
        )
        parts = [say("with {card}", card=own)] * (own in cards) + [swaps] * bool(cards.keys() - {own})
        return in_words(parts)
    labels = list(dict.fromkeys(case.label(keys) for case in cases))
    if len(labels) > _MOST_NAMED:
        return say("in {count} cases, such as {first}", count=len(labels), first=labels[0])
    return say("; ").join(labels) if keys[1:] else in_words(labels)


def headline(found: Cases) -> str:
    """What to do in which cases."""
    groups: dict[str, list[Compared]] = {}
    for case, verdict in zip(found.cases, verdicts(found), strict=True):
        groups.setdefault(verdict, []).append(case)
    if len(groups) == 1:
        return say("{action} in every case.", action=action(*groups))
    keys = _deciding_keys(found)
    usual = max(groups, key=lambda verdict: len(groups[verdict]))
    is_the_rule = len({case.label(keys) for case in groups[usual]}) > _MOST_SIDE_BY_SIDE
    sentences = [
        say("{action} {cases}.", action=action(verdict), cases=_listed(cases, keys, found))
        for verdict, cases in groups.items()
        if verdict != usual or not is_the_rule
    ]
    return " ".join(sentences + [say("{action} in all other cases.", action=action(usual))] * is_the_rule)


def _change_sentence(case: Compared, found: Cases) -> str:
    first, change = found.cases[0], found.amount(case.found.change_of_best)
    keys = [key for key in found.keys if case.label([key]) != first.label([key])]
    message, size = _CHANGES[found.by_manche, change.value > 0], rounded(change._replace(value=abs(change.value)))
    return str(sentence(message, case=case.label(keys), first=first.label(keys), change=size))


def what_it_is_worth(found: Cases) -> list[str]:
    """Sentences on the cases in which the best choice gains most, and loses most, against the first case's."""
    lines, least = [], NEAR_TIE_AT_EVENS if found.by_manche else NEAR_TIE
    for sign in (1, -1):
        changes = [found.amount(case.found.change_of_best).times(sign) for case in found.cases]
        if (most := max(changes)).exceeds(least):
            lines.append(_change_sentence(found.cases[changes.index(most)], found))
    return lines or [say("The hand is worth the same in every case.")]


def figure_texts(column: Sequence[Appraisal], by_manche: bool, *, signed: bool = True) -> list[str]:
    """The figures of one column with their ±. A chance of the manche has a sign only if it is `signed`."""
    if by_manche:
        return ["+" * (signed and each.value > 0) + chance_text(each) for each in rounded_alike(column)]
    return [figure("{:+z.2f}", each) for each in rounded_alike(column)]


def _side_by_side(found: Cases) -> Grid:
    """A row for each choice, with its worth in each case and its change from the first."""
    choices = [option.choice for option in found.cases[0].found.findings.options]
    columns = [[say("choice"), *map(label, choices)]]
    for case in found.cases:
        worths = [found.worth(case.found.findings.option(choice)) for choice in choices]
        columns.append([case.label(found.keys), *figure_texts(worths, found.by_manche, signed=False)])
        if case is not found.cases[0]:
            changes = [found.amount(case.found.changes[choice]) for choice in choices]
            columns.append([say("change"), *figure_texts(changes, found.by_manche)])
    headings, *rows = map(list, zip(*columns, strict=True))
    return Grid(headings, rows)


def _case_by_case(found: Cases) -> Grid:
    """A row for each case, with its best choice, what that is worth, and the change from the first case's best."""
    changes = [found.amount(case.found.change_of_best) for case in found.cases[1:]]
    columns = (
        [case.label(found.keys) for case in found.cases],
        [" = ".join(terms(option.choice) for option in case.found.findings.level_with_best) for case in found.cases],
        figure_texts([found.worth(case.best) for case in found.cases], found.by_manche, signed=False),
        ["", *figure_texts(changes, found.by_manche)],
    )
    headings = [say("case"), say("best"), say("manche" if found.by_manche else "points"), say("change")]
    return Grid(headings, list(map(list, zip(*columns, strict=True))), text_columns=2)


def comparison_screen(found: Cases) -> Screen:
    every = [case.found.findings for case in found.cases]
    question, deals = every[0].question, deals_text(max(each.deals for each in every))
    have_the_same_choices = len({each.question.choices for each in every}) == 1
    shared = {key: words for key, words in found.shared.items() if key != "hand"}
    warnings = [] if found.complete else [partial_result(deals)]
    warnings += [say(STRANGE_CALLS)] * any(each.strange_calls for each in every)
    sees_all = any(player.play == CLAIRVOYANT for each in every for player in each.settings.players)
    warnings += [say("open is clairvoyant: he sees every hand.")] * sees_all
    footer = [
        say("Up to {deals} a case · seed {seed}", deals=deals, seed=every[0].settings.seed),
        say(
            "Figures are your chance of the manche. A change is from the first case."
            if found.by_manche
            else "Points are your side's score for the deal. A change is from the first case."
        ),
        intervals_line(any(option.model_error for each in every for option in each.options)),
    ]
    played = what_was_played(question.history) if question.history and "after" not in found.keys else []
    return [
        [*[HandOfCards(question.hand)] * ("hand" not in found.keys), Lines([caption(shared), *played])],
        [Lines(warnings, "warning"), Lines([headline(found)], "headline"), Lines(what_it_is_worth(found))],
        [_side_by_side(found) if have_the_same_choices and not every[_MOST_SIDE_BY_SIDE:] else _case_by_case(found)],
        [Lines(footer, "small")],
    ]
