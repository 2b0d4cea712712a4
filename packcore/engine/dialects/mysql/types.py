"""MySQL's column types and collations."""

from sqlglot import exp

from packcore.engine.dialects.refusals import unsupported
from packcore.engine.dialects.values import BOOL, INT, TIMESTAMP, Kind, Type, kind_of, sizes_of

_STORAGE = {Kind.TEXT: "VARCHAR", Kind.TIMESTAMP: "TIMESTAMP", Kind.FLOAT: "DOUBLE", Kind.BIGINT: "BIGINT"}
_NARROW = (exp.DType.TINYINT, exp.DType.UTINYINT, exp.DType.SMALLINT, exp.DType.USMALLINT)
_INTEGERS = {type: type.name for type in _NARROW} | {exp.DType.UINT: "UINTEGER"}


def type_of(declared: exp.DataType) -> Type:
    kind = kind_of(declared)
    if kind == Kind.DECIMAL:
        return Type(kind, [*sizes_of(declared), 0, 0][1])
    if declared.this == exp.DType.BIT and sizes_of(declared) in ([], [1]):
        return BOOL
    if declared.this in (exp.DType.YEAR, exp.DType.SERIAL):
        return INT
    if kind == Kind.ENUM:
        return Type(kind, labels=tuple(label.name for label in declared.expressions))
    return TIMESTAMP if kind == Kind.ZONED else Type(kind)


def storage(declared: exp.DataType) -> str:
    type = type_of(declared)
    if type.kind == Kind.DECIMAL:
        return f"DECIMAL({min(38, [*sizes_of(declared), 10][0])}, {type.size})"
    if type.kind == Kind.INT:
        return _INTEGERS.get(declared.this, "INTEGER")
    return "BOOLEAN" if type == BOOL else _STORAGE.get(type.kind) or declared.sql("duckdb")


def collation(name: str | None) -> str | None:
    """By default MySQL ignores both case and accents."""
    name = (name or "utf8mb4_0900_ai_ci").lower()
    if name == "binary" or name.endswith(("_bin", "_cs")):
        return None
    if not name.endswith("_ci"):
        raise unsupported(f'the collation "{name}"')
    return "NOCASE" if name.endswith("_as_ci") else "NOCASE.NOACCENT"
