import pytest

from tests.builds import ON_THE_BOUNDARY, STYLE, outputs


@pytest.fixture
def full(built):
    built.write("checkers/style.py", STYLE)
    built.write("course.toml", '[[rules]]\nchecker = "short"\nstudent_checks = "everyone"')
    built.write("homework/shop/bob/big.check.sql", ON_THE_BOUNDARY)
    built.doit()
    return built


def without_task(course):
    course.write("packs/shop/tasks.json", course.json("packs/shop/tasks.json")[1:])


def without_pack(course):
    for name in ("domain.json", "tasks.json", "solutions"):
        course.remove(f"packs/shop/{name}")


@pytest.mark.parametrize(
    ("delete", "descends"),
    [
        (lambda course: course.remove("checkers/style.py"), lambda id: id.endswith(".short")),
        (
            lambda course: course.write("course.toml", '[[rules]]\nstudent_checks = "everyone"'),
            lambda id: "rule." in id,
        ),
        (lambda course: course.remove("homework/shop/bob/big.check.sql"), lambda id: "rows" in id),
        (lambda course: course.remove("homework/shop/bob"), lambda id: "bob" in id),
        (
            lambda course: course.remove("homework/shop/ann/big.sql"),
            lambda id: "/big/ann/" in id,
        ),
        (without_task, lambda id: "/big" in id or id == "homework/shop/cy/undated"),  # cy answered nothing else
        (without_pack, lambda id: "shop" in id or id.startswith("final-score/")),
    ],
    ids=["checker", "rule", "rows", "student", "answer", "task", "pack"],
)
def test_exactly_what_descended_goes_and_no_source(full, delete, descends):
    sources, expected = full.snapshot("packs") | full.snapshot("homework") | full.snapshot("checkers"), outputs(full)
    sources["course.toml"] = full.read("course.toml")
    delete(full)
    objects, files = set(full.objects()), set(full.snapshot("packs") | full.snapshot("homework"))
    generated = {name for name in files if name.split("/")[2] in ("materializations", "migrations", "report")}
    doomed = set(filter(descends, objects | generated))
    assert full.cleaned("--dry-run") == doomed
    assert set(full.objects()) == objects
    assert full.cleaned() == doomed
    assert objects - set(full.objects()) - {"gradebook/course"} == doomed & objects
    assert files - set(full.snapshot()) == doomed & generated
    assert full.cleaned() == set()
    for name, content in sources.items():
        full.write(name, content)
    full.doit()
    assert outputs(full) == expected
    assert set(full.objects()) == objects


@pytest.mark.parametrize("name", ["packs/shop/tasks.json", "checkers/style.py", "packs/shop/solutions/big.sql"])
def test_a_mistyped_source_has_no_orphans(full, name):
    full.write(name, "((")
    full.doit(fails=True)
    assert full.cleaned() == set()


@pytest.mark.parametrize("delete", [without_task, without_pack])
def test_a_bundle_goes_with_any_of_its_tasks(built, delete):
    built.doit("bundle:shop")
    bundled = set(built.snapshot("out/bundles"))
    built.edit_task("shop", "big", statement="Reworded.")
    assert built.cleaned() == set()
    delete(built)
    assert bundled <= built.cleaned("--dry-run")
    assert set(built.snapshot("out/bundles")) == bundled
    built.cleaned()
    assert not (built.root / "out/bundles").exists()


def test_a_failed_clean_exits_non_zero(built):
    without_task(built)
    built.remove("packs/shop/migrations/tasks/big/sample.sql")
    built.write("homework/shop/ann/20270101T000000Z/counts.sql", "SELECT 1")
    assert "The clean failed" in built.doit("clean", fails=True)
