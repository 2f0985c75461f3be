"""The fitted models for any rules: a preset's as shipped, and others' fitted on first use and cached."""

import dataclasses
import functools
import threading
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, TypeVar, cast

from manille.engine.bidding.bidders import FittedBidder
from manille.engine.bidding.manche import Manche
from manille.engine.bidding.styles import BidderFactory
from manille.engine.play.dealing import Purpose, stream
from manille.engine.play.fast_players import Club
from manille.engine.play.pack import Pack
from manille.engine.runner import SECONDS_A_WAIT
from manille.engine.watch import stop_if_asked
from manille.game.deal import DealState
from manille.game.question import Question
from manille.game.rules import PRESETS, SHORT_TARGET, SHUFFLED, Rules, differences
from manille.game.standing import Pair
from manille.kernels.disk_cache import first_compile_ahead
from manille.models import recipes, store, weights
from manille.models.fitting.pack import fit_pack
from manille.storage.cache import digest_of
from manille.text.language import say
from manille.text.notices import notify
from manille.text.numbers import check_threads

Model = TypeVar("Model")

_SEED = 0
# Raise this when the same models come to give other grades, so that stored ones are made anew.
_SEARCH_VERSION = 1
# These switches decide how deals follow each other in a match. The players bid and play alike under any of them.
_MATCH_SWITCHES = ("tie_doubles_next", "target", "manches", "dealing")
_AUCTION_SWITCHES = ("may_pass", "max_multiplier")
_RULES_IN_MEMORY = 8


def _deal_rules(rules: Rules) -> Rules:
    """The rules without the switches that only say how deals follow each other."""
    return dataclasses.replace(rules, **{key: getattr(Rules(), key) for key in _MATCH_SWITCHES})


def _play_changes(rules: Rules, preset: Rules) -> set[str]:
    """The switches in which the rules differ from a preset's, of those that change how the cards are played."""
    changes = set(differences(rules, preset)) - {*_MATCH_SWITCHES, *_AUCTION_SWITCHES}
    return changes - {"no_trump"} if rules.no_trump == "off" else changes


def _bids_much_alike(rules: Rules, preset: Rules) -> bool:
    """Whether the preset's bidding is nearly right here: not with another leader or no-trump, or a new pass."""
    return not _play_changes(rules, preset) & {"leader", "no_trump"} and preset.may_pass >= rules.may_pass


@functools.lru_cache(maxsize=_RULES_IN_MEMORY)
def _in_memory(rules: Rules) -> tuple[dict[object, Any], dict[object, threading.Lock]]:
    """The models made so far for these rules, and the lock for making each. Both go by the method that makes it."""
    return {}, {}


def _once(make: Callable[["Models"], Model]) -> Callable[["Models"], Model]:
    """Decorate a method so that it runs once for a set of rules. Only threads that need this very model wait for it."""

    @functools.wraps(make)
    def model(models: "Models") -> Model:
        made, locks = _in_memory(models.rules)
        if make not in made:
            lock = locks.setdefault(make, threading.Lock())
            while not lock.acquire(timeout=SECONDS_A_WAIT):
                stop_if_asked()
            try:
                if make not in made:
                    made[make] = make(models)
            finally:
                lock.release()
        return cast(Model, made[make])

    return model


@dataclass(frozen=True)
class Models:
    """Hands out the models of card play, bidding, manche and pack for one set of rules, each loaded or fitted once."""

    rules: Rules
    threads: int = 1

    @property
    def _preset(self) -> str:
        """The preset whose card play is nearest."""

        def distance(name: str) -> tuple[int, int]:
            return len(_play_changes(self.rules, PRESETS[name])), len(self._deal_changes(name))

        return min(PRESETS, key=distance)

    def _deal_changes(self, preset: str) -> dict[str, object]:
        return differences(_deal_rules(self.rules), _deal_rules(PRESETS[preset]))

    @property
    def _fitter(self) -> recipes.Fitter:
        return recipes.Fitter(self.rules, _SEED, self.threads)

    @_once
    def club(self) -> Club:
        """The default card player for these rules: a preset's, tuned briefly if the play differs."""

        def tuned() -> store.Arrays:
            members = weights.members_in(shipped_club(self._preset))
            return weights.as_arrays(weights.club_of(self._fitter.train(members, None, recipes.BRIEF_COURSE)))

        if not _play_changes(self.rules, PRESETS[self._preset]):
            return shipped_club(self._preset)
        return weights.from_arrays(store.cached("club", _deal_rules(self.rules), tuned))

    @_once
    def bidder(self) -> FittedBidder:
        """The fitted bidder for these rules: a preset's, fitted again if a deal differs."""

        def refitted() -> store.Arrays:
            is_near = _bids_much_alike(self.rules, PRESETS[self._preset])
            schedule = recipes.NEAR_SCHEDULE if is_near else recipes.BRIEF_SCHEDULE
            return {"tables": self._fitter.fit_auction(self.club(), shipped_bidder(self._preset), schedule).tables}

        if not self._deal_changes(self._preset):
            return shipped_bidder(self._preset)
        return FittedBidder(**store.cached("auction", _deal_rules(self.rules), refitted))

    @_once
    def manche(self) -> Manche:
        """The fitted model of the manche for these rules."""
        # The number of manches changes nothing within one, and the dealing little.
        rules = dataclasses.replace(self.rules, manches=PRESETS[self._preset].manches, dealing=SHUFFLED)

        def fitted() -> store.Arrays:
            manche = self._fitter.fit_manche(self.club(), self.bidder(), recipes.BRIEF_BANK)
            return {"ends": manche.ends, "leanings": manche.leanings}

        preset = PRESETS[self._preset]
        part = {preset: "manche", dataclasses.replace(preset, target=SHORT_TARGET): "short-manche"}.get(rules)
        arrays = store.shipped(part, self._preset) if part else store.cached("manche", rules, fitted)
        return Manche(self.rules, **arrays)

    @_once
    def pack(self) -> Pack | None:
        """The fitted model of the unshuffled pack, or None if the rules shuffle."""
        if self.rules.dealing == SHUFFLED:
            return None
        rules = dataclasses.replace(_deal_rules(self.rules), dealing=self.rules.dealing)

        def fitted() -> store.Arrays:
            return {"factors": fit_pack(rules, self.club(), self.bidder(), stream(_SEED, Purpose.PACK_FIT)).factors}

        return Pack(**store.cached("pack", rules, fitted))

    @_once
    def digest(self) -> str:
        """A digest of the card play, the bidding and the search, which tells this judge from any other."""
        fitted = self.club().rows, self.club().heads, self.bidder().tables
        return digest_of([bytes([_SEARCH_VERSION]), *(array.tobytes() for array in fitted)])

    def styles(self, score: Pair | None = None) -> BidderFactory:
        """The maker of bidders in any style. The manche's model is loaded only for bidding at a score."""
        return BidderFactory(self.rules, self.bidder(), self.manche() if score else None)


@functools.cache
def shipped_club(preset: str) -> Club:
    return weights.from_arrays(store.shipped("club", preset))


def shipped_bidder(preset: str) -> FittedBidder:
    return FittedBidder(**store.shipped("auction", preset))


def models_for(rules: Rules, threads: int | None = None) -> Models:
    # Whoever asks for models is about to run kernels.
    if first_compile_ahead():
        notify(say("Compiling the simulator for this machine. That happens once, and takes up to a minute."))
    return Models(rules, check_threads(threads))


def fitted_models(rules: Rules, score: Pair | None, threads: int | None) -> Models:
    """The models for these rules, with all that a deal at this score needs already loaded or fitted."""
    (models := models_for(rules, threads)).club()
    models.styles(score)
    models.pack()
    return models


def fit_beforehand(questions: Iterable[Question | DealState], threads: int | None = None) -> None:
    """Fit the models that these need on all threads, before each is analysed on one."""
    for rules, score in {(question.rules, question.standing.score) for question in questions}:
        fitted_models(rules, score, threads)
