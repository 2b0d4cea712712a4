"""What comes with SQL that was typed at a prompt, or pasted from a page or a word processor."""

import re
import unicodedata

from packcore.engine.lexing import asides, blank, code_of
from packcore.verdict import Rejected, Verdict

_UNCLEAR = "-- Left for the teacher: "
_DOCUMENTS = ("{\\rtf", "PK\3\4", "%PDF-")
_CURLY = "‘’‚‛“”„‟«»"
_INVISIBLE = "\u00a0\u2000-\u200d\u202f\u2060\u3000\ufeff\x1a"
_STATEMENT = r"(?i:select|with|insert|update|delete|create|alter|drop|set|begin|\\)"
_PROMPT = rf"(?:[\w-]+=[*!]?(?:\#|>(?= *{_STATEMENT}))|mysql>|sqlite>|MariaDB \[[^\]\n]*\]>)"
_FIRST_PROMPT = re.compile(rf"^{_PROMPT}", re.MULTILINE)
_ANY_PROMPT = re.compile(r"[\w-]+[-=('\"][*!]?[#>]|mysql>|sqlite>|MariaDB \[[^\]]*\]>| +(?:-|\.\.\.)>")
_DOT_COMMANDS = "headers?|mode|open|tables|schema|width|nullvalue|timer|echo|print|quit|exit|output|once|read|maxrows"
_FOR_THE_CLIENT = (
    r"(?P<send>\\[gG]x?\b|^GO[ \t]*$)"
    rf"|(?P<command>(?:^|(?<=;))[ \t]*\\[a-z!?][^\n]*|^\.(?:{_DOT_COMMANDS})(?![^ \n])[^\n]*|^```\w*[ \t]*$)"
)
_SUSPECT = re.compile(rf"[\\{_CURLY}{_INVISIBLE}]|^(?:{_PROMPT}|GO\b|\.|```)", re.MULTILINE)
_INCLUDE = re.compile(r"\s*(\\ir?|\\include\w*|\.read)\s")
_CURLY_WORD = re.compile(rf"[\w{_CURLY}]+")
_BEFORE_A_VALUE = re.compile(
    r"(?i)(^|[^\w)\"'\s]|\b(select|distinct|where|and|or|not|i?like|between|case|when|then|else|by|on|having|from|join"
    r"|date|time|timestamp|interval|escape|to|separator|regexp|rlike|glob|default|zone|into|update|set|is))\s*$"
)


def unclear(reason: str) -> bytes:
    """What stands in for an answer that cannot be told from a student's files.

    Being a text, it is stored, versioned and overridden as any answer is. Its verdict is `unsupported`.
    """
    return f"{_UNCLEAR}{' '.join(reason.split())}\n".encode(errors="replace")


def is_unclear(content: bytes) -> bool:
    return content.startswith(_UNCLEAR.encode()) and b"\n" not in content.strip()


def as_sql(text: str, dialect: str) -> str:
    r"""The SQL that a client would have sent, on the lines where it was.

    >>> as_sql("\\c shop\nSELECT '\\c'\u00a0AS a \\g", "postgres").split("\n")
    ['       ', "SELECT '\\c' AS a ; "]
    """
    if text.startswith(_UNCLEAR) and "\n" not in text.strip():
        raise Rejected(Verdict.UNSUPPORTED, text.removeprefix(_UNCLEAR).strip())
    if text.startswith(_DOCUMENTS):
        raise Rejected(Verdict.UNSUPPORTED, "It is a word processor's document or an archive, not plain text.")
    if not _SUSPECT.search(text):
        return text
    text = _without_client_commands(_without_prompts(text, dialect), dialect)
    code = code_of(text, dialect)
    _refuse_curly_quotes(code)
    return re.sub(f"[{_INVISIBLE}]", lambda found: " " if code[found.start()] == found[0] else found[0], text)


def _without_prompts(text: str, dialect: str) -> str:
    """In a copy of a session, what follows a statement without a prompt is the server's reply."""
    first = _FIRST_PROMPT.search(code_of(text, dialect))
    if not first:
        return text
    lines, is_open = [], False
    for line in text[first.start() :].split("\n"):
        prompt = _ANY_PROMPT.match(line)
        typed = blank(prompt[0]) + line[prompt.end() :] if prompt else line if is_open else ""
        if code := code_of(typed, dialect).strip():
            is_open = not re.search(r";$|\\[a-zG]", code)
        lines.append(typed)
    return text[: first.start()] + "\n".join(lines)


def _without_client_commands(text: str, dialect: str) -> str:
    """They are sought in one pass with the quotes, since a command's own words may hold a lone one."""

    def removed(found: re.Match[str]) -> str:
        if found.lastgroup not in ("send", "command"):
            return found[0]
        if _INCLUDE.match(found[0]):
            raise Rejected(Verdict.UNSUPPORTED, f"It runs another file, with {found[0].split()[0]}.")
        return (";" if found["send"] else "").ljust(len(found[0]))

    return re.sub(f"{_FOR_THE_CLIENT}|{asides(dialect).pattern}", removed, text, flags=re.MULTILINE | re.DOTALL)


def _refuse_curly_quotes(code: str) -> None:
    """To a database they are letters, so one word in them is a valid alias."""
    aliases = set()
    words = [found for found in _CURLY_WORD.finditer(code) if set(found[0]) & set(_CURLY)]
    for word in words:
        is_whole = (word[0][0] in _CURLY) == (word[0][-1] in _CURLY)
        if is_whole and not _BEFORE_A_VALUE.search(code[max(word.start() - 200, 0) : word.start()]):
            aliases.add(word[0].lower())
    for word in words:
        if word[0].lower() not in aliases:
            quote = next(letter for letter in word[0] if letter in _CURLY)
            line, straight = code.count("\n", 0, word.start()) + 1, "'" if quote in "‘’‚‛" else "' or \""
            name = f"{quote} (U+{ord(quote):04X}, {unicodedata.name(quote).lower()})"
            raise Rejected(Verdict.ERROR, f"Line {line} has the curly quote {name}. Type a straight {straight} there.")
