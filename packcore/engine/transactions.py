"""BEGIN, COMMIT, savepoints and deferred foreign keys. A database is a value, so a mark only keeps an earlier one."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlglot import exp

from packcore.engine import dialects
from packcore.engine.dialects.refusals import invalid
from packcore.engine.schema import Deferral, Schema
from packcore.engine.writes.draft import Draft
from packcore.engine.writes.references import LooseEnd, follow, settle
from packcore.pack.sweep import Database

CONTROLS = (exp.Transaction, exp.Commit, exp.Rollback, exp.Command)


class Moment(NamedTuple):
    schema: Schema
    rows: Database
    deferred: Sequence[LooseEnd] = ()


class Transactions:
    def __init__(self, start: Moment) -> None:
        self.now = start
        self._marks: list[tuple[str, Moment]] = []
        """Where the open transaction began, and then its savepoints."""
        self._defers_all: bool | None = None

    @property
    def is_open(self) -> bool:
        return bool(self._marks)

    @property
    def committed(self) -> Moment:
        return self._marks[0][1] if self._marks else self.now

    def keep(self, draft: Draft) -> None:
        """Ends a statement. Its foreign keys are checked, unless they may wait for the commit."""
        deferred = list(self.now.deferred)
        for loose_end in list(follow(draft)):
            deferral = loose_end.foreign.deferral
            waits = deferral == Deferral.AT_FIRST if self._defers_all is None else self._defers_all
            if self.is_open and waits and deferral != Deferral.NEVER:
                deferred.append(loose_end)
            else:
                settle(loose_end, draft.schema, draft.rows)
        self.now = Moment(draft.schema, draft.rows, deferred)

    def obey(self, tree: exp.Expr) -> bool:
        """False for a command that is not about transactions."""
        words = [tree.name.upper(), *tree.text("expression").upper().replace('"', "").split()]
        match tree, words:
            case exp.Transaction(), _:
                self._marks = self._marks or [("", self.now)]
            case exp.Commit(), _:
                self.commit()
            case exp.Rollback(), _ if name := tree.text("savepoint").upper():
                del self._marks[self._mark(name) + 1 :]
                self.now = self._marks[-1][1]
            case exp.Rollback(), _:
                self.now, self._marks, self._defers_all = self.committed, [], None
            case _, ["SAVEPOINT", name] if self.now.schema.dialect != dialects.NATIVE:
                if not self.is_open and self.now.schema.dialect == "postgres":
                    raise invalid("SAVEPOINT works only inside a transaction. Start one with BEGIN.")
                self._marks.append((name, self.now))
            case _, ["RELEASE", *_, name]:
                del self._marks[self._mark(name) :]
            case _, ["SET", "CONSTRAINTS", *_, when]:
                self._defers_all = when == "DEFERRED" if self.is_open else None
                if when != "DEFERRED":
                    self.settle_deferred()
            case _:
                return False
        return True

    def commit(self) -> None:
        self.settle_deferred()
        self._marks, self._defers_all = [], None

    def settle_deferred(self) -> None:
        for loose_end in self.now.deferred:
            settle(loose_end, self.now.schema, self.now.rows)
        self.now = self.now._replace(deferred=())

    def _mark(self, name: str) -> int:
        places = [place for place, (own, _) in enumerate(self._marks) if own == name]
        if not places:
            raise invalid(f'There is no savepoint "{name.lower()}".')
        return places[-1]
