"""`to_char` of a number: a place for the sign, digits in threes, and a fraction.

A 0 in the picture always prints a digit, and a 9 only one that counts. FM drops the padding. In the SQL that is built
here, `n` is the number, already rounded.
"""

import re

from sqlglot import exp

from packcore.engine.dialects import nodes
from packcore.engine.dialects.refusals import unsupported
from packcore.engine.dialects.values import Kind, Value

_PICTURE = re.compile(r"(FM)?([$€₽]?)([09]+|[09]{1,3}(?:,[09]{3})+)(?:\.([09]+))?(%?)")


def pictured(value: Value, picture: str) -> exp.Expr:
    found = _PICTURE.fullmatch(picture.upper().replace("G", ",").replace("D", "."))
    if not found or value.kind == Kind.REAL:
        raise unsupported(f"to_char of this number with '{picture}'")
    is_trimmed, prefix, whole, fraction, suffix = found.groups("")
    shape = f"{whole}.{fraction}" if fraction else whole
    text = f"CASE WHEN n < 0 THEN '-' ELSE '' END || {_whole(whole, has_fraction=bool(fraction))}"
    if fraction:
        text += f" || '.' || {_fraction(len(fraction.rstrip('9') if is_trimmed else fraction))}"
    if is_trimmed and fraction and "0" not in shape:
        text = f"CASE WHEN n = 0 THEN '0.' ELSE {text} END"
    overflow = f"CASE WHEN n < 0 THEN '-' ELSE '' END || '{re.sub('[09]', '#', shape)}'"
    text = f"CASE WHEN abs(n) >= 1e{len(whole.replace(',', ''))} THEN {overflow} ELSE {text} END"
    text = text if is_trimmed else f"lpad({text}, {1 + len(shape)}, ' ')"
    return nodes.let("n", _rounded(value, len(fraction)), f"'{prefix}' || {text} || '{suffix}'")


def _rounded(value: Value, scale: int) -> exp.Expr:
    """A float is rounded as C prints it."""
    is_float = value.kind == Kind.FLOAT
    near = (
        nodes.fill(f"printf('%.{scale}f', $1)", value.node) if is_float else nodes.rounded(value, nodes.number(scale))
    )
    return nodes.cast(near, f"DECIMAL(38, {scale})")


def _whole(picture: str, has_fraction: bool) -> str:
    least = max(len(picture.replace(",", "").lstrip("9")), 0 if has_fraction else 1)
    digits = "ltrim(split_part(CAST(abs(n) AS TEXT), '.', 1), '0')"
    digits = f"repeat('0', {least} - length({digits})) || {digits}"
    if "," not in picture:
        return digits
    return rf"ltrim(reverse(regexp_replace(reverse({digits}), '(\d{{3}})', '\1,', 'g')), ',')"


def _fraction(least: int) -> str:
    digits = "split_part(CAST(n AS TEXT), '.', 2)"
    return f"left({digits}, {least}) || rtrim(substr({digits}, {least + 1}), '0')"
