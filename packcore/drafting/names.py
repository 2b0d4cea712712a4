"""The names in a pack's schema, against which a drafted task is checked."""

from packcore.pack.domain import Domain

Names = dict[str, tuple[str, ...]]
"""Columns by table or view, in lower case. A view's are not always known."""


def names_in(domain: Domain) -> Names:
    """A job for a worker."""
    from packcore.engine.ddl import schema_of

    schema = schema_of(domain)
    tables = {key: tuple(table.columns) for key, table in schema.tables.items()}
    return tables | {key: tuple(map(str.lower, view.columns)) for key, view in schema.views.items()}


def table_in(names: Names, written: str) -> str | None:
    """With or without its schema's name and quotes."""
    bare = _parts(written)[-1]
    return next((key for key in sorted(names, key=lambda key: key != written.lower()) if _parts(key)[-1] == bare), None)


def exists(names: Names, written: str) -> bool:
    """
    >>> [exists({"loans": ("due",)}, name) for name in ("Loans", 'public.loans."due"', "loans.fee", "due")]
    [True, True, False, False]
    """
    *owner, column = _parts(written)
    table = table_in(names, ".".join(owner))
    return bool(table_in(names, written) or (table and (column in (*names[table], "*") or not names[table])))


def _parts(written: str) -> list[str]:
    return [part.strip('"`[] ') for part in written.lower().split(".")]
