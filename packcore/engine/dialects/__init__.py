"""All that differs between a pack's dialect and DuckDB's. The rest of the engine asks only these functions."""

from functools import cache

import duckdb
from sqlglot import ErrorLevel, exp
from sqlglot.errors import SqlglotError

from packcore.engine.connection import connect
from packcore.engine.limits import Limits
from packcore.engine.schema import DEFAULT_NAMESPACES, Schema
from packcore.verdict import Rejected, Verdict

NATIVE = "duckdb"

DATA_ERRORS = (duckdb.ConversionException, duckdb.OutOfRangeException, duckdb.InvalidInputException)
_INVALID = (duckdb.ParserException, duckdb.BinderException, duckdb.CatalogException, duckdb.SyntaxException)
_NOT_ALLOWED = (duckdb.PermissionException, duckdb.TransactionException)


def translate(statement: exp.Expr, schema: Schema) -> exp.Expr:
    """A tree that means in DuckDB what `statement` means in the pack's dialect. `statement` is left as it is."""
    if schema.dialect == NATIVE:
        return statement
    tree = statement.copy()
    for node in tree.find_all(exp.Table, exp.Column):
        if node.text("db").lower() in DEFAULT_NAMESPACES:
            node.set("db", None)
    return tree


def to_sql(tree: exp.Expr) -> str:
    """A translated tree as DuckDB's text."""
    try:
        return tree.sql(NATIVE, comments=False, unsupported_level=ErrorLevel.RAISE)
    except SqlglotError as error:
        raise Rejected(Verdict.UNSUPPORTED, f"It cannot be translated for DuckDB: {error}") from error


def storage_type(declared: exp.DataType, schema: Schema) -> str:
    """The DuckDB type, with its collation, that holds a column of the declared type."""
    return declared.sql(NATIVE)


def session_setup(schema: Schema) -> list[str]:
    """Settings and macros that translated SQL relies on."""
    return []


def unreadable(text: str, dialect: str, reason: str) -> Rejected:
    """The verdict on a text that sqlglot cannot parse."""
    try:
        _parser().extract_statements(text)
    except duckdb.Error as error:
        if dialect == NATIVE:
            return Rejected(Verdict.ERROR, _first_lines(error))
    return Rejected(Verdict.UNSUPPORTED, f"It may be valid, but packcore cannot read it: {reason}.")


def rejection(error: duckdb.Error, schema: Schema) -> Rejected:
    """The verdict on translated SQL that DuckDB refused."""
    message = _first_lines(error)
    if isinstance(error, _NOT_ALLOWED):
        return Rejected(Verdict.ERROR, f"This is not allowed. {message}")
    if schema.dialect == NATIVE and isinstance(error, DATA_ERRORS):
        return Rejected(Verdict.FAILED, message)
    if schema.dialect == NATIVE and isinstance(error, _INVALID):
        return Rejected(Verdict.ERROR, message)
    return Rejected(Verdict.UNSUPPORTED, f"It may be valid, but DuckDB cannot run it. {message}")


def _first_lines(error: duckdb.Error) -> str:
    return " ".join(str(error).partition("\n\n")[0].split())[:300]


@cache
def _parser() -> duckdb.DuckDBPyConnection:
    return connect(Limits())
