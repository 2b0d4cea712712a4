"""What a family of mistakes proposes, and the means to say it."""

from typing import Any, NamedTuple, TypeVar

from sqlglot import exp

E = TypeVar("E", bound=exp.Expr)


class Edit(NamedTuple):
    mistake: str
    """A key of `packcore.pack.mistakes.MISTAKES`."""
    subject: str
    node: exp.Expr
    replacement: exp.Expr | None
    """A tree of its own, or None to drop the node."""


def changed(node: E, **parts: Any) -> E:
    copy = node.copy()
    for key, value in parts.items():
        copy.set(key, value)
    return copy


def retyped(node: exp.Expr, kind: type[E]) -> E:
    """The same operands under another operator or function."""
    return kind(**{key: value for key, value in node.copy().args.items() if key in kind.arg_types})


def shifted(number: exp.Expr, step: int) -> exp.Expr:
    return exp.Literal.number(number.to_py() + step)


def subject_of(node: exp.Expr) -> str:
    """The name by which a student would know what a piece of a query is about."""
    named = node.find(exp.Column) or node.find(exp.Table)
    if named and named.name not in ("", "*"):
        return named.name.lower()
    if call := node.find(exp.AggFunc):
        return call.key
    statement = node.parent_select or node.root()
    table = statement.find(exp.Table)
    return table.name.lower() if table and table.name else "the result"
