"""The sweep of a ddl task that makes views: tiny databases under the schema that the reference leaves."""

from dataclasses import replace
from itertools import islice

from sqlglot import exp

from packcore.checks.effects.views import as_query, new_views
from packcore.checks.normalize import Form
from packcore.checks.selects.fairness import Question
from packcore.engine.legality import rules_of
from packcore.engine.limits import AUTHOR_LIMITS
from packcore.engine.result import Result
from packcore.engine.schema import Schema
from packcore.engine.session import State
from packcore.materialize.drawing import nursery
from packcore.materialize.effects.scripts import Scripts, author_bench, schema_after
from packcore.materialize.ground import Ground
from packcore.pack.sweep import Database

_ROUNDS = 2


def view_sweep(scripts: Scripts, ground: Ground, sample: State, seed: int, size: int) -> list[Database]:
    """Empty if there is no view to try. `sample` is the public database, after the setup."""
    bench, form = author_bench(scripts.exercise.schema), Form(False, scripts.exercise.precision)
    end = scripts.reference.run(sample, bench).state
    keys = new_views(sample.schema, end.schema)
    if not keys:
        return []
    after = _ground_after(scripts, ground, end)
    alts = {label: schema_after(alt, sample.schema, bench) for label, alt in scripts.alts.items()}
    questions = [
        Question(
            after.schema,
            as_query(key, end.schema, after.schema, form, AUTHOR_LIMITS),
            {
                label: as_query(key, own, after.schema, form, AUTHOR_LIMITS)
                for label, own in alts.items()
                if key in own.views
            },
            None,
        )
        for key in keys
    ]
    trees: list[exp.Expr] = [tree for question in questions for tree in question.reference.query.written]
    kept: list[tuple[bool, Database]] = []
    for databases in islice(nursery.tiny(after, trees, seed, size + size // 5), _ROUNDS):
        for database, *answers in zip(databases, *(question.answers(databases) for question in questions), strict=True):
            if all(isinstance(answer, Result) for answer in answers):
                kept.append((not any(answer.rows for answer in answers), database))
        if sum(not is_barren for is_barren, _ in kept) >= size * 0.9:
            break
    return [database for _, database in sorted(kept[: 2 * size], key=lambda pair: pair[0])][:size]


def _ground_after(scripts: Scripts, ground: Ground, end: State) -> Ground:
    """The same DDL, run on the schema that has the facts, carries those along."""
    bench, schema = author_bench(scripts.exercise.schema), ground.schema
    for script in filter(None, (scripts.exercise.setup, scripts.reference)):
        schema = schema_after(script, schema, bench)
    schema = replace(
        schema, invariants=[tree for tree in schema.invariants if _still_reads(tree, ground.schema, schema)]
    )
    # A table that the scripts fill is what they make of it.
    filled = [
        key
        for key in end.rows
        if key in ground.fixed or (key not in ground.schema.tables and _stands_alone(key, schema))
    ]
    fixed = {key: end.rows[key] for key in filled if end.rows[key]}
    return replace(ground, schema=schema, rules=rules_of(schema), authored={"sample": end.rows}, fixed=fixed)


def _still_reads(invariant: exp.Expr, before: Schema, after: Schema) -> bool:
    return all(
        key in after.tables and before.tables[key].columns.keys() <= after.tables[key].columns.keys()
        for key in before.tables_read(invariant)
    )


def _stands_alone(key: str, schema: Schema) -> bool:
    return all(foreign.parent == key for foreign in schema.tables[key].foreign_keys)
