"""All that a student is told about an answer. Findings stop here: only what is copied out of them goes on."""

from collections.abc import Collection
from typing import NamedTuple

from packcore.checks.finding import Counterexample, Finding, Findings, Table, overall
from packcore.checks.grids import Comparison, Grid, compared, grid, table_compared
from packcore.grading.terms import RULE_PREFIX, Terms
from packcore.pack.materialization import Materialization
from packcore.pack.mistakes import Language, hint_of
from packcore.pack.public import PublicTask, plain_names
from packcore.runner.places import ErrorPlace
from packcore.verdict import Verdict

_RAN = (Verdict.PASSED, Verdict.FAILED)
_LONGEST_MESSAGE, _LONGEST_INSERTS = 1000, 20_000
_IN_GENERAL = {
    Verdict.ERROR: "It does not run under the sealed checks.",
    Verdict.LIMIT: "It takes too much time or memory. Look for an endless recursion or a join without a condition.",
    Verdict.UNSUPPORTED: "It cannot be checked automatically. Your teacher will look at it.",
    Verdict.INTERNAL: "The fault is ours, and costs you nothing. Try again, or tell your teacher.",
}


class Preview(NamedTuple):
    """What came of an answer on the public sample."""

    comparisons: tuple[Comparison, ...] = ()
    stop: Finding | None = None
    """Why it did not run to its end."""
    place: ErrorPlace | None = None


class CheckLine(NamedTuple):
    name: str
    standing: str
    """A verdict, or "advice"."""
    message: str


class Revealed(NamedTuple):
    """A counterexample, which the teacher chose to show."""

    hint: str
    inserts: str
    comparisons: tuple[Comparison, ...]
    error: str


class Feedback(NamedTuple):
    verdict: Verdict
    message: str = ""
    place: ErrorPlace | None = None
    checks: tuple[CheckLine, ...] = ()
    comparisons: tuple[Comparison, ...] = ()
    sealed: Verdict | None = None
    """All the sealed checks as one: passed or failed."""
    revealed: Revealed | None = None


def run_feedback(public: PublicTask, preview: Preview, findings: Findings) -> Feedback:
    """`findings` are those of the checks in `public`."""
    decided = [*findings.values()] or [*filter(None, [preview.stop])]
    verdict = overall(decided).verdict if decided else Verdict.PASSED
    return _feedback(verdict, preview, findings, [_line(name, findings, is_spoken=True) for name in findings])


def submit_feedback(
    public: PublicTask, made: Materialization, terms: Terms, verdict: Verdict, preview: Preview, findings: Findings
) -> Feedback:
    """A public check that ran on sealed data gives only its name and its verdict."""
    spoken = {check.name for check in public.checks} | {n for n, r in terms.rules.items() if r.section == "public"}
    named = spoken | {check.name for check in made.checks if check.section == "public"}
    lines = [_line(name, findings, name in spoken, terms.is_advice(name)) for name in findings if name in named]
    rest = [finding for name, finding in findings.items() if name not in named and not terms.is_advice(name)]
    sealed = overall(rest).verdict if rest and verdict in _RAN else None
    on_sample = {check.name: findings[check.name] for check in public.checks}
    return _feedback(verdict, preview, on_sample, lines)._replace(sealed=sealed if sealed in _RAN else None)


def revealed_in(
    findings: Findings, seen: Collection[str], made: Materialization, language: Language
) -> Revealed | None:
    """The shortest counterexample. For an answer that fails only checks which the student has `seen`, just a hint."""
    examples = [(name in seen, found.counterexample) for name, found in findings.items() if found.counterexample]
    if not examples:
        return None
    is_seen, shown = min(examples, key=lambda pair: (pair[0], len(pair[1].inserts)))
    hint = next((hint_of(one, language) for one in made.negatives if hint_of(one) == shown.hint), shown.hint)
    if is_seen or shown.schema:
        return Revealed(hint, "", (), "") if hint else None
    inserts = shown.inserts if len(shown.inserts) <= _LONGEST_INSERTS else f"{shown.inserts[:_LONGEST_INSERTS]}…"
    error = shown.actual[:_LONGEST_MESSAGE] if isinstance(shown.actual, str) else ""
    return Revealed(hint, inserts or "--", _comparisons(shown), error)


def _feedback(verdict: Verdict, preview: Preview, on_sample: Findings, lines: list[CheckLine]) -> Feedback:
    if preview.stop and preview.stop.verdict == verdict != Verdict.INTERNAL:
        return Feedback(verdict, preview.stop.message[:_LONGEST_MESSAGE], preview.place)
    if verdict not in _RAN:
        said = (one.message for one in on_sample.values() if one.verdict == verdict != Verdict.INTERNAL)
        return Feedback(verdict, next(said, _IN_GENERAL[verdict])[:_LONGEST_MESSAGE], comparisons=preview.comparisons)
    is_right = all(line.standing != Verdict.FAILED for line in lines)
    comparisons = tuple(map(_unmarked, preview.comparisons)) if is_right else preview.comparisons
    return Feedback(verdict, checks=tuple(lines), comparisons=comparisons)


def _line(name: str, findings: Findings, is_spoken: bool, is_advice: bool = False) -> CheckLine:
    verdict, message, _ = findings[name]
    is_failed = verdict == Verdict.FAILED
    told = message[:_LONGEST_MESSAGE] if is_failed and is_spoken else ""
    return CheckLine(name.removeprefix(RULE_PREFIX), "advice" if is_failed and is_advice else verdict, told)


def _unmarked(comparison: Comparison) -> Comparison:
    """The checks have the last word: they also forgive noise at a rounding boundary."""

    def plain(side: Grid | None) -> Grid | None:
        return side and side._replace(lines=tuple(line._replace(mark="", changed=frozenset()) for line in side.lines))

    return comparison._replace(actual=plain(comparison.actual), expected=plain(comparison.expected))


def _comparisons(shown: Counterexample) -> tuple[Comparison, ...]:
    if shown.tables:
        return tuple(table_compared(found)._replace(subject="rows") for found in shown.tables)
    expected = shown.expected._replace(columns=plain_names(shown.expected.columns))
    if isinstance(shown.actual, Table):
        return (compared(expected, shown.actual, shown.diff),)
    return (Comparison("", None, grid(expected)),)
