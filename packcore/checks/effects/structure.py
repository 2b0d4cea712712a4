"""The `db_schema` check: how a schema differs from the expected one, in words."""

from collections.abc import Callable, Iterator, Mapping

from packcore.checks.effects.changes import Difference
from packcore.checks.effects.meanings import Meanings
from packcore.checks.effects.snapshot import ColumnShape, ForeignKeyShape, IndexShape, Snapshot, TableShape, snapshot_of
from packcore.checks.effects.types import are_one_type, may_be_one_type
from packcore.engine.bench import Bench
from packcore.engine.ddl.dependents import readers
from packcore.engine.schema import Column, Schema
from packcore.verdict import Rejected, Verdict


def differences(expected: Snapshot, schema: Schema, bench: Bench, allows_more: bool = False) -> list[Difference]:
    """With `allows_more`, tables and the like that only `schema` has are its own business."""
    actual = snapshot_of(schema, bench)
    # A view that only serves another is no fault.
    views = {key: None for key in actual.views if key in expected.views or not readers(schema.views[key], schema)}
    found = [
        *_absences("a table", expected.tables, actual.tables, allows_more),
        *_absences("a view", expected.views, views, allows_more),
        *_absences("a sequence", expected.sequences, actual.sequences, allows_more),
        *_absences("a type", expected.enums, actual.enums, allows_more),
    ]
    for key, wanted in expected.tables.items():
        if actual.tables.get(key, wanted) != wanted:
            found += _table(key, wanted, actual.tables[key], Meanings(schema.tables[key], schema, bench), allows_more)
    for key, names in expected.views.items():
        given = actual.views.get(key, names)
        if len(given) != len(names) or any(name not in (None, own) for name, own in zip(names, given, strict=True)):
            found.append(Difference(key, f"should have the columns ({', '.join(name or '…' for name in names)})"))
    for key, numbering in expected.sequences.items():
        if actual.sequences.get(key, numbering) != numbering:
            found.append(Difference(key, f"should count {_counting(numbering)}"))
    for key, labels in expected.enums.items():
        if actual.enums.get(key, labels) != labels:
            found.append(Difference(key, f"should have the labels ({', '.join(labels)})"))
    if not found:
        _require_plain_types(expected, actual, schema)
    return found


def _require_plain_types(expected: Snapshot, actual: Snapshot, schema: Schema) -> None:
    for key, table in expected.tables.items():
        for name, wanted in table.columns.items():
            if may_be_one_type(wanted.type, given := actual.tables[key].columns[name].type, schema):
                raise Rejected(Verdict.UNSUPPORTED, f"packcore cannot take {given} for {wanted.type}.")


def _absences(
    kind: str, expected: Mapping[str, object], actual: Mapping[str, object], allows_more: bool, prefix: str = ""
) -> Iterator[Difference]:
    yield from (Difference(prefix + key, f"should be there, as {kind}") for key in expected if key not in actual)
    if not allows_more:
        yield from (
            Difference(prefix + key, f"should not be there, as {kind}") for key in actual if key not in expected
        )


def _table(
    key: str, expected: TableShape, actual: TableShape, meanings: Meanings, allows_more: bool
) -> list[Difference]:
    found = list(_absences("a column", expected.columns, actual.columns, False, f"{key}."))
    for name, wanted in expected.columns.items():
        if actual.columns.get(name, wanted) != wanted:
            is_comparable = expected.columns.keys() <= actual.columns.keys()
            problems = _column(wanted, actual.columns[name], meanings.table.columns[name], meanings, is_comparable)
            found += [Difference(f"{key}.{name}", words) for words in problems]
    is_comparable = actual.has_columns_of(expected, meanings.schema.dialect)
    problems = [*_primary_key(expected, actual), *_foreign_keys(expected, actual)]
    problems += _indexes(expected, actual, meanings, is_comparable, allows_more)
    for row in meanings.acceptance(expected.checks, actual.checks) if is_comparable else ():
        rows = f"a row with {row}" if row.cells else "rows"
        problems.append(f"should accept {rows}" if row.expected == "True" else f"should refuse {rows}, by a CHECK")
    return found + [Difference(key, words) for words in problems]


def _column(
    expected: ColumnShape, actual: ColumnShape, column: Column, meanings: Meanings, is_comparable: bool
) -> list[str]:
    problems = []
    is_of_its_type = are_one_type(expected.type, actual.type, meanings.schema.dialect)
    if not is_of_its_type and not may_be_one_type(expected.type, actual.type, meanings.schema):
        problems.append(f"should be {expected.type}, not {actual.type}")
    if expected.not_null != actual.not_null:
        problems.append("should be NOT NULL" if expected.not_null else "should allow NULL")
    if expected.numbering != actual.numbering:
        how = f" {_counting(expected.numbering)}" if expected.numbering and actual.numbering else ""
        problems.append(f"should {'' if expected.numbering else 'not '}be numbered by the database{how}")

    def same(compare: Callable[[str, str, Column], bool], wanted: str | None, given: str | None) -> bool:
        if wanted is None or given is None:
            return wanted == given
        return not is_of_its_type or not is_comparable or compare(wanted, given, column)

    if not same(meanings.same_default, expected.default, actual.default):
        problems.append(f"should default to {expected.default}" if expected.default else "should have no default")
    if not same(meanings.same_default, expected.on_update, actual.on_update):
        problems.append(
            f"should have ON UPDATE {expected.on_update}" if expected.on_update else "should have no ON UPDATE"
        )
    if not same(meanings.same_values, expected.computed, actual.computed):
        problems.append(f"should be computed as {expected.computed}" if expected.computed else "should not be computed")
    return problems


def _primary_key(expected: TableShape, actual: TableShape) -> Iterator[str]:
    if set(expected.primary_key) != set(actual.primary_key):
        names = ", ".join(expected.primary_key)
        yield f"should have the primary key ({names})" if names else "should have no primary key"


def _foreign_keys(expected: TableShape, actual: TableShape) -> Iterator[str]:
    def link(key: ForeignKeyShape) -> str:
        return f"foreign key from ({', '.join(key.columns)}) to {key.parent} ({', '.join(key.targets)})"

    wanted, given = ({link(key): key for key in table.foreign_keys} for table in (expected, actual))
    yield from (f"should have no {name}" for name in given if name not in wanted)
    for name, key in wanted.items():
        if name not in given:
            yield f"should have a {name}"
            continue
        for clause, field in (("ON DELETE ", "on_delete"), ("ON UPDATE ", "on_update"), ("", "deferral")):
            if getattr(key, field) != getattr(given[name], field):
                yield f"should have {clause}{getattr(key, field)} on its {name}"


def _indexes(
    expected: TableShape, actual: TableShape, meanings: Meanings, is_comparable: bool, allows_more: bool
) -> Iterator[str]:
    def same_key(wanted: str, given: str) -> bool:
        are_expressions = wanted not in expected.columns and given not in actual.columns
        return wanted == given or (is_comparable and are_expressions and meanings.same_values(wanted, given))

    def same(wanted: IndexShape, given: IndexShape) -> bool:
        kinds = [(i.unique, i.descending, i.nulls_collide, len(i.keys), i.where is None) for i in (wanted, given)]
        if kinds[0] != kinds[1] or not all(map(same_key, wanted.keys, given.keys)):
            return False
        return wanted.where == given.where or (
            is_comparable and meanings.same_rows(wanted.where or "", given.where or "")
        )

    for index in expected.indexes:
        if not any(same(index, given) for given in actual.indexes):
            yield f"should have {_described(index, is_wanted=True)}"
    # MySQL gives a foreign key an index of its own, so writing that one out changes nothing.
    implied = [set(key.columns) for key in actual.foreign_keys if meanings.schema.dialect == "mysql"]
    for index in actual.indexes:
        is_harmless = not index.unique and (allows_more or set(index.keys) in implied)
        if not is_harmless and not any(same(wanted, index) for wanted in expected.indexes):
            yield f"should have {_described(index, is_wanted=False)}"


def _described(index: IndexShape, is_wanted: bool) -> str:
    article, noun = ("a", "UNIQUE constraint") if index.unique else ("an", "index")
    what = f"{article if is_wanted else 'no'} {noun}"
    nulls = " NULLS NOT DISTINCT" if index.nulls_collide else ""
    return f"{what} on ({index.listed_keys}){nulls}" + (f" where {index.where}" if index.where else "")


def _counting(numbering: tuple[int, int]) -> str:
    return f"from {numbering[0]} in steps of {numbering[1]}"
