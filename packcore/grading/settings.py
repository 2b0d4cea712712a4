"""`course.toml`: the teacher's choices. Everything in it has a default."""

import tomllib
from contextlib import suppress
from datetime import date, datetime, time
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from zoneinfo import ZoneInfo

from pydantic import AfterValidator, BeforeValidator, Field, JsonValue, model_validator

from packcore.documents import Document, parse
from packcore.engine.limits import Limits
from packcore.faults import Fault, Refusal
from packcore.files import Source
from packcore.pack.fields import Id, within_the_calendar
from packcore.pack.tasks import Section


def _listed(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


def _moment(value: Any) -> datetime:
    """A day alone means its last second."""
    for reader in (date.fromisoformat, datetime.fromisoformat):
        with suppress(TypeError, ValueError):
            value = reader(value)
    if not isinstance(value, date):
        raise ValueError(f"{value} is not a date. Write it as 2027-01-31, or as 2027-01-31T18:00:00.")
    return value if isinstance(value, datetime) else datetime.combine(value, time(23, 59, 59))


Moment = Annotated[datetime, BeforeValidator(_moment), AfterValidator(within_the_calendar)]
Amount = Annotated[float, Field(ge=0, le=1e6)]
Percent = Annotated[float, Field(ge=0, le=100)]
Student = Annotated[str, Field(coerce_numbers_to_str=True)]


class ForTasks(Document):
    tasks: Annotated[tuple[str, ...], BeforeValidator(_listed)] = ("*",)
    """Patterns: "shop" is a whole pack, "shop:join-*" some of its tasks."""

    def covers(self, pack: str, task: str) -> bool:
        return any(matches(pattern, pack, task) for pattern in self.tasks)


def matches(pattern: str, pack: str, task: str) -> bool:
    """
    >>> [matches(pattern, "shop", "t1") for pattern in ("*", "shop", "*:t?", "t1", "shop:t")]
    [True, True, True, False, False]
    """
    return fnmatchcase(f"{pack}:{task}" if ":" in pattern else pack, pattern)


class Rule(ForTasks):
    """Tasks that match also use a checker; or say whose answers a student's check.sql is tried on."""

    checker: str | None = None
    """A function in checkers/, as "function" or "file.function"."""
    name: Id | None = None
    """By default, the function's. A later rule replaces an earlier one of the same name."""
    args: dict[str, JsonValue] = Field(default={})
    section: Section = "public"
    weight: Amount = 1
    """Its share where credit is by check. At 0 the checker only advises."""
    student_checks: Literal["own", "everyone", "nobody"] | None = None

    @model_validator(mode="after")
    def _do_something(self) -> Self:
        if not self.checker and (not self.student_checks or self.model_fields_set - {"tasks", "student_checks"}):
            raise ValueError('This rule names no checker. Add checker = "NAME".')
        return self


class Credit(ForTasks):
    """How answers earn points. Where entries overlap, the later one's keys win."""

    points: Amount | None = None
    """By default, the task's difficulty."""
    by_check: bool = False
    weights: dict[str, Amount] = Field(default={})
    """Of a task's own checks, by name. Each is 1 by default."""
    author_data_percent: Percent = 0
    """For an answer that is right on the author's data, and wrong only on generated data."""
    version: Literal["last", "best"] = "last"
    by_hand: bool = False


class Dated(ForTasks):
    soft: Moment | None = None
    """A later version is penalized."""
    hard: Moment | None = None
    """A later version does not count."""


class Deadline(Dated):
    """Where entries overlap, the later one's keys win."""

    penalty_percent: Annotated[tuple[Percent, ...], BeforeValidator(_listed)] = ()
    """What each step of lateness adds to the penalty. The last number repeats."""
    step_hours: float = Field(default=24, ge=0.01, le=1e5)
    cap_percent: Percent = 100


class Extension(Dated):
    """One student's deadlines: moved by some time, or set anew."""

    student: Student
    days: float = Field(default=0, ge=0, le=3650)
    hours: float = Field(default=0, ge=0, le=1e5)
    reason: str = ""

    @model_validator(mode="after")
    def _extend(self) -> Self:
        if bool(self.days or self.hours) == bool(self.soft or self.hard):
            raise ValueError("Give either days and hours, or new soft and hard deadlines.")
        return self


class Override(Document):
    """The teacher's own score for one answer."""

    student: Student
    task: str
    """As "pack:task"."""
    score: Amount
    reason: str = Field(min_length=1)
    answer: str | None = None
    """The fingerprint of the answer that the teacher saw."""


class PackScoring(Document):
    weight: Amount | None = None
    """The pack's share of the final percent. Without weights, every point counts the same."""
    drop_lowest: int = Field(default=0, ge=0)
    """Tasks."""


class FinalScoring(Document):
    drop_lowest: int = Field(default=0, ge=0)
    """Packs."""
    scale: dict[str, Percent] = Field(default={})
    """Each grade's lowest percent."""

    @model_validator(mode="after")
    def _grade_everyone(self) -> Self:
        if self.scale and (min(self.scale.values()) > 0 or len(set(self.scale.values())) < len(self.scale)):
            raise ValueError("Give each grade of the scale its own lowest percent, and the last of them 0.")
        return self


class Reveal(ForTasks):
    """When students are shown counterexamples and hints. Where entries overlap, the later one wins."""

    when: Literal["never", "after-deadline", "always"]


class Drafting(Document):
    """The model behind `packcore draft`."""

    base_url: str = ""
    """Of an OpenAI-compatible server. By default, OPENAI_BASE_URL."""
    model: str = ""
    """By default, OPENAI_MODEL."""
    api_key_env: str = "OPENAI_API_KEY"
    """The environment variable that holds the key."""


class Settings(Document):
    """The teacher's choices for a course."""

    workers: int | None = Field(default=None, ge=1, le=256)
    """Processes that run SQL. By default one a core, up to 8."""
    scheduler: str | None = None
    """The address of a Dask scheduler, whose workers then check the answers."""
    postgres_url_env: str | None = None
    """The environment variable that holds the URL of a PostgreSQL server, which then has the last word."""
    limits: Limits = Limits()
    checker_seconds: float = Field(default=10, gt=0, le=3600)
    """How long a checker may take over one answer, by the clock."""
    timezone: ZoneInfo | None = None
    rules: tuple[Rule, ...] = ()
    credit: tuple[Credit, ...] = ()
    deadlines: tuple[Deadline, ...] = ()
    extensions: tuple[Extension, ...] = ()
    overrides: tuple[Override, ...] = ()
    packs: dict[str, PackScoring] = Field(default={})
    final: FinalScoring = FinalScoring()
    reveal: tuple[Reveal, ...] = ()
    runs_per_minute: int = Field(default=60, ge=1, le=6000)
    """How often one student may press Run or Submit on the practice site."""
    draft: Drafting = Drafting()

    @model_validator(mode="after")
    def _know_the_zone(self) -> Self:
        moments = (moment for dated in (*self.deadlines, *self.extensions) for moment in (dated.soft, dated.hard))
        if self.timezone is None and any(moment and moment.tzinfo is None for moment in moments):
            raise ValueError('A deadline has no time zone. Put a line like timezone = "Europe/Berlin" at the top.')
        return self


def read_settings(path: Path) -> Settings:
    if not path.exists():
        return Settings()
    try:
        return parse(Settings, tomllib.loads(Source.read(path).text), path)
    except tomllib.TOMLDecodeError as error:
        raise Refusal(Fault(path, "", f"Not valid TOML: {error}. Mend that line.")) from error
    except RecursionError as error:
        raise Refusal(Fault(path, "", "The brackets nest too deeply to read. Flatten them.")) from error
