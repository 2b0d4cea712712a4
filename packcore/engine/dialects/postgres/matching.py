"""LIKE, SIMILAR TO and POSIX regular expressions."""

import re
from functools import partial
from itertools import permutations

from sqlglot import exp

from packcore.engine.dialects import calls, formats, nodes, patterns
from packcore.engine.dialects.postgres.conversions import padded, trimmed, typed
from packcore.engine.dialects.refusals import invalid, unsupported
from packcore.engine.dialects.rules import Function, Handler
from packcore.engine.dialects.scope import Scope
from packcore.engine.dialects.values import BOOL, INT, OPAQUE, TEXT, TEXTS, Kind, Type, Value, copied

_TEXT_ARRAY = Type(Kind.ARRAY, element=TEXT)
_SIMILAR = {"%": ".*", "_": ".", ".": r"\.", "^": r"\^", "$": r"\$", "(": "(?:", "\\": r"\\"}
_LITERAL_PARTS = re.compile(r"\\.|\[\^?\]?(?:\[:\w+:\]|\\.|[^\]])*\]", re.DOTALL)


def _text(value: Value, operator: str) -> Value:
    value = typed(value, TEXT)
    if value.kind == Kind.OTHER:
        raise unsupported(f"{operator} on a value of this type")
    if value.kind not in TEXTS:
        raise invalid(f"{operator} works on text, not on {value.kind}. Cast the value to text.")
    return value


def _like(node: exp.Expr, scope: Scope) -> Value:
    node, escape = patterns.like_parts(node)
    escape = "\\" if escape is None else escape
    if isinstance(node, exp.SimilarTo):
        return _similar(node, escape, scope)
    if not isinstance(node, exp.Like | exp.ILike):
        raise unsupported("ESCAPE in this place")
    text, listed = padded(_text(scope.value(node.this), "LIKE")), [node.expression]
    if isinstance(node.expression, exp.Any | exp.All):
        array = node.expression.this.unnest()
        if not isinstance(array, exp.Array) or not array.expressions:
            raise unsupported("LIKE with ANY or ALL on anything but ARRAY[…]")
        listed = array.expressions
    tests = [
        patterns.like(
            text.copy() if place else text, trimmed(_text(pattern, "LIKE")), escape, isinstance(node, exp.ILike)
        )
        for place, pattern in enumerate(scope.values(listed))
    ]
    connective = exp.And if isinstance(node.expression, exp.All) else exp.Or
    return Value(nodes.joined(connective, [patterns.as_written(test, node) for test in tests]), BOOL)


def _similar(node: exp.SimilarTo, escape: str, scope: Scope) -> Value:
    text, pattern = (_text(value, "SIMILAR TO") for value in scope.values([node.this, node.expression]))
    escaped = f"{re.escape(escape)}.|" if escape else ""
    pieces = re.findall(
        rf"{escaped}\[\^?\]?(?:\[:\w+:\]|[^\]])*\]|.", formats.constant(pattern, "a pattern"), re.DOTALL
    )
    regex = "".join(f"\\{p[1]}" if len(p) == 2 and p[0] == escape else _SIMILAR.get(p, p) for p in pieces)
    return Value(nodes.call("regexp_full_match", padded(text), nodes.string(f"(?s){patterns.regex(regex)}")), BOOL)


def _regex(pattern: Value, flags: str = "") -> exp.Expr:
    if not {*flags} <= {*"gic"}:
        raise unsupported(f'the flags "{flags}" of a regular expression')
    written = formats.constant(pattern, "a regular expression")
    ignores_case = flags.rfind("i") > flags.rfind("c") or written.startswith("(?i)")
    return nodes.string(f"(?s{'i' * ignores_case}){patterns.regex(written.removeprefix('(?i)'))}")


def _tilde(node: exp.RegexpLike | exp.RegexpILike, scope: Scope) -> Value:
    text, pattern = (_text(value, "~") for value in scope.values([node.this, node.expression]))
    regex = _regex(pattern, "i" if isinstance(node, exp.RegexpILike) else "")
    return Value(nodes.call("regexp_matches", padded(text), regex), BOOL)


def _groups(pattern: Value) -> int:
    """How many parts it captures. PostgreSQL takes the longest of several choices and DuckDB the first, so the
    choices must be such that only one can match."""
    written = formats.constant(pattern, "a regular expression")
    skeleton = _LITERAL_PARTS.sub(".", written).replace("(?i)", "")
    for choices in re.findall(r"[^()|]*(?:\|[^()|]*)+", re.sub(r"\\[^\w|()]", "\0", written).replace("(?:", "(")):
        words = choices.lower().split("|")
        if re.search(r"[\\\[.*+?{]", choices) or any(one.startswith(other) for one, other in permutations(words, 2)):
            raise unsupported("a regular expression whose choices may overlap")
    if re.search(r"[*+?}]\?", skeleton) and len(re.findall(r"(?<!\()[*+?}]\??", skeleton)) > 1:
        raise unsupported("a regular expression with a lazy quantifier beside others")
    return len(re.findall(r"\((?!\?)", skeleton))


def _parts(name: str, arguments: list[Value], count: int) -> tuple[list[exp.Expr], str]:
    """The text, the regular expression and any more of `count` arguments; then the flags that may follow them."""
    if len(arguments) not in (count, count + 1) or any(value.kind in (*OPAQUE, Kind.NULL) for value in arguments):
        raise unsupported(calls.signature(name, arguments))
    text, pattern, *rest = arguments[:count]
    flags = formats.constant(arguments[count], "an option of a regular expression") if arguments[count:] else ""
    return [trimmed(_text(text, name)), _regex(pattern, flags), *(_text(value, name).node for value in rest)], flags


def _regexp_replace(arguments: list[Value], scope: Scope) -> Value:
    (text, regex, _), flags = _parts("regexp_replace", arguments, 3)
    _groups(arguments[1])
    replacement = formats.constant(arguments[2], "a replacement").replace(r"\&", r"\0")
    options = [nodes.string("g")] if "g" in flags else []
    return Value(nodes.call("regexp_replace", text, regex, nodes.string(replacement), *options), TEXT)


def _first(arguments: list[Value], group: int, name: str) -> exp.Expr:
    (text, regex), _ = _parts(name, arguments, 2)
    return nodes.fill("list_extract(regexp_extract_all($1, $2, $3), 1)", text, regex, nodes.number(group))


def _substring(arguments: list[Value], scope: Scope) -> Value:
    if len(arguments) == 2 and arguments[1].kind in TEXTS:
        return Value(_first(arguments, min(1, _groups(arguments[1])), "substring"), TEXT)
    if len(arguments) == 3 and all(value.kind in TEXTS for value in arguments):
        raise unsupported("substring with a SIMILAR pattern")
    return calls.from_catalog("substr", arguments, scope)


def _regexp_substr(arguments: list[Value], scope: Scope) -> Value:
    if len(arguments) != 2:
        raise unsupported(calls.signature("regexp_substr", arguments))
    _groups(arguments[1])
    return Value(_first(arguments, 0, "regexp_substr"), TEXT)


def _matches(name: str, arguments: list[Value], scope: Scope) -> Value:
    """Each match is an array of what its groups captured."""
    (text, regex), flags = _parts(name, arguments, 2)
    groups = range(1, count + 1) if (count := _groups(arguments[1])) else [0]
    found = [nodes.call("regexp_extract_all", copied(text), regex.copy(), nodes.number(group)) for group in groups]
    parts = ", ".join(f"struct_extract(found, {place + 1})" for place in range(len(found)))
    matches = nodes.fill(f"list_transform($1, lambda found: list_value({parts}))", nodes.call("list_zip", *found))
    template = (
        "list_extract($1, 1)"
        if name == "regexp_match"
        else f"unnest({'$1' if 'g' in flags else 'list_slice($1, 1, 1)'})"
    )
    return Value(nodes.fill(template, matches), _TEXT_ARRAY)


def _simple(name: str, template: str, type: Type, arguments: list[Value], scope: Scope) -> Value:
    parts, _ = _parts(name, arguments, 2)
    if type != BOOL:
        _groups(arguments[1])
    return Value(nodes.fill(template, *parts), type)


HANDLERS: dict[type[exp.Expr], Handler] = {
    **dict.fromkeys((exp.Like, exp.ILike, exp.SimilarTo, exp.Escape), _like),
    **dict.fromkeys((exp.RegexpLike, exp.RegexpILike), _tilde),
}
FUNCTIONS: dict[str, Function] = {
    "substring": _substring,
    "regexp_replace": _regexp_replace,
    "regexp_substr": _regexp_substr,
    **{name: partial(_matches, name) for name in ("regexp_match", "regexp_matches")},
    **{
        name: partial(_simple, name, template, type)
        for name, template, type in [
            ("regexp_like", "regexp_matches($1, $2)", BOOL),
            ("regexp_count", "len(regexp_extract_all($1, $2))", INT),
            ("regexp_split_to_array", "string_split_regex($1, $2)", _TEXT_ARRAY),
            ("regexp_split_to_table", "unnest(string_split_regex($1, $2))", TEXT),
        ]
    },
}
