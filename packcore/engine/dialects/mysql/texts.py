"""MySQL's patterns, and the functions of texts that the catalog cannot express."""

from sqlglot import exp

from packcore.engine.dialects import calls, formats, nodes, patterns
from packcore.engine.dialects.mysql.conversions import as_text, comparable
from packcore.engine.dialects.refusals import invalid, unsupported
from packcore.engine.dialects.rules import Function, Handler
from packcore.engine.dialects.scope import Scope
from packcore.engine.dialects.values import BOOL, DATE, INT, INTEGERS, LITERAL, TEXT, Value


def _ignores_case(values: list[Value], scope: Scope) -> bool:
    chosen = [value.node.expression.name for value in values if isinstance(value.node, exp.Collate)]
    return "NOCASE" in (chosen[0] if chosen else scope.rules.default_collation(scope.schema) or "")


def _like(node: exp.Expr, scope: Scope) -> Value:
    node, escape = patterns.like_parts(node)
    values = [as_text(value) for value in scope.values([node.this, node.expression])]
    text, pattern = nodes.under_one_collation([value.node for value in values])
    test = patterns.like(text, pattern, escape or "\\", ignores_case=False)
    if isinstance(test, exp.Escape) and _ignores_case(values, scope):  # with ESCAPE, DuckDB drops the collation
        test = patterns.like(text, pattern, escape or "\\", ignores_case=True)
    return Value(patterns.as_written(test, node), BOOL)


def _with_regex(template: str, arguments: list[Value], scope: Scope, flags: str = "") -> exp.Expr:
    text, pattern, *rest = map(as_text, arguments)
    ignores_case = flags == "i" or (not flags and _ignores_case([text, pattern], scope))
    if isinstance(pattern.node, exp.Collate):
        pattern = Value(pattern.node.this, LITERAL)
    regex = "(?i)" * ignores_case + patterns.regex(formats.constant(pattern, "a regular expression"))
    return nodes.fill(template, text.node, nodes.string(regex), *(value.node for value in rest))


def _regexp_like(arguments: list[Value], scope: Scope) -> Value:
    flags = arguments[2].constant if len(arguments) == 3 else ""
    if len(arguments) not in (2, 3) or flags not in ("", "c", "i"):
        raise unsupported(calls.signature("regexp_like", arguments))
    return Value(_with_regex("regexp_matches($1, $2)", arguments[:2], scope, flags or ""), BOOL)


def _regexp_substr(arguments: list[Value], scope: Scope) -> Value:
    if len(arguments) != 2:
        raise unsupported(calls.signature("regexp_substr", arguments))
    return Value(_with_regex("list_extract(regexp_extract_all($1, $2), 1)", arguments, scope), TEXT)


def _regexp_replace(arguments: list[Value], scope: Scope) -> Value:
    if len(arguments) != 3 or {"$", "\\"} & {*formats.constant(arguments[2], "a replacement")}:
        raise unsupported("this form of regexp_replace")
    return Value(_with_regex("regexp_replace($1, $2, $3, 'g')", arguments, scope), TEXT)


def _concat(arguments: list[Value], scope: Scope) -> Value:
    if not arguments:
        raise invalid("CONCAT needs at least one argument.")
    return Value(nodes.joined(exp.DPipe, [as_text(value).node for value in arguments]), TEXT)


def _field(arguments: list[Value], scope: Scope) -> Value:
    if len(arguments) < 2:
        raise invalid("FIELD takes a value and a list to look for it in.")
    sought, *listed = comparable(arguments)
    branches = [exp.If(this=item, true=nodes.number(place)) for place, item in enumerate(listed, start=1)]
    return Value(exp.Case(this=sought, ifs=branches, default=nodes.number(0)), INT)


def _group_concat(arguments: list[Value], scope: Scope) -> Value:
    value, *separator = arguments
    listed = value if value.kind in INTEGERS or value.type == DATE else as_text(value)
    return nodes.group_concat(listed, *separator[:1])


HANDLERS: dict[type[exp.Expr], Handler] = {
    exp.Like: _like,
    exp.Escape: _like,
    exp.RegexpLike: lambda node, scope: _regexp_like(scope.values([node.this, node.expression]), scope),
}
FUNCTIONS: dict[str, Function] = {
    "concat": _concat,
    "field": _field,
    "string_agg": _group_concat,
    "regexp_like": _regexp_like,
    "regexp_substr": _regexp_substr,
    "regexp_replace": _regexp_replace,
}
