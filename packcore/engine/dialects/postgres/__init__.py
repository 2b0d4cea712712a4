"""PostgreSQL 14 and later, in the time zone UTC. What any of those versions accepts is not an error."""

from sqlglot import exp

from packcore.engine.dialects import aggregates, calls, shared
from packcore.engine.dialects.catalog import Catalog
from packcore.engine.dialects.postgres import (
    arrays,
    casts,
    constants,
    conversions,
    dates,
    documents,
    matching,
    naming,
    numbers,
    pictures,
    spelling,
    texts,
    types,
)
from packcore.engine.dialects.rules import Rules
from packcore.engine.dialects.scope import Scope
from packcore.engine.dialects.values import Value


def _call(node: exp.Anonymous, scope: Scope) -> Value:
    """A few calls have an argument that is not a value."""
    name = node.name.lower()
    if name == "array" and len(node.expressions) == 1 and isinstance(node.expressions[0], exp.Query):
        return arrays.from_query(node.expressions[0], scope)
    return dates.make_interval(node, scope) if name == "make_interval" else aggregates.call(node, scope)


_OWN_HANDLERS = arrays.HANDLERS | casts.HANDLERS | dates.HANDLERS | matching.HANDLERS | numbers.HANDLERS
_FUNCTIONS = arrays.FUNCTIONS | casts.FUNCTIONS | dates.FUNCTIONS | matching.FUNCTIONS | numbers.FUNCTIONS

RULES = Rules(
    name="postgres",
    title="PostgreSQL",
    handlers=shared.HANDLERS | _OWN_HANDLERS | documents.HANDLERS | texts.HANDLERS | {exp.Anonymous: _call},
    catalog=Catalog(__name__),
    functions=_FUNCTIONS | pictures.FUNCTIONS | texts.FUNCTIONS,
    structured=calls.STRUCTURED | {"GREATEST", "LEAST", "ARRAY_AGG", "PERCENTILE_CONT", "PERCENTILE_DISC", "MODE"},
    type_of=types.type_of,
    storage=types.storage,
    collation=types.collation,
    argument=conversions.argument,
    condition=conversions.condition,
    comparable=conversions.comparable,
    unified=conversions.unified,
    assigned=casts.assigned,
    shown=conversions.shown,
    column_name=naming.column_name,
    listed=conversions.listed,
    respelt=spelling.respelt,
    cell_text=constants.spelt,
    settings=("SET ieee_floating_point_ops = false",),
    failures={
        "Division by zero": "division by zero",
        r"Overflow in \w+ of INT32|out of range for the destination type INT(16|32)": "integer out of range",
        "cannot take (the )?(square root|logarithm)": "a root or a logarithm of a number that has none",
        "Date out of range|(date|timestamp) field value out of range": "a date that does not exist",
    },
)
