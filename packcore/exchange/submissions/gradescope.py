"""Gradescope's "Export Submissions": `submission_<id>/` folders beside a YAML file that says whose they are."""

import re
from collections import defaultdict
from datetime import UTC
from pathlib import Path
from typing import Any

from packcore.exchange.moments import read_moments
from packcore.exchange.people import Person
from packcore.exchange.submissions.archives import Files
from packcore.exchange.submissions.delivery import Delivery, Submission
from packcore.faults import Fault, Refusal
from packcore.files import decode

_METADATA = re.compile(r"([^/]+/){0,2}submission_metadata\.yml")
_DOCUMENT_MARK = re.compile(r"(?m)^(---|\.\.\.) *$")


def is_gradescope(files: Files) -> bool:
    return any(map(_METADATA.fullmatch, files))


def read_gradescope(files: Files, source: Path) -> Delivery:
    metadata = min(filter(_METADATA.fullmatch, files), key=len)
    top = metadata[: metadata.rfind("/") + 1]
    uploads: dict[str, Files] = defaultdict(dict)
    for path, data in files.items():
        folder, _, name = path.removeprefix(top).partition("/")
        if path != metadata:
            uploads[folder][name or folder] = data
    delivery = Delivery("Gradescope")
    try:
        entries = _entries(files[metadata])
        for folder, own in uploads.items():
            submissions = _submissions(entries.get(folder, {}), own)
            delivery.submissions += submissions
            if not submissions:
                delivery.unplaced[top + folder] = "The metadata names no submitter for it. Export again."
    except (ValueError, TypeError, AttributeError, RecursionError) as error:
        problem = f"It is not as Gradescope writes it ({' '.join(str(error).split())}). Export again."
        raise Refusal(Fault(source, metadata, problem)) from error
    return delivery


def _entries(data: bytes) -> Any:
    """The base loader builds nothing but text, lists and mappings, and so keeps the zeros that lead an id."""
    import yaml

    try:
        return yaml.load(_DOCUMENT_MARK.sub("", decode(data)), yaml.CBaseLoader) or {}
    except yaml.YAMLError as error:
        raise ValueError(error) from error


def _submissions(entry: Any, files: Files) -> list[Submission]:
    """One for each member of a group."""
    created = entry.get(":created_at")
    at = read_moments([created])[created] if created else None
    submitters = entry.get(":submitters") or []
    people = [Person(one.get(":name", ""), (one.get(":email", ""), one.get(":sid", ""))) for one in submitters]
    return [Submission(person, {at and at.replace(tzinfo=at.tzinfo or UTC): files}) for person in people]
