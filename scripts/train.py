"""Fit the models that ship with the package, into analysis/manille/models/data."""

from dataclasses import replace
from pathlib import Path

import click

from manille.display.progress import shown
from manille.engine.play.dealing import Purpose, stream
from manille.game.rules import DEFAULT_PRESET, PRESETS, SHORT_TARGET
from manille.kernels.play.table import ENDINGS, MEMBERS
from manille.models import recipes, store, weights
from manille.models.fitted import shipped_bidder, shipped_club
from manille.models.fitting.auction import blank_bidder
from manille.models.fitting.card_play import untrained
from manille.models.recipes import Fitter
from manille.text.notices import notify
from manille.text.numbers import check_threads

SEED = 20_000


def fit_club(preset: str, fitter: Fitter) -> None:
    """Train each member on the contracts that a first fit of the auction reaches."""
    if preset == DEFAULT_PRESET:
        blanks = [[untrained(rng)] * ENDINGS for rng in stream(fitter.seed, Purpose.CARD_PLAY_FIT).spawn(MEMBERS)]
        members, course = fitter.train(blanks, None, recipes.FIRST_COURSE, stage=1), recipes.MAIN_COURSE
    else:
        members, course = weights.members_in(shipped_club(DEFAULT_PRESET)), recipes.VARIANT_COURSE
    club = weights.club_of(members)
    bidder = fitter.fit_auction(club, blank_bidder(), recipes.ROUGH_SCHEDULE, stage=0)
    bidder = fitter.fit_auction(club, bidder, recipes.BRIEF_SCHEDULE, stage=1)
    club = weights.club_of(fitter.train(members, bidder, course, stage=2))
    store.save(store.shipped_path("club", preset), weights.as_arrays(club))


def fit_auction(preset: str, fitter: Fitter) -> None:
    club = shipped_club(preset)
    bidder = fitter.fit_auction(club, blank_bidder(), recipes.ROUGH_SCHEDULE, stage=2)
    bidder = fitter.fit_auction(club, bidder, recipes.FULL_SCHEDULE, stage=3)
    store.save(store.shipped_path("auction", preset), {"tables": bidder.tables})


def fit_dealer(preset: str, fitter: Fitter) -> None:
    bidder = fitter.fit_auction(shipped_club(preset), shipped_bidder(preset), recipes.DEALERS_SCHEDULE, stage=4)
    store.save(store.shipped_path("auction", preset), {"tables": bidder.tables})


def fit_manche(preset: str, fitter: Fitter) -> None:
    manche = fitter.fit_manche(shipped_club(preset), shipped_bidder(preset), recipes.FULL_BANK)
    store.save(store.shipped_path("manche", preset), {"ends": manche.ends, "leanings": manche.leanings})


def fit_short_manche(preset: str, fitter: Fitter) -> None:
    """Fit the short manche, as briefly as any other target is on first use. Shipping it only spares the wait."""
    short = replace(fitter, rules=replace(fitter.rules, target=SHORT_TARGET))
    manche = short.fit_manche(shipped_club(preset), shipped_bidder(preset), recipes.BRIEF_BANK)
    store.save(store.shipped_path("short-manche", preset), {"ends": manche.ends, "leanings": manche.leanings})


PARTS = {
    "club": fit_club,
    "auction": fit_auction,
    "dealer": fit_dealer,
    "manche": fit_manche,
    "short-manche": fit_short_manche,
}


@click.command(help=__doc__)
@click.option("--preset", "presets", type=click.Choice(PRESETS), multiple=True, default=list(PRESETS))
@click.option("--part", "parts", type=click.Choice(PARTS), multiple=True, default=list(PARTS))
@click.option("--threads", type=int)
@click.option("--seed", default=SEED, help="Another seed gives a twin, to measure how far two trainings differ.")
@click.option(
    "--out", type=click.Path(file_okay=False, path_type=Path), help="A folder for the models, if not the package's."
)
def main(presets: list[str], parts: list[str], threads: int | None, seed: int, out: Path | None) -> None:
    if out:
        out.mkdir(exist_ok=True)
        store.SHIPPED = out
    for preset in presets:
        for part in parts:
            notify(f"{preset}: {part}")
            PARTS[part](preset, Fitter(PRESETS[preset], seed, check_threads(threads)))


if __name__ == "__main__":
    with shown():
        main()
