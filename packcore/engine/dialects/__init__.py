"""All that differs between a pack's dialect and DuckDB's. The rest of the engine asks only these functions.

Translation is one pass over a statement. It resolves each name by the dialect's rules, gives each expression the
type that it has there, and builds DuckDB's tree from the leaves up. Whatever it has no rule for is `unsupported`.
"""

import re
from functools import cache
from importlib import import_module

import duckdb
from sqlglot import Dialect, ErrorLevel, exp
from sqlglot.errors import SqlglotError
from sqlglot.tokenizer_core import Token

from packcore.engine import search_path
from packcore.engine.dialects import keywords, statements, syntax
from packcore.engine.dialects.grouping import lower_picks
from packcore.engine.dialects.laziness import SEVERAL_ROWS
from packcore.engine.dialects.queries import query
from packcore.engine.dialects.refusals import DOUBTS, FAILS, invalid, unsupported
from packcore.engine.dialects.rows import Place
from packcore.engine.dialects.rules import Rules
from packcore.engine.dialects.scope import LABEL, Scope
from packcore.engine.dialects.values import declaration
from packcore.engine.dialects.verbatim import parse_verbatim
from packcore.engine.schema import DEFAULT_NAMESPACES, Schema
from packcore.verdict import Rejected, Verdict

NATIVE = "duckdb"

DATA_ERRORS = (duckdb.ConversionException, duckdb.OutOfRangeException, duckdb.InvalidInputException)
_INVALID = (duckdb.ParserException, duckdb.BinderException, duckdb.CatalogException, duckdb.SyntaxException)
_NOT_ALLOWED = (duckdb.PermissionException, duckdb.TransactionException)
# Translation makes decimals only of the full 38 digits, so a narrower one is a column's or a cast's.
_TOO_BIG = re.compile(r"(Could not cast value|Casting value) .* to (type )?DECIMAL\((?!38)")

_TRANSLATED = ("mysql", "postgres", "sqlite")


def read(tokens: list[Token], text: str, dialect: str) -> list[exp.Expr]:
    """The tree of one statement's tokens, if it has one."""
    parser = Dialect.get_or_raise(dialect).parser()
    if dialect not in _TRANSLATED:
        return [tree for tree in parser.parse(tokens, text) if tree]
    rules = _rules(dialect)
    tokens = keywords.with_names(tokens, text, dialect)
    syntax.require_well_formed(tokens, text, rules)
    trees = parse_verbatim(parser, rules.respelt(tokens), text, rules.structured)
    return list(map(rules.tidied, trees)) if rules.tidied else trees


def translate(statement: exp.Expr, schema: Schema) -> exp.Expr:
    """A tree that means in DuckDB what `statement` means in the pack's dialect. `statement` is left as it is."""
    if schema.dialect == NATIVE:
        return statement
    if schema.dialect not in _TRANSLATED:
        return search_path.without(DEFAULT_NAMESPACES, statement)
    scope = Scope(_rules(schema.dialect), schema)
    if isinstance(statement, exp.Query | exp.Values):
        return query(statement, scope, Place.TOP).node
    if isinstance(statement, statements.CHANGES):
        return statements.change(statement, scope)
    if type(statement) in scope.rules.handlers or isinstance(statement, exp.Condition):
        return statements.bare(statement, scope)
    return search_path.without(DEFAULT_NAMESPACES, statement)


def assignment(value: exp.Expr, declared: exp.DataType, schema: Schema) -> exp.Expr:
    """A node for a tree in the pack's dialect: the value, converted as storing it in such a column would."""
    return exp.ColumnDef(this=value.copy(), kind=declared.copy()) if schema.dialect in _TRANSLATED else value.copy()


def result_types(tree: exp.Expr, schema: Schema) -> list[exp.DataType | None]:
    """The types that a table made from a query gets, where DuckDB's own do not say it all."""
    if schema.dialect not in _TRANSLATED:
        return []
    fields = query(tree, Scope(_rules(schema.dialect), schema), Place.TOP).fields
    return [declaration(field.type, schema.dialect) for field in fields]


def to_sql(tree: exp.Expr) -> str:
    """A translated tree as DuckDB's text."""
    holder = exp.Paren(this=tree.copy())
    lower_picks(holder)
    try:
        return str(holder.this.sql(NATIVE, copy=False, comments=False, unsupported_level=ErrorLevel.RAISE))
    except SqlglotError as error:
        raise Rejected(Verdict.UNSUPPORTED, f"It cannot be translated for DuckDB: {error}") from error


def storage_type(declared: exp.DataType, schema: Schema) -> str:
    """The DuckDB type, with its collation, that holds a column of the declared type."""
    if schema.dialect not in _TRANSLATED:
        return declared.sql(NATIVE)
    rules = _rules(schema.dialect)
    storage = rules.storage(declared)
    own = declared.parent.find(exp.CollateColumnConstraint) if isinstance(declared.parent, exp.ColumnDef) else None
    if storage != "VARCHAR":
        return storage
    usual = rules.default_collation(schema)
    collation = rules.collation(own.this.name) if own and own.this.name != "default" else usual
    return f"{storage} COLLATE {collation or 'C'}" if collation or usual else storage


def spelt(cell: str, declared: exp.DataType, dialect: str) -> str:
    """A stored value's text, as the dialect reads it back."""
    respell = _rules(dialect).cell_text if dialect in _TRANSLATED else None
    return respell(cell, declared) if respell else cell


def session_setup(schema: Schema) -> list[str]:
    """Settings that translated SQL relies on."""
    if schema.dialect not in _TRANSLATED:
        return []
    rules = _rules(schema.dialect)
    collation = rules.default_collation(schema)
    return [*rules.settings, *([f"SET default_collation = '{collation}'"] if collation else [])]


def unreadable(text: str, dialect: str, reason: str) -> Rejected:
    """The verdict on a text that sqlglot cannot parse."""
    if dialect == NATIVE:
        if complaint := syntax.duckdb_complaint(text):
            return invalid(_first_lines(complaint))
        if syntax.is_administration(text):
            return invalid(f'"{text[:40]}" is not allowed.')
    elif syntax.is_surely_invalid(text, dialect):
        return invalid(f"{reason[:1].upper()}{reason[1:]}.")
    return Rejected(Verdict.UNSUPPORTED, f"It may be valid, but packcore cannot read it: {reason}.")


def rejection(error: duckdb.Error, schema: Schema) -> Rejected:
    """The verdict on translated SQL that DuckDB refused."""
    message = _first_lines(error)
    if isinstance(error, _NOT_ALLOWED):
        return Rejected(Verdict.ERROR, f"This is not allowed. {message}")
    if isinstance(error, DATA_ERRORS):
        if schema.dialect == NATIVE:
            return Rejected(Verdict.FAILED, message)
        if known := _known_data_error(message, schema):
            return known
    if schema.dialect == NATIVE and isinstance(error, _INVALID):
        return Rejected(Verdict.ERROR, message)
    return Rejected(Verdict.UNSUPPORTED, f"It may be valid, but DuckDB cannot run it. {LABEL.sub('…', message)}")


@cache
def _rules(dialect: str) -> Rules:
    """A course seldom has two dialects, so each is imported when it is first met."""
    rules: Rules = import_module(f"{__name__}.{dialect}").RULES
    return rules


def _known_data_error(message: str, schema: Schema) -> Rejected | None:
    """Any other may come from the translation, so it fails nobody."""
    if FAILS in message:
        return Rejected(Verdict.FAILED, message.partition(FAILS)[2])
    if DOUBTS in message:
        return unsupported(message.partition(DOUBTS)[2])
    if "More than one row returned by a subquery" in message:
        return Rejected(Verdict.FAILED, SEVERAL_ROWS)
    if _TOO_BIG.search(message):
        return Rejected(Verdict.FAILED, "a number has more digits than its type holds")
    for pattern, problem in _rules(schema.dialect).failures.items() if schema.dialect in _TRANSLATED else ():
        if re.search(pattern, message):
            return Rejected(Verdict.FAILED, problem)
    return None


def _first_lines(error: duckdb.Error) -> str:
    return " ".join(str(error).partition("\n\n")[0].split())[:300]
