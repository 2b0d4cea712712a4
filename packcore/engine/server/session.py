"""Runs a script as a client's session would, inside a transaction of ours: its own are acted out with savepoints."""

import re
from collections.abc import Iterable

from packcore.digest import digest
from packcore.engine.lexing import without_comments
from packcore.engine.result import Result
from packcore.engine.server.room import Room
from packcore.engine.server.statements import Purpose, RawStatement
from packcore.engine.writes import NOTHING
from packcore.verdict import Rejected, Verdict

_NOISE = {"work", "transaction", "and", "no", "chain"}
_SETTLE = "SET CONSTRAINTS ALL IMMEDIATE"
_DEFERRED = """
    SELECT string_agg(format('%s.%I', connamespace::regnamespace, conname), ', ') FROM pg_constraint WHERE condeferred
"""


def run(statements: Iterable[RawStatement], room: Room) -> tuple[Result, bool]:
    """The last statement's result, and whether a transaction was left open: that is rolled back, as by a client."""
    result, is_open = NOTHING, False
    room.execute(_SETTLE)
    for statement in statements:
        if statement.purpose == Purpose.CONTROL:
            result, is_open = NOTHING, _control(statement.text, is_open, room)
        elif statement.purpose != Purpose.IDLE:
            result = room.send(statement.text)
    if is_open:
        _control("ROLLBACK", is_open, room)
    return result, is_open


def _control(text: str, is_open: bool, room: Room) -> bool:
    """Whether a transaction is open afterwards."""
    words = [word for word in re.findall(r"\w+", without_comments(text, "postgres").lower()) if word not in _NOISE]
    match words:
        case ["begin" | "start", *_]:
            if not is_open:
                ((deferred,),) = room.execute(f"SAVEPOINT own; {_DEFERRED}").rows
                if deferred:
                    room.send(f"SET CONSTRAINTS {deferred} DEFERRED")
            return True
        case ["commit" | "end" | "rollback" | "abort" as verb]:
            if is_open:
                room.execute(f"{_SETTLE if verb in ('commit', 'end') else 'ROLLBACK TO own'}; RELEASE own")
            return False
        case ["savepoint" | "release" as verb, *_, name] | ["rollback" as verb, "to", *_, name] if is_open:
            room.execute(f"{'ROLLBACK TO' if verb == 'rollback' else verb} own_{digest(name)}")
            return True
    where = "" if is_open else " outside a transaction"
    raise Rejected(Verdict.ERROR, f'"{" ".join(text.split())[:40]}" is not allowed{where}.')
