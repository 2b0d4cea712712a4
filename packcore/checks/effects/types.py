"""One name for all the ways in which a dialect spells a type."""

import re

from sqlglot import exp

from packcore.engine.dialects.postgres.types import REAL_BITS, with_plain_types
from packcore.engine.dialects.values import sizes_of
from packcore.engine.rereading import WRITTEN_SIZES
from packcore.engine.schema import Column, Schema

_T = exp.DType
_EVERYWHERE = {_T.NVARCHAR: _T.VARCHAR, _T.NCHAR: _T.CHAR, _T.BPCHAR: _T.CHAR}
_SYNONYMS: dict[str, dict[exp.DType, exp.DType]] = {
    "duckdb": {
        **dict.fromkeys((_T.DATETIME, _T.TIMESTAMPNTZ), _T.TIMESTAMP),
        **dict.fromkeys((_T.CHAR, _T.TEXT), _T.VARCHAR),
        **dict.fromkeys((_T.BINARY, _T.VARBINARY), _T.BLOB),
    },
    "postgres": {_T.TIMESTAMPNTZ: _T.TIMESTAMP},
    "mysql": {_T.BOOLEAN: _T.TINYINT},
    "sqlite": {**dict.fromkeys(exp.DataType.INTEGER_TYPES, _T.INT), _T.FLOAT: _T.DOUBLE},
}
_DEFAULT_SIZES = {
    ("duckdb", _T.DECIMAL): [18, 3],
    ("mysql", _T.DECIMAL): [10, 0],
    ("mysql", _T.CHAR): [1],
    ("postgres", _T.CHAR): [1],
}
_WORDS = {_T.INT: "INTEGER", _T.FLOAT: "REAL"}
_MYSQL_WORDS = {
    _T.FLOAT: "FLOAT",
    _T.TIMESTAMPTZ: "TIMESTAMP",
    _T.UINT: "INTEGER UNSIGNED",
    **{type: f"{type.value[1:]} UNSIGNED" for type in (_T.UTINYINT, _T.USMALLINT, _T.UMEDIUMINT, _T.UBIGINT)},
}
# Snapshots are stored, so these synonyms keep their names there, and are brought together only for a comparison.
_SAME_AS = {
    "duckdb": {
        "INTEGRAL": "INTEGER",
        "OID": "BIGINT",
        "GUID": "UUID",
        "VARINT": "BIGNUM",
        "BIT(1)": "BIT",
        "UINT8": "UTINYINT",
        "UINT16": "USMALLINT",
        "UINT32": "UINT",
        "UINT64": "UBIGINT",
        "TIMESTAMP(0)": "TIMESTAMP_S",
        "TIMESTAMP(3)": "TIMESTAMP_MS",
    },
    "postgres": {"BIT(1)": "BIT"},
    "mysql": {"BIT(1)": "BIT", "YEAR(4)": "YEAR"},
    "sqlite": {},
}


def type_name(column: Column, dialect: str) -> str:
    return _name(column.declared, dialect)


def are_one_type(name: str, other: str, dialect: str) -> bool:
    """PostgreSQL ignores how many dimensions an array is declared with."""
    names = [re.sub(r"(\[\])+$", "[]", one) if dialect == "postgres" else one for one in (name, other)]
    return len({_SAME_AS[dialect].get(one, one) for one in names}) == 1


def may_be_one_type(name: str, other: str, schema: Schema) -> bool:
    """Of two that differ. One may be a domain, or the other's name in the server's catalog: both are held as text."""
    if schema.dialect != "postgres" or are_one_type(name, other, schema.dialect):
        return False
    names = [_plain_name(name), _plain_name(other)]
    return are_one_type(names[0], names[1], schema.dialect) or any(one.lower() in schema.domains for one in names)


def _plain_name(name: str) -> str:
    bare = re.sub(r"^[^(]*\.", "", name).replace('"', "")
    if name.startswith("ENUM(") or (bare == name and not name.startswith("_")):
        return name
    plain = with_plain_types(exp.DataType.build(f"pg_catalog.{bare}", "postgres", udt=True))
    return _name(plain, "postgres") if isinstance(plain, exp.DataType) else name


def _name(declared: exp.DataType, dialect: str) -> str:
    """
    >>> [_name(exp.DataType.build(text, "postgres"), "postgres") for text in ("int4", "numeric(5)", "varchar[]")]
    ['INTEGER', 'DECIMAL(5,0)', 'TEXT[]']
    """
    if declared.is_type(_T.ARRAY) and declared.expressions:
        return f"{_name(declared.expressions[0], dialect)}[]"
    parts = declared.expressions
    if not isinstance(declared.this, exp.DType) or declared.this == _T.USERDEFINED or declared.args.get("nested"):
        return declared.sql(dialect).upper()
    if declared.this in (_T.ENUM, _T.SET):
        return f"{declared.this.value}({', '.join(part.sql() for part in parts)})"
    type = _EVERYWHERE.get(declared.this, declared.this)
    type = _SYNONYMS[dialect].get(type, type)
    sizes = sizes_of(declared) or declared.meta.get(WRITTEN_SIZES)
    sizes = sizes or _DEFAULT_SIZES.get((dialect, type), [])
    type, sizes = _settled(type, sizes, dialect)
    word = (_WORDS | _MYSQL_WORDS if dialect == "mysql" else _WORDS).get(type, type.value)
    return f"{word}({','.join(map(str, sizes))})" if sizes else word


def _settled(type: exp.DType, sizes: list[int], dialect: str) -> tuple[exp.DType, list[int]]:
    """Without the sizes that mean nothing, and with those that go without saying."""
    if type in exp.DataType.INTEGER_TYPES and type != _T.BIT:
        return type, []
    if type == _T.DECIMAL and len(sizes) == 1:
        return type, [*sizes, 0]
    if type in (_T.FLOAT, _T.DOUBLE) and len(sizes) == 1:
        return _T.FLOAT if sizes[0] <= REAL_BITS else _T.DOUBLE, []
    if type == _T.VARCHAR and not sizes:
        return _T.TEXT, []
    if type in exp.DataType.TEMPORAL_TYPES and sizes == [0 if dialect == "mysql" else 6]:
        return type, []
    return type, sizes
