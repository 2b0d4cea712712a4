"""One name for all the ways in which a dialect spells a type."""

from sqlglot import exp

from packcore.engine.rereading import WRITTEN_SIZES
from packcore.engine.schema import Column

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
_SINGLE_PRECISION_BITS = 24


def type_name(column: Column, dialect: str) -> str:
    return _name(column.declared, dialect)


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
    sizes = [int(part.name) for part in parts if part.name.isdigit()] or declared.meta.get(WRITTEN_SIZES)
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
        return _T.FLOAT if sizes[0] <= _SINGLE_PRECISION_BITS else _T.DOUBLE, []
    if type == _T.VARCHAR and not sizes:
        return _T.TEXT, []
    if type in exp.DataType.TEMPORAL_TYPES and sizes == [0 if dialect == "mysql" else 6]:
        return type, []
    return type, sizes
