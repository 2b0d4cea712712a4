"""Of the one-byte encodings, only Windows-1251 is read. Text in another must not pass for Cyrillic."""

import re

from packcore.faults import Fault, Refusal
from packcore.files import Source

_ACCENT_IN_A_WORD = re.compile(rb"[A-Za-z][\xc0-\xff]{1,2}[a-z]|[A-Za-z]{2}[\xc0-\xff](?![\0\x80-\xff])")


def misread_line(data: bytes) -> int | None:
    """The line of the first Latin word that would come out with a Cyrillic letter in it.

    >>> [misread_line(text.encode(page)) for text, page in (("Köln", "cp1252"), ("Köln", "utf-8"), ("Уфа", "cp1251"))]
    [1, None, None]
    """
    found = None if data.isascii() or data.startswith((b"\xff\xfe", b"\xfe\xff")) else _ACCENT_IN_A_WORD.search(data)
    return data.count(b"\n", 0, found.start()) + 1 if found else None


def require_legible(source: Source) -> None:
    before, damage, _ = source.text.partition("\ufffd")
    is_damaged = damage and damage.encode() not in source.data
    line = before.count("\n") + 1 if is_damaged else misread_line(source.data)
    if line:
        raise Refusal(Fault(source.path, f"line {line}", "A letter here cannot be read. Save the file as UTF-8."))
