"""Builds DuckDB's syntax trees."""

from functools import lru_cache

from sqlglot import Dialect, exp

from packcore.engine.dialects.refusals import DOUBTS, FAILS, unsupported
from packcore.engine.dialects.values import TEXT, Kind, Value, copied
from packcore.engine.dialects.verbatim import parse_verbatim

_OPERATORS = (exp.Binary, exp.Not, exp.Neg, exp.BitwiseNot, exp.In, exp.Between, exp.Interval)
# Later steps look for these: they break ties in them, or nudge what they round.
_STRUCTURED = {"ROUND", "COALESCE", "COUNT", "SUM", "AVG", "MIN", "MAX", "ANY_VALUE", "ARRAY_AGG", "ROW_NUMBER"}
_STRUCTURED |= {"NTILE", "LAG", "LEAD", "FIRST_VALUE", "LAST_VALUE", "NTH_VALUE"}
_LET = "let"
_SETTLED_DIGITS = 9


def name(text: str) -> exp.Identifier:
    return exp.Identifier(this=text, quoted=True)


def string(text: str) -> exp.Expr:
    return exp.Literal(this=text, is_string=True)


def number(value: float | str) -> exp.Expr:
    return exp.Literal.number(value)


def call(function: str, *arguments: exp.Expr) -> exp.Expr:
    """A call that sqlglot prints as it is."""
    return exp.Anonymous(this=function, expressions=list(arguments))


def cast(node: exp.Expr, storage: str) -> exp.Expr:
    """sqlglot prints a user's type as it is spelt, and would change some of DuckDB's own."""
    return exp.Cast(this=node, to=exp.DataType(this=exp.DType.USERDEFINED, kind=storage))


def operand(node: exp.Expr) -> exp.Expr:
    """sqlglot prints no brackets of its own accord."""
    return exp.Paren(this=node) if isinstance(node, _OPERATORS) else node


def binary(operator: type[exp.Expr], left: exp.Expr, right: exp.Expr) -> exp.Expr:
    return operator(this=operand(left), expression=operand(right))


def negated(node: exp.Expr) -> exp.Expr:
    return exp.Not(this=operand(node))


def joined(operator: type[exp.Expr], nodes: list[exp.Expr]) -> exp.Expr:
    """A chain of one associative operator, without brackets that DuckDB would count as depth."""
    chain = operand(nodes[0]) if len(nodes) > 1 else nodes[0]
    for node in nodes[1:]:
        chain = operator(this=chain, expression=operand(node))
    return chain


def fill(template: str, *arguments: exp.Expr) -> exp.Expr:
    """DuckDB's SQL with nodes in place of $1, $2 and so on. `:rest` takes those after the last numbered one.

    >>> fill("concat($1, $1, :rest)", number(1), string("a"), string("b")).sql("duckdb")
    "CONCAT(1, 1, 'a', 'b')"
    """
    if template == "$1":
        return arguments[0]
    tree = _parsed(template).copy()
    used: set[int] = set()
    rest = None
    for slot in list(tree.find_all(exp.Placeholder)):
        if slot.name == "rest":
            rest = slot
            continue
        position = int(slot.name) - 1
        slot.replace(operand(copied(arguments[position]) if position in used else arguments[position]))
        used.add(position)
    if rest and rest.parent:
        rest.parent.set("expressions", [*rest.parent.expressions[:-1], *arguments[max(used, default=-1) + 1 :]])
    return tree


def let(variable: str, node: exp.Expr, body: str) -> exp.Expr:
    """DuckDB's SQL that uses a value many times under one name, with no copy of its tree."""
    whole = fill(f"list_extract(list_transform(list_value($1), lambda {variable}: {body}), 1)", node)
    whole.meta[_LET] = True
    return whole


def without_lets(tree: exp.Expr) -> exp.Expr:
    """A copy with each value of a `let` written out, since DuckDB allows no lambda in a column's definition.

    >>> without_lets(let("x", number(2), "x * x")).sql("duckdb")
    '(2 * 2)'
    """
    holder = exp.Paren(this=tree.copy())
    for function in reversed(list(holder.find_all(exp.Lambda))):
        mapping = function.parent
        if mapping and (whole := mapping.parent) and whole.meta.get(_LET):
            (value,), variable = next(mapping.iter_expressions()).expressions, function.expressions[0].name
            body = exp.Paren(this=function.this)
            for use in list(body.find_all(exp.Identifier)):
                if use.name == variable:
                    (use.parent if isinstance(use.parent, exp.Column) else use).replace(operand(copied(value)))
            whole.replace(body)
    written: exp.Expr = holder.this
    return written


def under_one_collation(texts: list[exp.Expr]) -> list[exp.Expr]:
    """A COLLATE on one side of a comparison overrules a column's on the other. DuckDB would call that a conflict."""
    chosen = next((text.expression for text in texts if isinstance(text, exp.Collate)), None)
    return [binary(exp.Collate, text, chosen.copy()) for text in texts] if chosen else texts


def sort_key(text: exp.Expr, collation: str) -> exp.Expr:
    """Bytes that sort as the text does under one of DuckDB's collations."""
    if "NOCASE" not in collation:
        return call("encode", call("icu_sort_key", text, string(collation)))
    return call("encode", call("lower", call("strip_accents", text) if "NOACCENT" in collation else text))


def group_concat(value: Value, separator: Value | None = None) -> Value:
    return Value(exp.GroupConcat(this=value.node, separator=separator.node if separator else string(",")), TEXT)


def results_of(case: exp.Case) -> list[exp.Expr]:
    return list(filter(None, [*(branch.args["true"] for branch in case.args["ifs"]), case.args.get("default")]))


def raising(problem: str, is_sure: bool) -> exp.Expr:
    return call("error", string((FAILS if is_sure else DOUBTS) + problem))


def settled(value: Value) -> exp.Expr:
    """Without the float noise that the dialect's exact arithmetic does not have, so that 0.29 * 100 is 29."""
    is_rounded = isinstance(value.node, exp.Round | exp.Anonymous) and "round" in (value.node.key, value.node.name)
    return (
        call("round", value.node, number(_SETTLED_DIGITS))
        if value.kind == Kind.NUMERIC and not is_rounded
        else value.node
    )


def rounded(value: Value, digits: exp.Expr) -> exp.Expr:
    """Halves go away from zero, even where a DOUBLE holds one as a hair less."""
    inner = fill("$1 * 1.00000000000001e0", value.node) if value.kind == Kind.NUMERIC else value.node
    return exp.Round(this=inner, decimals=digits)


def is_default(value: exp.Expr) -> bool:
    """Whether it is the keyword DEFAULT, in place of a value."""
    is_word = isinstance(value, exp.Var) or (isinstance(value, exp.Column) and not value.this.args.get("quoted"))
    return is_word and value.name.upper() == "DEFAULT"


def require_only(node: exp.Expr, *keys: str) -> None:
    """A clause that translation would drop must stop it instead."""
    for key, value in node.args.items():
        if value and key not in keys:
            raise unsupported(f"{key.strip('_').replace('_', ' ').upper()} in {node.key.upper()}")


@lru_cache(maxsize=1024)
def _parsed(template: str) -> exp.Expr:
    reader = Dialect.get_or_raise("duckdb")
    return parse_verbatim(reader.parser(), reader.tokenize(template), template, _STRUCTURED)[0]
