"""SQLite converts a value only where an affinity or an operator asks. Elsewhere, any number is less than any text."""

import re
from contextlib import suppress
from datetime import date, datetime, time

from sqlglot import exp

from packcore.engine.dialects import nodes
from packcore.engine.dialects.arithmetic import LEADING_NUMBER
from packcore.engine.dialects.refusals import unsupported
from packcore.engine.dialects.rules import Handler
from packcore.engine.dialects.scope import Scope
from packcore.engine.dialects.sqlite import integers
from packcore.engine.dialects.sqlite.types import CALENDAR, DIGITS, MIXED, WHOLE_OR_REAL, affinity, collation
from packcore.engine.dialects.values import (
    BIGINT,
    EITHER,
    FLOAT,
    INTEGERS,
    NULL,
    NUMBERS,
    OPAQUE,
    OTHER,
    TEXT,
    TEXTS,
    Kind,
    Type,
    Value,
    copied,
)

_WHOLE = r"\s*[-+]?\d+"
_NUMERIC = (*NUMBERS, Kind.BOOL)
_WORDS = (*TEXTS, *CALENDAR)
_UPPER, _LOWER = "ABCDEFGHIJKLMNOPQRSTUVWXYZ", "abcdefghijklmnopqrstuvwxyz"
_SPELT: dict[Kind, date | time] = {
    Kind.DATE: date(2024, 1, 31),
    Kind.TIMESTAMP: datetime(2024, 1, 31, 9, 30),
    Kind.TIME: time(9, 30),
}
_FOLDED = "folded by NOCASE"


def constant(number: float) -> Value:
    text = f"{number!r}e0" if isinstance(number, float) and "e" not in repr(number) else repr(number)
    node = exp.Literal(this=text.lstrip("-"), is_string=False)
    return Value(exp.Neg(this=node) if text.startswith("-") else node, FLOAT if isinstance(number, float) else BIGINT)


def number_in(text: str) -> Value:
    """The number that a text starts with, or 0."""
    found = re.match(LEADING_NUMBER, text, re.ASCII)
    is_whole = found is None or (re.fullmatch(_WHOLE, found[0]) and abs(int(found[0])) < 2**63)
    return constant((int if is_whole else float)(found[0] if found else "0"))


def _leading(pattern: str, text: exp.Expr, storage: str) -> exp.Expr:
    return nodes.fill(f"CAST(regexp_replace(regexp_extract($1, '^{pattern}'), '^$', '0') AS {storage})", text)


def as_number(value: Value) -> Value:
    if value.kind in NUMBERS:
        return value
    if value.kind in (Kind.BOOL, Kind.NULL):
        return Value(nodes.cast(value.node, "BIGINT"), BIGINT)
    if value.constant is not None:
        return number_in(value.constant)
    text = as_text(value).node
    if value.type == DIGITS or value.kind in CALENDAR:
        return Value(_leading(_WHOLE, text, "BIGINT"), BIGINT)
    is_real = nodes.call("regexp_matches", copied(text), nodes.string(r"^\s*[-+]?(\d+\.|\.\d|\d+[eE][-+]?\d)"))
    real = integers.noted(Value(_leading(LEADING_NUMBER, copied(text), "DOUBLE"), FLOAT))
    whole = integers.noted(Value(_leading(_WHOLE, text, "DOUBLE"), BIGINT))
    return Value(exp.Case(ifs=[exp.If(this=is_real, true=real)], default=whole), EITHER)


def as_whole(value: Value) -> Value:
    if value.kind in _WORDS:
        return Value(_leading(_WHOLE, as_text(value).node, "BIGINT"), BIGINT)
    number = as_number(value)
    return Value(
        number.node if number.kind in INTEGERS else nodes.fill("CAST(trunc($1) AS BIGINT)", number.node), BIGINT
    )


def as_real(value: Value) -> Value:
    number = as_number(value)
    return Value(number.node if number.kind == Kind.FLOAT else nodes.cast(number.node, "DOUBLE"), FLOAT)


def as_text(value: Value) -> Value:
    if value.kind in TEXTS:
        return value
    if value.kind in OPAQUE:
        raise unsupported("a blob, or a value that is a number in some rows and a text in others, in this place")
    if value.kind not in (Kind.FLOAT, Kind.DECIMAL):
        return Value(nodes.cast(as_number(value).node if value.kind == Kind.BOOL else value.node, "VARCHAR"), TEXT)
    real = nodes.fill(r"regexp_replace(printf('%.15g', $1 + 0e0), '^(-?\d+)(e|$)', '\1.0\2')", value.copy().node)
    if value.kind == Kind.FLOAT:
        return Value(real, TEXT)
    if (test := integers.is_integer(value)) is None:
        doubt = nodes.raising("the text of a whole number that may be an integer or a real", is_sure=False)
        return Value(nodes.fill("CASE WHEN $1 = trunc($1) THEN $2 ELSE $3 END", value.node, doubt, real), TEXT)
    return Value(
        nodes.fill("CASE WHEN $1 THEN CAST(CAST($2 AS BIGINT) AS TEXT) ELSE $3 END", test, value.node, real), TEXT
    )


def lowered(text: exp.Expr) -> exp.Expr:
    """SQLite knows the case of ASCII letters only."""
    if text.is_string:
        return nodes.string(text.name.encode().lower().decode())
    return nodes.call("translate", text, nodes.string(_UPPER), nodes.string(_LOWER))


def raised(text: exp.Expr) -> exp.Expr:
    return nodes.call("translate", text, nodes.string(_LOWER), nodes.string(_UPPER))


def argument(value: Value, wanted: str) -> Value | None:
    if wanted == "int":
        return value if value.node.is_int else Value(nodes.cast(as_whole(value).node, "INTEGER"), BIGINT)
    if wanted.startswith("="):
        return value if value.kind == wanted[1:] else None
    if wanted == "real":  # the mathematical functions give NULL for a text that is no number
        return as_real(value) if value.kind not in _WORDS or value.type == DIGITS else None
    if wanted == "any":
        return value if not value.node.meta_get(_FOLDED) else None
    return {"text": as_text, "number": as_number, "float": as_real}[wanted](value)


def condition(value: Value) -> exp.Expr:
    return value.node if value.kind == Kind.BOOL else nodes.binary(exp.NEQ, as_number(value).node, nodes.number(0))


def comparable(values: list[Value]) -> list[exp.Expr]:
    left, right = values
    if Kind.NULL in (left.kind, right.kind) or (left.kind == right.kind and left.kind in (*CALENDAR, *OPAQUE)):
        return [left.node, right.node]
    left, right = _under(left, right.type.affinity), _under(right, left.type.affinity)
    if left.kind in _NUMERIC and right.kind in _NUMERIC:
        return [as_number(left).node, as_number(right).node]
    if left.kind in _NUMERIC or right.kind in _NUMERIC:
        is_read = any(side.type.affinity not in (None, Kind.TEXT) for side in (left, right))
        return [_rank(side, is_read) for side in (left, right)]
    texts = [as_text(side).node for side in (left, right)]
    if any(text.meta_get(_FOLDED) for text in texts):
        return list(map(lowered, texts))
    # Of two columns, the left one's collation counts. DuckDB would take the only one that is declared.
    if isinstance(left.node, exp.Column) and left.type.is_caseless is False and right.type.is_caseless:
        return [nodes.binary(exp.Collate, text, exp.var("C")) for text in texts]
    return texts


def _under(value: Value, other: Kind | None) -> Value:
    """One side of a comparison, under the other's affinity."""
    if other == Kind.TEXT and value.type.affinity is None and value.kind in _NUMERIC:
        return as_text(value)
    if other in (None, Kind.TEXT, Kind.OTHER) or value.kind not in TEXTS:
        return value
    if value.type == DIGITS:
        return as_number(value)
    text = value.constant or ""
    return number_in(text) if re.fullmatch(rf"{LEADING_NUMBER}\s*", text) else value


def _rank(value: Value, is_read: bool) -> exp.Expr:
    """Beside a number, a text is greater than all, unless an affinity reads it as the number that it spells."""
    if value.kind in _NUMERIC:
        return as_real(value).node
    read = rf"WHEN regexp_full_match($1, '{LEADING_NUMBER}\s*') THEN CAST($1 AS DOUBLE) " if is_read else ""
    return nodes.fill(f"CASE {read}WHEN $1 IS NOT NULL THEN CAST('Infinity' AS DOUBLE) END", as_text(value).node)


def unified(values: list[Value]) -> tuple[list[exp.Expr], Type]:
    types = {value.type._replace(affinity=None) for value in values if value.kind != Kind.NULL} or {NULL}
    kinds = {type.kind for type in types}
    if kinds <= {*_NUMERIC} and kinds != {Kind.BOOL}:
        numbers = [value if value.kind == Kind.NULL else as_number(value) for value in values]
        types = {BIGINT if type.kind in (*INTEGERS, Kind.BOOL) else type for type in types}
        type = types.pop() if len(types) == 1 else WHOLE_OR_REAL if types == {BIGINT, WHOLE_OR_REAL} else EITHER
        return [integers.noted(number) for number in numbers], type
    if len(kinds) == 1 and not kinds & {*TEXTS}:
        return [value.node for value in values], types.pop()
    if kinds <= {*_WORDS}:
        return [_unfolded(as_text(value)) for value in values], TEXT
    return [_mixed(value) for value in values], MIXED


def _mixed(value: Value) -> exp.Expr:
    if value.kind in (Kind.MIXED, Kind.NULL):
        return value.node
    member = as_real(value).node if value.kind in _NUMERIC else nodes.cast(as_text(value).node, "VARCHAR")
    return nodes.fill("CASE WHEN $1 IS NOT NULL THEN $2 END", member.copy(), nodes.cast(member, MIXED.storage))


def assigned(value: Value, type: Type) -> exp.Expr:
    """SQLite would store a value that does not fit as it is. A DuckDB column cannot, so then nobody is judged."""
    value = _under(value._replace(type=value.type._replace(affinity=None)), type.affinity)
    if value.kind in (Kind.NULL, type.kind) or (value.kind in INTEGERS and type.kind in NUMBERS):
        return value.node
    if type.kind == Kind.TEXT:
        return as_text(value).node
    if type.kind in (Kind.FLOAT, Kind.DECIMAL) and value.kind in _NUMERIC:
        return as_real(value).node
    if type.kind in CALENDAR and value.constant is not None:
        return _calendar_constant(value.constant, type)
    given = as_real(value).node if value.kind in _NUMERIC else as_text(value).node
    kept = f"TRY_CAST(cell AS {type.kind.name if type.kind in (*CALENDAR, Kind.BOOL, Kind.BIGINT) else 'DOUBLE'})"
    back = f"CAST({kept} AS {'DOUBLE' if value.kind in _NUMERIC else 'TEXT'})"
    doubt = nodes.raising(f"a value that a column of type {type.kind} would keep as it is", False).sql("duckdb")
    return nodes.let("cell", given, f"CASE WHEN cell IS NULL OR {back} = cell THEN {kept} ELSE {doubt} END")


def _calendar_constant(text: str, type: Type) -> exp.Expr:
    model = _SPELT[type.kind]
    with suppress(ValueError):
        if str(model.fromisoformat(text)) == text:
            return nodes.string(text)
    raise unsupported(
        f"'{text}' in a column of type {type.kind}, unless it is spelt like '{model}' or the column is TEXT"
    )


def _unfolded(value: Value) -> exp.Expr:
    if value.node.meta_get(_FOLDED):
        raise unsupported("COLLATE NOCASE outside a comparison, ORDER BY or GROUP BY")
    return value.node


def shown(value: Value) -> Value:
    return as_text(value) if value.kind in CALENDAR else Value(_unfolded(value), value.type)


def _collate(node: exp.Collate, scope: Scope) -> Value:
    value, is_nocase = scope.value(node.this), collation(node.expression.name)
    if value.kind not in TEXTS:
        return value
    if not is_nocase:
        return Value(nodes.binary(exp.Collate, value.node, exp.var("C")), value.type)
    folded = lowered(value.node)
    folded.meta[_FOLDED] = True
    return Value(folded, value.type)


def _cast(node: exp.Cast, scope: Scope) -> Value:
    """The type's name counts only for its affinity, so CAST('2024-01-31' AS DATE) is 2024."""
    value, kind = scope.value(node.this), affinity(node.to)
    if kind == Kind.OTHER:
        raise unsupported("a cast to BLOB")
    if kind == Kind.DECIMAL and value.kind in _WORDS:
        cast = Value(as_real(value).node, WHOLE_OR_REAL)
    else:
        cast = {Kind.BIGINT: as_whole, Kind.FLOAT: as_real, Kind.TEXT: as_text, Kind.DECIMAL: as_number}[kind](value)
    return Value(cast.node, (TEXT if kind == Kind.TEXT else cast.type)._replace(affinity=kind))


def _blob(node: exp.HexString, scope: Scope) -> Value:
    return Value(nodes.call("unhex", nodes.string(node.name)), OTHER)


HANDLERS: dict[type[exp.Expr], Handler] = {exp.Cast: _cast, exp.Collate: _collate, exp.HexString: _blob}
