"""Arrays of one dimension, which are DuckDB's lists."""

from functools import partial

from sqlglot import exp

from packcore.engine.dialects import calls, nodes
from packcore.engine.dialects.postgres.conversions import argument, as_text, typed, unified
from packcore.engine.dialects.refusals import invalid, unsupported
from packcore.engine.dialects.rules import Function, Handler
from packcore.engine.dialects.scope import Scope
from packcore.engine.dialects.subqueries import subquery
from packcore.engine.dialects.values import BOOL, NULL, TEXT, Kind, Type, Value

# A NULL element equals nothing in PostgreSQL, and DuckDB skips it.
_TESTS: dict[type[exp.Expr], str] = {
    exp.ArrayContainsAll: "list_has_all($1, $2) AND list_count($2) = len($2)",
    exp.ArrayContainedBy: "list_has_all($2, $1) AND list_count($1) = len($1)",
    exp.ArrayOverlaps: "list_has_any($1, $2)",
}


def _of(element: Type) -> Type:
    if element.kind == Kind.ARRAY:
        raise unsupported("an array of arrays")
    return Type(Kind.ARRAY, element=TEXT if element.kind == Kind.LITERAL else element)


def _array(node: exp.Array, scope: Scope) -> Value:
    elements, type = unified(scope.values(node.expressions))
    return Value(nodes.call("list_value", *elements), _of(type))


def from_query(node: exp.Expr, scope: Scope) -> Value:
    rows = subquery(node, scope)
    return Value(exp.Array(expressions=[rows.node]), _of(rows.fields[0].type))


def _subscript(node: exp.Bracket, scope: Scope) -> Value:
    array = scope.value(node.this)
    if array.type.element is None or len(node.expressions) != 1:
        raise unsupported(f"a subscript on a value of type {array.kind}")
    (index,) = node.expressions
    if isinstance(index, exp.Slice):
        start = _position(index.this or nodes.number(1), scope)
        end = _position(index.expression or nodes.number(2**31 - 1), scope)
        template = "list_slice($1, CASE WHEN $2 < 1 THEN 1 ELSE $2 END, CASE WHEN $3 < 0 THEN 0 ELSE $3 END)"
        return Value(nodes.fill(template, array.node, start, end), array.type)
    position = _position(index, scope)
    if index.type is None or index.is_type(*exp.DataType.INTEGER_TYPES):  # then sqlglot has counted it from 0
        position = nodes.binary(exp.Add, position, nodes.number(1))
    return Value(nodes.fill("list_extract($1, CASE WHEN $2 > 0 THEN $2 END)", array.node, position), array.type.element)


def _position(node: exp.Expr, scope: Scope) -> exp.Expr:
    if (position := argument(scope.value(node), "bigint")) is None:
        raise unsupported("a subscript that is not an integer")
    return position.node


def _test(node: exp.Expr, scope: Scope) -> Value:
    operands, type = unified(scope.values([node.this, node.expression]))
    if type.kind != Kind.ARRAY:
        raise unsupported(f"an array operator on values of type {type.kind}")
    return Value(nodes.fill(_TESTS[node.__class__], *operands), BOOL)


def joined(left: Value, right: Value) -> Value:
    """Beside an array, a quoted constant is an array too, and any other value is one more element."""
    arrays = [
        value
        if value.kind in (Kind.ARRAY, Kind.LITERAL, Kind.NULL)
        else Value(nodes.call("list_value", value.node), _of(value.type))
        for value in (left, right)
    ]
    operands, type = unified(arrays)
    return Value(nodes.fill("CASE WHEN $1 IS NOT NULL OR $2 IS NOT NULL THEN list_concat($1, $2) END", *operands), type)


def _with_element(name: str, place: int, arguments: list[Value], scope: Scope) -> Value:
    """A function of an array and of an element, which is the argument at `place`."""
    if len(arguments) == 2 and (element := arguments[1 - place].type.element):
        arguments[place] = typed(arguments[place], element)
        if unified([Value(exp.Null(), element), arguments[place].copy()])[1].kind != element.kind:
            raise unsupported(f"{name} with an element of another type than the array's")
    return calls.from_catalog(name, arguments, scope)


def _elements_like(arguments: list[Value], scope: Scope) -> Value:
    """The right side of `= ANY(array)`, an element a row."""
    array, model = arguments
    array = typed(array, _of(TEXT if model.type == NULL else model.type))
    if array.type.element is None:
        raise invalid("ANY and ALL take a subquery or an array. For a list of values, use IN.")
    return Value(nodes.fill("unnest(coalesce($1, list_value(NULL)))", array.node), array.type.element)


def _array_agg(arguments: list[Value], scope: Scope) -> Value:
    if len(arguments) != 1:
        raise invalid("array_agg takes one value.")
    (value,) = arguments
    if value.kind == Kind.CHAR:
        value = scope.rules.shown(value)
    return Value(exp.ArrayAgg(this=value.node), _of(value.type))


def _array_to_string(arguments: list[Value], scope: Scope) -> Value:
    if arguments and (element := arguments[0].type.element):
        if element.kind == Kind.BOOL:
            raise unsupported("array_to_string on booleans")
        if element.kind not in (Kind.TEXT, Kind.CHAR):
            text = as_text(Value(exp.var("element"), element)).node
            texts = nodes.fill("list_transform($1, lambda element: $2)", arguments[0].node, text)
            arguments[0] = Value(texts, _of(TEXT))
    return calls.from_catalog("array_to_string", arguments, scope)


def _array_cat(arguments: list[Value], scope: Scope) -> Value:
    if len(arguments) != 2 or Kind.ARRAY not in (arguments[0].kind, arguments[1].kind):
        raise unsupported(calls.signature("array_cat", arguments))
    return joined(*arguments)


HANDLERS: dict[type[exp.Expr], Handler] = {exp.Array: _array, exp.Bracket: _subscript, **dict.fromkeys(_TESTS, _test)}
FUNCTIONS: dict[str, Function] = {
    **{name: partial(_with_element, name, 1) for name in ("array_append", "array_remove", "array_position")},
    "array_prepend": partial(_with_element, "array_prepend", 0),
    "array elements like": _elements_like,
    "array_agg": _array_agg,
    "array_cat": _array_cat,
    "array_to_string": _array_to_string,
}
