"""Sequences and identities. They are plain numbers that belong to one run, so no answer can move another's."""

from sqlglot import exp

from packcore.engine.dialects.refusals import invalid, unsupported
from packcore.engine.sandbox import DataError
from packcore.engine.schema import Counter, Schema, sequence_key
from packcore.pack.sweep import Database
from packcore.verdict import Verdict

_FUNCTIONS = {"nextval", "currval", "setval", "lastval", "last_insert_id", "last_insert_rowid"}


def counter_calls(tree: exp.Expr) -> list[exp.Anonymous]:
    return [call for call in tree.find_all(exp.Anonymous, bfs=False) if call.name.lower() in _FUNCTIONS]


def next_values(schema: Schema, database: Database) -> dict[str, int]:
    """Where each counter stands when a run starts: past every row that it could have numbered."""
    values = {name: counter.start for name, counter in schema.counters.items()}
    for key, rows in database.items():
        for position, column in enumerate(schema.tables[key].stored):
            if counter := column.counter:
                cells = [row[position] or "" for row in rows]
                past = [int(cell) + counter.step for cell in cells if cell.removeprefix("-").isdigit()]
                values[counter.name] = (max if counter.step > 0 else min)([values[counter.name], *past])
    return values


class Counters:
    """As on a server, a rollback does not move them back."""

    def __init__(self, values: dict[str, int]) -> None:
        self.values = dict(values)
        self._drawn: dict[str, int] = {}
        self.last: int | None = None

    def draw(self, counter: Counter) -> int:
        value = self.values.get(counter.name, counter.start)
        self.values[counter.name] = value + counter.step
        self._drawn[counter.name] = self.last = value
        return value

    def pass_over(self, counter: Counter, value: int) -> None:
        self.values[counter.name] = max(self.values.get(counter.name, counter.start), value + counter.step)

    def called(self, call: exp.Anonymous, schema: Schema, argument: int | None = None) -> exp.Expr:
        """What a call returns, now. `argument` is the value of its second argument."""
        function = call.name.lower()
        if function == "nextval":
            return exp.Literal.number(self.draw(named(call, schema)))
        if function == "setval" and argument is not None:
            counter = named(call, schema)
            self.values[counter.name] = argument + counter.step * (call.expressions[2:] != [exp.false()])
            return exp.Literal.number(argument)
        value = self._drawn.get(named(call, schema).name) if function == "currval" else self.last
        if value is None and not function.startswith("last_insert"):
            raise DataError(Verdict.FAILED, f"{function} has no value yet: nothing was drawn from the sequence.")
        return exp.Literal.number(value or 0)


def named(call: exp.Expr, schema: Schema) -> Counter:
    """The counter that a call's first argument names, itself or through pg_get_serial_sequence."""
    argument = call.expressions[0] if call.expressions else exp.null()
    match [sequence_key(literal.name) for literal in argument.find_all(exp.Literal, bfs=False)]:
        case [name]:
            counter = schema.counters.get(name)
        case [table, column] if "pg_get_serial_sequence" in argument.sql().lower():
            name, found = f"{table}.{column}", schema.find(exp.table_(table))
            counter = getattr(getattr(found, "columns", {}).get(column), "counter", None)
        case _:
            raise unsupported("a sequence whose name is worked out")
    if counter is None:
        raise invalid(f'There is no sequence "{name}".')
    return counter
