import shutil
from pathlib import Path

import pytest

from tests.courses import BIG, COUNTS

HEAD = "import os, re, time\nfrom packcore.grading.checker import Answer, Rating\n"


def use(built, body, signature="answer: Answer", settings="", rule=""):
    built.write("checkers/own.py", f"{HEAD}def own({signature}) -> Rating:\n    {body}\n")
    built.write("course.toml", f'{settings}\n[[rules]]\ntasks = "shop:big"\nchecker = "own"\n{rule}')


def test_what_a_checker_is_given(built):
    built.write("homework/shop/dee/20270101T100000Z/big.sql", "SELECT 1")
    built.write("homework/shop/dee/20270102T100000Z/big.sql", BIG)
    seen = "[v.submitted_at and v.submitted_at.day for v in answer.versions], answer.tree.args['order'].sql()"
    use(built, f"return Rating(0, str([{seen}, answer.query('SELECT MIN(total) > 0 FROM orders').rows]))")
    built.doit()
    assert built.message("dee", "big") == "[[1, 2], 'ORDER BY total DESC', [(True,)]]"
    built.remove("homework/shop/dee/20270101T100000Z")
    assert built.rechecked() == {("dee", "big")}
    assert built.message("dee", "big").startswith("[[2], ")


@pytest.mark.parametrize(
    ("body", "rule", "said"),
    [
        ("return 1 / 0", "", "checkers/own.py: line 4: ZeroDivisionError"),
        ("raise SystemExit(0)", "", "SystemExit"),
        ("return True", "", "returns Rating"),
        ("return Rating(7)", "", "from 0 to 1"),
        ("return Rating(float('nan'))", "", "from 0 to 1"),
        ("return (", "", "checkers/own.py: line 4"),
        ("return Rating(1)", "args = { most = 'many' }", "most: Input should be a valid integer"),
        ("return Rating(1)", "args = { mots = 3 }", "mots: Unexpected"),
        ("time.sleep(600)", "", "ran for over 2 s"),
        ("return re.match('(a+)+b', 'a' * 99) if 'not' in answer.text else Rating(1)", "", "ran for over 2 s"),
        ("os._exit(0)", "", "ended its process"),
    ],
)
def test_a_broken_checker_is_internal_never_a_zero(built, body, rule, said):
    use(built, body, "answer: Answer, most: int = 1", f"checker_seconds = {2 if 'ran for' in said else 60}", rule)
    assert said in built.doit(fails=True)
    assert (built.verdicts()["ann", "big"], built.score("ann", "big")) == ("internal", None)
    assert built.grades()["ann"]["total"] == ""
    assert (built.verdicts()["cy", "big"], built.score("ann", "counts")) == ("error", 2)


def test_an_internal_result_is_retried_and_an_override_settles_it(built):
    flag = built.write("flag", "")
    use(built, f"return Rating(1 / (not os.path.exists({str(flag)!r})))")
    built.doit(fails=True)
    rule = built.read("course.toml")
    overrides = (
        f'[[overrides]]\nstudent = "{s}"\ntask = "shop:big"\nscore = 1\nreason = "read"\n' for s in ("ann", "bob")
    )
    built.write("course.toml", rule + "".join(overrides))
    built.doit()
    assert built.grades()["bob"]["total"] == "1"
    built.write("course.toml", rule)
    flag.unlink()
    assert "internal" in built.plan()["result/shop/big/ann/undated/rule.own"]["reason"]
    assert built.rechecked() == {("ann", "big"), ("bob", "big")}
    assert built.score("ann", "big") == 1


def test_a_weight_is_a_share_and_at_zero_only_advice(built):
    use(built, "return Rating(0.5, 'Untidy.')", settings="[[credit]]\nby_check = true", rule="weight = 5")
    built.doit()
    assert (built.verdicts()["ann", "big"], built.score("ann", "big")) == ("failed", (3 + 2.5) / 8)
    assert "Untidy." in built.packcore("explain", "shop", "ann")
    use(built, "return Rating(0.5, 'Untidy.')", rule="weight = 0")
    assert built.rechecked() == set()
    assert (built.verdicts()["ann", "big"], built.message("ann", "big")) == ("passed", "Advice: Untidy.")
    assert "Nothing to explain" in built.packcore("explain", "shop", "ann")


def test_the_sample_checkers(built):
    shutil.copytree(Path(__file__).parents[2] / "checkers", built.root / "checkers")
    built.write(
        "course.toml",
        "".join(f'[[rules]]\nchecker = "{c}"\nweight = 0\n' for c in ("explicit_joins", "names.named_columns")),
    )
    built.write("homework/shop/dee/counts.sql", COUNTS.replace("(o.id)", "(o.id) AS orders"))
    built.write(
        "homework/shop/dee/big.sql",
        BIG.replace("id,", "o.id,").replace("orders WHERE", "orders o, customers c WHERE c.id = customer_id AND"),
    )
    built.doit()
    assert built.message("dee", "counts") == ""
    assert built.message("dee", "big").startswith("Advice: Join customers with JOIN")
    assert built.message("ann", "counts").startswith("Advice: Name these columns with AS: (SELECT")
