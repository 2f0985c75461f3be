"""A survey on disk, which every later release must open: its plan, and numbered Parquet files of its rows."""

import contextlib
import dataclasses
import io
import itertools
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as parquet

from manille.engine.stats.estimate import Estimate, with_errors
from manille.game.cards import SEATS, SOUTH
from manille.game.players import Seating
from manille.game.question import Question
from manille.game.rules import Rules
from manille.notation.calls import read_auction
from manille.notation.facts import facts_of_any_seat
from manille.notation.standing import read_standing
from manille.search.settings import read_settings
from manille.search.stakes import Rate
from manille.storage.files import cannot_write, cause_of, read_at_most, writing
from manille.storage.formats import FORMAT, as_json, check_format
from manille.storage.players_file import player_in, seating_record
from manille.surveys.plan import OF_A_KIND, SET_ASIDE, Row, SurveyPlan, decider, read_plan
from manille.text.errors import NotationError, SettingError
from manille.text.language import say
from manille.text.notices import notify

# Parquet readers skip a name that starts with an underscore, so the folder opens as one table anywhere.
PLAN_FILE = "_survey.json"
_MAX_PLAN_BYTES = 100_000
# Of a plan with a `seating`; and of one with a score, or with focused hands. A release that would overlook such a key
# must refuse the file.
_SEATED_FORMAT, _SCORED_FORMAT = 2, 3
# The settings that say how a survey samples, and not what it asks.
_SAMPLING = {"precision", "deals", "seed"}


def _record(plan: SurveyPlan) -> dict[str, object]:
    """The settings that, like the players, must stay the same for a survey to go on. Its number of hands may grow."""
    settings = plan.settings
    return {
        "after": str(plan.auction),
        "given": [str(fact) for fact in plan.facts],
        "rules": dataclasses.asdict(plan.auction.rules),
        "all": plan.every_hand,
        "play": settings.play,
        "precision": settings.precision,
        "deals": None if settings.precision else settings.deals,
        "seed": settings.seed,
        "score": plan.standing.score,
        "focused": plan.focused,
    }


@dataclass(frozen=True)
class StoredSurvey:
    """One survey's folder on disk: its plan, and its valued hands in numbered Parquet files called shards."""

    folder: Path
    plan: SurveyPlan
    chance: float  # how often self-play comes to the decision
    release: str  # that began it
    fit: str | None  # a digest of the fitted models that valued its hands; None for the first release's
    share: Estimate  # of the deals that come to the decision, those that fit its facts
    rate: Rate | None = None  # at a score

    def _path(self, shard: int) -> Path:
        return self.folder / f"hands-{shard:05}.parquet"

    @contextlib.contextmanager
    def _opened(self, shard: int) -> Iterator[parquet.ParquetFile]:
        # Given a name, pyarrow would take `run-12:30` for a URI.
        with self._path(shard).open("rb") as file:
            yield parquet.ParquetFile(file)

    def _rows_in(self, shard: int) -> int:
        """How many rows a shard has on disk; zero if its file is missing or damaged, so that it is made again."""
        try:
            with self._opened(shard) as file:
                return int(file.metadata.num_rows)
        except (OSError, pa.ArrowException):
            return 0

    def missing(self) -> list[int]:
        """The numbers of the shards that lack some of their hands."""
        return [shard for shard in self.plan.shards if self._rows_in(shard) < len(self.plan.numbers(shard))]

    def write(self, shard: int, rows: Sequence[Row]) -> None:
        """Store a shard's rows, unless another run of this survey has meanwhile stored as many."""
        table = pa.Table.from_pylist(rows)
        # A card that none of these hands holds still gets a column of numbers.
        fields = [field.with_type(pa.float64()) if pa.types.is_null(field.type) else field for field in table.schema]
        parquet.write_table(table.cast(pa.schema(fields, {"format": str(FORMAT)})), content := io.BytesIO())
        if self._rows_in(shard) < len(rows):
            with writing(self._path(shard)) as draft:
                draft.write_bytes(content.getvalue())
        # Of two runs that raised the number of hands at one moment, the smaller may have written last.
        self.raise_planned_hands()

    def raise_planned_hands(self) -> None:
        """Raise the number of hands in the plan on disk to this one's. It is never lowered."""
        if open_survey(self.folder).plan.hands < self.plan.hands:
            with writing(self.folder / PLAN_FILE) as draft:
                draft.write_text(_plan_text(self), encoding="utf-8")

    def tables(self) -> Iterator[pa.Table]:
        """The rows of each shard on disk, one shard at a time."""
        columns = ["hand", "weight", "seed", "deals", "effective_deals", "best"]
        columns += [name + end for name in self.plan.figures for end in ("", "_error")]
        for shard in filter(self._rows_in, self.plan.shards):
            try:
                with self._opened(shard) as file:
                    table = file.read(use_threads=False)
                    # Earlier releases measured no model errors.
                    yield table.select(columns + [name for name in table.column_names if name.endswith("_model_error")])
            except (OSError, KeyError, pa.ArrowException) as error:
                raise NotationError(
                    "{path} is damaged. Delete it, and run the survey again to replace it. ({cause})",
                    path=self._path(shard),
                    cause=error,
                ) from None


def open_survey(folder: Path) -> StoredSurvey:
    """Read the plan in a survey's folder, whichever release wrote it."""
    try:
        record = json.loads(read_at_most(folder / PLAN_FILE, _MAX_PLAN_BYTES))
        if record["format"] == FORMAT:
            players = record["play"]
        else:
            check_format(record["format"], _SEATED_FORMAT if record["format"] == _SEATED_FORMAT else _SCORED_FORMAT)
            players = Seating(*(player_in(record["seating"][seat]) for seat in SEATS))
        auction = read_auction(record["after"], Rules(**record["rules"]))
        settings = read_settings(players, record["deals"], record["precision"], record["seed"], None)
        facts = facts_of_any_seat(record.get("given", ()), decider(auction), "en", auction.contract)
        share = Estimate(float(record.get("share", 1)), float(record.get("share_error", 0)))
        asked = Question(0, auction, facts, (), read_standing(record.get("score"), None, False, SOUTH, auction.rules))
        plan = read_plan(asked, None if record["all"] else record["hands"], record["all"], settings)
        plan = dataclasses.replace(plan, focused=bool(record.get("focused")))
        rate = Rate(float(record["level"]), float(record["point_worth"])) if plan.standing.score else None
        if not (0 < record["chance"] <= 1 and 0 < share.value <= 1 and (not rate or 0 < rate.point_worth <= 1)):
            raise NotationError("A probability is a number from 0 to 1.")
        return StoredSurvey(
            folder, plan, float(record["chance"]), str(record["release"]), record.get("players"), share, rate
        )
    except KeyError as error:
        raise NotationError("Cannot open {path} as a survey: it lacks {key}.", path=folder, key=error) from None
    except (OSError, ValueError, TypeError, RecursionError) as error:
        raise NotationError("Cannot open {path} as a survey: {cause}", path=folder, cause=cause_of(error)) from None


def surveys_in(folder: Path) -> list[StoredSurvey]:
    """Open the folder's own survey and those one or two levels below it, but for kinds of hand and those set aside."""
    found = (path for depth in range(3) for path in folder.glob("*/" * depth + PLAN_FILE))
    left_out = OF_A_KIND, SET_ASIDE
    plans = sorted(path for path in found if path.parent == folder or not path.parent.name.startswith(left_out))
    if not plans:
        raise SettingError("There is no survey in {path}. Make one with manille survey.", path=folder)
    return [open_survey(path.parent) for path in plans]


def _plan_text(stored: StoredSurvey) -> str:
    """The content of a survey's `_survey.json`."""
    begun: dict[str, object] = {"hands": stored.plan.hands, "chance": stored.chance}
    begun |= {"release": stored.release, "players": stored.fit}
    players, is_scored = stored.plan.settings.players, stored.rate or stored.plan.focused
    if is_scored or not players.is_plain:
        begun |= {"format": _SCORED_FORMAT if is_scored else _SEATED_FORMAT}
        begun |= {"seating": seating_record(players)}
    begun |= stored.rate._asdict() if stored.rate else {}
    return as_json(_record(stored.plan) | begun | with_errors(share=stored.share))


def _claim(new: StoredSurvey) -> bool:
    """Write a new survey's plan, and return True; or False if the folder has one. Of two runs at once, one wins."""
    path = new.folder / PLAN_FILE
    if any(new.folder.glob("[!.]*.parquet")) and not path.exists():
        raise SettingError("{path} holds other Parquet files. Give another folder to --out.", path=new.folder)
    try:
        new.folder.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8") as file:
            file.write(_plan_text(new))
    except OSError as error:
        if isinstance(error, FileExistsError) and new.folder.is_dir():
            return False
        with contextlib.suppress(OSError):
            path.unlink()
        raise cannot_write(new.folder, error) from None
    return True


def _set_aside(old: StoredSurvey) -> None:
    """Move a survey's own files into a new folder within its own, and say so. All else in the folder stays."""
    folders = (old.folder / f"{SET_ASIDE}{number}" for number in itertools.count(1))
    aside = next(folder for folder in folders if not (folder / PLAN_FILE).exists())
    try:
        aside.mkdir(exist_ok=True)
        # The plan goes last, so that the next run finishes a move that was cut short.
        for path in (*old.folder.glob("hands-*.parquet"), old.folder / PLAN_FILE):
            # Another run may be making the same move, and may have begun the new survey.
            with contextlib.suppress(FileNotFoundError):
                if not (aside / PLAN_FILE).exists():
                    path.rename(aside / path.name)
    except OSError as error:
        raise cannot_write(aside, error) from None
    notify(
        say(
            "The simulated players have been fitted again since the survey in {path} was begun, so it starts afresh. "
            "The earlier one is kept in {other}.",
            path=old.folder,
            other=aside,
        )
    )


def begin_survey(new: StoredSurvey) -> StoredSurvey:
    """Start a survey in its folder, or go on with the same one. One by players of another fit is set aside."""
    if not (new.folder / PLAN_FILE).exists() and _claim(new):
        return new
    old = open_survey(new.folder)
    was, asked = (_record(plan) | {"players": plan.settings.players} for plan in (old.plan, new.plan))
    changed = [key for key in was if was[key] != asked[key]]
    if old.fit != new.fit and _SAMPLING.issuperset(changed):
        _set_aside(old)
        return begin_survey(new)
    if changed:
        raise SettingError(
            "{path} holds a survey that differs in {keys}. Repeat its settings, or give another folder to --out.",
            path=new.folder,
            keys=", ".join(changed),
        )
    grown = dataclasses.replace(old, plan=dataclasses.replace(new.plan, hands=max(new.plan.hands, old.plan.hands)))
    grown.raise_planned_hands()
    return grown
