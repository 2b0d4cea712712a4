"""Students' typical mistakes, made in a reference one at a time. Each family of them is a module."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from sqlglot import exp

from packcore.engine.schema import Schema
from packcore.materialize.mutants import (
    aggregates,
    arithmetic,
    changes,
    comparisons,
    conditions,
    duplicates,
    grouping,
    joins,
    nulls,
    ordering,
    recursion,
    windows,
)
from packcore.materialize.mutants.edit import Edit

# Where two mutants behave alike, the earlier one names the mistake: so the more telling families come first.
_FAMILIES = (
    joins,
    nulls,
    grouping,
    duplicates,
    comparisons,
    aggregates,
    windows,
    ordering,
    conditions,
    recursion,
    changes,
    arithmetic,
)


class Mutant(NamedTuple):
    label: str
    """Unique among a statement's mutants. `packcore.pack.mistakes` gives its hint in either language."""
    tree: exp.Expr
    """In the pack's dialect. It may be invalid, or mean the same as the original: only running it tells."""


def mutants(tree: exp.Expr, schema: Schema) -> Iterator[Mutant]:
    """Of a SELECT, INSERT, UPDATE or DELETE in the pack's dialect, which is left as it is."""
    places = {id(node): place for place, node in enumerate(tree.walk())}
    seen, labels = {tree.sql(schema.dialect)}, Counter[str]()
    for family in _FAMILIES:
        for edit in family.edits(tree, schema):
            if recursion.may_never_end(edit.node):
                continue
            mutated = _applied(edit, tree.copy(), places[id(edit.node)])
            if (sql := mutated.sql(schema.dialect)) not in seen:
                seen.add(sql)
                label = f"{edit.mistake}:{edit.subject}"
                labels[label] += 1
                yield Mutant(label if labels[label] == 1 else f"{label}#{labels[label]}", mutated)


def _applied(edit: Edit, tree: exp.Expr, place: int) -> exp.Expr:
    node = list(tree.walk())[place]
    if node is tree and edit.replacement:
        return edit.replacement
    node.replace(edit.replacement)
    return tree
