"""One task's answers, checks and results, as the depot holds them; and which results are stale."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from packcore.depot.passport import Kind, Passport
from packcore.depot.store import Depot, Stored
from packcore.grading.checking.panel import further_checks, has_run
from packcore.grading.checking.rating import History
from packcore.grading.checking.registry import made_of, rule_faults
from packcore.grading.checking.student_rows import Vetted
from packcore.grading.course import Course
from packcore.grading.terms import ROWS_PREFIX, RULE_PREFIX
from packcore.pack.pack import Pack
from packcore.verdict import Verdict


class Case(NamedTuple):
    """A version that may count."""

    student: str
    version: str
    solutions: tuple[Stored, ...]
    """The student's versions so far. The last is this one."""

    @property
    def history(self) -> History:
        return tuple((solution.passport.place[-1], solution.body) for solution in self.solutions)


class Docket:
    def __init__(self, depot: Depot, course: Course, pack: Pack, task: str) -> None:
        self.depot = depot
        self.place = pack.name, task
        self.terms = course.terms[self.place]
        self.made = made_of(depot, pack, task)
        self.fault = None if self.terms.credit.by_hand else self.made["fault"]
        self.rule_fault = next(rule_faults(course, pack, task), None)
        handin = depot.get(Kind.HANDIN.id(*self.place))
        listed = handin.body if handin else {"answers": {}, "rows": {}}
        self.versions: dict[str, list[str]] = listed["answers"]
        self.rows_versions: dict[str, str] = {} if self.terms.student_checks == "nobody" else listed["rows"]
        self._results_id = Kind.CHECK_RESULT.id(*self.place)

    @cached_property
    def cases(self) -> list[Case]:
        solutions = self.depot.under(prefix := Kind.SOLUTION.id(*self.place))
        cases = []
        for student, versions in self.versions.items():
            own = tuple(solutions[f"{prefix}/{student}/{version}"] for version in versions)
            every = range(1, len(own) + 1)
            counts = every if self.terms.credit.version == "best" else every[-1:]
            cases += [Case(student, versions[count - 1], own[:count]) for count in counts]
        return cases

    @cached_property
    def checks(self) -> dict[str, Stored]:
        """By name, orphans included."""
        return {id.rpartition("/")[2]: check for id, check in self.depot.under(Kind.CHECK.id(*self.place)).items()}

    @cached_property
    def rows(self) -> dict[str, Vetted]:
        names = [ROWS_PREFIX + student for student in self.rows_versions]
        return {name: Vetted(*self.checks[name].body) for name in names if name in self.checks}

    @cached_property
    def results(self) -> dict[str, Stored]:
        return self.depot.under(self._results_id)

    def result_id(self, case: Case, check: str) -> str:
        return f"{self._results_id}/{case.student}/{case.version}/{check}"

    def inputs(self, case: Case, check: str) -> list[Passport]:
        """A checker also sees the earlier versions."""
        solutions = case.solutions if check.startswith(RULE_PREFIX) else case.solutions[-1:]
        return [*(solution.passport for solution in solutions), self.checks[check].passport]

    def current(self, case: Case, check: str) -> Stored | None:
        """The result, if it was made from today's solution and today's check."""
        result = self.results.get(self.result_id(case, check))
        return result if result and result.passport.is_made_from(*self.inputs(case, check)) else None

    def called_for(self, case: Case) -> dict[str, Stored | None]:
        """The checks that an answer must meet, as far as is known yet, each with its current result."""
        if self.fault or self.terms.credit.by_hand:
            return {}
        found = {check: self.current(case, check) for check in self.made["checks"]}
        further = self.further(case)
        if further and all(found.values()) and has_run(_verdict(result) for result in found.values() if result):
            found |= {check: self.current(case, check) for check in further}
        return found

    def further(self, case: Case) -> list[str]:
        return [] if self.rule_fault else further_checks(self.terms, self.rows, case.student)

    def stale(self) -> Iterator[tuple[Case, str]]:
        """A result is stale if it is absent, is `internal`, or was made from another state of its inputs."""
        for case in self.cases:
            for check, result in self.called_for(case).items():
                if result is None or _verdict(result) == Verdict.INTERNAL:
                    yield case, check


def _verdict(result: Stored) -> str:
    """A result's body is a list that starts with it, and this is asked too often to parse the rest."""
    return result.json[2 : result.json.index('"', 2)]
