"""packs/cinema is what its domain and its mock_llm/ give."""

from pathlib import Path

CINEMA = Path(__file__).parents[2] / "packs" / "cinema"


def test_the_shipped_pack_comes_back_from_its_domain(course, model):
    for name in ("domain.json", "manifest.json", "data", "theme", "mock_llm"):
        for path in filter(Path.is_file, [CINEMA / name, *(CINEMA / name).rglob("*")]):
            course.write(Path("packs/cinema", path.relative_to(CINEMA)), path.read_bytes())
    course.packcore("approve", "cinema")
    assert 'names the table "tickets"' in course.packcore("draft", "cinema", "--mock")
    course.packcore("approve", "cinema")
    output = course.packcore("draft", "cinema", "--mock")
    assert "start_time" in output
    assert "The reference does not do what the statement says" in output
    for name in course.snapshot("packs"):
        assert course.read(name) == (CINEMA.parents[1] / name).read_text(encoding="utf-8"), name
    assert len(course.snapshot("packs/cinema/solutions")) == len(list(CINEMA.glob("solutions/*")))
    course.doit()
    course.doit("verify")
    assert not model.requests
