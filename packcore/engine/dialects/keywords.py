"""Words that sqlglot takes for keywords where the server takes them for names."""

from collections.abc import Iterator
from itertools import pairwise

from sqlglot.tokenizer_core import Token, TokenType

_T = TokenType
_NOWHERE = "ANTI ASOF SEMI QUALIFY UNCACHE PARTITIONED_BY"
_UNRESERVED = {
    "postgres": frozenset(f"{_NOWHERE} ALTER DROP GLOB INSERT LOCK RECURSIVE REGEXP REVOKE RLIKE ROLLBACK XOR".split()),
    "mysql": frozenset(f"{_NOWHERE} ANY FULL GLOB ILIKE LATERAL OVERLAPS ROLLBACK TABLESAMPLE".split()),
    "sqlite": frozenset(f"{_NOWHERE} ANY FETCH FOR GRANT ILIKE LATERAL LOCK OVERLAPS REVOKE RLIKE XOR".split()),
}
_BARE_LABELS = frozenset(
    """AND BETWEEN COLLATE CROSS DISTINCT ELSE ILIKE IN INNER JOIN LATERAL LIKE NOT ONLY OR OUTER SELECT TABLESAMPLE
    THEN USING VALUES VARIADIC WHEN""".split()  # noqa: SIM905
)
"""Since version 14, PostgreSQL takes even these for a column's alias, with or without AS."""
_AFTER_A_LIST = {_T.FROM, _T.WHERE, _T.GROUP_BY, _T.HAVING, _T.ORDER_BY, _T.LIMIT, _T.UNION, _T.INTERSECT, _T.EXCEPT}
_AFTER_AN_ITEM = {*_AFTER_A_LIST, _T.COMMA, _T.R_PAREN, None}
_AFTER_A_NAME = {
    *(*_AFTER_AN_ITEM, _T.DOT, _T.ALIAS, _T.ON, _T.JOIN, _T.INNER, _T.ASC, _T.DESC, _T.AND, _T.OR, _T.IS, _T.IN),
    *(_T.EQ, _T.NEQ, _T.LT, _T.LTE, _T.GT, _T.GTE, _T.PLUS, _T.STAR, _T.SLASH, _T.BETWEEN, _T.THEN, _T.END),
}


def with_names(tokens: list[Token], text: str, dialect: str) -> list[Token]:
    """A word becomes a name only where what follows it cannot go on from the keyword."""
    kept, unreserved = list(tokens), _UNRESERVED[dialect]
    kind = _T.VAR if dialect == "postgres" else _T.IDENTIFIER  # quotes change a name only in PostgreSQL
    for place, token in enumerate(tokens[1:], start=1):
        word = token.text.upper()
        may_be_label = dialect == "postgres" and word in _BARE_LABELS
        if (word in unreserved or may_be_label) and text[token.start : token.end + 1] == token.text:
            following = tokens[place + 1].token_type if place + 1 < len(tokens) else None
            if may_be_label:
                is_name = following in _AFTER_AN_ITEM and _ends_a_selected_item(tokens, place)
            else:
                is_name = following in _AFTER_A_NAME and (token.token_type, following) != (_T.FULL, _T.JOIN)
            if is_name:
                kept[place] = Token(kind, token.text, token.line, token.col, token.start, token.end)
    return kept


def _ends_a_selected_item(tokens: list[Token], place: int) -> bool:
    if tokens[place - 1].token_type in (_T.IS, _T.NOT, _T.SELECT, _T.COMMA):
        return False
    kinds = pairwise([*_back_to_its_bracket(tokens, place), None])
    own = (kind for kind, before in kinds if (before, kind) != (_T.DISTINCT, _T.FROM))
    return next((kind for kind in own if kind == _T.SELECT or kind in _AFTER_A_LIST), None) == _T.SELECT


def _back_to_its_bracket(tokens: list[Token], place: int) -> Iterator[TokenType]:
    """Without what is inside other brackets."""
    depth = 0
    for token in reversed(tokens[:place]):
        depth += (token.token_type == _T.R_PAREN) - (token.token_type == _T.L_PAREN)
        if depth < 0:
            return
        if not depth:
            yield token.token_type
