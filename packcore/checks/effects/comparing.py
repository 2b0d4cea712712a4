"""How a dml or ddl task's checks compare an answer with the reference, in the embedded engine and on a server alike."""

from collections.abc import Callable

from packcore.checks.exam import Exam
from packcore.checks.finding import Finding
from packcore.checks.normalize import Form
from packcore.checks.selects.judge import form_of
from packcore.pack.materialization import Check, Params, Variant
from packcore.verdict import Verdict

_COMPARING = ("table_state", "db_schema")


def terms_of(exam: Exam) -> tuple[Params, Form]:
    """The parameters of the comparison, and the form of its rows, in which order never counts."""
    params = next((check.params for check in exam.checks if check.type in _COMPARING), Params())
    return params, Form(False, form_of(params, None).precision)


def over_variants(check: Check, exam: Exam, fault_on: Callable[[Variant], Finding | None]) -> Finding:
    """The first fault on the check's variants. One that cannot be judged does not hide a failure on a later one."""
    if check.type not in _COMPARING:
        return Finding(Verdict.INTERNAL, f"This task cannot have a {check.type} check. Mend its materialization.")
    undecided = Finding(Verdict.PASSED)
    for finding in filter(None, map(fault_on, exam.generated.materialization.variants_of(check))):
        if finding.verdict != Verdict.UNSUPPORTED:
            return finding
        undecided = finding
    return undecided
