"""A pack that is fit to be put before students: approved, fresh, and made for this engine."""

from dataclasses import dataclass
from datetime import datetime

from packcore.checks.exam import Exam
from packcore.faults import Fault, Refusal
from packcore.grading.checking.registry import exam_of
from packcore.grading.course import Course
from packcore.pack.approval import require_approval
from packcore.pack.generated import Generated, materialization_path
from packcore.pack.pack import Pack
from packcore.pack.public import PublicPack, public_pack
from packcore.verdict import Rejected


@dataclass(frozen=True, eq=False)
class Offer:
    course: Course
    pack: Pack
    exams: dict[str, Exam]
    """A task that is marked by hand may have none."""
    public: PublicPack

    def reveals(self, task: str, now: datetime) -> bool:
        """A deadline has passed when it has for everyone, so that nobody with an extension can be told."""
        choices = [entry.when for entry in self.course.settings.reveal if entry.covers(self.pack.name, task)]
        if choices[-1:] != ["after-deadline"]:
            return choices[-1:] == ["always"]
        terms = self.course.terms[self.pack.name, task]
        ends = [due.hard or due.soft for due in (terms.usual, *terms.extended.values())]
        return all(end and end < now.replace(microsecond=0) for end in ends)


def offer_of(course: Course, pack: Pack) -> Offer:
    require_approval(pack)
    exams = {task: exam_of(course, pack, task) for task in pack.tasks if course.needs_data(pack, task)}
    return Offer(
        course, pack, exams, public_pack(pack, {task: _shown(course, pack, one) for task, one in exams.items()})
    )


def _shown(course: Course, pack: Pack, exam: Exam) -> Generated:
    made = exam.generated.materialization
    if made.provenance or not made.solution_sql:
        return exam.generated
    from packcore.checks.rerecording import rerecorded

    try:
        return course.workers.call(rerecorded, exam)
    except Rejected as rejected:
        path = materialization_path(pack.folder, made.task_id)
        raise Refusal(Fault(path, "solution_sql", f"It does not run on the sample: {rejected} Mend it.")) from rejected
