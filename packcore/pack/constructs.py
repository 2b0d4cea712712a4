"""The words that `require_constructs` and `forbid_constructs` may use."""

import re
from typing import Annotated

from pydantic import AfterValidator, Field

from packcore.faults import suggestion

CONSTRUCTS = {
    "join": "a join of any type, a comma between tables included",
    "inner_join": "an inner join with ON, USING or NATURAL",
    "left_join": "a LEFT JOIN",
    "right_join": "a RIGHT JOIN",
    "full_join": "a FULL JOIN",
    "outer_join": "a LEFT, RIGHT or FULL JOIN",
    "cross_join": "a CROSS JOIN, or a comma between tables",
    "self_join": "a join of a table to itself",
    "lateral": "LATERAL",
    "subquery": "a subquery",
    "correlated_subquery": "a subquery that names a table of the query around it",
    "exists": "EXISTS",
    "in": "IN",
    "cte": "a WITH clause",
    "recursive_cte": "a WITH query that reads itself",
    "where": "a WHERE clause",
    "group_by": "GROUP BY",
    "having": "HAVING",
    "aggregate": "an aggregate function, other than as a window function",
    "window": "a window function",
    "distinct": "DISTINCT",
    "order_by": "ORDER BY on a query",
    "limit": "LIMIT or FETCH FIRST",
    "set_operation": "UNION, INTERSECT or EXCEPT",
    "union": "UNION or UNION ALL",
    "union_all": "UNION ALL",
    "intersect": "INTERSECT",
    "except": "EXCEPT",
    "case": "CASE",
    "like": "LIKE or ILIKE",
    "between": "BETWEEN",
    "is_null": "IS NULL or IS NOT NULL",
    "select_star": "SELECT *, other than inside EXISTS",
    "insert": "INSERT",
    "update": "UPDATE",
    "delete": "DELETE",
    "merge": "MERGE",
    "truncate": "TRUNCATE",
    "upsert": "an INSERT that handles a conflict, such as by ON CONFLICT",
    "returning": "RETURNING",
    "transaction": "a transaction of its own, with BEGIN",
    "create_table": "CREATE TABLE",
    "create_view": "CREATE VIEW",
    "create_index": "CREATE INDEX",
    "alter_table": "ALTER TABLE",
    "drop_table": "DROP TABLE",
}
FUNCTION_PREFIX = "function:"
_USUAL_FUNCTIONS = ("count", "sum", "avg", "min", "max", "coalesce", "row_number", "rank", "dense_rank", "lag", "lead")
_SYNONYMS = {
    "on_conflict": "upsert",
    "begin": "transaction",
    "alter": "alter_table",
    "with": "cte",
    "with_recursive": "recursive_cte",
    "window_function": "window",
    "over": "window",
    **{f"{side}_outer_join": f"{side}_join" for side in ("left", "right", "full")},
    **{name: f"{FUNCTION_PREFIX}{name}" for name in _USUAL_FUNCTIONS},
}


def construct_named(written: str) -> str:
    """
    >>> construct_named("GROUP BY"), construct_named("function:Coalesce")
    ('group_by', 'function:coalesce')
    """
    name = re.sub(r"[\s-]+", "_", written.strip().lower())
    name = _SYNONYMS.get(name, name)
    if name not in CONSTRUCTS and not re.fullmatch(rf"{FUNCTION_PREFIX}\w+", name):
        hint = suggestion(name, CONSTRUCTS)
        raise ValueError(f'"{written}" is not a known construct. {hint} A function is "{FUNCTION_PREFIX}NAME".')
    return name


def meaning(construct: str) -> str:
    return CONSTRUCTS.get(construct) or f"the function {construct.removeprefix(FUNCTION_PREFIX).upper()}"


Construct = Annotated[str, AfterValidator(construct_named), Field(examples=list(CONSTRUCTS))]
