"""Who gets in, and how much they may ask."""

import pytest

from tests.courses import BIG
from tests.runner.sites import links_of


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"host": "sql.test", "origin": "http://sql.test"}, 200),
        ({"host": "other.test"}, 403),
        ({"host": "localhost.other.test"}, 403),
        ({"origin": "http://other.test"}, 403),
        ({"origin": "http://127.0.0.1:1"}, 403),
        ({"origin": "null"}, 403),
        ({"sec-fetch-site": "cross-site"}, 403),
    ],
)
def test_foreign_hosts_and_origins_are_refused(ann, headers, status):
    key = {"cookie": f"packcore-key={ann.cookies['packcore-key']}"}
    assert ann.post("/packs/shop/big/run", content=BIG, headers=headers | key).status_code == status


def test_nothing_is_open_without_a_link(site):
    stranger = site.visitor()
    assert stranger.post(f"/join/{'x' * 32}").status_code == 403
    assert stranger.get(site.path_of("bob")).status_code == 200  # it only asks
    for key in ("", "bob"):
        stranger.cookies["packcore-key"] = key
        for path in ("/", "/packs/shop", "/packs/shop/big", "/packs/shop/standings.json"):
            assert stranger.get(path).status_code == 403
        assert stranger.post("/packs/shop/big/submit", content=BIG).status_code == 403


def test_a_student_sees_and_writes_only_their_own(site, ann):
    reply = ann.post("/packs/shop/big/submit?student=di", content=f"{BIG} -- mine alone").json()
    assert [path.parts[-3] for path in site.course.root.glob(f"homework/shop/*/{reply['version']}/big.sql")] == ["ann"]
    assert "mine alone" in ann.get("/packs/shop/big").text
    assert "mine alone" not in site.visitor("di").get("/packs/shop/big?student=ann").text
    assert site.path_of("ann") not in site.log


@pytest.mark.parametrize(("content", "status"), [(b" \n", 422), (b"-" * 70_000, 413), (iter([b"-" * 999] * 70), 413)])
def test_an_empty_or_huge_answer_is_not_stored(site, content, status):
    assert site.visitor("di").post("/packs/shop/discount/submit", content=content).status_code == status
    assert not list(site.course.root.glob("homework/shop/di/*/discount.sql"))


def test_links_last_until_they_are_renewed_or_revoked(canaries):
    first = links_of(canaries)
    assert len(set(first.values())) == 5
    links_of(canaries, "--renew", "ANN", "--revoke", "bob")
    later = links_of(canaries)
    assert (later["ann"] != first["ann"], later["bob"], later["cy"]) == (True, "revoked", first["cy"])
    assert canaries.read(".access/.gitignore") == "*\n"
    assert 'Did you mean "ann"?' in canaries.packcore("links", "--revoke", "anne", fails=True)
    assert "not the address of a site" in canaries.packcore("links", "--url", "sql.test/x", fails=True)


def test_it_will_not_listen_beyond_loopback_without_links(canaries):
    assert "add --class" in canaries.packcore("serve", "--port", "0", "--host", "192.0.2.1", fails=True)
    canaries.remove(".access")
    assert "packcore links" in canaries.packcore("serve", "--port", "0", "--class", fails=True)
    canaries.remove("roster.csv")
    assert "roster" in canaries.packcore("links", "--url", "http://sql.test", fails=True)


@pytest.mark.parametrize(("student", "count", "size"), [("bob", 500, 10), ("cy", 16, 65_536)])
def test_a_task_takes_only_so_much(site, student, count, size):
    folders = [f"homework/shop/{student}/{2000 - number}0101T000000Z" for number in range(count)]
    for folder in folders:
        site.course.write(f"{folder}/large.sql", "-" * size)
    reply = site.visitor(student).post("/packs/shop/large/submit", content="SELECT 1")
    for folder in folders:
        site.course.remove(folder)
    assert (reply.status_code, "limit of submissions" in reply.text) == (409, True)
