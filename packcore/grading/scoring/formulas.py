"""`scoring.py`: the teacher's own formula for any level. None is asked about a score that is not known."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from inspect import isfunction
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar

from packcore.faults import Fault, Refusal, suggestion
from packcore.grading.course import Course
from packcore.grading.scoring.scores import Attempt, FinalScore, TaskScore, UserScore, tidy
from packcore.grading.scoring.totals import grade_of
from packcore.grading.teacher_code import execute, located

_LEVELS = ("task_score", "user_score", "final_score")

S = TypeVar("S", UserScore, FinalScore)


class Formulas:
    def __init__(self, course: Course) -> None:
        self._source, self._settings = course.scoring, course.settings
        self._given: dict[str, Any] = {}
        if self._source:
            with self._blamed("Mend it."):
                self._given = vars(execute(self._source, ModuleType("scoring")))
            self._refuse_misspelling(self._source.path)
        self.has_task_score = "task_score" in self._given

    def task_score(self, attempt: Attempt, default: float) -> float:
        with self._blamed(f"Mend task_score, which was scoring {attempt.student}'s {attempt.pack}:{attempt.task}."):
            return _number(self._given["task_score"](attempt, default))

    def user_score(self, tasks: Sequence[TaskScore], default: UserScore) -> UserScore:
        return self._total("user_score", tasks, default)

    def final_score(self, packs: Sequence[UserScore], default: FinalScore) -> FinalScore:
        """What the formula leaves as it was follows what it changes: the percent the score, the grade the percent."""
        final = self._total("final_score", packs, default)
        if final.percent == default.percent and (final.score, final.max_score) != (default.score, default.max_score):
            is_known = final.score is not None and final.max_score
            percent = tidy(round(100 * (final.score or 0) / final.max_score, 2)) if is_known else None
            final = final._replace(percent=percent)
        if final.grade == default.grade and final.percent != default.percent:
            final = final._replace(grade=grade_of(final.percent, self._settings))
        return final

    def _total(self, level: str, parts: Sequence[TaskScore | UserScore], default: S) -> S:
        if level not in self._given or default.score is None:
            return default
        with self._blamed(f"Mend {level}, which was scoring {default.student}."):
            total = self._given[level](list(parts), default)
            if not isinstance(total, type(default)):
                raise TypeError(f"it should return default._replace(…), not {total!r}")
            given = total._asdict()
            numbers = {key: _number(given[key]) for key in ("score", "percent") if given.get(key) is not None}
            texts = {"grade": str(given["grade"])} if given.get("grade") is not None else {}
            checked: dict[str, Any] = numbers | texts | {"dropped": tuple(map(str, total.dropped))}
            return total._replace(student=default.student, max_score=_number(total.max_score), **checked)

    def _refuse_misspelling(self, path: Path) -> None:
        if not any(level in self._given for level in _LEVELS):
            for name, value in self._given.items():
                if isfunction(value) and value.__module__ == "scoring":
                    raise Refusal(Fault(path, name, f"No level of score has this name. {suggestion(name, _LEVELS)}"))

    @contextmanager
    def _blamed(self, step: str) -> Iterator[None]:
        try:
            yield
        except (Exception, SystemExit) as error:
            file, _, problem = located(error, filter(None, [self._source])).partition(": ")
            raise Refusal(Fault(Path(file), "", f"{problem} {step}")) from error


def _number(value: Any) -> float:
    if isinstance(value, str) or not math.isfinite(value):
        raise TypeError(f"a score is a number, not {value!r}")
    return tidy(float(value))
