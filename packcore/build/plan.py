"""What a build would make, and why. The build's own code runs on a sketch of the depot, with no SQL."""

from collections.abc import Iterator
from typing import NamedTuple

from packcore.build.steps import Report
from packcore.depot.passport import Kind, Passport, kind_of
from packcore.depot.sketch import Sketch, open_sketch
from packcore.depot.store import Entry
from packcore.faults import Refusal
from packcore.grading.checking import ledger, registry, results
from packcore.grading.checking.docket import Docket
from packcore.grading.checking.student_rows import Vetted
from packcore.grading.course import Course
from packcore.grading.homework import collection
from packcore.grading.homework.pile import pile_of
from packcore.grading.scoring import gradebook
from packcore.pack.approval import require_approval, why_unapproved
from packcore.pack.pack import Pack
from packcore.verdict import Verdict

_UNKNOWN = "unknown"
"""The hash of what only SQL can work out."""
_ANY_CHECK = "*"
"""Stands for the checks of a task that was never materialized."""
_SOURCES = (Kind.DOMAIN, Kind.TASK, Kind.REFERENCE, Kind.HOMEWORK, Kind.CHECKER)
_NEW_POLICY = "course.toml, the roster, scoring.py or the list of tasks has changed"


class Planned(NamedTuple):
    id: str
    kind: Kind
    level: int
    state: str
    """`missing` or `stale`."""
    reason: str
    needs: tuple[str, ...]
    """The planned objects that it is made from."""


class Plan(NamedTuple):
    objects: list[Planned]
    """Each after all that it needs."""
    obstacles: list[Refusal]
    """What would keep the build from writing grades."""


def plan_of(course: Course) -> Plan:
    with open_sketch(course.root) as sketch:
        planner = _Planner(sketch, course)
        return Plan(sorted(planner.planned(), key=lambda one: (one.level, one.id)), planner.obstacles)


class _Planner:
    def __init__(self, sketch: Sketch, course: Course) -> None:
        self.sketch, self.course = sketch, course
        self.obstacles = list(course.unreadable.values())
        self.reasons: dict[str, str] = {}
        """Where passports alone do not tell."""

    def planned(self) -> Iterator[Planned]:
        is_held_up = any(map(self.course.has_homework, self.course.unreadable))
        for pack in self.course.packs.values():
            self._materialize(pack)
            try:
                self._check(pack)
            except Refusal as refusal:
                self.obstacles.append(refusal)
                is_held_up = True
        if not is_held_up:
            self._score()
        drawn = {id: stored.passport for id, stored in self.sketch.drawn.items() if stored}
        before = {id: self.sketch.real.passport(id) for id in drawn if not kind_of(id).is_bookkeeping}
        changed = {id for id, was in before.items() if id in self.reasons or not was or was.hash != drawn[id].hash}
        for id in changed:
            needs = tuple(need for need in drawn[id].input_ids if need in changed)
            if id == gradebook.GRADEBOOK_ID:
                needs += tuple(sorted(other for other in changed if kind_of(other) == Kind.FINAL_SCORE))
            state = "stale" if before[id] else "missing"
            yield Planned(id, kind_of(id), kind_of(id).level, state, self._reason(drawn[id], before[id], needs), needs)

    def _materialize(self, pack: Pack) -> None:
        made = []
        for task in (task for task in pack.tasks if self.course.needs_data(pack, task)):
            try:
                exam = registry.exam_of(self.course, pack, task)
            except Refusal as refusal:
                made += self._regenerate(pack, task, refusal)
                continue
            if not registry.is_registered(self.sketch, pack, exam):
                registry.register(self.sketch, pack, exam)
                why = "the limits, the engine or its files have changed, or it was forgotten; its data is fresh"
                id = Kind.MATERIALIZATION.id(pack.name, task)
                self.reasons[id] = why if self.sketch.real.passport(id) else "its data is fresh, but not in the depot"
        if made or not Report(self.course, pack).is_surely_done(self.sketch):
            self._draw(
                Entry(Kind.REPORT.id(pack.name), None, made, _UNKNOWN), "the page does not show the pack as it is"
            )

    def _regenerate(self, pack: Pack, task: str, refusal: Refusal) -> list[Passport]:
        """Every check may change with the data. The build redoes the results only of those that do."""
        checks = registry.made_of(self.sketch, pack, task)["checks"] or [_ANY_CHECK]
        body = registry.Made(checks=checks, generated=[], footing=_UNKNOWN, fault=None)
        why = refusal.faults[0].problem.partition(" Run `")[0].removeprefix("Stale: ").rstrip(".")
        entry = Entry(
            Kind.MATERIALIZATION.id(pack.name, task), body, registry.sources(self.sketch, pack, task), _UNKNOWN
        )
        made = self._draw(entry, why[:1].lower() + why[1:])
        self.sketch.put(Entry(Kind.CHECK.id(pack.name, task, check), None, made, _UNKNOWN) for check in checks)
        return made

    def _check(self, pack: Pack) -> None:
        if why_unapproved(pack) and not self.course.has_homework(pack.name):
            return
        require_approval(pack)
        pile = pile_of(self.course, pack)
        if not collection.is_collected(self.sketch, pack, pile):
            collection.collect(self.sketch, pack, pile)
        for task in pack.tasks:
            if not ledger.is_settled(self.sketch, self.course, pack, task):
                self._recheck(pack, task)

    def _recheck(self, pack: Pack, task: str) -> None:
        registry.register_rules(self.sketch, self.course, pack, task)
        docket = Docket(self.sketch, self.course, pack, task)
        for sources in results.unvetted_rows(docket).values():
            results.register_rows(docket, sources, Vetted(inserts=_UNKNOWN))
        docket = Docket(self.sketch, self.course, pack, task)
        stale = dict.fromkeys(docket.stale())
        for case in {case for case, check in stale if check in docket.made["checks"]}:
            stale |= dict.fromkeys((case, check) for check in docket.further(case) if not docket.current(case, check))
        entries = []
        for case, check in stale:
            if docket.current(case, check):
                self.reasons[docket.result_id(case, check)] = "it was internal, and is tried again"
            unchecked = Verdict.INTERNAL, 0, ledger.UNCHECKED
            entries.append(Entry(docket.result_id(case, check), unchecked, docket.inputs(case, check), _UNKNOWN))
        docket.results |= {result.passport.id: result for result in self.sketch.store(entries)}
        ledger.close_ledger(docket, self.course, pack)

    def _score(self) -> None:
        try:
            if not gradebook.is_written(self.sketch, self.course):
                gradebook.rescore(self.sketch, self.course)
                policy = list(filter(None, [self.sketch.passport(gradebook.POLICY_ID)]))
                self._draw(Entry(gradebook.GRADEBOOK_ID, None, policy, _UNKNOWN), "out/ does not show today's scores")
        except Refusal as refusal:
            self.obstacles.append(refusal)

    def _draw(self, entry: Entry, reason: str) -> list[Passport]:
        self.reasons[entry.id] = reason
        return self.sketch.put([entry])

    def _reason(self, passport: Passport, before: Passport | None, needs: tuple[str, ...]) -> str:
        if passport.id in self.reasons:
            return self.reasons[passport.id]
        if before is None:
            return "it is new" if passport.kind in (*_SOURCES, Kind.POLICY) else "it has not been made yet"
        if passport.kind in _SOURCES:
            return "its source has changed"
        stamps = zip(passport.input_ids, passport.inputs.split("\n"), strict=False)
        newer = needs or tuple(id for id, stamp in stamps if stamp not in before.inputs)
        if newer:
            return f"{newer[0]}{f' and {len(newer) - 1} more' if newer[1:] else ''} changed"
        if passport.inputs != before.inputs:
            return "something that it was made from no longer counts"
        return "its rule has changed" if passport.kind == Kind.CHECK else _NEW_POLICY
