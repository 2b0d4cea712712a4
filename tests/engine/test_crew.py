"""Which worker gets which job. A job waits for a file, so that the test decides what is running."""

import os
import threading
import time
from functools import partial

import pytest

from packcore.engine.crew import Crew
from packcore.engine.worker import outcome
from packcore.verdict import Rejected


def pid_once_there(*paths):
    while not all(path.exists() for path in paths):
        time.sleep(0.005)
    return os.getpid()


def pid_beside(own, other):
    own.touch()
    return pid_once_there(other)


@pytest.fixture(scope="module")
def crew():
    return Crew(2)


def test_a_worker_keeps_to_its_subject_while_the_other_has_work(crew, tmp_path):
    go, end = tmp_path / "go", tmp_path / "end"
    held = crew.submit("b", partial(pid_once_there, end))
    jobs = [crew.submit("a", partial(pid_once_there, go))]
    later = [crew.submit("b", os.getpid), crew.submit("c", partial(pid_once_there, end))]
    jobs += [crew.submit("a", os.getpid) for _ in range(3)]
    go.touch()
    (pid,) = {job.result(timeout=120) for job in jobs}
    assert not later[0].done()
    end.touch()
    assert held.result(timeout=120) != pid
    assert all(job.result(timeout=120) for job in later)


def test_an_idle_worker_joins_in_on_the_last_subject(crew, tmp_path):
    one, other = tmp_path / "one", tmp_path / "other"
    jobs = [crew.submit("a", partial(pid_beside, *pair)) for pair in ((one, other), (other, one))]
    assert len({job.result(timeout=120) for job in jobs}) == 2


def test_jobs_that_come_one_at_a_time_need_one_worker(crew):
    assert len({crew.submit(subject, os.getpid).result(timeout=120) for subject in range(5)}) == 1


def test_a_job_that_kills_its_worker_costs_no_other_job():
    crew = Crew(1)
    deadly, waiting = crew.submit("a", partial(os._exit, 7)), crew.submit("a", partial(pow, 2, 5))
    with pytest.raises(Rejected, match="exit code 7"):
        outcome(deadly)
    assert outcome(waiting) == 32


def test_deaths_leave_no_threads_behind():
    crew = Crew(1)
    crew.submit("a", int).result(timeout=120)
    before = set(threading.enumerate())
    for _ in range(4):
        with pytest.raises(Rejected):
            outcome(crew.submit("a", partial(os._exit, 7)))
    crew.submit("a", int).result(timeout=120)
    for thread in threading.enumerate():
        if thread not in before and not thread.daemon:
            thread.join(120)
    assert threading.active_count() <= len(before)
