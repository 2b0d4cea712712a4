"""What PostgreSQL calls a column that has no alias. ORDER BY and outer queries may use that name."""

from sqlglot import exp

from packcore.engine.dialects import calls
from packcore.engine.dialects.rules import folded_as_postgres

_D = exp.DType
_TYPE_NAMES = {
    _D.SMALLINT: "int2",
    _D.INT: "int4",
    _D.BIGINT: "int8",
    _D.DECIMAL: "numeric",
    _D.FLOAT: "float4",
    _D.DOUBLE: "float8",
    _D.BOOLEAN: "bool",
    _D.CHAR: "bpchar",
}
_KEYWORDS = (exp.Coalesce, exp.Nullif, exp.Greatest, exp.Least, exp.Exists, exp.Array, exp.Overlaps, exp.Mode)
_RENAMED: dict[type[exp.Expr], str] = {
    exp.StrPosition: "position",
    exp.AtTimeZone: "timezone",
    exp.PercentileCont: "percentile_cont",
    exp.PercentileDisc: "percentile_disc",
}


def column_name(node: exp.Expr) -> str:
    return _own_name(node) or _last_resort(node) or "?column?"


def _own_name(node: exp.Expr) -> str:
    """A column's or a function's, which shows through casts, subscripts and the ELSE of a CASE."""
    while isinstance(
        node, exp.Paren | exp.Cast | exp.Window | exp.Filter | exp.WithinGroup | exp.Bracket | exp.Collate
    ):
        node = node.this
    match node:
        case exp.Column():
            return folded_as_postgres(node.this)
        case exp.Case():
            return _own_name(node.args["default"]) if node.args.get("default") else ""
        case exp.Subquery() if node.selects:
            first = node.selects[0]
            return folded_as_postgres(first.args["alias"]) if isinstance(first, exp.Alias) else column_name(first)
        case exp.Extract():
            return "date_part" if node.args.get("date_part") else "extract"
        case exp.Trim():
            return {"LEADING": "ltrim", "TRAILING": "rtrim"}.get(node.text("position").upper(), "btrim")
    if isinstance(node, _KEYWORDS):
        return node.key
    return _RENAMED.get(type(node)) or (calls.parts(node)[0] if isinstance(node, calls.CALLS) else "")


def _last_resort(node: exp.Expr) -> str:
    while isinstance(node, exp.Paren):
        node = node.this
    if isinstance(node, exp.Cast):
        declared = node.to.expressions[0] if node.to.this == _D.ARRAY else node.to
        return _TYPE_NAMES.get(declared.this) or declared.sql("postgres").lower().partition("(")[0]
    return node.key if isinstance(node, exp.Case | exp.Interval) else ""
