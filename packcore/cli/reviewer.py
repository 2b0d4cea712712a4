"""The steps of `packcore review`."""

from collections.abc import Iterable

import click
from tqdm import tqdm

from packcore.checks.groups import grouped
from packcore.cli import review_display
from packcore.cli.terminal import printable
from packcore.faults import Fault, Refusal, suggestion
from packcore.files import decode
from packcore.grading.checking.registry import exam_of
from packcore.grading.course import Course
from packcore.grading.homework.pile import read_pile
from packcore.grading.roster import folded
from packcore.materialize import amendments
from packcore.pack.approval import require_approval
from packcore.pack.generated import Generated
from packcore.pack.pack import Pack
from packcore.verdict import Verdict


class Reviewer:
    def __init__(self, course: Course, pack: Pack, as_json: bool) -> None:
        require_approval(pack)
        self.course, self.pack, self.as_json = course, pack, as_json
        self._counted = read_pile(course, pack).counted()

    def review(self, task: str | None, most: int, depth: int, add: bool) -> None:
        """A task that cannot be reviewed stops no other."""
        tasks = [id for id in ([self.pack.task(task).id] if task else self.pack.tasks) if self._counted[id]]
        if not tasks:
            self._note("Nothing to review: no answer was handed in.")
        faults = list[Fault]()
        for id in tasks:
            try:
                self._review(id, most, depth, add)
            except Refusal as refusal:
                faults += refusal.faults
        if faults:
            raise Refusal(*faults)

    def accept(self, task: str, student: str) -> None:
        answers = self._answers(self.pack.task(task).id)
        text = next((text for name, text in answers.items() if folded(name) == folded(student)), None)
        if text is None:
            problem = f'There is no answer to "{task}" from "{student}". {suggestion(student, answers)}'
            raise Refusal(Fault(self.course.homework_folder(self.pack.name), "", problem))
        accepted = amendments.accept(self.pack, task, text, self.course.workers)
        self._note(f"Wrote {accepted.path.as_posix()}. Databases on which it differs from the reference are left out.")
        if accepted.freed:
            self._note(f"These mutants now pass too: {', '.join(accepted.freed)}.")
        for warning in accepted.warnings:
            self._note(f"Warning: {warning}")
        self._note("Run `doit` to grade again. To undo this, delete that file.")

    def _review(self, task: str, most: int, depth: int, add: bool) -> None:
        if not self.course.needs_data(self.pack, task):
            self._note(f"{task} is marked by hand, and has no reference to review it by.\n")
            return
        exam, answers = exam_of(self.course, self.pack, task), self._answers(task)
        grouping = grouped(exam, answers, self.course.workers)
        self._show(
            review_display.review(self.pack.name, task, grouping, most), review_display.review_as_json(task, grouping)
        )
        passed = {name: answers[name] for name, verdict in grouping.verdicts.items() if verdict == Verdict.PASSED}
        if depth and passed:
            self._search_deeper(exam.generated, passed, depth, add)

    def _search_deeper(self, generated: Generated, passed: dict[str, str], depth: int, add: bool) -> None:
        task, texts = generated.materialization.task_id, sorted(set(passed.values()))
        if why := amendments.why_not_deep(self.pack, generated):
            self._note(f"{task} is not searched deeper: {why}.\n")
            return
        with tqdm(desc=task, total=depth, unit="sweep", leave=False, disable=None) as bar:
            refuted = amendments.refutations(self.pack, generated, texts, self.course.workers, depth, bar.update)
        self._show(
            review_display.deep_review(refuted, passed), review_display.deep_review_as_json(task, refuted, passed)
        )
        if refuted and add:
            names = ", ".join(path.as_posix() for path in amendments.add_found(self.pack, task, refuted.values()))
            self._note(f"Wrote {names}. Run `doit` to grade everyone on these rows too.\n")
        elif refuted:
            self._note("To grade everyone on these rows too, run this again with --add.\n")

    def _answers(self, task: str) -> dict[str, str]:
        return {student: decode(homework.answers[task]) for student, homework in self._counted[task].items()}

    def _show(self, paragraphs: Iterable[str], json_lines: Iterable[str]) -> None:
        for part in json_lines if self.as_json else (f"{paragraph}\n" for paragraph in paragraphs):
            click.echo(part)

    def _note(self, text: str) -> None:
        click.echo(printable(text), err=self.as_json)
