"""What a column holds by convention, though its type allows more: MySQL's flags, years and ids, and SQLite's dates."""

import re
from dataclasses import replace

from sqlglot import exp

from packcore.engine.schema import Column, Schema, Table
from packcore.materialize.drawing.edges import Weights, mixed
from packcore.materialize.drawing.families import Family, family_of
from packcore.materialize.drawing.hints import Hints

_TRUTHS = ("0", "1")
_YEARS = range(1901, 2156)
_NAMES_A_DATE = r"(^|_)date($|_)|(^|_)(born|dob|birthday|birthdate)$|_(on|at)$"
_SPELLINGS = {"DATE": r"\d{4}-\d\d-\d\d", "TIMESTAMP": r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d"}


class Convention:
    """Each holds only so long as the pack's own rows, checks and conditions do not speak against it."""

    def __init__(self, table: Table, column: Column, schema: Schema, hints: Hints, authored: list[str]) -> None:
        self.table, self.column, self.schema, self.hints, self.authored = table, column, schema, hints, authored
        checks = [c for c in table.checks if any(own.name.lower() == column.name for own in c.find_all(exp.Column))]
        self.literals = [one for test in [*checks, *hints.filters[column.name]] for one in test.find_all(exp.Literal)]
        self.moment = self._moment()

    @property
    def meant(self) -> Column:
        """The column, with the type that it stands for."""
        return replace(self.column, declared=exp.DataType.build(self.moment)) if self.moment else self.column

    def applied(self, weights: Weights) -> Weights:
        """Of candidates for the `meant` column, the ones that this one holds."""
        if self._is_flag():
            return mixed((1, _TRUTHS))
        if self.column.declared.is_type(exp.DType.YEAR):
            year = self.schema.now.year
            recent, spare = (map(str, range(year - count, year + 1)) for count in (5, 100))
            legal = {value: weight for value, weight in weights.items() if value.isdigit() and int(value) in _YEARS}
            return mixed((1, recent), (0.02, spare)) | legal
        if self.schema.dialect == "mysql" and self.column.counter:  # there, inserting 0 asks for the next number
            return {value: weight for value, weight in weights.items() if value != "0"}
        if self.moment:
            return mixed(*((weight, [self._spelt(value)]) for value, weight in weights.items()))
        return weights

    def _is_flag(self) -> bool:
        """TINYINT(1) is how MySQL spells BOOLEAN."""
        column = self.column
        if not column.declared.is_type(exp.DType.TINYINT, exp.DType.UTINYINT) or column.sizes != [1]:
            return False
        numbers = [literal.name for literal in self.literals if literal.is_number]
        return (column.name,) not in self.table.keys and {*numbers, *self.authored} <= {*_TRUTHS}

    def _moment(self) -> str | None:
        """The type that one of SQLite's text columns stands for, if it is a DATE or a TIMESTAMP."""
        column = self.column
        if self.schema.dialect != "sqlite" or family_of(column) != Family.TEXT:
            return None
        if self.authored:
            fitting = (t for t, spelling in _SPELLINGS.items() if all(re.fullmatch(spelling, v) for v in self.authored))
            return next(fitting, None)
        texts = [one.name for one in self.literals if one.is_string and isinstance(one.parent, exp.Predicate)]
        is_dated = column.name in self.hints.dated or re.search(_NAMES_A_DATE, column.name)
        if not is_dated or not all(re.fullmatch(r"\d\d?|(\d{4}|[%_])[-%_\d: ]*", text) for text in texts):
            return None
        has_time = re.search("_at$|time", column.name) or any(":" in text for text in texts)
        return "TIMESTAMP" if has_time else "DATE"

    def _spelt(self, moment: str) -> str:
        return f"{moment} 00:00:00"[: len("2000-01-01" if self.moment == "DATE" else "2000-01-01 00:00:00")]
