"""PostgreSQL's column types and collations.

The session's time zone is UTC, so a `timestamptz` is held as the plain timestamp that it shows there.
"""

import re

from sqlglot import exp

from packcore.engine.dialects.refusals import unsupported
from packcore.engine.dialects.values import FLOAT, FREE_DECIMAL, REAL, UUID, Kind, Type, kind_of, sizes_of

_D = exp.DType
_STORAGE = {
    Kind.BOOL: "BOOLEAN",
    Kind.INT: "INTEGER",
    Kind.BIGINT: "BIGINT",
    Kind.NUMERIC: "DOUBLE",
    Kind.REAL: "FLOAT",
    Kind.FLOAT: "DOUBLE",
    Kind.DATE: "DATE",
    Kind.TIMESTAMP: "TIMESTAMP",
    Kind.ZONED: "TIMESTAMP",
    Kind.TIME: "TIME",
    Kind.INTERVAL: "INTERVAL",
}
MONEY = Type(Kind.OTHER, storage="DECIMAL(19, 2)")
JSON = Type(Kind.OTHER, storage="JSON")
_OTHERS = {
    _D.JSON: JSON,
    _D.JSONB: JSON,
    _D.MONEY: MONEY,
    _D.UUID: UUID,
    _D.VARBINARY: Type(Kind.OTHER, storage="BLOB"),
}
REAL_BITS = 24
"""The most that a FLOAT(n) may ask for and be of single precision."""
_CATALOG_NAME = re.compile(r"(?i)(?:pg_catalog\.|(?=_))(_?)(.+)")


def type_of(declared: exp.DataType) -> Type:
    kind, sizes = kind_of(declared), sizes_of(declared)
    if declared.this == _D.ARRAY and declared.expressions:
        return Type(Kind.ARRAY, element=type_of(declared.expressions[0]))
    if declared.this in (_D.CHAR, _D.NCHAR, _D.BPCHAR):
        return Type(Kind.CHAR, sizes[0] if sizes else int(declared.this != _D.BPCHAR))
    match kind:
        case Kind.DECIMAL:
            return Type(kind, [*sizes, 0][1]) if sizes else FREE_DECIMAL
        case Kind.FLOAT:
            return REAL if declared.this == _D.FLOAT or (sizes and sizes[0] <= REAL_BITS) else FLOAT
        case Kind.ENUM:
            return Type(
                kind, storage=declared.sql("duckdb"), labels=tuple(label.name for label in declared.expressions)
            )
        case Kind.OTHER:
            return Type(Kind.INTERVAL) if isinstance(declared.this, exp.Interval) else _other(declared)
    return Type(kind)


def with_plain_types(tree: exp.Expr) -> exp.Expr:
    """A copy without the names that types have in the server's catalog, which `type_of` takes for other types.

    >>> with_plain_types(exp.maybe_parse("a::_int4 || b::pg_catalog.time(3)", dialect="postgres")).sql("postgres")
    'CAST(a AS INT[]) || CAST(b AS TIME(3))'
    """
    return tree.transform(_plain)


def _plain(node: exp.Expr) -> exp.Expr:
    is_unknown = isinstance(node, exp.DataType) and node.this == _D.USERDEFINED
    found = is_unknown and _CATALOG_NAME.fullmatch(node.sql("postgres").replace('"', ""))
    if not found or found[2].lower() == "char":  # the catalog's "char" is one byte, and not a CHAR
        return node
    return exp.DataType.build(found[2] + "[]" * bool(found[1]), "postgres", udt=True)


def _other(declared: exp.DataType) -> Type:
    return _OTHERS.get(declared.this, Type(Kind.OTHER))


def storage(declared: exp.DataType) -> str:
    type, sizes = type_of(declared), sizes_of(declared)
    if type.kind == Kind.DECIMAL and sizes:
        return f"DECIMAL({min(38, sizes[0])}, {type.size})"
    if type.kind == Kind.ARRAY:
        return f"{storage(declared.expressions[0])}[]"
    return "SMALLINT" if declared.this == _D.SMALLINT else held_as(type)


def held_as(type: Type) -> str:
    """The DuckDB type with room for any value of this one."""
    if type.kind == Kind.DECIMAL:
        return f"DECIMAL(38, {type.size})"
    if type.element:
        return f"{held_as(type.element)}[]"
    return type.storage or _STORAGE.get(type.kind, "VARCHAR")


def collation(name: str | None) -> str | None:
    """
    >>> [collation(name) for name in (None, "C.UTF-8", "ru_RU.UTF-8", "en-US-x-icu", "unicode")]
    [None, None, 'ru', 'en', 'en']
    """
    if name is None or re.fullmatch(r"(?i)(C|POSIX|ucs_basic|pg_c_utf8)(\.utf-?8)?", name):
        return None
    if name.lower() in ("unicode", "und-x-icu"):  # English has no rules of its own
        return "en"
    if locale := re.fullmatch(r"(?i)([a-z]{2})([_-][a-z]{2})?(\.utf-?8|-x-icu)?", name):
        return locale[1].lower()
    raise unsupported(f'the collation "{name}"')
