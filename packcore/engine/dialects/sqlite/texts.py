"""SQLite's patterns, and the functions of texts that the catalog cannot express."""

import re
from collections.abc import Callable
from functools import partial

from sqlglot import exp

from packcore.engine.dialects import calls, formats, nodes, patterns
from packcore.engine.dialects.refusals import unsupported
from packcore.engine.dialects.rules import Function, Handler
from packcore.engine.dialects.scope import Scope
from packcore.engine.dialects.sqlite.conversions import as_real, as_text, as_whole, lowered, raised
from packcore.engine.dialects.values import BOOL, TEXT, Kind, Type, Value

_SPECIFIER = re.compile(r"(%[-+0]*\d*(?:\.\d+)?.?)")


def _texts(node: exp.Expr, scope: Scope) -> list[exp.Expr]:
    return [as_text(value).node for value in scope.values([node.this, node.expression])]


def _like(node: exp.Expr, scope: Scope) -> Value:
    node, escape = patterns.like_parts(node)
    if not isinstance(node, exp.Like) or (escape or "").isalpha():
        raise unsupported("this ESCAPE")
    text, pattern = map(lowered, _texts(node, scope))
    return Value(patterns.as_written(patterns.like(text, pattern, escape or "", ignores_case=False), node), BOOL)


def _glob(node: exp.Glob, scope: Scope) -> Value:
    text, pattern = map(as_text, scope.values([node.this, node.expression]))
    pieces = re.findall(r"\[\^?[^\]\[\\]+\]|.", formats.constant(pattern, "a GLOB pattern"), re.DOTALL)
    if "[" in pieces:
        raise unsupported("this GLOB pattern")
    regex = "".join(
        {"*": ".*", "?": "."}.get(p) or (p if len(p) > 1 or p.isalnum() else f"\\x{{{ord(p):x}}}") for p in pieces
    )
    return Value(nodes.call("regexp_full_match", text.node, nodes.string(f"(?s){regex}")), BOOL)


def _recased(change: Callable[[exp.Expr], exp.Expr], arguments: list[Value], scope: Scope) -> Value:
    return Value(change(as_text(arguments[0]).node), TEXT)


def _group_concat(arguments: list[Value], scope: Scope) -> Value:
    return nodes.group_concat(*map(as_text, arguments[:2]))


def _printf(arguments: list[Value], scope: Scope) -> Value:
    """NULL prints as 0, or as nothing."""
    if not arguments or arguments[0].constant == "":
        raise unsupported(calls.signature("printf", arguments))
    format, values = formats.constant(arguments[0], "a format"), []
    specifiers = [found for found in _SPECIFIER.findall(format) if found != "%%"]
    if len(specifiers) != len(arguments) - 1:
        raise unsupported("a format with more or fewer values than places")
    for specifier, value in zip(specifiers, arguments[1:], strict=True):
        if specifier == "%s":
            values.append(nodes.fill("coalesce($1, '')", as_text(value).node))
        elif re.fullmatch(r"%[-+0]*\d*d", specifier):
            values.append(nodes.fill("coalesce($1, 0)", as_whole(value).node))
        elif found := re.fullmatch(r"%[-+0]*\d*(?:\.(\d))?f", specifier):
            rounded = nodes.rounded(Value(as_real(value).node, Type(Kind.NUMERIC)), nodes.number(found[1] or 6))
            values.append(nodes.fill("coalesce($1, 0e0)", rounded))
        else:
            raise unsupported(f'"{specifier}" in a format')
    return Value(nodes.call("printf", nodes.string(format), *values), TEXT)


HANDLERS: dict[type[exp.Expr], Handler] = {
    exp.Like: _like,
    exp.Escape: _like,
    exp.Glob: _glob,
    exp.DPipe: lambda node, scope: Value(nodes.binary(exp.DPipe, *_texts(node, scope)), TEXT),
}
FUNCTIONS: dict[str, Function] = {
    "lower": partial(_recased, lowered),
    "upper": partial(_recased, raised),
    "string_agg": _group_concat,
    "printf": _printf,
    "format": _printf,
}
