"""Whether a student's rows are a legal database on which the task has one answer. It lives in a worker."""

from dataclasses import replace
from functools import cached_property

from sqlglot import exp

from packcore.checks.exam import Exam
from packcore.checks.finding import Findings
from packcore.checks.marking import Request
from packcore.checks.selects.fairness import Question
from packcore.engine import watchdog
from packcore.engine.ddl import schema_of
from packcore.engine.inserts import inserts_of
from packcore.engine.legality import violations
from packcore.engine.loading import is_plain_insert, rows_of
from packcore.engine.parsing import Statement, parse
from packcore.engine.query import Query, require_allowed
from packcore.engine.sandbox import Sandbox
from packcore.engine.schema import Table
from packcore.engine.session import Script, State
from packcore.files import Source
from packcore.grading.checking.student_rows import exam_on, finding_on
from packcore.materialize.effects.scripts import author_bench
from packcore.materialize.ground import ground_of
from packcore.materialize.selects.question import question_of
from packcore.pack.pack import Pack
from packcore.pack.solutions import Solutions
from packcore.pack.sweep import Database
from packcore.verdict import Rejected, Verdict

MOST_ROWS = 200
_WITHOUT_EFFECT = (exp.Transaction, exp.Commit)


class RowsJudge:
    def __init__(self, pack: Pack, exam: Exam) -> None:
        self.pack, self.exam, self.limits = pack, exam, exam.limits
        self.task = pack.tasks[exam.generated.materialization.task_id]
        self.ground = ground_of(pack)
        self.schema = self.ground.schema
        self.setup = exam.generated.materialization.setup_sql if self.task.kind == "select" else None
        """A select task's variants hold what its setup leaves. The other kinds run theirs on each variant."""
        self.found_schema = schema_of(exam.prepared.domain) if self.setup else self.schema

    def findings(self, request: Request, plain_only: bool) -> Findings:
        try:
            with watchdog.cpu_limit(self.limits.total_cpu_seconds), watchdog.memory_limit(self.limits.memory_mb):
                database = self._as_answers_find(self._database(request.text))
                inserts = inserts_of(database, self.found_schema)
                self._require_one_answer(database, inserts)
        except Rejected as rejected:
            return request.found(rejected.verdict, rejected.message)
        except Exception as error:  # were this `internal`, one odd file could hold up the whole class's grades
            return request.found(Verdict.UNSUPPORTED, f"packcore cannot read it ({type(error).__name__}).")
        return request.found(Verdict.PASSED, inserts)

    def _database(self, text: str) -> Database:
        sandbox, fixed = Sandbox(self.schema, self.limits), self.ground.fixed
        with watchdog.cpu_limit(self.limits.cpu_seconds):
            statements = [
                s for s in parse(text, self.schema.dialect, self.limits) if not isinstance(s.tree, _WITHOUT_EFFECT)
            ]
            if not statements:
                raise _refusal("There is no INSERT in it.")
            targets = set(map(self._target, statements))
            sandbox.seed(0)
            database = rows_of(text, sandbox) | {key: rows for key, rows in fixed.items() if key not in targets}
        own = [row for key, rows in database.items() if key not in fixed for row in rows]
        if len(own) > MOST_ROWS or sum(len(cell or "") for row in own for cell in row) > self.limits.answer_kb * 1024:
            raise _refusal(f"It makes over {MOST_ROWS} rows, or over {self.limits.answer_kb} KB of them. Keep a few.")
        for key in fixed:
            if set(database.get(key, ())) != set(fixed[key]):
                raise _refusal(f'The table "{key}" always holds the author\'s rows. Leave it out.')
        sandbox.fill(database)
        if violation := next(violations(sandbox, self.ground.rules), None):
            raise _refusal(f"The row {violation}.")
        return database

    def _target(self, statement: Statement) -> str:
        """The table that a statement fills, if that is all that it can do."""
        tree = statement.tree
        if not is_plain_insert(tree) or tree.expression.find(exp.Query, exp.Table) or Query(tree).is_volatile:
            raise _refusal(f"line {statement.line}: Only INSERT … VALUES is allowed, with no query or random value.")
        require_allowed(tree, self.schema)
        named = tree.this.find(exp.Table)
        if not isinstance(table := named and self.schema.find(named), Table):
            raise _refusal(f"line {statement.line}: The database has no such table.")
        return table.key

    def _as_answers_find(self, database: Database) -> Database:
        if not self.setup:
            return database
        schema = schema_of(self.exam.domain)
        try:
            state = Script(self.setup, schema.dialect).run(State.of(schema, database), author_bench(schema)).state
        except Rejected as rejected:
            raise _refusal("The task's setup does not run on these rows.") from rejected
        return {key: state.rows[key] for key in state.schema.tables if state.rows.get(key)}

    def _require_one_answer(self, database: Database, inserts: str) -> None:
        """The reason is not given: this message may reach a student, and would tell of the reference."""
        backwards = inserts_of({key: rows[::-1] for key, rows in database.items()}, self.found_schema)
        alts = [source.text for source in self.pack.solutions[self.task.id].alts.values()]
        right = [Request(text, ()) for text in (self.exam.generated.materialization.solution_sql, *alts)]
        findings = (finding_on(exam_on(self.exam, rows), one, True) for rows in (inserts, backwards) for one in right)
        try:
            is_fair = not (self._question and isinstance(self._question.answers([database])[0], str))
            is_fair = is_fair and all(finding.verdict == Verdict.PASSED for finding in findings)
        except Rejected:
            is_fair = False
        if not is_fair:
            raise _refusal("The task has no one right answer on these rows. Look for a tie, or a value out of range.")

    @cached_property
    def _question(self) -> Question | None:
        """A task that was made elsewhere has its reference in its materialization alone."""
        if self.task.kind != "select":
            return None
        pack = self.pack
        if pack.solutions[self.task.id].reference is None:
            reference = Source(pack.folder, self.exam.generated.materialization.solution_sql.encode())
            pack = replace(pack, solutions={self.task.id: Solutions(reference)})
        return question_of(pack, self.task, self.found_schema)[0]


def _refusal(problem: str) -> Rejected:
    return Rejected(Verdict.ERROR, problem)
