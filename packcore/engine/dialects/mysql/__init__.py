"""MySQL 8 as courses and LeetCode run it: without ONLY_FULL_GROUP_BY, and with table names in any case."""

from sqlglot import exp

from packcore.engine.dialects import aggregates, calls, shared
from packcore.engine.dialects.catalog import Catalog
from packcore.engine.dialects.mysql import casts, conversions, dates, numbers, spelling, texts, times, types
from packcore.engine.dialects.rules import Rules, name_as_written
from packcore.engine.dialects.scope import Scope
from packcore.engine.dialects.values import Value


def _call(node: exp.Anonymous, scope: Scope) -> Value:
    """A few calls have an argument that is not a value."""
    if node.name.lower() in ("timestampdiff", "timestampadd"):
        return dates.by_unit(node, scope)
    return aggregates.call(node, scope)


_OWN_HANDLERS = numbers.HANDLERS | texts.HANDLERS | dates.HANDLERS | casts.HANDLERS | {exp.Anonymous: _call}

RULES = Rules(
    name="mysql",
    title="MySQL",
    handlers=shared.HANDLERS | _OWN_HANDLERS,
    catalog=Catalog(__name__),
    functions=numbers.FUNCTIONS | texts.FUNCTIONS | dates.FUNCTIONS | times.FUNCTIONS,
    structured=calls.STRUCTURED | {"IFNULL", "GREATEST", "LEAST", "STDDEV", "STDDEV_POP", "STDDEV_SAMP", "VAR_POP"},
    type_of=types.type_of,
    storage=types.storage,
    collation=types.collation,
    argument=conversions.argument,
    condition=conversions.condition,
    comparable=conversions.comparable,
    unified=conversions.unified,
    assigned=conversions.assigned,
    shown=conversions.shown,
    column_name=name_as_written("mysql"),
    respelt=spelling.respelt,
    tidied=spelling.without_databases,
    failures={"out of range for the destination type U?INT(8|16)": "a number that is out of its column's range"},
)
