"""Results, findings and counterexamples, for a terminal."""

import re
import textwrap
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

import click
from tabulate import tabulate

from packcore.checks.effects.changes import Changes, TableDiff
from packcore.checks.finding import Counterexample, Findings, Table, most_telling
from packcore.checks.grids import surplus
from packcore.checks.normalize import Row
from packcore.cli.terminal import printable
from packcore.faults import counted
from packcore.pack.materialization import Check
from packcore.verdict import Verdict

if TYPE_CHECKING:
    from packcore.checks.sample import Run

_ROWS_SHOWN, _INSERT_LINES_SHOWN, _CELL_WIDTH = 20, 60, 60


class _Mark(str):
    """A note beside a row, not a value."""


def table(columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> str:
    cells = [[_shown(cell) for cell in row] for row in rows]
    return tabulate(cells, list(map(printable, columns)), disable_numparse=True, preserve_whitespace=True)


def shown_run(run: "Run") -> str:
    columns, rows = run.result.columns, run.result.rows
    parts = [f"{table(columns, rows)}\n({counted(len(rows), 'row')})"] if columns else []
    for effect in run.effects:
        listed = f"\n{textwrap.indent(_changes(effect.rows, effect.columns), '  ')}" if effect.rows else ""
        parts.append(printable(str(effect)) + listed)
    if run.left_open:
        parts.append("Its transaction is never committed, so it is rolled back.")
    return "\n\n".join(parts) or "Nothing changed."


def check_list(checks: Sequence[Check], findings: Findings) -> str:
    rows = [(findings[c.name].verdict, c.name, c.section, printable(findings[c.name].message)) for c in checks]
    return tabulate(rows, tablefmt="plain")


def explained(findings: Findings) -> str:
    _, finding = most_telling(findings)
    verdict = click.style(finding.verdict, fg="green" if finding.verdict == Verdict.PASSED else "red")
    headline = f"{verdict}: {printable(finding.caption)}" if finding.message else verdict
    return "\n\n".join([headline, *(_sections(finding.counterexample) if finding.counterexample else ())])


def _sections(shown: Counterexample) -> Iterator[str]:
    if shown.hint:
        yield f"Hint: {printable(shown.hint)}"
    if shown.schema:
        yield _section("The schema differs", printable("\n".join(map(str, shown.schema))))
        return
    lines = shown.inserts.strip().splitlines() or ["(every table is empty)"]
    if len(lines) > _INSERT_LINES_SHOWN:
        lines[_INSERT_LINES_SHOWN:] = [
            f"… {len(lines) - _INSERT_LINES_SHOWN:,} more lines: `explain --json` has them all"
        ]
    yield _section("With these rows", printable("\n".join(lines)))
    for found in shown.tables:
        yield from _table_sections(found)
    if not shown.tables and shown.expected.columns:
        yield _section("Expected", _marked(shown.expected, shown.diff.missing if shown.diff else (), "missing"))
    if not shown.tables and isinstance(shown.actual, Table):
        yield _section("The answer gives", _marked(shown.actual, shown.diff.extra if shown.diff else (), "extra"))


def _table_sections(found: TableDiff) -> Iterator[str]:
    name, columns = printable(found.table), found.columns
    if found.expected is not None and found.actual is not None:
        yield _section(f"Expected in {name}", _changes(found.expected, columns))
        yield _section(f"The answer does in {name}", _changes(found.actual, columns))
    else:
        wrong = surplus(found.expected_rows, found.actual_rows)
        yield _section(f"Expected in {name}", _marked(Table(columns, found.expected_rows), wrong.missing, "missing"))
        yield _section(f"The answer gives in {name}", _marked(Table(columns, found.actual_rows), wrong.extra, "extra"))


def _changes(made: Changes, columns: Sequence[str]) -> str:
    rows: list[Sequence[Any]] = [(_Mark(word), *row) for word in ("added", "removed") for row in getattr(made, word)]
    for before, after in made.changed:
        cells = (
            new if old == new else _Mark(f"{_shown(old)} -> {_shown(new)}")
            for old, new in zip(before, after, strict=True)
        )
        rows.append((_Mark("changed"), *cells))
    return table(["", *columns], rows[:_ROWS_SHOWN]) + _more(len(rows)) if rows else "(no change)"


def _more(total: int) -> str:
    return f"\n… {total - _ROWS_SHOWN:,} more" if total > _ROWS_SHOWN else ""


def _section(title: str, body: str) -> str:
    return f"{title}:\n{textwrap.indent(body, '  ')}"


def _marked(result: Table, wrong: Sequence[Row], word: str) -> str:
    """A long result is cut, but never at the cost of the rows that differ."""
    left, rows = Counter(wrong), []
    for row in result.rows:
        rows.append((*row, _Mark(f"<- {word}" if left[row] > 0 else "")))
        left[row] -= 1
    kept = sorted(sorted(range(len(rows)), key=lambda index: not rows[index][-1])[:_ROWS_SHOWN])
    note = _more(len(rows)) if rows else "\n(no rows)"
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
