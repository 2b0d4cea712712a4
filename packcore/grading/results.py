"""CheckResults: which are stale, and making those anew. A task's Ledger says that none is."""

import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from packcore.checks.exam import Exam
from packcore.checks.marking import Request, mark
from packcore.depot.passport import Kind, Passport
from packcore.depot.store import Depot, Entry, Stored
from packcore.engine.workers import Workers
from packcore.grading.registry import checks_of
from packcore.pack.pack import Pack
from packcore.verdict import Verdict


class Due(NamedTuple):
    """A solution, and the checks whose results for it are stale."""

    solution: Stored
    checks: list[Passport]


def result_id(solution: Passport, check: Passport) -> str:
    return f"{Kind.CHECK_RESULT}/{solution.id.partition('/')[2]}/{check.id.rpartition('/')[2]}"


def counted_solutions(depot: Depot, pack: Pack, task_id: str) -> dict[str, Stored]:
    """By student."""
    handin = depot.get(Kind.HANDIN.id(pack.name, task_id))
    solutions = depot.under(Kind.SOLUTION.id(pack.name, task_id))
    versions = handin.body if handin else {}
    return {student: solutions[Kind.SOLUTION.id(pack.name, task_id, student, v)] for student, v in versions.items()}


def is_settled(depot: Depot, pack: Pack, task_id: str) -> bool:
    ledger = depot.get(Kind.LEDGER.id(pack.name, task_id))
    return (
        ledger is not None
        and ledger.body["settled"]
        and ledger.passport.is_made_from(*_ledger_inputs(depot, pack, task_id))
    )


def due(depot: Depot, pack: Pack, task_id: str, everything: bool = False) -> list[Due]:
    """A result is stale if it is absent, is `internal`, or was made from another state of its solution or check."""
    checks = checks_of(depot, pack, task_id)
    results = {} if everything else depot.under(Kind.CHECK_RESULT.id(pack.name, task_id))

    def is_stale(solution: Passport, check: Passport) -> bool:
        result = results.get(result_id(solution, check))
        return result is None or not result.passport.is_made_from(solution, check) or _is_internal(result)

    solutions = counted_solutions(depot, pack, task_id).values()
    pairs = (Due(solution, [check for check in checks if is_stale(solution.passport, check)]) for solution in solutions)
    return [pair for pair in pairs if pair.checks]


def recheck(depot: Depot, exam: Exam, stale: Sequence[Due], workers: Workers) -> Iterator[int]:
    """Stores results as they come, so a killed run keeps its work. Yields the number of answers done each time."""
    asking: dict[Request, list[Due]] = defaultdict(list)
    for one in stale:
        asking[Request(one.solution.body, tuple(check.place[-1] for check in one.checks))].append(one)
    for marked in mark(exam, asking, workers):
        depot.put(
            Entry(result_id(solution.passport, check), findings[check.place[-1]][:2], [solution.passport, check])
            for request, findings in marked.items()
            for solution, checks in asking[request]
            for check in checks
        )
        yield sum(len(asking[request]) for request in marked)


def open_ledger(depot: Depot, pack: Pack, task_id: str) -> None:
    depot.drop([Kind.LEDGER.id(pack.name, task_id)])


def close_ledger(depot: Depot, pack: Pack, task_id: str) -> int:
    """Returns how many answers are still unsettled. The time is in it so that scores follow any rechecking."""
    unsettled = len(due(depot, pack, task_id))
    body = {"settled": not unsettled, "at": time.time_ns()}
    depot.put([Entry(Kind.LEDGER.id(pack.name, task_id), body, _ledger_inputs(depot, pack, task_id))])
    return unsettled


def _ledger_inputs(depot: Depot, pack: Pack, task_id: str) -> list[Passport]:
    stored = (depot.get(kind.id(pack.name, task_id)) for kind in (Kind.HANDIN, Kind.MATERIALIZATION))
    return [one.passport for one in stored if one]


def _is_internal(result: Stored) -> bool:
    return result.json.startswith(f'["{Verdict.INTERNAL}"')
