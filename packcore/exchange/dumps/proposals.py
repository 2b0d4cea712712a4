"""The facts that a database shows beyond its DDL. Students who have seen the data rely on them, and are right to."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation
from functools import cached_property
from itertools import pairwise
from typing import Any

from packcore.engine.schema import Column, Schema, Table
from packcore.exchange.dumps.concerns import Concerns
from packcore.exchange.dumps.links import Link, is_key, links_among
from packcore.materialize.drawing.families import Family, family_of
from packcore.pack.domain import ColumnFacts
from packcore.pack.sweep import Database

_ENOUGH_ROWS = 3
_LOOKUP_ROWS = 30
_LOOKUP_USES = 3
"""Rows that refer to a lookup table, for each of its own."""
_MOST_LISTED = 8
_ROWS_A_VALUE = 5

_LABEL = re.compile(r"name|title|label|email|login|code|slug|sku|isbn|назван|наимен|логин")
_PERSONAL = re.compile(r"(first|last|sur|middle|given|family|^[fl])_?name|фамил|отчеств|^имя$")
_CONTACT = re.compile(r"mail|phone|salary")
_SCALES = {r"rating|stars|grade|mark|score|оценк|балл": (5, 10, 100), r"percent|pct|процент": (100,), r"^month$": (12,)}
_NUMBERS, _MOMENTS = (Family.INTEGER, Family.FRACTION), (Family.DATE, Family.TIMESTAMP)


@dataclass(frozen=True)
class Proposer:
    schema: Schema
    database: Database
    concerns: Concerns

    def fixed_tables(self) -> list[str]:
        fixed: list[str] = []
        lookups = list(filter(self._is_lookup, self.schema.tables.values()))
        while ready := [one for one in lookups if all(key.parent in fixed for key in one.foreign_keys)]:
            fixed += [table.key for table in ready]
            lookups = [table for table in lookups if table not in ready]
        return fixed

    def columns(self, fixed: Sequence[str]) -> dict[str, ColumnFacts]:
        tables = [table for table in self._filled() if table.key not in fixed]
        found = {_name(table, column): self._facts(table, column) for table in tables for column in table.stored}
        return {name: ColumnFacts(**facts) for name, facts in found.items() if facts}

    def invariants(self) -> Iterator[tuple[str, str]]:
        """Each in words, and as its query."""
        for table in self._filled():
            yield from self._orders(table)
        yield from map(self._link, self.undeclared_links)

    @cached_property
    def undeclared_links(self) -> list[Link]:
        """Sought only where no foreign key is declared at all: elsewhere, one that is missing is meant to be."""
        tables = self.schema.tables
        if any(table.foreign_keys for table in tables.values()):
            return []
        cells = {key: {one.name: self._cells(table, one) for one in table.stored} for key, table in tables.items()}
        keys = {key: table.primary_key[0] for key, table in tables.items() if len(table.primary_key) == 1}
        return [link for link in links_among(cells, keys) if len(set(map(family_of, self._ends(link)))) == 1]

    def _filled(self) -> list[Table]:
        return [table for key, table in self.schema.tables.items() if len(self.database.get(key, ())) >= _ENOUGH_ROWS]

    def _cells(self, table: Table, column: Column) -> list[str | None]:
        (place,) = table.positions((column.name,))
        return [row[place] for row in self.database.get(table.key, ())]

    def _is_lookup(self, table: Table) -> bool:
        """A short list of named things that other rows refer to: no people, and no events."""
        size = len(self.database.get(table.key, ()))
        uses = sum(len(self.database.get(child.key, ())) for child, _ in self.schema.children(table))
        texts = [column for column in table.stored if family_of(column) == Family.TEXT]
        return (
            self.concerns.limits[table.key] < size <= min(_LOOKUP_ROWS, uses // _LOOKUP_USES)
            and any(is_key(self._cells(table, column)) for column in texts)
            and not any(_PERSONAL.search(name) or _CONTACT.search(name) for name in table.columns)
            and not any(family_of(one) in _MOMENTS and "update" not in one.name for one in table.stored)
        )

    def _facts(self, table: Table, column: Column) -> dict[str, Any]:
        name, cells = _name(table, column), self._cells(table, column)
        values = [cell for cell in cells if cell is not None]
        facts: dict[str, Any] = {}
        if len(values) == len(cells) and not column.not_null and name not in self.concerns.nulls:
            facts["not_null"] = True
        is_linked = any(column.name in key for key in (table.primary_key, *(one.columns for one in table.foreign_keys)))
        is_checked = any(column.name in re.findall(r"\w+", check.sql().lower()) for check in table.checks)
        if len(values) < _ENOUGH_ROWS or is_linked or is_checked or (column.name,) in table.keys:
            return facts
        if family_of(column) in _NUMBERS:
            return facts | _range(column, values, self.concerns.literals[name])
        if family_of(column) == Family.TEXT:
            return facts | self._of_text(name, column, values)
        return facts

    def _of_text(self, name: str, column: Column, values: list[str]) -> dict[str, Any]:
        if _PERSONAL.search(column.name):
            return {}
        if _LABEL.search(column.name) and is_key(values) and name not in self.concerns.repeats:
            return {"unique": True}
        distinct = set(values)
        is_closed = 1 < len(distinct) <= _MOST_LISTED and len(values) >= _ROWS_A_VALUE * max(len(distinct), 4)
        is_brief = all(len(value) <= 30 for value in distinct)
        return (
            {"values": sorted(distinct)} if is_closed and is_brief and self.concerns.literals[name] <= distinct else {}
        )

    def _orders(self, table: Table) -> Iterator[tuple[str, str]]:
        """Of dates that stand next to each other, such as a start and an end."""
        for first, second in pairwise(column for column in table.stored if family_of(column) in _MOMENTS):
            both = zip(self._cells(table, first), self._cells(table, second), strict=True)
            pairs = [(one, other) for one, other in both if one and other]
            is_asked = frozenset((_name(table, first), _name(table, second))) in self.concerns.comparisons
            is_alike = family_of(first) == family_of(second)
            if is_alike and not is_asked and len(pairs) >= _ROWS_A_VALUE and all(one <= other for one, other in pairs):
                start, end = (column.identifier.sql(self.schema.dialect) for column in (first, second))
                query = f"SELECT * FROM {table.reference.sql(self.schema.dialect)} WHERE {end} < {start}"
                yield f"{_name(table, second)} is never before {first.name}", query

    def _link(self, link: Link) -> tuple[str, str]:
        child, parent = (
            self.schema.tables[key].reference.sql(self.schema.dialect) for key in (link.table, link.parent)
        )
        own, target = (column.identifier.sql(self.schema.dialect) for column in self._ends(link))
        query = f"SELECT * FROM {child} WHERE {own} IS NOT NULL AND {own} NOT IN (SELECT {target} FROM {parent})"
        return f"{link.table}.{link.column} refers to {link.parent}.{link.target}", query

    def _ends(self, link: Link) -> tuple[Column, Column]:
        return self.schema.tables[link.table].columns[link.column], self.schema.tables[link.parent].columns[link.target]


def _name(table: Table, column: Column) -> str:
    return f"{table.key}.{column.name}"


def _range(column: Column, values: list[str], literals: set[str]) -> dict[str, Any]:
    """A sign, and the top of a customary scale. The extremes of the data itself are chance."""
    numbers, asked = _finite(values), _finite(list(literals))
    if len(numbers) < len(values):
        return {}
    is_exact = column.declared.is_type("decimal")
    step = Decimal(1) if family_of(column) == Family.INTEGER else Decimal(is_exact).scaleb(-min(column.scale, 2))
    floors = (floor for floor in (step, Decimal(0)) if floor <= min(numbers))
    floor = next((floor for floor in floors if all(floor < number for number in asked)), None)
    tops = (top for pattern, scale in _SCALES.items() if re.search(pattern, column.name) for top in scale)
    top = next((top for top in tops if top / 2 < max(numbers) <= top and all(number < top for number in asked)), None)
    if floor is None:
        return {}
    return {"min": int(floor) if floor == int(floor) else float(floor)} | ({"max": top} if top else {})


def _finite(texts: list[str]) -> list[Decimal]:
    try:
        return [number for number in map(Decimal, texts) if number.is_finite()]
    except InvalidOperation:
        return []
