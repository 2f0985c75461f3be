"""Puts surveys on disk together with the studies that sum them up."""

import functools
from collections.abc import Sequence

import numpy as np
import pandas as pd

from manille.advice.settings import read_settings
from manille.arena import running
from manille.engine.arrays import hands_of
from manille.game.auction import read_decision
from manille.game.cards import SEATS
from manille.game.notation import read_hand
from manille.game.rules import rules_name
from manille.models.registry import DEFAULT_PLAY
from manille.surveys.crib import fit_crib
from manille.surveys.crib_sheet import Sheet
from manille.surveys.heat_maps import HeatMap, heat_maps
from manille.surveys.shards import Shards
from manille.surveys.surveyed import Surveyed, pooled
from manille.text.errors import NotationError, SettingError


def frame_of(shards: Shards) -> pd.DataFrame:
    frames = [table.to_pandas() for table in shards.tables()]
    return pd.concat(frames, ignore_index=True) if frames else pd.DataFrame()


def _surveyed(shards: Shards, frame: pd.DataFrame) -> Surveyed:
    auction = shards.plan.auction
    try:
        hands, figures = hands_of(frame["hand"]), frame[["weight", *auction.choices]].to_numpy(float).T
        if not np.isfinite(figures).all():
            raise ValueError
    except (KeyError, ValueError, TypeError, AttributeError):
        raise NotationError("The rows in {path} are not as a survey wrote them.", path=shards.folder) from None
    return Surveyed.of(auction, shards.chance, hands, figures[0], figures[1:])


class Strategy:
    def __init__(self, surveys: Sequence[Shards]) -> None:
        self._rules = surveys[0].plan.auction.rules
        for other in surveys:
            if other.plan.auction.rules != self._rules:
                raise SettingError(
                    "A strategy is for one set of rules, but {path} has {rules} and {other} has {others}. "
                    "Name the folders to use.",
                    path=surveys[0].folder,
                    rules=rules_name(self._rules),
                    other=other.folder,
                    others=rules_name(other.plan.auction.rules),
                )
        found = [_surveyed(shards, frame) for shards in surveys if len(frame := frame_of(shards))]
        if not found:
            raise SettingError("{path} holds no hands yet. Run its survey again to go on.", path=surveys[0].folder)
        self._surveyed = pooled(found)

    @functools.cached_property
    def heat_maps(self) -> list[HeatMap]:
        return heat_maps(self._surveyed)

    def sheet(self, deals: int, seed: int, threads: int | None) -> Sheet:
        settings, crib = read_settings(DEFAULT_PLAY, deals, None, seed, threads), fit_crib(self._surveyed)
        *_, in_all = running.bidding_costs(self._rules, crib, range(len(SEATS)), settings)
        return Sheet(crib, self._rules, in_all.per_deal, settings.deals, settings.seed)


def chances_by(sheet: Sheet, hand: str, after: str) -> dict[str, float]:
    auction = read_decision(after, sheet.rules)
    chances = sheet.crib.chances(np.array([read_hand(hand)], np.uint32), auction)
    return {auction.choices[chances.argmax()]: 1.0}
