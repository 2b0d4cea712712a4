"""The second stage: from approved tasks to solutions/."""

import pytest

from tests.courses import SHOP_DDL
from tests.drafting.authoring import AGREES, ALSO_RIGHT, EVERYTHING, RIGHT, STRICT, ruling, solutions
from tests.drafting.model_server import error

DRAFTED = {"big.sql": RIGHT, "big.wrong-all.sql": EVERYTHING}


@pytest.fixture
def solved(author, model):
    author.with_tasks("big")
    model.will(solutions(), AGREES)
    author.draft()
    return author


def test_solutions_land_as_files_and_are_asked_for_once(solved, model):
    assert solved.solutions == DRAFTED
    assert "Nothing is due" in solved.draft()
    assert "id of each order of 100 or more" in model.prompts[1]
    assert "total >=" not in model.prompts[1]


@pytest.mark.parametrize(
    ("reply", "complaint"),
    [
        (solutions("SELECT id FROM orders WHERE totl >= 100"), "totl"),
        (solutions("DELETE FROM orders"), "big.sql"),
        (solutions("SELECT id FROM orders WHERE total < 0"), "big.sql"),
        (solutions(None), "reference: Write it"),
        (solutions(same=ALSO_RIGHT), "big.wrong-same.sql: This negative passes"),
        (solutions(typo="SELEC id"), "big.wrong-typo.sql"),
        (solutions(**{"../../x": STRICT}), "not safe as a file name"),
        (solutions(a=STRICT, A=EVERYTHING), "same label"),
        (solutions() | {"wrong": []}, "Give from 1 to"),
        (solutions(variants=[{"id": "many", "quotas": [{"table": "order", "rows": 9}]}]), 'no table "order"'),
        (solutions(variants=[{"id": "many", "quotas": [{"table": "orders", "rows": 10**9}]}]), "at most 200 rows"),
    ],
)
def test_a_faulty_reply_is_named_and_nothing_is_written(author, model, reply, complaint):
    author.with_tasks("big")
    before = author.snapshot("packs")
    model.will(reply)
    output = author.draft("--repairs", "0", fails=True)
    assert complaint in output.partition("Still wrong")[2]
    assert author.snapshot("packs") == before


def test_the_models_sql_cannot_write_a_file(author, model):
    author.with_tasks("big")
    target = author.root / "copied.csv"
    model.will(solutions(f"COPY orders TO '{target.as_posix()}'; {RIGHT}"))
    author.draft("--repairs", "0", fails=True)
    assert not target.exists()


@pytest.mark.parametrize(
    ("kind", "reference", "differing", "agreeing"),
    [
        ("dml", *(f"DELETE FROM orders WHERE {test}" for test in ("total >= 100", "total > 100", "NOT total < 100"))),
        ("ddl", *(f"CREATE TABLE t (n INT CHECK ({test}))" for test in ("n >= 100", "n > 100", "NOT n < 100"))),
    ],
)
def test_other_kinds_get_a_second_opinion_too(author, model, kind, reference, differing, agreeing):
    author.with_tasks("big", kind=kind)
    wrong = reference.replace(">=", "<")
    model.will(solutions(differing, flipped=wrong), {"sql": agreeing}, ruling("reference"))
    model.will(solutions(reference, flipped=wrong), {"sql": agreeing})
    author.draft()
    assert author.solutions == {"big.sql": reference, "big.wrong-flipped.sql": wrong}


def test_a_reference_is_held_to_the_tasks_constructs(author, model):
    author.with_tasks("big", require_constructs=["between"])
    model.will(solutions())
    assert "BETWEEN" in author.draft("--repairs", "0", fails=True)


def test_a_task_that_never_converges_leaves_the_others_standing(author, model):
    author.with_tasks("hard", "big")
    model.will(*[solutions("SELECT nothing FROM orders")] * 3, solutions(), AGREES)
    output = author.draft("--repairs", "2", fails=True)
    assert "[hard]: Still wrong after 2 repairs" in output
    assert "Settled 1 of 2" in output
    assert "nothing" in model.prompts[1].partition("Mend these faults")[2]
    assert author.solutions == DRAFTED


def test_a_prompt_too_long_for_the_model_stops_only_its_task(author, model):
    author.with_tasks("long", "big")
    model.will(error(400, "Too many tokens", "context_length_exceeded"), solutions(), AGREES)
    assert "larger context" in author.draft(fails=True)
    assert author.solutions == DRAFTED


def test_a_wrong_reference_is_caught_by_the_second_solution_and_repaired(author, model):
    author.with_tasks("big")
    model.will(solutions(STRICT), AGREES, ruling("reference"), solutions(), AGREES)
    author.draft()
    assert "INSERT INTO" in model.prompts[3].partition("Mend these faults")[2]
    assert author.solutions == DRAFTED


def test_an_ambiguous_statement_goes_to_the_author_with_the_counterexample(author, model):
    author.with_tasks("big")
    model.will(solutions(), {"sql": STRICT}, ruling("statement", "Exactly 100 counts."))
    output = author.draft(fails=True)
    assert all(text in output for text in ("two ways", RIGHT, STRICT, "INSERT INTO", "Exactly 100 counts."))
    assert author.solutions == {}


def test_a_ruling_alone_never_confirms_a_reference(author, model):
    author.with_tasks("big")
    model.will(solutions(STRICT), AGREES, ruling("second"), AGREES, ruling("second"))
    assert "No solution from the statement alone agrees" in author.draft("--repairs", "1", fails=True)
    assert author.solutions == {}


def test_a_second_solution_that_was_set_aside_is_shown(author, model):
    author.with_tasks("big")
    model.will(solutions(), {"sql": "SELECT oops"}, {"sql": STRICT}, ruling("second"), AGREES)
    assert STRICT in author.draft().partition("set aside")[2]
    assert author.solutions == DRAFTED


def test_the_authors_reference_gets_negatives_and_is_not_replaced(author, model):
    author.with_tasks("big")
    author.write("packs/shop/solutions/big.sql", STRICT)
    model.will(solutions(), AGREES, ruling("reference"))
    assert "Your reference may not do" in author.draft(fails=True)
    author.write("packs/shop/solutions/big.sql", ALSO_RIGHT)
    model.will(solutions(), AGREES)
    author.draft()
    assert author.solutions == DRAFTED | {"big.sql": ALSO_RIGHT}


def test_no_reply_is_bought_for_what_only_the_author_can_mend(author, model):
    author.with_tasks("big", "set-up", variants=[])
    author.edit_task("shop", "set-up", setup="CREATE TABEL t (id INTEGER)")
    author.approve()
    author.write("packs/shop/solutions/big.sql", "SELECT oops FROM orders")
    output = author.draft(fails=True)
    assert "Your own files come first" in output
    assert "[set-up].setup" in output
    assert not model.requests


def test_a_remark_replaces_drafts_and_keeps_edited_files(solved, model):
    solved.write("packs/shop/solutions/big.wrong-all.sql", f"{EVERYTHING} -- mine")
    model.will(solutions(ALSO_RIGHT, all=EVERYTHING, strict=STRICT))
    solved.draft("--task", "big", "--remark", "Try the boundary.")
    assert "Try the boundary." in model.prompts[-1]
    assert solved.solutions == {
        "big.sql": ALSO_RIGHT,
        "big.wrong-all.sql": f"{EVERYTHING} -- mine",
        "big.wrong-strict.sql": STRICT,
    }


def test_a_file_written_while_the_model_thinks_is_kept(author, model):
    author.with_tasks("big")
    model.will(solutions(), lambda: author.write("packs/shop/solutions/big.sql", "-- mine") and AGREES)
    assert "edited during the run" in author.draft(fails=True)
    assert author.solutions == {"big.sql": "-- mine"}


def test_after_a_domain_change_drafts_are_tried_before_they_are_replaced(solved, model):
    solved.edit_domain("shop", notes="Changed.")
    solved.approve()
    assert "still hold" in solved.draft()
    solved.edit_domain("shop", ddl=SHOP_DDL.replace("total", "amount"))
    solved.approve()
    model.will(solutions(RIGHT.replace("total", "amount")), {"sql": ALSO_RIGHT.replace("total", "amount")})
    solved.draft()
    assert solved.solutions == DRAFTED | {"big.sql": RIGHT.replace("total", "amount")}


def test_a_changed_statement_needs_a_new_second_solution(solved, model):
    solved.edit_task("shop", "big", statement="Give the id of each order of more than 100.")
    solved.approve()
    model.will({"sql": STRICT}, ruling("reference"), solutions(STRICT), {"sql": STRICT})
    solved.draft()
    assert solved.solutions["big.sql"] == STRICT


def test_a_wish_becomes_a_variant_with_no_new_approval(author, model):
    author.with_tasks("big")
    model.will(solutions(variants=[{"id": "crowded", "quotas": [{"table": "orders", "rows": 37}]}]), AGREES)
    author.draft()
    author.doit()
    author.doit("verify")
    variants = {variant["id"]: variant for variant in author.json("packs/shop/materializations/big.json")["variants"]}
    assert variants["crowded"]["quotas"]["orders"] == 37
