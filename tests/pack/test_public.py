"""The public face of a pack holds only what is listed for it."""

from packcore.pack.generated import fresh_generated
from packcore.pack.pack import load_pack
from packcore.pack.public import public_pack


def public_of(course):
    pack = load_pack(course.root / "packs/shop")
    return public_pack(pack, {task: fresh_generated(pack, task) for task in pack.tasks})


def test_it_has_the_sample_and_the_public_checks_but_nothing_of_the_reference(built_shop):
    public = public_of(built_shop)
    counts = public.tasks["counts"]
    assert [check.name for check in counts.checks] == ["columns", "sample"]
    assert counts.sample == built_shop.read("packs/shop/migrations/tasks/counts/sample.sql")
    assert counts.expected.result_columns == ("name", "#2")
    assert counts.expected.result_rows
    for sealed in ("LEFT JOIN", "o.id", "inner-join", "generated-data", "sweep", "targeted"):
        assert sealed not in public.model_dump_json()


def test_moving_checks_between_sections_opens_no_sealed_data(shop):
    sections = {"result_hash": "public", "result_exact": "sealed", "sql_constraints": "sealed"}
    shop.edit_task("shop", "big", sections=sections, forbid_constructs=["window"])
    shop.doit("materialize:shop:big")
    big = public_of(shop).tasks["big"]
    assert ([check.name for check in big.checks], big.expected, big.task.forbid_constructs) == (["columns"], None, ())
