"""Function calls. One that is neither in the dialect's catalog nor among its own rewrites is never guessed at."""

from sqlglot import exp

from packcore.engine.dialects import nodes
from packcore.engine.dialects.catalog import CallForm
from packcore.engine.dialects.refusals import invalid, unsupported
from packcore.engine.dialects.rules import Handler
from packcore.engine.dialects.scope import Scope
from packcore.engine.dialects.values import EITHER, LITERAL, NUMERIC, OPAQUE, TEXT, UUID, Kind, Type, Value
from packcore.faults import suggestion
from packcore.verdict import Rejected

# The classes that sqlglot has for functions: the name in the catalog, then the keys of the arguments in order.
_SHAPES: dict[type[exp.Expr], tuple[str, ...]] = {
    exp.Abs: ("abs", "this"),
    exp.Ceil: ("ceil", "this", "decimals"),
    exp.Floor: ("floor", "this", "decimals"),
    exp.Round: ("round", "this", "decimals"),
    exp.Upper: ("upper", "this"),
    exp.Lower: ("lower", "this"),
    exp.Length: ("char_length", "this"),
    exp.Initcap: ("initcap", "this"),
    exp.Chr: ("chr", "expressions"),
    exp.Concat: ("concat", "expressions"),
    exp.StrPosition: ("strpos", "this", "substr"),
    exp.Substring: ("substring", "this", "start", "length"),
    exp.Overlay: ("overlay", "this", "expression", "from_", "for_"),
    exp.CurrentDate: ("current_date",),
    exp.CurrentTime: ("current_time",),
    exp.CurrentTimestamp: ("current_timestamp",),
    exp.Localtimestamp: ("localtimestamp",),
    exp.Localtime: ("localtime",),
    exp.Count: ("count", "this", "expressions"),
    exp.Sum: ("sum", "this"),
    exp.Avg: ("avg", "this"),
    exp.Min: ("min", "this", "expressions"),
    exp.Max: ("max", "this", "expressions"),
    exp.GroupConcat: ("string_agg", "this", "separator"),
    exp.ArrayAgg: ("array_agg", "this"),
    exp.LogicalAnd: ("bool_and", "this"),
    exp.LogicalOr: ("bool_or", "this"),
    exp.Stddev: ("stddev", "this"),
    exp.StddevPop: ("stddev_pop", "this"),
    exp.StddevSamp: ("stddev_samp", "this"),
    exp.Variance: ("variance", "this"),
    exp.VariancePop: ("var_pop", "this"),
    exp.RowNumber: ("row_number", "this"),
    exp.Rank: ("rank", "expressions"),
    exp.DenseRank: ("dense_rank", "expressions"),
    exp.Ntile: ("ntile", "this"),
    exp.Lag: ("lag", "this", "offset", "default"),
    exp.Lead: ("lead", "this", "offset", "default"),
    exp.FirstValue: ("first_value", "this"),
    exp.LastValue: ("last_value", "this"),
    exp.NthValue: ("nth_value", "this", "offset"),
}
CALLS: tuple[type[exp.Expr], ...] = (exp.Anonymous, *_SHAPES)
STRUCTURED = {"ABS", "ROUND", "UPPER", "LOWER", "COALESCE", "NULLIF", "COUNT", "SUM", "AVG", "MIN", "MAX", "ROW_NUMBER"}
STRUCTURED |= {"RANK", "DENSE_RANK", "NTILE", "LAG", "LEAD", "FIRST_VALUE", "LAST_VALUE", "NTH_VALUE"}
"""What all three dialects have, and sqlglot parses without loss."""

_RESULTS = {kind.value: Type(kind) for kind in Kind}
_RESULTS |= {"numeric": NUMERIC, "either": EITHER, "uuid": UUID, "text[]": Type(Kind.ARRAY, element=TEXT)}


def parts(node: exp.Expr) -> tuple[str, list[exp.Expr]]:
    """A call's name and arguments."""
    if isinstance(node, exp.Anonymous):
        return node.name.lower(), list(node.expressions)
    name, *keys = _SHAPES[type(node)]
    arguments: list[exp.Expr] = []
    for key in keys:
        found = node.args.get(key)
        arguments += found if isinstance(found, list) else [found] if found else []
    return name, arguments


def role(name: str, scope: Scope) -> str | None:
    """Whether a function is an "aggregate", a "window" function, or neither."""
    forms = scope.rules.catalog.forms.get(name)
    return forms[0].role if forms else None


def apply(name: str, arguments: list[Value], scope: Scope) -> Value:
    if function := scope.rules.functions.get(name):
        return function(arguments, scope)
    return from_catalog(name, arguments, scope)


def from_catalog(name: str, arguments: list[Value], scope: Scope) -> Value:
    for form in scope.rules.catalog.forms.get(name, ()):
        parameters = form.parameters_for(len(arguments))
        if parameters is None:
            continue
        if (taken := _taken(arguments, parameters, scope)) is None:
            continue
        if form.template == "?":
            raise unsupported(signature(name, arguments))
        if form.template == "!":
            break
        return Value(nodes.fill(form.template, *(value.node for value in taken)), _result(form, taken))
    if scope.rules.name != "postgres" or any(value.kind in (*OPAQUE, Kind.NULL) for value in arguments):
        raise unsupported(signature(name, arguments))
    if not name.isidentifier():
        operation = f" {name} ".join(["", *(value.kind for value in arguments)][-2:]).strip()
        raise invalid(f"PostgreSQL has no operator {operation}. One side may need a cast.")
    raise invalid(f"PostgreSQL has no function {signature(name, arguments)}. An argument may need a cast.")


def _taken(arguments: list[Value], parameters: tuple[str, ...], scope: Scope) -> list[Value] | None:
    """Quoted constants come last, so that one is read only as the type of a form that fits the rest."""
    taken = list(arguments)
    for position in sorted(range(len(arguments)), key=lambda place: arguments[place].kind == Kind.LITERAL):
        if (value := scope.rules.argument(arguments[position], parameters[position])) is None:
            return None
        taken[position] = value
    return taken


def signature(name: str, arguments: list[Value]) -> str:
    return f"{name}({', '.join(value.kind for value in arguments)})"


def require_known(name: str, scope: Scope) -> None:
    rules = scope.rules
    if name not in rules.catalog.forms and name not in rules.functions:
        raise unsupported(f"the function {name}") if rules.catalog.knows(name) else _no_function(name, scope)


def _no_function(name: str, scope: Scope) -> Rejected:
    hint = suggestion(name, [*scope.rules.catalog.forms, *scope.rules.functions, "coalesce"])
    return invalid(f"{scope.rules.title} has no function {name}. {hint if hint.startswith('Did') else ''}")


def _result(form: CallForm, arguments: list[Value]) -> Type:
    if form.result == "last":
        return arguments[-1].type
    if form.result == "element":
        return arguments[0].type.element or TEXT
    if form.result in ("same", "same[]"):
        same = TEXT if arguments[0].type == LITERAL else arguments[0].type._replace(affinity=None)
        return same if form.result == "same" else Type(Kind.ARRAY, element=same)
    return _RESULTS[form.result]


def _trim(node: exp.Trim, scope: Scope) -> Value:
    name = {"LEADING": "ltrim", "TRAILING": "rtrim"}.get(node.text("position").upper(), "trim")
    return apply(name, scope.values(list(filter(None, [node.this, node.expression]))), scope)


HANDLERS: dict[type[exp.Expr], Handler] = {exp.Trim: _trim}
