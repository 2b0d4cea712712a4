"""OVER clauses. Named windows are spelt out where they are used."""

from sqlglot import exp

from packcore.engine.dialects import nodes
from packcore.engine.dialects.refusals import invalid, unsupported
from packcore.engine.dialects.scope import Scope
from packcore.engine.dialects.values import MOMENTS, NUMBERS, Kind, Value
from packcore.faults import suggestion


def over(window: exp.Window, scope: Scope) -> exp.Window:
    """The window, as yet without its function."""
    nodes.require_only(window, "this", "partition_by", "order", "spec", "alias", "over")
    partition, order, frame = (_inherited(window, key, scope) for key in ("partition_by", "order", "spec"))
    written = order.args["order"].expressions if order else []
    values = [scope.value(key.this) for key in written]
    keys = [
        exp.Ordered(this=nodes.settled(value), desc=key.args.get("desc"), nulls_first=key.args.get("nulls_first"))
        for key, value in zip(written, values, strict=True)
    ]
    groups = scope.values(partition.args["partition_by"]) if partition else []
    return exp.Window(
        partition_by=[nodes.settled(value) for value in groups],
        order=exp.Order(expressions=keys) if keys else None,
        spec=_frame(frame.args["spec"], values, scope) if frame else None,
        over="OVER",
    )


def _inherited(window: exp.Window, key: str, scope: Scope) -> exp.Window | None:
    """The window that gives this one a clause: itself, or one that it names."""
    for _ in range(len(scope.windows) + 1):
        base = window.args.get("alias")
        if base and scope.rules.folded(base) not in scope.windows:
            raise invalid(f'There is no window "{base.name}". {suggestion(base.name, scope.windows)}')
        if window.args.get(key):
            return window
        if not base:
            return None
        window = scope.windows[scope.rules.folded(base)]
    raise invalid("The named windows refer to each other in a circle.")


def _frame(frame: exp.WindowSpec, keys: list[Value], scope: Scope) -> exp.Expr:
    translated = frame.copy()
    for end in ("start", "end"):
        if isinstance(bound := frame.args.get(end), exp.Expr):
            offset = scope.value(bound)
            if frame.text("kind").upper() == "RANGE":
                offset = _distance(offset, keys, scope)
            translated.set(end, nodes.operand(offset.node))
    return translated


def _distance(offset: Value, keys: list[Value], scope: Scope) -> Value:
    if len(keys) != 1:
        raise invalid("RANGE with an offset needs exactly one ORDER BY key.")
    if keys[0].kind in NUMBERS and offset.kind in NUMBERS:
        return offset
    if keys[0].kind in MOMENTS and offset.kind in (Kind.INTERVAL, Kind.LITERAL):
        return scope.rules.argument(offset, "interval") or offset
    raise unsupported(f"RANGE over {keys[0].kind} with an offset of type {offset.kind}")
