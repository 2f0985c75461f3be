"""Ledgers made by hand, for tests of the coach that must hold whatever the simulated players do."""

from dataclasses import replace

from manille.coach.position import CardChoice
from manille.game.cards import Card


def with_fates(both, good, bad):
    """The position with a ledger made by hand: each figure is a number, or a chance for some cards."""

    def changed(fates, figures):
        for name, figure in figures.items():
            if isinstance(figure, dict):
                figure = [figure.get(Card(card), old) for card, old in enumerate(getattr(fates, name))]
            fates = replace(fates, **{name: figure})
        return replace(fates, lost=[1 - chance for chance in fates.taken])

    return CardChoice(replace(both, fates=tuple(map(changed, both.fates, (good, bad)))))
