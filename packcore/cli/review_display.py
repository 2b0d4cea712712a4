"""A review, for a terminal or as JSON."""

import json
import shlex
import textwrap
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import click

from packcore.checks.finding import Counterexample, Finding, Findings
from packcore.checks.groups import Group, Grouping
from packcore.cli.display import explained
from packcore.cli.json_lines import explained_as_json, json_line
from packcore.cli.terminal import printable
from packcore.faults import counted
from packcore.grading.explanation import Explanation
from packcore.verdict import Verdict

_STUDENTS_SHOWN, _LINES_SHOWN = 8, 30


def review(pack: str, task: str, grouping: Grouping, most: int) -> Iterator[str]:
    counts = Counter(grouping.verdicts.values())
    tally = ", ".join(f"{counts[verdict]:,} {verdict}" for verdict in Verdict if counts[verdict])
    yield click.style(f"== {task}: {tally}", bold=True)
    if grouping.suspects_reference:
        yield _flag(f"Nearly everyone fails: suspect the reference, solutions/{task}.sql, or the statement.")
    for number, group in enumerate(grouping.groups[:most], start=1):
        yield "\n".join([_heading(f"Group {number}", group.students), *_flags(pack, task, group)])
        yield _sql(group.text)
        yield textwrap.indent(explained(group.findings), "  ")
    if rest := grouping.groups[most:]:
        answers = counted(sum(len(group.students) for group in rest), "answer")
        yield f"… and {counted(len(rest), 'smaller group')} with {answers}. Raise --most to see them."


def review_as_json(task: str, grouping: Grouping) -> Iterator[str]:
    for group in grouping.groups:
        line = _line(task, Verdict.FAILED, group.students, group.text, group.findings)
        line |= {"only_on_generated": group.only_on_generated, "suspects_reference": grouping.suspects_reference}
        yield json_line(line | {"cause": group.cause and group.cause._asdict()})


def deep_review(refuted: Mapping[str, Counterexample], answers: Mapping[str, str]) -> Iterator[str]:
    """answers are those that passed."""
    count = sum(text in refuted for text in answers.values())
    yield f"The deep search refutes {count:,} of the {counted(len(answers), 'answer')} that passed."
    for students, text in _by_counterexample(refuted, answers):
        yield _heading("Passed, but wrong", students)
        yield _sql(text)
        yield textwrap.indent(explained(_findings(refuted[text])), "  ")


def deep_review_as_json(task: str, refuted: Mapping[str, Counterexample], answers: Mapping[str, str]) -> Iterator[str]:
    for students, text in _by_counterexample(refuted, answers):
        yield json_line(_line(task, Verdict.PASSED, students, text, _findings(refuted[text])))


def _by_counterexample(
    refuted: Mapping[str, Counterexample], answers: Mapping[str, str]
) -> list[tuple[list[str], str]]:
    alike: dict[str, list[str]] = defaultdict(list)
    for student, text in sorted(answers.items(), key=lambda answer: (len(answer[1]), answer[0])):
        if text in refuted:
            alike[refuted[text].inserts].append(student)
    return [(students, answers[students[0]]) for students in sorted(alike.values(), key=len, reverse=True)]


def _findings(shown: Counterexample) -> Findings:
    problem = shown.diff or f"it raises an error: {shown.actual}"
    return {"deep": Finding(Verdict.FAILED, f"On a new database, {problem}".rstrip(".") + ".", shown)}


def _line(task: str, verdict: Verdict, students: Sequence[str], text: str, findings: Findings) -> dict[str, Any]:
    """What `explain --json` says of the first student, and who else is in the group."""
    line: dict[str, Any] = json.loads(explained_as_json(Explanation(students[0], task, findings)))
    return line | {"verdict": verdict, "students": students, "sql": text}


def _flags(pack: str, task: str, group: Group) -> Iterator[str]:
    if group.only_on_generated:
        student = group.students[0]
        yield _flag("It fails only on generated data.")
        if cause := group.cause:
            facts = ", ".join(f'"{column}": {cause.fact}' for column in cause.columns)
            yield f"  Each of those databases has {cause.trait} in {' or '.join(cause.columns)}."
            yield f'  If that cannot happen, add to "columns" in domain.json: {facts}'
        yield printable(f"  If it is right: {shlex.join(['packcore', 'review', pack, task, '--accept', student])}")


def _heading(title: str, students: Sequence[str]) -> str:
    names = ", ".join(students[:_STUDENTS_SHOWN]) + (", …" if students[_STUDENTS_SHOWN:] else "")
    return click.style(printable(f"{title}: {counted(len(students), 'answer')} ({names})"), bold=True)


def _flag(text: str) -> str:
    return click.style(f"! {text}", fg="yellow")


def _sql(text: str) -> str:
    lines = text.expandtabs(4).strip().splitlines()
    return textwrap.indent(printable("\n".join(lines[:_LINES_SHOWN] + ["…"] * (len(lines) > _LINES_SHOWN))), "    ")
