"""Results, findings and counterexamples, for a terminal or as JSON."""

import json
import math
import re
import textwrap
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from typing import Any

import click
from pydantic_core import to_jsonable_python
from tabulate import tabulate

from packcore.checks.finding import Counterexample, Findings, Table
from packcore.checks.normalize import Row, normal_cell
from packcore.grading.explanation import Explanation, most_telling
from packcore.pack.materialization import Check
from packcore.verdict import Verdict

_ROWS_SHOWN, _INSERT_LINES_SHOWN, _CELL_WIDTH = 20, 60, 60


class _Mark(str):
    """A note beside a row, not a value."""


def printable(text: str) -> str:
    r"""A student's text must not steer the teacher's terminal.

    >>> print(printable("a\x1b[2Jb"))
    a\x1b[2Jb
    """
    return "".join(c if c.isprintable() or c == "\n" else c.encode("unicode_escape").decode() for c in text)


def table(columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> str:
    cells = [[_shown(cell) for cell in row] for row in rows]
    return tabulate(cells, list(map(printable, columns)), disable_numparse=True, preserve_whitespace=True)


def check_list(checks: Sequence[Check], findings: Findings) -> str:
    rows = [(findings[c.name].verdict, c.name, c.section, printable(findings[c.name].message)) for c in checks]
    return tabulate(rows, tablefmt="plain")


def explained(findings: Findings) -> str:
    _, finding = most_telling(findings)
    verdict = click.style(finding.verdict, fg="green" if finding.verdict == Verdict.PASSED else "red")
    headline = f"{verdict}: {printable(finding.message)}" if finding.message else verdict
    return "\n\n".join([headline, *(_sections(finding.counterexample) if finding.counterexample else ())])


def explained_as_json(explanation: Explanation) -> str:
    check, finding = most_telling(explanation.findings)
    line: dict[str, Any] = {"student": explanation.student, "task": explanation.task, "check": check}
    line |= {"message": finding.message, "inserts": "", "expected": None, "actual": None, "hint": ""}
    if shown := finding.counterexample:
        actual = shown.actual.rows if isinstance(shown.actual, Table) else shown.actual
        line |= {"inserts": shown.inserts, "expected": shown.expected.rows, "actual": actual, "hint": shown.hint}
    return json_line(line)


def json_line(value: dict[str, Any]) -> str:
    return json.dumps(_jsonable(value), ensure_ascii=False)


def _jsonable(value: Any) -> Any:
    """Numbers stay numbers, and times are ISO 8601."""
    match value:
        case dict():
            return {str(key): _jsonable(item) for key, item in value.items()}
        case list() | tuple():
            return list(map(_jsonable, value))
        case Decimal() if value == value.to_integral_value():
            return int(value)
        case Decimal() | float():
            return float(value) if math.isfinite(value) else normal_cell(value, 0)
    return to_jsonable_python(value, bytes_mode="hex", fallback=str)


def _sections(shown: Counterexample) -> Iterator[str]:
    if shown.hint:
        yield f"Hint: {printable(shown.hint)}"
    lines = shown.inserts.strip().splitlines() or ["(every table is empty)"]
    if len(lines) > _INSERT_LINES_SHOWN:
        lines[_INSERT_LINES_SHOWN:] = [
            f"… {len(lines) - _INSERT_LINES_SHOWN:,} more lines: `explain --json` has them all"
        ]
    yield _section("With these rows", printable("\n".join(lines)))
    yield _section("Expected", _marked(shown.expected, shown.diff.missing if shown.diff else (), "missing"))
    if isinstance(shown.actual, Table):
        yield _section("The answer gives", _marked(shown.actual, shown.diff.extra if shown.diff else (), "extra"))


def _section(title: str, body: str) -> str:
    return f"{title}:\n{textwrap.indent(body, '  ')}"


def _marked(result: Table, wrong: Sequence[Row], word: str) -> str:
    """A long result is cut, but never at the cost of the rows that differ."""
    left, rows = Counter(wrong), []
    for row in result.rows:
        rows.append((*row, _Mark(f"<- {word}" if left[row] > 0 else "")))
        left[row] -= 1
    kept = sorted(sorted(range(len(rows)), key=lambda index: not rows[index][-1])[:_ROWS_SHOWN])
    note = "\n(no rows)" if not rows else f"\n… {len(rows) - len(kept):,} more" if len(kept) < len(rows) else ""
    if not wrong:
        return table(result.columns, (rows[index][:-1] for index in kept)) + note
    return table([*result.columns, ""], (rows[index] for index in kept)) + note


def _shown(cell: Any) -> str:
    """Text that could pass for NULL or a number, or that has a space at an end, is quoted."""
    if isinstance(cell, _Mark):
        return cell
    if cell is None:
        return "NULL"
    text = printable(str(cell)).replace("\n", "\\n")
    if isinstance(cell, str) and re.fullmatch(r"|NULL|-?[\d.]+| .*|.* ", cell):
        text = f"'{text}'"
    return text if len(text) <= _CELL_WIDTH else f"{text[:_CELL_WIDTH]}…"
