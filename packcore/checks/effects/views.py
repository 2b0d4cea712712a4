"""A view is a query, so beside the named variants it gets a sweep, of databases under the expected schema."""

from collections.abc import Sequence

from sqlglot import exp

from packcore.checks.normalize import Form
from packcore.checks.selects.mismatch import Mismatch
from packcore.checks.selects.ranked import Ranked
from packcore.checks.selects.screen import Screen
from packcore.engine.batch import Batch, scratch
from packcore.engine.limits import Limits
from packcore.engine.query import query_of
from packcore.engine.schema import Schema, View
from packcore.pack.sweep import Database


def new_views(before: Schema, after: Schema) -> list[str]:
    return [key for key, view in after.views.items() if not view.is_temporary and view is not before.views.get(key)]


def as_query(key: str, own: Schema, schema: Schema, form: Form, limits: Limits) -> Ranked:
    """A view of the schema `own`, as a query on the tables of `schema`, which are the same."""
    query = query_of(_on_tables(own.views[key], own), schema)
    return Ranked(query, scratch(schema, limits).shape(query.sql), form)


class ViewSweep:
    def __init__(
        self, keys: Sequence[str], databases: Sequence[Database], schema: Schema, form: Form, limits: Limits
    ) -> None:
        self.batch, self.form = Batch(databases, schema, limits), form
        self._screens = {key: Screen(self.batch, as_query(key, schema, schema, form, limits)) for key in keys}

    def first_mismatch(self, own: Schema, plain_only: bool) -> tuple[str, int, Mismatch] | None:
        """The view, the number of the database, and what plain runs gave there."""
        for key, screen in self._screens.items():
            answer = as_query(key, own, self.batch.schema, self.form, self.batch.limits)
            if found := screen.first_mismatch(answer.query, answer.shape, plain_only):
                return key, *found
        return None


def _on_tables(view: View, schema: Schema) -> exp.Expr:
    query = view.query.copy()
    own_names = {cte.alias.lower() for cte in query.find_all(exp.CTE)}
    for reference in list(query.find_all(exp.Table)):
        if isinstance(inner := schema.find(reference), View) and reference.name.lower() not in own_names:
            alias = reference.args.get("alias") or exp.TableAlias(this=reference.this)
            alias.set("columns", alias.columns or [exp.to_identifier(name, quoted=True) for name in inner.columns])
            reference.replace(exp.Subquery(this=_on_tables(inner, schema), alias=alias))
    return query
