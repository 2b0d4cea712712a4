"""MERGE, as an UPDATE, a DELETE or an INSERT for each WHEN clause. They all read the rows as it found them."""

from collections import defaultdict
from collections.abc import Iterator

from sqlglot import exp

from packcore.engine.ddl.lookup import excerpt, existing, table_in
from packcore.engine.dialects.nodes import is_default
from packcore.engine.dialects.refusals import invalid, unsupported
from packcore.engine.schema import Schema
from packcore.engine.writes.reading import assigned, copy_clauses, selecting


def parts(merge: exp.Merge, schema: Schema) -> Iterator[exp.Expr]:
    if schema.dialect in ("mysql", "sqlite"):
        raise invalid("This dialect has no MERGE.")
    target, source, on = merge.this, merge.args["using"], merge.args.get("on")
    if not on:
        raise unsupported("a MERGE without ON")
    earlier: dict[tuple[bool, bool], list[exp.Expr]] = defaultdict(list)
    for when in merge.args["whens"].expressions:
        matched, by_source = case = bool(when.args.get("matched")), bool(when.args.get("source"))
        other = source if by_source else target
        found = on if matched else exp.not_(exp.Exists(this=exp.select("1").from_(other.copy()).where(on)))
        own = when.args.get("condition") or exp.true()
        passed_over = [
            exp.not_(exp.Coalesce(this=exp.paren(test), expressions=[exp.false()])) for test in earlier[case]
        ]
        earlier[case].append(own)
        where = exp.Where(this=exp.and_(found, own, *passed_over))
        if part := _part(when.args["then"], merge, where, matched, schema):
            copy_clauses(merge, part.expression if isinstance(part, exp.Insert) else part, "with_")
            yield part


def _part(action: exp.Expr, merge: exp.Merge, where: exp.Where, matched: bool, schema: Schema) -> exp.Expr | None:
    target, source = merge.this.copy(), merge.args["using"].copy()
    match action:
        case exp.Update() if isinstance(action.args.get("expressions"), list) and action.expressions:
            assignments = [assignment.copy() for assignment in action.expressions]
            joined = exp.From(this=source) if matched else None
            return exp.Update(this=target, expressions=assignments, from_=joined, where=where)
        case exp.Var() if action.name.upper() == "DELETE":
            return exp.Delete(this=target, using=[source] if matched else None, where=where)
        case exp.Var() if action.name.upper().endswith("NOTHING"):
            return None
        case exp.Insert() if action.expression:
            table, values = existing(table_in(target), schema), action.expression.expressions or [action.expression]
            names = [column.name for column in action.this.find_all(exp.Identifier)] if action.this else []
            if len(values) > len(names or table.columns) or len(values) < len(names):
                raise invalid("The INSERT of the MERGE does not have a value for each column.")
            given = {name: v for name, v in zip(names or table.columns, values, strict=False) if not is_default(v)}
            select = selecting(
                assigned(value, table.columns[name.lower()], schema) if name.lower() in table.columns else value
                for name, value in given.items()
            )
            select.set("where", where)
            into = exp.Schema(this=table_in(target), expressions=list(map(exp.to_identifier, given)))
            return exp.Insert(this=into, expression=select.from_(source))
    raise unsupported(f"{excerpt(action, schema)} in a MERGE")
