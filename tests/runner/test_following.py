"""The site beside a course that changes, and a site that is killed."""

import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count

import httpx
import pytest

from tests.builds import Builds
from tests.courses import BIG
from tests.runner.sites import (
    CANARY,
    DISCOUNT,
    LARGE,
    ON_THE_BOUNDARY,
    configure,
    eventually,
    links_of,
    serving,
    words,
)

PAST = '[[deadlines]]\nhard = 2020-01-01T00:00:00Z\n[[reveal]]\nwhen = "after-deadline"\n'


@pytest.fixture(scope="module")
def live(built_canaries, tmp_path_factory):
    course = Builds(shutil.copytree(built_canaries.root, tmp_path_factory.mktemp("live") / "course"))
    with serving(course, "--class") as site:
        yield site


def settle(site, tables="", **keys):
    """Changes the settings, and waits until the site has read them."""
    configure(site.course, tables, **keys)
    name = f"Di {site.course.root.joinpath('course.toml').stat().st_mtime_ns}"
    site.course.write("roster.csv", f"student,name\nann,Ann\nbob,Bob\ncy,Cy\ndi,{name}\n")
    visitor, path = site.visitor(), site.path_of("di")
    eventually(lambda: name in visitor.get(path).text)


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        (lambda course: course.remove("packs/shop/state.json"), "packcore approve shop"),
        (lambda course: course.write("packs/shop/solutions/big.sql", BIG), "doit materialize:shop:big"),
        (
            lambda course: course.write(
                "packs/shop/manifest.json", {"format_version": 1, "engine": {"name": "duckdb", "version": "0.9"}}
            ),
            "packcore upgrade shop",
        ),
        (lambda course: course.write("packs/shop/theme/theme.json", {"version": 2}), "has version 2"),
        (
            lambda course: course.write("packs/shop/theme/theme.json", {"version": 1, "tokens": {"acent": "red"}}),
            'tokens.acent: Unknown key. Did you mean "accent"?',
        ),
        (
            lambda course: course.write(
                "packs/shop/theme/theme.json", {"version": 1, "dark": {"text": "red}</style>"}}
            ),
            "not a plain CSS value",
        ),
    ],
)
def test_it_does_not_start_on_a_pack_that_is_unfit(canaries, change, problem):
    change(canaries)
    assert problem in canaries.packcore("serve", "--port", "0", fails=True)


def test_a_stale_pack_closes_and_a_rebuilt_one_opens(live):
    settle(live)
    ann = live.visitor("ann")
    assert ann.submit("large", LARGE)["verdict"] == "passed"
    live.course.write("packs/shop/solutions/large.sql", LARGE.replace("(*)", "(*) + 1"))
    eventually(lambda: ann.get("/packs/shop/large").status_code == 503)
    assert ann.post("/packs/shop/large/submit", content="SELECT 3").status_code == 503
    assert "doit materialize:shop:large" in live.log
    live.course.doit()
    eventually(lambda: ann.get("/packs/shop/large").status_code == 200)
    assert ann.get("/packs/shop/standings.json").json()["large"]["verdict"] == "failed"


def test_broken_settings_close_the_site_until_they_are_mended(live):
    bob = live.visitor("bob")
    live.course.write("course.toml", "workers = ")
    eventually(lambda: bob.get("/packs/shop").status_code == 503)
    assert "course.toml" in live.log
    settle(live)
    assert bob.get("/packs/shop").status_code == 200


def test_a_revoked_link_stops_working(live):
    cy, old = live.visitor("cy"), live.path_of("cy")
    links_of(live.course, "--renew", "cy")
    eventually(lambda: cy.get("/packs/shop").status_code == 403)
    assert cy.post(old).status_code == 403
    assert live.visitor("cy").get("/packs/shop").status_code == 200


def test_counterexamples_are_revealed_only_once_the_deadline_has_passed_for_all(live):
    bob = live.visitor("bob")
    settle(live, f'{PAST}[[extensions]]\nstudent = "ann"\nhard = 2999-01-01T00:00:00Z\n')
    reply = bob.submit("big", ON_THE_BOUNDARY)
    assert "does not count" in words(reply)
    assert (reply["standings"]["big"]["verdict"], CANARY.search(str(reply))) == ("missing", None)
    assert "INSERT" not in words(reply)
    settle(live, PAST)
    assert "Hint: canary-hint It goes wrong on these rows INSERT INTO" in words(bob.submit("big", ON_THE_BOUNDARY))


def test_always_reveals_the_tasks_that_it_names_and_never_the_reference(live):
    settle(live, '[[reveal]]\ntasks = ["shop:big", "shop:counts"]\nwhen = "always"\n')
    cy = live.visitor("cy", "ru")
    assert "Подсказка: canary-подсказка" in words(cy.submit("big", ON_THE_BOUNDARY))
    grouped_by_name = "SELECT name, count(o.id) FROM customers c LEFT JOIN orders o ON c.id = customer_id GROUP BY name"
    told = words(cy.submit("counts", grouped_by_name))
    assert ("INSERT INTO" in told, "canary.id" in told) == (True, False)
    assert "INSERT" not in words(cy.submit("discount", DISCOUNT.replace(">=", ">")))


def test_it_tells_of_lateness_and_of_the_version_that_counts(live):
    late = "[[deadlines]]\nsoft = 2020-01-01T00:00:00Z\npenalty_percent = 5\ncap_percent = 30\n"
    settle(live, f'{late}[[credit]]\nversion = "best"\n')
    di = live.visitor("di")
    assert "Late: 30% off." in words(di.submit("big", BIG))
    worse = di.submit("big", ON_THE_BOUNDARY)
    assert (worse["verdict"], worse["standings"]["big"]["verdict"]) == ("failed", "passed")
    assert "The version that counts:" in words(worse)


def test_a_task_that_is_marked_by_hand_is_stored_for_the_teacher(live):
    settle(live, '[[credit]]\ntasks = "shop:discount"\nby_hand = true\n')
    reply = live.visitor("ann").submit("discount", DISCOUNT)
    assert (reply["verdict"], reply["standings"]["discount"]["verdict"]) == ("unsupported", "unsupported")


def test_a_students_own_rows_count_as_they_do_in_doit(live):
    settle(live)
    sly = BIG.replace("WHERE", "WHERE id <> 424242 AND")
    ann = live.visitor("ann")
    assert ann.submit("big", sly)["verdict"] == "passed"
    rows = "INSERT INTO customers VALUES (1, 'Al', NULL); INSERT INTO orders VALUES (424242, 1, 500, NULL);"
    live.course.write("homework/shop/ann/big.check.sql", rows)
    assert ann.submit("big", sly)["verdict"] == "failed"


def test_one_students_rate_is_not_anothers(live):
    settle(live, runs_per_minute=2)
    di = live.visitor("di")
    assert [di.post("/packs/shop/big/run", content=BIG).status_code for _ in range(3)] == [200, 200, 429]
    assert live.visitor("bob").run("big", BIG)["verdict"] == "passed"


def test_no_acknowledged_submission_is_lost_when_the_server_is_killed(canaries):
    acknowledged = {}

    def keep_submitting(student, visitor):
        with suppress(httpx.TransportError):
            for number in count():
                text = f"{BIG} -- {number}"
                acknowledged[student, visitor.submit("big", text)["version"]] = text

    with serving(canaries, "--class") as site, ThreadPoolExecutor() as pool:
        students = [pool.submit(keep_submitting, name, site.visitor(name)) for name in ("ann", "bob", "cy")]
        try:
            canaries.doit()
            eventually(lambda: len(acknowledged) >= 12)
        finally:
            site.process.kill()
    assert [student.result() for student in students] == [None] * 3
    for (student, version), text in acknowledged.items():
        assert canaries.read(f"homework/shop/{student}/{version}/big.sql") == text
    canaries.doit()
    assert {canaries.verdicts()[student, "big"] for student, _ in acknowledged} == {"passed"}


@pytest.mark.skipif(sys.platform == "win32", reason="Windows ends a process without telling it")
def test_a_server_that_is_told_to_stop_cleans_up_after_its_workers(canaries):
    with serving(canaries) as site:
        assert site.visitor().run("big", BIG)["verdict"] == "passed"
        site.process.terminate()
        assert site.process.wait() == 0
        assert "leaked" not in site.log
