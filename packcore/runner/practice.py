"""What the site holds between requests: the course as last read, a desk for each pack, and the workers."""

import asyncio
import logging
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from packcore.faults import Fault, Refusal
from packcore.grading.roster import folded
from packcore.runner.desk import Desk, VetFor
from packcore.runner.seats import Hall
from packcore.runner.shelf import Shelf, read_shelf, state_of
from packcore.runner.stage import MOST_KEPT
from packcore.verdict import Rejected

_POLL_SECONDS = 0.5
_MOST_WORKERS = 4
"""By default. Each holds every task in memory, and a class of 100 keeps about one of them busy."""

_log = logging.getLogger(__name__)


class Practice:
    def __init__(self, root: Path, names: Collection[str], student: str | None, vet_for: VetFor) -> None:
        """It is for one `student`, or with None for the class. Refuses unless it has something to serve."""
        self.root, self.student = root, student
        self._names, self._vet_for = names, vet_for
        self._state = state_of(root)
        shelf = read_shelf(root, names, is_class=student is None)
        if shelf.closed and (names or not shelf.offers):
            raise Refusal(*(fault for refusal in shelf.closed.values() for fault in refusal.faults))
        if not shelf.offers:
            raise Refusal(Fault(root / "packs", "", "There is no pack to serve. Run `packcore init`."))
        self.is_open = True
        """False while the course's own files cannot be read: then nobody can say who is enrolled, or what counts."""
        self._told: set[str] = set()
        self._put(shelf)
        # One more than there are cores, so that a student's first endless query makes nobody wait.
        usual = min(shelf.course.workers.count + 1, _MOST_WORKERS)
        self.hall = Hall(1 if student else shelf.course.settings.workers or usual)

    async def follow(self) -> None:
        """Runs for as long as the site does."""
        loading = asyncio.create_task(self._load())
        while True:
            await asyncio.sleep(_POLL_SECONDS)
            if (state := await asyncio.to_thread(state_of, self.root)) != self._state:
                self._state = state
                await self._read_again()
            if loading.done():
                loading = asyncio.create_task(self._load())

    async def _read_again(self) -> None:
        try:
            self._put(await asyncio.to_thread(read_shelf, self.root, self._names, self.student is None))
            self.is_open = True
        except Exception as error:  # whatever it is, the next change of a file may mend it
            self.is_open = False
            self._tell({f"The site is closed until this is mended. {error}"})

    def _put(self, shelf: Shelf) -> None:
        self.shelf, offers = shelf, shelf.offers
        told = {f"{name} is not served. {refusal}" for name, refusal in shelf.closed.items()}
        enrolled = shelf.course.enrolled
        if self.student and enrolled is not None and folded(self.student) not in enrolled:
            unlisted = replace(shelf.course, roster=None)
            offers = {name: replace(offer, course=unlisted) for name, offer in offers.items()}
            told.add(f'The roster has no "{self.student}", so doit will not grade what you submit. See --student.')
        self.desks = {name: Desk(offer, self._vet_for) for name, offer in offers.items()}
        self._tell(told | {f"Serving {', '.join(offers) or 'nothing'}."})

    def _tell(self, lines: set[str]) -> None:
        for line in sorted(lines - self._told):
            _log.info(line)
        self._told = lines

    async def _load(self) -> None:
        """Before a class arrives, each worker sets up each task. One person waits only for the task in hand."""
        tasks = [(desk, task) for desk in self.desks.values() for task in desk.offer.exams]
        for desk, task in [] if self.student else tasks[-MOST_KEPT:]:
            exam = desk.offer.exams[task]
            for _ in [seat for seat in self.hall.quick.seats if exam.hash not in seat.subjects]:
                async with self.hall.quick.take(exam.hash, is_loaded=False) as seat:
                    with suppress(Rejected):
                        await asyncio.to_thread(desk.load, task, seat)
        if not self.student:
            self._tell(self._told | {"Every task is loaded."})
