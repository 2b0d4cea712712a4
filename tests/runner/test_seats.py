"""One student cannot starve the rest."""

import asyncio
import os
import threading
from contextlib import suppress

import psutil
import pytest
from starlette.exceptions import HTTPException

from packcore.runner.allowance import Allowance
from packcore.runner.seats import Hall
from packcore.verdict import Rejected


def test_a_student_holds_one_seat_however_much_they_send():
    async def scene():
        hall, release = Hall(2), threading.Event()
        greedy = [asyncio.create_task(hall.work("ann", "", lambda seat: release.wait(60))) for _ in range(3)]
        await asyncio.sleep(0)
        await hall.work("bob", "", lambda seat: release.set())
        return await asyncio.gather(*greedy)

    assert asyncio.run(scene()) == [True] * 3


def burn(seat):
    seat.spent += 0.9


def end_the_worker(seat):
    with suppress(Rejected):
        seat.call(os._exit, 1)


@pytest.mark.parametrize("errands", [[burn] * 3, [end_the_worker]])
def test_whoever_takes_more_than_their_share_moves_to_a_worker_of_lower_priority(errands):
    async def scene():
        hall = Hall(1)
        try:
            for errand in errands:
                await hall.work("ann", "", errand)
            slow = await hall.work("ann", "", lambda seat: psutil.Process(seat.call(os.getpid)).nice())
            return slow, await hall.work("bob", "", lambda seat: seat is hall.quick.seats[0])
        finally:
            hall.close()

    assert asyncio.run(scene()) == (getattr(psutil, "IDLE_PRIORITY_CLASS", 19), True)


def test_only_a_few_of_a_students_requests_may_wait():
    allowance = Allowance()
    waiting = [allowance.spend("ann", "runs", 60) for _ in range(5)]
    for one in waiting[:4]:
        one.__enter__()
    with pytest.raises(HTTPException, match="still running"):
        waiting[4].__enter__()
