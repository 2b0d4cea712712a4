"""Interval constants. They are read here, since DuckDB knows fewer spellings, and splits fractions in its own way."""

import re
from fractions import Fraction

from sqlglot import exp
from sqlglot.tokenizer_core import Token, TokenType

from packcore.engine.dialects import nodes
from packcore.engine.dialects.refusals import invalid, unsupported
from packcore.engine.dialects.scope import Scope
from packcore.engine.dialects.values import INTERVAL, Value

_SPELLINGS = {
    "millennium": "millennia millenniums mil mils",
    "century": "centuries c cent",
    "decade": "decades dec decs",
    "year": "years y yr yrs",
    "quarter": "qtr",
    "month": "months mon mons",
    "week": "weeks w",
    "day": "days d",
    "hour": "hours h hr hrs",
    "minute": "minutes m min mins",
    "second": "seconds s sec secs",
    "millisecond": "milliseconds ms msec msecs",
    "microsecond": "microseconds us usec usecs",
}
UNITS = {spelling: unit for unit, others in _SPELLINGS.items() for spelling in (unit, *others.split())}
_MONTHS = {"millennium": 12000, "century": 1200, "decade": 120, "year": 12}
_DAYS = {"week": 7, "day": 1}
_MICROSECONDS = {"hour": 3600 * 10**6, "minute": 60 * 10**6, "second": 10**6, "millisecond": 1000, "microsecond": 1}
_DAY = 24 * _MICROSECONDS["hour"]
_PART = re.compile(r"\s*([-+]?)\s*(?:(\d+):(\d\d?)(?::(\d\d?(?:\.\d+)?))?|(\d+\.?\d*|\.\d+)\s*([a-z]*))(?=[\s\d,]|$),?")


def constant(text: str) -> Value:
    """
    >>> constant("1.5 months 2:30 ago").node.this.name
    '-1 months -15 days -9000000000 microseconds'
    """
    spelling = text.lower().strip().removeprefix("@")
    sign, spelling = (-1, spelling.removesuffix(" ago")) if spelling.endswith(" ago") else (1, spelling)
    months, days, microseconds = 0, 0, Fraction()
    for amount, unit in _amounts(spelling, text):
        if unit in _MONTHS:
            months += round(amount * _MONTHS[unit])
        elif unit in _MICROSECONDS:
            microseconds += amount * _MICROSECONDS[unit]
        else:
            whole_months = int(amount) if unit == "month" else 0
            rest = (amount - whole_months) * _DAYS.get(unit, 30)
            months, days = months + whole_months, days + int(rest)
            microseconds += (rest - int(rest)) * _DAY
    spelt = f"{sign * months} months {sign * days} days {sign * round(microseconds)} microseconds"
    return Value(nodes.cast(nodes.string(spelt), "INTERVAL"), INTERVAL)


def _amounts(spelling: str, text: str) -> list[tuple[Fraction, str]]:
    parts = list(_PART.finditer(spelling))
    if not parts or "".join(part[0] for part in parts) != spelling:
        raise unsupported(f"the interval '{text}'")
    amounts = []
    for part in parts:
        sign, *clock, amount, word = part.groups()
        if amount is None:
            amounts += [(Fraction(sign + (n or "0")), unit) for n, unit in zip(clock, _MICROSECONDS, strict=False)]
        elif not word and len(parts) == 1:
            amounts.append((Fraction(sign + amount), "second"))
        elif not word or len(word) > 10:  # PostgreSQL reads ten letters of a unit
            amounts.append((Fraction(sign + amount), _long_unit(word, text)))
        elif UNITS.get(word, "quarter") == "quarter":
            raise invalid(f"'{text}' is not a valid interval. Use years, months, weeks, days, hours and so on.")
        else:
            amounts.append((Fraction(sign + amount), UNITS[word]))
    return amounts


def _long_unit(word: str, text: str) -> str:
    if word not in UNITS:
        raise unsupported(f"the interval '{text}'")
    return UNITS[word]


def kept_whole(tokens: list[Token]) -> list[Token]:
    """sqlglot would read INTERVAL '3 days ago' as three days. As a cast, the text stays as it is."""
    kept: list[Token] = []
    for token in tokens:
        is_interval = token.token_type == TokenType.STRING and kept and kept[-1].token_type == TokenType.INTERVAL
        if is_interval and not re.fullmatch(r"-?\d+(\.\d+)?( [A-Za-z]+)?", token.text):
            kept[-1:] = [token, Token(TokenType.DCOLON, "::", token.line, token.col, token.start, token.end), kept[-1]]
        else:
            kept.append(token)
    return kept


def literal(node: exp.Interval, scope: Scope) -> Value:
    """sqlglot moves a lone unit out of the quotes, where it looks like the one in INTERVAL '1' DAY."""
    amount, unit = node.this, node.args.get("unit")
    if not amount.is_string:
        raise invalid("INTERVAL takes a quoted text. For a computed one, multiply: n * INTERVAL '1 day'.")
    if unit is None:
        return constant(amount.name)
    is_plain = re.fullmatch(r"[-+]?\d+", amount.name) or node.args.get("fraction_in_string")
    if not is_plain or not isinstance(unit, exp.Var):
        raise unsupported(f'"{node.sql("postgres")}"')
    return constant(f"{amount.name} {unit.name.lower()}")
