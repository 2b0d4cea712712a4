"""Writes and DDL that the pack's server would refuse. sqlglot reads all dialects' forms alike, and forgives slips.

DuckDB and SQLite are asked themselves. For the others there are rules, each of which holds only what is surely wrong.
"""

import re
from collections.abc import Iterator
from itertools import accumulate

from sqlglot import Dialect, exp
from sqlglot.tokenizer_core import Token, TokenType

from packcore.engine import dialects
from packcore.engine.dialects.refusals import invalid
from packcore.engine.parsing import Statement
from packcore.engine.schema import Schema
from packcore.faults import suggestion

_STANDARD_TYPES = """smallint int integer bigint int2 int4 int8 dec decimal numeric real float float4 float8 double bit
    bool boolean char character nchar national varchar text date time timestamp json uuid"""
# The first word of each. In SQLite any word is a type.
_TYPES = {
    "postgres": f"""{_STANDARD_TYPES} smallserial serial bigserial serial2 serial4 serial8 money bpchar name bytea
        varbit timetz timestamptz interval jsonb jsonpath xml inet cidr macaddr macaddr8 point line lseg box path
        polygon circle tsvector tsquery oid regclass int4range int8range numrange tsrange tstzrange daterange
        int4multirange int8multirange nummultirange tsmultirange tstzmultirange datemultirange
        regtype regproc regrole xid xid8 cid tid pg_lsn citext hstore ltree geometry geography vector""".split(),
    "mysql": f"""{_STANDARD_TYPES} tinyint mediumint middleint int1 int3 serial fixed nvarchar long binary varbinary
        tinytext mediumtext longtext tinyblob blob mediumblob longblob enum set datetime year inet4 inet6 vector
        geometry point linestring polygon multipoint multilinestring multipolygon geometrycollection""".split(),
    "duckdb": f"""{_STANDARD_TYPES} tinyint int1 int16 int32 int64 int128 hugeint short long signed integral oid varint
        bignum utinyint usmallint uinteger ubigint uhugeint uint8 uint16 uint32 uint64 uint128 logical bitstring bpchar
        nvarchar string blob bytea binary varbinary guid datetime timetz time_ns timestamptz timestamp_s timestamp_ms
        timestamp_us timestamp_ns timestamptz_ns interval enum list map struct row union variant geometry""".split(),
}

_NAME = r"\S+( \. \S+)?"
_BOTH, _POSTGRES, _MYSQL = ("postgres", "mysql"), ("postgres",), ("mysql",)
# Patterns are for a statement's words, in capitals and one space apart, with "?" for a text or a quoted name.
# In these, all that is inside brackets is left out.
_OUTLINES = [
    (_BOTH, rf"^UPDATE {_NAME} (\w+ ){{0,2}}WHERE .* SET ", "SET goes before WHERE."),
    (_BOTH, r"^UPDATE .* SET \S+ = .* SET \S+ =", "There is one SET, with commas between the columns."),
    (_BOTH, r"^INSERT .* VALUES \( \)( , \( \))* \(", "A comma is missing between the rows of VALUES."),
    (_POSTGRES, r"^INSERT (?!INTO )", "INSERT needs INTO."),
    (_POSTGRES, rf"^INSERT INTO {_NAME} (\( \) )?(VALUE|SET) ", "An INSERT takes VALUES or a query."),
    (
        _POSTGRES,
        rf"^ALTER TABLE {_NAME} ADD (COLUMN )?\(",
        "Each new column needs an ADD of its own, unbracketed.",
    ),
    (_POSTGRES, r"^ALTER TABLE .* RENAME .* ,|^ALTER TABLE .* , RENAME ", "RENAME needs an ALTER TABLE of its own."),
    (_POSTGRES, r"^ALTER .* DROP (PRIMARY|FOREIGN) KEY", "A key is dropped by DROP CONSTRAINT and its name."),
    (_POSTGRES, r"^CREATE OR REPLACE TABLE", "PostgreSQL has no CREATE OR REPLACE TABLE."),
    (_POSTGRES, r"^CREATE TABLE \S+ \( \) ENGINE", "ENGINE is MySQL's."),
    (_POSTGRES, r" ALTER (COLUMN \S+|(?!COLUMN )\S+) (NOT )?NULL", "Write SET NOT NULL or DROP NOT NULL."),
    (_MYSQL, r" ALTER (COLUMN )?\S+ (TYPE|SET DATA|(SET|DROP) NOT)\b", "MySQL changes a column with MODIFY."),
    (("sqlite",), r"^ALTER TABLE .* , ", "In SQLite, an ALTER TABLE does one thing."),
]
_WORDS = [
    (_BOTH, r" FOREIGN KEY REFERENCES ", "On a column, write REFERENCES alone."),
    (_BOTH, r"CHAR \( MAX \)", "A length is a number."),
    (_BOTH, r" (INT|INTEGER|BIGINT|NULL|KEY) IDENTITY\b", "IDENTITY in this form is SQL Server's."),
    (_BOTH, r"(?<!DROP)(?<!ALTER) CHECK (?!\(|OPTION)", "A CHECK's condition goes in brackets."),
    (_MYSQL, r" (ALWAYS|DEFAULT) AS IDENTITY\b", "MySQL numbers rows with AUTO_INCREMENT."),
    (_POSTGRES, r" FOREIGN KEY (?!\()", "A foreign key's columns go in brackets."),
    (_POSTGRES, r"(INT|INTEGER) UNSIGNED\b", "PostgreSQL has no UNSIGNED."),
    (_POSTGRES, r" ON UPDATE (CURRENT_TIMESTAMP|NOW)\b", "ON UPDATE with a value is MySQL's."),
]
_DEPTH_CHANGE = {TokenType.L_PAREN: 1, TokenType.R_PAREN: -1}


def require_own_idiom(statement: Statement, tree: exp.Expr, schema: Schema) -> None:
    """`tree` is one step of the statement."""
    if schema.dialect in (dialects.NATIVE, "sqlite"):
        refusal = dialects.unreadable(statement.text, schema.dialect, f"syntax error near line {statement.line}")
        if refusal.verdict.is_scored and "syntax error" in refusal.message.lower():
            raise refusal
    tokens = Dialect.get_or_raise(schema.dialect).tokenize(statement.text)
    problems = list(_in_outline(tokens, schema.dialect))
    if schema.dialect != "sqlite":
        problems += _in_writes(tree, schema.dialect) if tree.find(exp.DML) else _in_ddl(tokens, tree, schema)
    if problems:
        raise invalid(problems[0])


def _in_outline(tokens: list[Token], dialect: str) -> Iterator[str]:
    outer = (token for token, depth in _with_depths(tokens) if depth == (token.token_type == TokenType.L_PAREN))
    outline = " ".join(map(_word, outer))
    return (problem for where, pattern, problem in _OUTLINES if dialect in where and re.search(pattern, outline))


def _in_writes(tree: exp.Expr, dialect: str) -> Iterator[str]:
    for write in tree.find_all(exp.Update, exp.Delete):
        is_update = isinstance(write, exp.Update)
        if dialect == "postgres" and write.this and write.this.args.get("joins"):
            yield f"Other tables go in {'FROM, after SET' if is_update else 'USING'}, and are not joined to the target."
        if dialect == "postgres" and (write.args.get("order") or write.args.get("limit")):
            yield "ORDER BY and LIMIT go in a subquery that chooses the rows."
        if dialect == "mysql" and is_update and (write.args.get("from_") or write.args.get("returning")):
            yield "In MySQL, an UPDATE has neither FROM nor RETURNING."
    for insert in tree.find_all(exp.Insert):
        if insert.this and any(name.is_string for name in insert.this.expressions):
            yield "The names of columns go without single quotes."


def _in_ddl(tokens: list[Token], tree: exp.Expr, schema: Schema) -> Iterator[str]:
    dialect, words = schema.dialect, " ".join(map(_word, tokens))
    if not tree.expression:
        yield from (problem for where, pattern, problem in _WORDS if dialect in where and re.search(pattern, words))
    if dialect != "mysql" and tree.find(exp.ModifyColumn, exp.ColumnPosition, exp.CommentColumnConstraint):
        yield "MODIFY, CHANGE, FIRST, AFTER and a column's COMMENT are MySQL's."
    if tree.find(exp.AutoIncrementColumnConstraint) and (dialect != "mysql" or " AUTOINCREMENT" in words):
        yield "AUTO_INCREMENT is MySQL's, and AUTOINCREMENT is SQLite's."
    known = [*_TYPES[dialect], *schema.enums, *schema.domains, *schema.tables]
    for definition in _definitions(tree):
        type, word = definition.args["kind"], _type_word(definition, tokens)
        if word and (word.split()[0] not in known or (word, dialect) == ("double", "postgres")):
            yield f'There is no type "{word}". {suggestion(word, {*known, "double precision"} - {"double"})}'
        if dialect == "mysql" and type.is_type("varchar") and not type.expressions:
            yield f'The VARCHAR of "{definition.name}" needs a length.'
        if dialect == "postgres" and type.is_type("smallint", "int", "bigint", "text") and type.expressions:
            yield f'The type of "{definition.name}" takes no size.'


def _definitions(tree: exp.Expr) -> list[exp.ColumnDef]:
    holder = tree.this if isinstance(tree, exp.Create) else tree
    return [one for one in tree.find_all(exp.ColumnDef) if one.args.get("kind") and one.parent is holder]


def _type_word(definition: exp.ColumnDef, tokens: list[Token]) -> str:
    """How its type starts, as it was written. Empty if that is quoted, has a schema, or cannot be told."""
    is_added = isinstance(definition.parent, exp.Alter)
    leads = [["ADD"], ["ADD", "COLUMN"]] if is_added else [["("], [","]]
    words = [*map(_word, tokens), "", ""]
    for at, (token, depth) in enumerate(_with_depths(tokens)):
        is_led = any(words[at - len(lead) : at] == lead for lead in leads)
        if is_led and depth == (not is_added) and token.text == definition.name:
            return words[at + 1].lower() if words[at + 1][:1].isalpha() and words[at + 2] != "." else ""
    return ""


def _with_depths(tokens: list[Token]) -> Iterator[tuple[Token, int]]:
    """An opening bracket counts as inside, and a closing one as outside."""
    return zip(tokens, accumulate(_DEPTH_CHANGE.get(token.token_type, 0) for token in tokens), strict=True)


def _word(token: Token) -> str:
    is_quoted = token.token_type == TokenType.IDENTIFIER or "STRING" in token.token_type.name
    return "?" if is_quoted else token.text.upper()
