"""A select answer, made ready to run."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from sqlglot import exp

from packcore.engine import dialects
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
_OPAQUE = (exp.Command, exp.Set, exp.Show, exp.Describe, exp.Pragma, exp.Comment, exp.Analyze, exp.Grant)
_WITHOUT_EFFECT = (exp.Use, exp.Transaction, exp.Commit, exp.Rollback, exp.Drop)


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
        statements = [statement for statement in parsed if not _is_without_effect(statement.tree)]
        if schema.dialect != dialects.NATIVE:
            statements = _plainly(inlined(statements) if schema.dialect == "mysql" else statements, schema.dialect)
            _require_no_scratch_work(statements)
        tree = _as_one_query(statements)
        for setting in filter(_is_search_path, (statement.tree for statement in parsed)):
            tree = _on_path(tree, re.findall(r"\w+", setting.sql().lower().partition("search_path")[2]), schema)
        require_allowed(tree, schema)
        is_verbatim = (
            schema.dialect == dialects.NATIVE
            and len(statements) == 1
            and not any(_is_search_path(s.tree) for s in parsed)
        )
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


def _is_without_effect(tree: exp.Expr) -> bool:
    return _is_search_path(tree) or isinstance(tree, _WITHOUT_EFFECT)


def _is_search_path(tree: exp.Expr) -> bool:
    return isinstance(tree, exp.Set | exp.Command) and "search_path" in tree.sql().lower()


def _on_path(tree: exp.Expr, path: list[str], schema: Schema) -> exp.Expr:
    """Every schema is on our own path, so the answer's matters only where two have a table of one name."""
    own = {query.alias.lower() for query in tree.find_all(exp.CTE)}
    for reference in tree.find_all(exp.Table):
        if reference.name and not reference.db and reference.name.lower() not in own:
            found = (name for name in path if schema.find(exp.table_(reference.name, name)))
            if (name := next(found, None)) and schema.find(exp.table_(reference.name, name)) is not schema.find(
                reference
            ):
                reference.set("db", exp.to_identifier(name))
    return tree


def _plainly(statements: Sequence[Statement], dialect: str) -> list[Statement]:
    """Without those that do nothing, such as SHOW TABLES, and with a recursive view as an ordinary one."""
    return [
        replace(statement, tree=tree)
        for statement in statements
        for tree in (reread(statement, dialect) if isinstance(statement.tree, _OPAQUE) else [statement.tree])
        if not _is_without_effect(tree)
    ]


def _require_no_scratch_work(statements: Sequence[Statement]) -> None:
    """A function, an index, a variable or a table of its own may well be part of a right answer."""
    if not statements or not isinstance(statements[-1].tree, exp.Query):
        return
    for statement in statements[:-1]:
        tree = statement.tree
        is_variable = isinstance(tree, exp.Set) and tree.find(exp.Parameter)
        creates = isinstance(tree, exp.Create) or (isinstance(tree, exp.Command) and tree.name.upper() == "CREATE")
        if is_variable or tree.args.get("into") or (creates and not _is_definition(tree)):
            problem = f'It may be valid, but packcore cannot run "{statement.text[:40]}" before the query.'
            raise Rejected(Verdict.UNSUPPORTED, problem)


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
