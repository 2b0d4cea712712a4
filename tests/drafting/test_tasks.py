"""The first stage: from an approved domain to tasks.json, and keeping it in step with the domain."""

from itertools import product
from random import Random

import pytest

from tests.courses import SHOP_DDL
from tests.drafting.authoring import AGREES, RIGHT, TASKS, solutions, task, tasks
from tests.drafting.model_server import completion

OBJECTIVES = [
    {"id": "reading", "title": "Queries", "count": [1, 2], "required": True},
    {"id": "writing", "title": "Changes", "count": [2, 2], "required": True},
]
FIND = task("find", objectives=["reading"], uses=["customers.city"])
FIX = task("fix", "dml", objectives=["writing"], difficulty=2)
GROW = task("grow", "ddl", objectives=["writing"], difficulty=3)


@pytest.fixture
def drafted(author, model):
    author.with_domain(objectives=OBJECTIVES, total=[3, 4], notes="Use boundaries.")
    model.will(tasks(GROW, FIX, FIND))
    author.draft()
    return author


def test_tasks_are_drafted_in_teaching_order_and_wait_for_approval(drafted, model):
    assert list(drafted.tasks) == ["find", "fix", "grow"]
    assert all(text in model.prompts[0] for text in ("Use boundaries.", "CREATE TABLE orders", "`writing`: Changes"))
    state = drafted.json("packs/shop/state.json")
    assert state["tasks_domain_hash"] == state["domain_approved"]
    assert "tasks_approved" not in state
    assert "packcore approve shop" in drafted.draft(fails=True)


def test_nothing_is_asked_until_the_domain_is_approved(author, model):
    author.with_domain()
    author.edit_domain("shop", notes="Changed.")
    assert "not approved" in author.draft(fails=True)
    assert not model.requests


@pytest.mark.parametrize(
    ("fields", "complaint"),
    [
        ({"business_statement": "List the Orders."}, 'names the table "orders"'),
        ({"uses": ["orders.totl"]}, 'Did you mean "orders.total"?'),
        ({"id": "../elsewhere"}, "not safe as a file name"),
        ({"statement": " "}, "statement: It has no words"),
        ({"business_statement": "…"}, "business_statement: It has no words"),
        ({"difficulty": 7}, "difficulty: "),
        ({"objectives": ["joins"]}, 'no objective "joins"'),
        ({"require_constructs": ["goto"]}, "not a known construct"),
        ({"require_constructs": ["join"], "forbid_constructs": ["join"]}, "also required"),
        ({"result": None}, "A select task has one"),
        ({"result": {"ordered": False, "columns": ["spent"]}}, "the statement never names it"),
        ({"kind": "dml", "result": None, "state_tables": ["order"]}, 'no table "order"'),
        ({"setup": "DROP TABLE orders"}, "setup: Unknown key"),
    ],
)
def test_a_faulty_task_goes_back_with_its_fault(author, model, fields, complaint):
    author.with_domain()
    model.will(tasks(task("bad") | fields), tasks(task("good")))
    author.draft()
    assert complaint in model.prompts[1]
    assert list(author.tasks) == ["good"]


def test_counts_kinds_and_difficulties_are_held_to(author, model):
    author.with_domain(objectives=OBJECTIVES, total=[3, 3])
    same_again = task("look", objectives=["reading"])
    model.will(
        tasks(FIND, same_again, FIX, GROW | {"difficulty": 1}), tasks(GROW, task("extra", objectives=["writing"]))
    )
    author.draft()
    assert list(author.tasks) == ["find", "fix", "grow"]
    assert "Write 1 new task," in model.prompts[1]
    author.approve()


@pytest.mark.parametrize("seed", range(6))
def test_whatever_a_model_offers_a_finished_set_can_be_approved(author, model, seed):
    rng = Random(seed)
    counts = {id: [least, least + rng.randint(0, 2)] for id in "abc" for least in [rng.randint(1, 3)]}
    size = sum(least for least, _ in counts.values())
    objectives = [{"id": id, "count": count, "required": id != "c"} for id, count in counts.items()]
    author.with_domain(objectives=objectives, total=[size, size + 1])
    sorts = list(product(["select", "dml", "ddl"], [1, 2, 3], ["", "a", "b", "c", "ab", "ac", "bc"]))
    every_sort_often = [sort for _ in range(4) for sort in rng.sample(sorts, len(sorts))]
    offered = [
        task(f"t{number}", kind, difficulty=difficulty, objectives=list(ids))
        for number, (kind, difficulty, ids) in enumerate(every_sort_often)
    ]
    model.will(tasks(*offered))
    author.draft()
    author.approve()
    assert {entry["kind"] for entry in author.tasks.values()} == {"select", "dml", "ddl"}
    assert {entry["difficulty"] for entry in author.tasks.values()} == {1, 2, 3}


def test_counts_that_cannot_be_met_cost_nothing(author, model):
    author.with_domain(objectives=[{"id": "joins", "count": [5, 6], "required": True}], total=[2, 3])
    assert "The total leaves no room" in author.draft(fails=True)
    assert not model.requests


def test_names_are_checked_in_any_dialect_and_script(author, model):
    author.with_domain(dialect="postgres", ddl='CREATE TABLE public."Заказы" (id SERIAL PRIMARY KEY, сумма NUMERIC)')
    good = task("крупные", uses=['"Заказы".сумма'])
    model.will(tasks(good | {"business_statement": "Нужны крупные заказы."}), tasks(good))
    assert "It names the table" in author.draft()
    assert '"крупные"' in author.read(TASKS)


def test_sound_tasks_stand_when_the_rest_never_come(author, model):
    author.with_domain(objectives=OBJECTIVES, total=[3, 3])
    model.will(tasks(FIND, FIX), tasks(FIX), tasks(FIX))
    assert "Tasks are still needed" in author.draft("--repairs", "1", fails=True)
    assert list(author.tasks) == ["find", "fix"]
    model.will(tasks(GROW))
    assert "Drafted 1 task, and kept 2" in author.draft()


def test_a_cut_off_reply_halves_the_number_asked_for(author, model):
    author.with_domain(total=[2, 2])
    model.will(completion('{"tasks": [{"id', "length"), tasks(task("one")), tasks(task("two")))
    author.draft("--kind", "select")
    assert ["Write 2 new" in prompt for prompt in model.prompts] == [True, False, False]


def test_one_task_is_redrafted_with_a_remark_and_keeps_edited_fields(drafted, model):
    drafted.edit_task("shop", "find", title="My title")
    before = drafted.tasks
    for statement in ("Do it with NULLs.", "Do it with ties."):
        model.will(FIND | {"statement": statement, "title": "My title" if "NULL" in statement else "Its title"})
        drafted.draft("--task", "find", "--remark", "Make it harder.")
        assert "Make it harder." in model.prompts[-1]
        assert drafted.tasks == before | {"find": before["find"] | {"statement": statement}}


def test_an_edited_statement_is_never_redrafted(drafted):
    drafted.edit_task("shop", "find", statement="My words.")
    before = drafted.snapshot("packs")
    assert "You wrote or edited its statement" in drafted.draft("--task", "find", fails=True)
    assert drafted.snapshot("packs") == before


def test_an_edit_made_while_the_model_thinks_is_kept(drafted, model):
    model.will(lambda: drafted.edit_task("shop", "fix", title="Mine") or FIND | {"statement": "New."})
    assert "edited during the run" in drafted.draft("--task", "find", fails=True)
    assert drafted.tasks["fix"]["title"] == "Mine"
    drafted.draft("--task", "find")
    assert (drafted.tasks["fix"]["title"], drafted.tasks["find"]["statement"]) == ("Mine", "New.")


def test_a_harmless_domain_change_asks_nothing(drafted):
    drafted.approve()
    before = drafted.read(TASKS)
    drafted.change_domain(ddl=SHOP_DDL + "CREATE TABLE shelves (id INTEGER);")
    assert "Drafted 0 tasks, and kept 3" in drafted.draft()
    assert drafted.read(TASKS) == before


def test_only_the_task_that_used_a_renamed_column_is_redrafted(drafted, model):
    before = drafted.tasks
    drafted.change_domain(ddl=SHOP_DDL.replace("city", "town"))
    model.will(FIND | {"uses": ["customers.town"], "statement": "By town."})
    drafted.draft()
    assert 'no "customers.city"' in model.prompts[-1]
    assert drafted.tasks == before | {"find": before["find"] | {"statement": "By town."}}


def test_drafts_follow_the_objectives(drafted, model):
    drafted.edit_domain("shop", objectives=[OBJECTIVES[1], {"id": "joins", "required": True}])
    assert "--domain" in drafted.approve(fails=True)
    drafted.approve("--domain")
    model.will(tasks(task("pair", objectives=["joins"])))
    assert "Dropping find" in drafted.draft()
    assert list(drafted.tasks) == ["fix", "grow", "pair"]
    drafted.approve()


def test_a_smaller_count_drops_a_draft_and_not_an_edited_task(drafted):
    drafted.edit_task("shop", "grow", title="Mine")
    drafted.change_domain(objectives=[OBJECTIVES[0], OBJECTIVES[1] | {"count": [1, 1]}], total=[2, 2])
    drafted.draft()
    assert list(drafted.tasks) == ["find", "grow"]


def test_without_the_ledger_everything_is_the_authors(drafted):
    (drafted.root / "packs/shop/drafting/ledger.json").unlink()
    assert "not redrafted" in drafted.draft("--task", "find", fails=True)


def test_rewording_withdraws_drafted_solutions_but_stops_at_the_authors(author, model):
    author.with_domain()
    model.will(tasks(task("big")), solutions(), AGREES, task("big", statement="Another question."))
    author.draft()
    author.approve()
    author.draft()
    author.write("packs/shop/solutions/big.sql", f"{RIGHT} -- mine")
    assert "You wrote or edited solutions/big.sql" in author.draft("--task", "big", "--reword", fails=True)
    author.write("packs/shop/solutions/big.sql", f"{RIGHT}\r\n")
    author.draft("--task", "big", "--reword")
    assert author.solutions == {}
    assert "not approved" in author.draft(fails=True)


def test_a_pack_may_have_its_own_templates(author, model):
    author.with_domain(notes="{{ 6 * 7 }}")
    author.write("packs/shop/drafting/templates/_notes.md.jinja", "Ours:\n{{ domain.notes }")
    assert "_notes.md.jinja: line 2" in author.draft(fails=True)
    author.write("packs/shop/drafting/templates/_notes.md.jinja", "Ours: {{ domain.notes }}")
    model.will(tasks(task("big")))
    author.draft()
    assert "Ours: {{ 6 * 7 }}" in model.prompts[0]
