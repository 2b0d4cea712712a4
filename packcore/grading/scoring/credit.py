"""CheckResult → TaskScore: partial credit, lateness, the version that counts, and overrides."""

from collections.abc import Collection, Sequence
from datetime import timedelta
from functools import cache
from typing import NamedTuple

from packcore.checks.finding import Finding, overall
from packcore.digest import digest
from packcore.grading.checking.marks import Mark, Marked
from packcore.grading.deadlines import penalty_percent, submitted_at
from packcore.grading.roster import folded
from packcore.grading.scoring.formulas import Formulas
from packcore.grading.scoring.scores import Attempt, TaskScore, tidy
from packcore.grading.settings import Override
from packcore.grading.terms import ROWS_PREFIX, Terms
from packcore.verdict import Verdict

BY_HAND = "It is marked by hand. Give it an override in course.toml."
CHANGED = "The answer has changed since this override."


class Outcome(NamedTuple):
    verdict: Verdict
    credit: float | None
    message: str
    penalty_percent: float = 0
    points: float | None = None


class TaskScorer:
    """Scores one task for one student after another."""

    def __init__(self, pack: str, task: str, terms: Terms, generated: Collection[str], formulas: Formulas) -> None:
        self._pack, self._task, self._terms, self._formulas = pack, task, terms, formulas
        self._generated = generated
        self._points = tidy(terms.points)
        self._earned = cache(self._after_penalty)  # a class has few distinct outcomes

    def score(self, student: str, versions: Sequence[Marked] | None) -> TaskScore:
        """`versions` is None if nothing was handed in, and empty if nothing was in time."""
        if versions and len(versions) == 1:
            score = self._version_score(student, versions[0])
        elif versions:
            score = self._best([self._version_score(student, marked) for marked in versions])
        else:
            message = "Nothing was handed in." if versions is None else "Nothing was handed in by the hard deadline."
            score = TaskScore(self._pack, student, self._task, Verdict.MISSING, 0, self._points, None, message)
        override = self._terms.overrides and self._terms.overrides.get(folded(student))
        return self._overridden(score, override, fingerprint(versions)) if override else score

    def _version_score(self, student: str, marked: Marked) -> TaskScore:
        lateness = self._terms.due(student).lateness(marked.version)
        verdict, credit, message, penalty, points = self._earned(marked.marks, lateness)
        if self._formulas.has_task_score and credit is not None and points is not None:
            timing = submitted_at(marked.version), lateness, penalty
            attempt = Attempt(self._pack, student, self._task, verdict, marked.marks, self._points, credit, *timing)
            points = self._formulas.task_score(attempt, points)
        return TaskScore(
            self._pack, student, self._task, verdict, points, self._points, marked.checked_at, message, marked.version
        )

    def _after_penalty(self, marks: tuple[Mark, ...], lateness: timedelta) -> Outcome:
        outcome = self._outcome(marks)
        if outcome.credit is None:
            return outcome
        penalty = penalty_percent(self._terms.deadline, lateness)
        late = f" Late by {lateness}{f': {penalty:g}% off' if penalty else ''}." if lateness else ""
        points = tidy(self._points * outcome.credit * (100 - penalty) / 100)
        return outcome._replace(message=(outcome.message + late).lstrip(), penalty_percent=penalty, points=points)

    def _best(self, scores: Sequence[TaskScore]) -> TaskScore:
        """Of equals, the latest. An unscored version might be the best, unless another has full marks."""
        best = max(reversed(scores), key=lambda one: (one.score or 0, one.verdict == Verdict.PASSED))
        unscored = [one for one in scores if one.score is None]
        return unscored[-1] if unscored and (best.score or 0) < self._points else best

    def _outcome(self, marks: Sequence[Mark]) -> Outcome:
        if self._terms.credit.by_hand:
            return Outcome(Verdict.UNSUPPORTED, None, BY_HAND)
        advice = [mark for mark in marks if mark.verdict == Verdict.FAILED and self._terms.is_advice(mark.check)]
        counting = [mark for mark in marks if mark not in advice]
        worst = overall(Finding(mark.verdict, mark.message) for mark in counting)
        message = " ".join(filter(None, [worst.message, *(f"Advice: {mark.message}" for mark in advice)]))
        if worst.verdict == Verdict.FAILED:
            return Outcome(worst.verdict, self._partial(counting), message)
        credit = int(worst.verdict == Verdict.PASSED) if worst.verdict.is_scored else None
        return Outcome(worst.verdict, credit, message)

    def _partial(self, marks: Sequence[Mark]) -> float | None:
        """Not known if it hangs on a check that we could not run."""
        least = self._share({mark.check: mark.rating for mark in marks})
        most = self._share({mark.check: mark.rating if mark.verdict.is_scored else 1 for mark in marks})
        return least if least == most else None

    def _share(self, ratings: dict[str, float]) -> float:
        credit, rules = self._terms.credit, self._terms.rules
        own = {check: rating for check, rating in ratings.items() if not check.startswith(ROWS_PREFIX)}
        is_right_on_authors = all(rating == 1 for check, rating in own.items() if check not in self._generated)
        shares = [credit.author_data_percent / 100 if is_right_on_authors else 0]
        if credit.by_check:
            if len(own) < len(ratings):  # a student's rows stand in for generated data, which should have caught it
                own |= dict.fromkeys(self._generated or [check for check in own if check not in rules][-1:], 0)
            weights = {check: rules[check].weight if check in rules else credit.weights.get(check, 1) for check in own}
            shares.append(sum(own[check] * weight for check, weight in weights.items()) / (sum(weights.values()) or 1))
        return max(shares)

    def _overridden(self, score: TaskScore, override: Override, answer: str) -> TaskScore:
        verdict = score.verdict
        if self._terms.credit.by_hand:
            verdict = Verdict.PASSED if override.score >= self._points else Verdict.FAILED
        flag = f"{CHANGED} " if override.answer not in (None, answer) else ""
        return score._replace(verdict=verdict, score=tidy(override.score), message=f"{flag}Override: {override.reason}")


def fingerprint(versions: Sequence[Marked] | None) -> str:
    """What an override quotes, to say which answer it was made for."""
    return digest([marked.hash for marked in versions])[:8] if versions else "none"
