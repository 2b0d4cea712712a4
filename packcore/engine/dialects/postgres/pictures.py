"""The format pictures of `to_char`, `to_date` and `to_timestamp`, under an English locale."""

import re
from functools import partial

from packcore.engine.dialects import calls, formats, nodes
from packcore.engine.dialects.postgres import digits
from packcore.engine.dialects.postgres.conversions import argument, as_interval
from packcore.engine.dialects.refusals import unsupported
from packcore.engine.dialects.rules import Function
from packcore.engine.dialects.scope import Scope
from packcore.engine.dialects.values import DATE, MOMENTS, NUMBERS, TEXT, Kind, Type, Value

# Each code: what gives its number, and the digits that it is filled to.
_CLOCK = {
    "HH24": ("hour($1)", 2),
    "HH12": ("(hour($1) + 11) % 12 + 1", 2),
    "HH": ("(hour($1) + 11) % 12 + 1", 2),
    "MI": ("minute($1)", 2),
    "SS": ("second($1)", 2),
    "MS": ("millisecond($1) % 1000", 3),
    "US": ("microsecond($1) % 1000000", 6),
}
_COUNTED = _CLOCK | {
    "YYYY": ("year($1)", 4),
    "IYYY": ("isoyear($1)", 4),
    "YY": ("year($1) % 100", 2),
    "Y": ("year($1) % 10", 1),
    "Q": ("quarter($1)", 1),
    "MM": ("month($1)", 2),
    "WW": ("(dayofyear($1) + 6) // 7", 2),
    "IW": ("week($1)", 2),
    "W": ("(day($1) + 6) // 7", 1),
    "DDD": ("dayofyear($1)", 3),
    "DD": ("day($1)", 2),
    "D": ("dayofweek($1) + 1", 1),
    "ID": ("isodow($1)", 1),
}
_NAMED = {"MONTH": ("%B", 9), "MON": ("%b", 0), "DAY": ("%A", 9), "DY": ("%a", 0), "AM": ("%p", 0), "PM": ("%p", 0)}
_STRFTIME = {"YYYY": "%Y", "MM": "%m", "DD": "%d", "HH24": "%H", "HH12": "%I", "HH": "%I", "MI": "%M", "SS": "%S"}
_OTHER_CODES = ("SSSS", "YYY", "Y,YYY", "IDDD", "IYY", "IY")
_CODES = sorted([*_COUNTED, *_NAMED, *_OTHER_CODES], key=len, reverse=True)
_SPELLINGS = [
    way for code in _CODES for way in (code, code.lower(), *[code.title()] * (code in _NAMED and code[1] != "M"))
]
_PIECE = re.compile(rf'(FM|fm)?({"|".join(_SPELLINGS)})(TH|th)?|"([^"\\]*)"|(.)', re.DOTALL)
_ORDINAL = (
    "CASE WHEN ({0}) % 100 IN (11, 12, 13) OR ({0}) % 10 NOT IN (1, 2, 3) THEN 'th' "
    "ELSE list_extract(list_value('st', 'nd', 'rd'), ({0}) % 10) END"
)
_NEGATIVE = nodes.raising("to_char of a negative interval", is_sure=False)


def _to_char(arguments: list[Value], scope: Scope) -> Value:
    if len(arguments) != 2 or arguments[1].constant is None:
        return calls.from_catalog("to_char", arguments, scope)
    value, picture = arguments[0], arguments[1].constant
    if value.kind in NUMBERS:
        return Value(digits.pictured(value, picture), TEXT)
    if value.kind not in (*MOMENTS, Kind.TIME, Kind.INTERVAL):
        return calls.from_catalog("to_char", arguments, scope)
    pieces = list(_PIECE.finditer(picture))
    if value.kind in MOMENTS:
        return Value(formats.formatted(value.node, [_piece(piece, True) for piece in pieces]), TEXT)
    if any(piece[2] and piece[2].upper() not in _CLOCK for piece in pieces):
        raise unsupported(f"to_char of a value of type {value.kind} with '{picture}'")
    span = nodes.fill("CASE WHEN $1 < to_days(0) THEN $2 ELSE $1 END", as_interval(value).node, _NEGATIVE.copy())
    parts = [_piece(piece, False) if piece[2] else f"CAST({_quoted(_plain(piece))} AS TEXT)" for piece in pieces]
    return Value(nodes.fill(" || ".join(["left(CAST($1 AS TEXT), 0)", *parts]), span), TEXT)


def _quoted(text: str) -> str:
    return nodes.string(text).sql("duckdb")


def _plain(piece: re.Match[str]) -> str:
    """A letter that starts a code which we lack must not be taken for itself."""
    if piece[5] and piece[5] in 'ABCFIJORSTabcfijorst"\\Pp':
        raise unsupported(f'"{piece.string[piece.start() :][:6]}" in a date picture')
    return piece[4] or piece[5] or ""


def _piece(piece: re.Match[str], is_moment: bool) -> str:
    is_trimmed, written, ordinal = piece.group(1, 2, 3)
    if not written:
        return formats.plain(_plain(piece))
    code = written.upper()
    if code in _NAMED:
        format, width = _NAMED[code]
        case = "upper" if written.isupper() else "lower" if written.islower() else ""
        name = f"{case}(strftime($1, '{format}'))"
        return f"rpad({name}, {width}, ' ')" if width and not is_trimmed else name
    if code not in _COUNTED:
        raise unsupported(f'"{written}" in a date picture')
    if is_moment and code in _STRFTIME and not is_trimmed and not ordinal:
        return _STRFTIME[code]
    number, width = _COUNTED[code]
    filled = f"printf('%0{1 if is_trimmed and code not in ('MS', 'US') else width}d', {number})"
    if not ordinal:
        return filled
    return f"{filled} || {'upper' if ordinal.isupper() else ''}({_ORDINAL.format(number)})"


def _read(name: str, type: Type, arguments: list[Value], scope: Scope) -> Value:
    """Where PostgreSQL is more forgiving, DuckDB raises an error, and so nobody is judged."""
    if len(arguments) != 2 or arguments[1].constant is None or not (text := argument(arguments[0], "text")):
        return calls.from_catalog(name, arguments, scope)
    codes = _STRFTIME | {code: format for code, (format, _) in _NAMED.items() if "D" not in code}
    pieces = list(_PIECE.finditer(arguments[1].constant))
    if any(piece[3] or (piece[2] and piece[2].upper() not in codes) for piece in pieces):
        raise unsupported(f"{name} with '{arguments[1].constant}'")
    format = "".join(codes[piece[2].upper()] if piece[2] else _plain(piece).replace("%", "%%") for piece in pieces)
    if "%Y" not in format:
        raise unsupported(f"{name} without a year of four digits")
    moment = nodes.call("strptime", text.node, nodes.string(format))
    return Value(nodes.cast(moment, "DATE") if type == DATE else moment, type)


FUNCTIONS: dict[str, Function] = {
    "to_char": _to_char,
    "to_date": partial(_read, "to_date", DATE),
    "to_timestamp": partial(_read, "to_timestamp", Type(Kind.ZONED)),
}
