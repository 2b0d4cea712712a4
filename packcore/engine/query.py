"""A select answer, made ready to run."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from sqlglot import exp

from packcore.engine import dialects, search_path
from packcore.engine.limits import Limits
from packcore.engine.parsing import Statement, parse
from packcore.engine.rereading import reread
from packcore.engine.schema import DEFAULT_NAMESPACES, Schema
from packcore.engine.variables import inlined
from packcore.verdict import Rejected, Verdict

_TABLE_FUNCTIONS = {"range", "generate_series", "unnest", "json_each", "json_tree"}
_ROW_SOURCES = (exp.GenerateSeries, exp.Unnest, exp.Explode)
_FORBIDDEN_FUNCTIONS = {"sleep_ms", "pg_sleep", "sleep", "write_log", "nextval", "setval"}
_VOLATILE = (exp.Rand, exp.Uuid, exp.TableSample)
_VOLATILE_FUNCTIONS = {"uuidv4", "uuidv7", "gen_random_uuid", "setseed"}
_WRITES = (exp.Insert, exp.Update, exp.Delete, exp.Merge, exp.Into)
_READ_AS_IT_IS = (exp.Query, exp.Values, exp.DML, exp.Create, exp.Alter)
_CHANGES = (exp.DML, exp.Alter, exp.TruncateTable)
_MAY_GIVE_ROWS = ("EXECUTE", "FETCH", "CALL")
_WITHOUT_EFFECT = (exp.Use, exp.Transaction, exp.Commit, exp.Rollback, exp.Drop)
_OF_A_TRANSACTION = re.compile(r"(?i)(SAVEPOINT|RELEASE|SET\s+(CONSTRAINTS|AUTOCOMMIT))\b")


@dataclass(frozen=True, eq=False)
class Query:
    tree: exp.Expr
    """Translated for DuckDB."""
    written: tuple[exp.Expr, ...] = ()
    """The statements that it came from, in the pack's dialect."""
    verbatim: str | None = None
    """The student's own text, when DuckDB can run it as it is."""

    @cached_property
    def sql(self) -> str:
        return self.verbatim or dialects.to_sql(self.tree)

    @cached_property
    def is_volatile(self) -> bool:
        calls = self.tree.find_all(exp.Anonymous, *_VOLATILE)
        return any(isinstance(call, _VOLATILE) or call.name.lower() in _VOLATILE_FUNCTIONS for call in calls)


def prepare(text: str, schema: Schema, limits: Limits | None = None) -> Query:
    """The one query in a text. Views and temporary tables that it creates first become WITH queries."""
    try:
        parsed = parse(text, schema.dialect, limits)
        placed = _on_their_paths(parsed, schema)
        statements = [statement for statement in placed if not _is_without_effect(statement, schema.dialect)]
        if schema.dialect != dialects.NATIVE:
            statements = _plainly(inlined(statements) if schema.dialect == "mysql" else statements, schema.dialect)
            _require_no_scratch_work(statements, schema)
        tree = _as_one_query(statements)
        require_allowed(tree, schema)
        is_verbatim = schema.dialect == dialects.NATIVE and len(statements) == 1 and placed is parsed
        written = tuple(statement.tree for statement in statements)
        return Query(dialects.translate(tree, schema), written, statements[0].text if is_verbatim else None)
    except RecursionError as error:
        raise Rejected(Verdict.LIMIT, "Its expressions nest too deeply.") from error


def query_of(tree: exp.Expr, schema: Schema) -> Query:
    """A query from a tree in the pack's dialect."""
    return Query(dialects.translate(tree, schema), (tree,))


def require_allowed(tree: exp.Expr, schema: Schema) -> None:
    """The sandbox stops files and the network. This stops what only the text shows, such as SQL inside a string."""
    for call in tree.find_all(exp.Func):
        name = (call.name if isinstance(call, exp.Anonymous) else call.sql_name()).lower()
        gives_rows = isinstance(call.parent, exp.Table | exp.Lateral) and call.arg_key == "this"
        if name in _FORBIDDEN_FUNCTIONS:
            raise Rejected(Verdict.ERROR, f"The function {name} is not allowed.")
        # In another dialect, no function gets through translation unless it is known.
        is_open = gives_rows and schema.dialect == dialects.NATIVE
        if is_open and name not in _TABLE_FUNCTIONS and not isinstance(call, _ROW_SOURCES):
            raise Rejected(Verdict.ERROR, f"The table function {name} is not allowed.")


def _is_without_effect(statement: Statement, dialect: str) -> bool:
    if isinstance(statement.tree, _WITHOUT_EFFECT) or search_path.set_by(statement.text, dialect) is not None:
        return True
    return dialect != dialects.NATIVE and bool(_OF_A_TRANSACTION.match(statement.text))


def _on_their_paths(statements: list[Statement], schema: Schema) -> list[Statement]:
    """Every schema is on our own path, so the answer's matters only where two have a table of one name."""
    paths = list(search_path.in_force((statement.text for statement in statements), schema.dialect))
    if not any(paths):
        return statements
    names = {key: relation.reference.name.lower() for key, relation in (schema.tables | schema.views).items()}
    times = Counter(names.values())
    keys = {key for key, name in names.items() if times[name] > 1}
    if not keys:
        return statements
    placed = zip(statements, paths, strict=True)
    return [replace(one, tree=search_path.found_on(path, one.tree, keys)) for one, path in placed]


def _plainly(statements: Sequence[Statement], dialect: str) -> list[Statement]:
    """Without those that do nothing, such as SHOW TABLES, and with a recursive view as an ordinary one."""
    return [
        replace(statement, tree=tree)
        for statement in statements
        for tree in ([statement.tree] if isinstance(statement.tree, _READ_AS_IT_IS) else reread(statement, dialect))
        if not isinstance(tree, _WITHOUT_EFFECT)
    ]


def _require_no_scratch_work(statements: Sequence[Statement], schema: Schema) -> None:
    """A function, an index, a variable, a cursor or a table of its own may well be part of a right answer."""
    if not any(_may_give_rows(statement.tree) for statement in statements):
        return
    for statement in statements:
        tree = statement.tree
        is_plain = _is_definition(tree) or (isinstance(tree, exp.Query | exp.Values) and not tree.args.get("into"))
        if not is_plain and not (isinstance(tree, _CHANGES) and schema.find(tree.find(exp.Table) or exp.Table())):
            problem = f'It may be valid, but packcore cannot run "{statement.text[:40]}" along with a query.'
            raise Rejected(Verdict.UNSUPPORTED, problem)


def _may_give_rows(tree: exp.Expr) -> bool:
    if isinstance(tree, exp.Command):
        return tree.name.upper() in _MAY_GIVE_ROWS
    return isinstance(tree, exp.Query | exp.Values) and not tree.args.get("into")


def _is_definition(tree: exp.Expr) -> bool:
    return isinstance(tree, exp.Create) and tree.kind in ("VIEW", "TABLE") and isinstance(tree.expression, exp.Query)


def _as_one_query(statements: Sequence[Statement]) -> exp.Expr:
    if not statements:
        raise Rejected(Verdict.ERROR, "There is no query in it.")
    queries = [statement.tree for statement in statements if isinstance(statement.tree, exp.Query | exp.Values)]
    if not queries or any(query.find(*_WRITES) for query in queries):
        raise Rejected(Verdict.ERROR, "This task takes a SELECT query, and one that changes nothing.")
    definitions = list(_definitions(statements))
    if len(queries) > 1:
        raise Rejected(Verdict.UNSUPPORTED, f"It holds {len(queries)} queries, and which one is the answer is unclear.")
    if not definitions:
        return queries[0]
    tree = queries[0].copy()
    own = tree.args.get("with_") or exp.With()
    tree.set("with_", exp.With(expressions=[*definitions, *own.expressions], recursive=own.args.get("recursive")))
    names = {definition.alias.lower() for definition in definitions}
    if len(names) < len(definitions):
        raise Rejected(Verdict.UNSUPPORTED, "It may be valid, but packcore cannot run two views or tables of one name.")
    for reference in tree.find_all(exp.Table):
        if reference.name.lower() in names and reference.db.lower() in DEFAULT_NAMESPACES:
            reference.set("db", None)
    return tree


def _definitions(statements: Sequence[Statement]) -> Iterator[exp.CTE]:
    for statement in statements:
        tree = statement.tree
        if _is_definition(tree):
            name = tree.this.find(exp.Table).this.copy()
            columns = [column.find(exp.Identifier).copy() for column in tree.this.expressions]
            yield exp.CTE(this=tree.expression.unnest().copy(), alias=exp.TableAlias(this=name, columns=columns))
        elif not isinstance(tree, exp.Query | exp.Values):
            problem = (
                f'This task takes a SELECT query. "{statement.text[:40]}" on line {statement.line} is not allowed.'
            )
            raise Rejected(Verdict.ERROR, problem)
