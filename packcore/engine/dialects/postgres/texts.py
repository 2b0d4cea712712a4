"""Joining texts, which is where PostgreSQL lets any value stand for its text."""

import re

from sqlglot import exp

from packcore.engine.dialects import calls, formats, nodes
from packcore.engine.dialects.postgres import arrays
from packcore.engine.dialects.postgres.conversions import argument, as_text, padded
from packcore.engine.dialects.refusals import invalid, unsupported
from packcore.engine.dialects.rules import Function, Handler
from packcore.engine.dialects.scope import Scope
from packcore.engine.dialects.values import LITERAL, TEXT, TEXTS, Kind, Value


def _pipes(node: exp.DPipe, scope: Scope) -> Value:
    left, right = scope.values([node.this, node.expression])
    if Kind.ARRAY in (left.kind, right.kind):
        return arrays.joined(left, right)
    if not {left.kind, right.kind} & {*TEXTS, Kind.NULL, Kind.OTHER}:
        raise invalid(f"|| needs a text on one side, not {left.kind} and {right.kind}. Cast one to text.")
    return Value(nodes.binary(exp.DPipe, as_text(left).node, as_text(right).node), TEXT)


def _printed(value: Value) -> exp.Expr:
    """As the server would send it, which differs from a cast for two types."""
    if value.kind == Kind.BOOL:
        return nodes.fill("left(CAST($1 AS TEXT), 1)", value.node)
    return padded(value) if value.kind == Kind.CHAR else as_text(value).node


def _concat(arguments: list[Value], scope: Scope) -> Value:
    if not arguments:
        raise invalid("concat needs at least one argument.")
    return Value(nodes.call("concat", *map(_printed, arguments)), TEXT)


def _concat_ws(arguments: list[Value], scope: Scope) -> Value:
    if len(arguments) < 2 or not (separator := argument(arguments[0], "text")):
        raise invalid("concat_ws takes a text to separate with, and then the values.")
    return Value(nodes.call("concat_ws", separator.node, *map(_printed, arguments[1:])), TEXT)


def _format(arguments: list[Value], scope: Scope) -> Value:
    if not arguments or arguments[0].kind not in (*TEXTS, Kind.NULL):
        raise invalid("format takes a text such as '%s items' first. To format a number or a date, use to_char.")
    pieces, rest = [], arguments[1:]
    for piece in re.split(r"(%-?\d*.?)", formats.constant(arguments[0], "a format")):
        if piece == "%s" and rest:
            pieces.append(_printed(rest.pop(0)))
        elif re.fullmatch(r"%-?[1-9]\d*s", piece) and rest:
            pad, width = "rpad" if "-" in piece else "lpad", piece.strip("%-s")
            template = f"{pad}($1, CAST(greatest(length($1), {width}) AS INTEGER), ' ')"
            pieces.append(nodes.fill(template, nodes.call("concat", _printed(rest.pop(0)))))
        elif piece == "%%" or not piece.startswith("%"):
            pieces.append(nodes.string(piece.replace("%%", "%")))
        else:
            raise unsupported(f'"{piece}" in this format')
    return Value(nodes.call("concat", *pieces), TEXT)


def _string_agg(arguments: list[Value], scope: Scope) -> Value:
    texts = [text for value in arguments if (text := argument(value, "text"))]
    if len(texts) != 2 or len(arguments) != 2:
        return calls.from_catalog("string_agg", arguments, scope)
    return nodes.group_concat(texts[0], Value(nodes.string(""), TEXT) if arguments[1].kind == Kind.NULL else texts[1])


def _escaped(node: exp.ByteString, scope: Scope) -> Value:
    """sqlglot has already read the usual escapes of an E'…' text."""
    return Value(nodes.string(node.name), LITERAL)


HANDLERS: dict[type[exp.Expr], Handler] = {exp.DPipe: _pipes, exp.ByteString: _escaped, exp.RawString: _escaped}
FUNCTIONS: dict[str, Function] = {
    "concat": _concat,
    "concat_ws": _concat_ws,
    "format": _format,
    "string_agg": _string_agg,
}
