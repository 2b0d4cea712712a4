"""The wrong window function, partition or frame."""

from collections.abc import Iterator

from sqlglot import exp

from packcore.engine.schema import Schema
from packcore.materialize.mutants.edit import Edit, changed, retyped, shifted, subject_of

_RIVALS: dict[type[exp.Expr], tuple[type[exp.Expr], ...]] = {
    exp.Rank: (exp.DenseRank, exp.RowNumber),
    exp.DenseRank: (exp.Rank, exp.RowNumber),
    exp.RowNumber: (exp.Rank,),
    exp.Lag: (exp.Lead,),
    exp.Lead: (exp.Lag,),
    exp.FirstValue: (exp.LastValue,),
    exp.LastValue: (exp.FirstValue,),
    exp.PercentRank: (exp.CumeDist,),
    exp.CumeDist: (exp.PercentRank,),
}


def edits(tree: exp.Expr, schema: Schema) -> Iterator[Edit]:
    for window in tree.find_all(exp.Window):
        subject = subject_of(window)
        for rival in _RIVALS.get(type(window.this), ()):
            yield Edit("window-function", subject, window.this, retyped(window.this, rival))
        for key in window.args.get("partition_by") or ():
            yield Edit("partition", subject_of(key), key, None)
        yield from (Edit("frame", subject, window, framed) for framed in _frames(window))


def _frames(window: exp.Window) -> Iterator[exp.Window]:
    if frame := window.args.get("spec"):
        yield changed(window, spec=None)
        yield changed(window, spec=changed(frame, kind="RANGE" if frame.text("kind").upper() == "ROWS" else "ROWS"))
        for end in ("start", "end"):
            if isinstance(size := frame.args.get(end), exp.Expr) and size.is_int:
                yield changed(window, spec=changed(frame, **{end: shifted(size, 1)}))
    elif window.args.get("order") and isinstance(window.this, exp.Sum | exp.Count | exp.Avg | exp.Min | exp.Max):
        yield changed(window, order=None)
        yield changed(window, spec=exp.WindowSpec(kind="ROWS", start="UNBOUNDED", start_side="PRECEDING"))
