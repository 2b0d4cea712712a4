"""Gradescope's `results.json`. It has no way to say "not scored", so a student who waits for a score gets no file."""

from pathlib import Path

from packcore.documents import json_text
from packcore.exchange.exports.consignment import Consignment, Dispatch
from packcore.exchange.feedback.reports import Report
from packcore.exchange.feedback.wording import total_of
from packcore.exchange.folders import file_name, write_folder
from packcore.faults import Fault, Refusal
from packcore.files import write


def write_results(goods: Consignment, path: Path, visibility: str) -> Dispatch:
    """A folder for each student; or, if `path` names a JSON file, the one student's results."""
    unscored = goods.unscored
    reports = goods.reports([student for student in goods.students if student not in unscored])
    texts = {student: _results(report, visibility) for student, (report,) in reports.items()}
    if path.suffix != ".json":
        write_folder(path, ((f"{file_name(student)}/results.json", text) for student, text in texts.items()))
    elif len(goods.students) != 1:
        raise Refusal(Fault(path, "", "One file holds one student's results. Add --student, or name a folder."))
    elif unscored:
        path.unlink(missing_ok=True)
        raise Refusal(Fault(path, "", f"Not written. {' '.join(unscored.values())} Give it an override."))
    else:
        write(path, *texts.values())
    return Dispatch(path, set(texts), list(unscored.values()))


def _results(report: Report, visibility: str) -> str:
    tests = [
        {
            "name": task.title,
            "score": task.result.score,
            "max_score": task.result.max_score,
            "status": "passed" if (task.result.score or 0) >= task.result.max_score else "failed",
            "output": "\n".join(task.sentences),
            "visibility": visibility,
        }
        for task in report.tasks
    ]
    results = {
        "score": report.result.score,
        "output": total_of(report.result),
        **dict.fromkeys(("output_format", "test_output_format", "test_name_format"), "text"),
        "visibility": visibility,
        "stdout_visibility": "hidden",
        "tests": tests,
    }
    return json_text(results)
