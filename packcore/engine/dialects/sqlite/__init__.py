"""SQLite 3.35 and later, with its mathematical functions, and with foreign keys enforced."""

from sqlglot import exp

from packcore.engine.dialects import aggregates, calls, expressions, nodes, shared
from packcore.engine.dialects.catalog import Catalog
from packcore.engine.dialects.refusals import invalid
from packcore.engine.dialects.rules import Rules, name_as_written
from packcore.engine.dialects.scope import Scope
from packcore.engine.dialects.sqlite import conversions, dates, numbers, spelling, texts, types
from packcore.engine.dialects.values import LITERAL, Value


def _column(node: exp.Column, scope: Scope) -> Value:
    """A word in double quotes that names no column is a text."""
    if node.this.args.get("quoted") and not node.table:
        key = scope.rules.folded(node.this)
        sees_alias = scope.clause != "SELECT" and key in scope.outputs
        names = {column.field.key for block in scope.outwards() for column in block.visible}
        may_be_spelt = "(" in key and any("(" in name for name in names)
        if not sees_alias and key not in names and not may_be_spelt:
            return Value(nodes.string(node.name), LITERAL)
    return expressions.column(node, scope)


def _literal(node: exp.Literal, scope: Scope) -> Value:
    return Value(nodes.string(node.name), LITERAL) if node.is_string else conversions.number_in(node.name)


def _call(node: exp.Anonymous, scope: Scope) -> Value:
    if node.name.lower() not in ("iif", "if"):
        return aggregates.call(node, scope)
    if len(node.expressions) < 2:
        raise invalid("iif takes a condition and two results.")
    pairs = zip(node.expressions[::2], node.expressions[1::2], strict=False)
    default = node.expressions[-1].copy() if len(node.expressions) % 2 else None
    return scope.value(
        exp.Case(ifs=[exp.If(this=test.copy(), true=then.copy()) for test, then in pairs], default=default)
    )


_OWN_HANDLERS = conversions.HANDLERS | numbers.HANDLERS | texts.HANDLERS

RULES = Rules(
    name="sqlite",
    title="SQLite",
    handlers=shared.HANDLERS | _OWN_HANDLERS | {exp.Anonymous: _call, exp.Column: _column, exp.Literal: _literal},
    catalog=Catalog(__name__),
    functions=dates.FUNCTIONS | numbers.FUNCTIONS | texts.FUNCTIONS,
    structured=calls.STRUCTURED | {"IFNULL"},
    type_of=types.type_of,
    storage=types.storage,
    collation=types.collation,
    argument=conversions.argument,
    condition=conversions.condition,
    comparable=conversions.comparable,
    unified=conversions.unified,
    assigned=conversions.assigned,
    shown=conversions.shown,
    column_name=name_as_written("sqlite"),
    respelt=spelling.respelt,
)
