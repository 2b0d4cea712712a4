"""Reading `json` and `jsonb` by key or by position."""

import json

from sqlglot import exp

from packcore.engine.dialects import nodes
from packcore.engine.dialects.postgres.types import JSON
from packcore.engine.dialects.refusals import unsupported
from packcore.engine.dialects.rules import Handler
from packcore.engine.dialects.scope import Scope
from packcore.engine.dialects.values import TEXT, Value

# DuckDB respells these: it drops spaces, and the zeros at the end of a fraction.
_AS_TEXT = "CASE WHEN json_type($1, $2) IN ('OBJECT', 'ARRAY', 'DOUBLE') THEN $3 ELSE json_extract_string($1, $2) END"


def _part(node: exp.JSONExtract | exp.JSONExtractScalar, scope: Scope) -> Value:
    document, path = scope.value(node.this), node.expression
    steps = path.expressions[1:] if isinstance(path, exp.JSONPath) else []
    if document.type != JSON or len(steps) != 1 or not isinstance(steps[0].this, str | int):
        raise unsupported(f'"{node.sql("postgres")[:40]}"')
    key = steps[0].this
    step = nodes.string(f"$[{key}]" if isinstance(key, int) else f"$.{json.dumps(key, ensure_ascii=False)}")
    if isinstance(node, exp.JSONExtract):
        return Value(nodes.call("json_extract", document.node, step), JSON)
    doubt = nodes.raising("the text of a JSON object, array or fraction", is_sure=False)
    return Value(nodes.fill(_AS_TEXT, document.node, step, doubt), TEXT)


HANDLERS: dict[type[exp.Expr], Handler] = dict.fromkeys((exp.JSONExtract, exp.JSONExtractScalar), _part)
