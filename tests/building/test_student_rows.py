import json

import pytest

from tests.builds import ON_THE_BOUNDARY
from tests.courses import BIG, COUNTS, SHOP_DDL

CUSTOMER = "INSERT INTO customers VALUES (1, 'Al', NULL);"
RARE = CUSTOMER + "INSERT INTO orders VALUES (424242, 1, 500, NULL);"
BLIND = BIG.replace("WHERE", "WHERE id <> 424242 AND")
"""Wrong only on rows that no generator would think of."""
EVERYONE = '[[rules]]\nstudent_checks = "everyone"\n'


def test_rows_are_tried_on_ones_own_answer_or_by_a_rule_on_everyones(built):
    for student in ("dee", "eve"):
        built.write(f"homework/shop/{student}/big.sql", BLIND)
    built.write("homework/shop/dee/Big.Check.SQL", RARE.encode("utf-16"))
    seen = []
    for settings in ("", EVERYONE, '[[rules]]\nstudent_checks = "nobody"'):
        built.write("course.toml", settings)
        built.doit()
        seen.append([built.score(student, "big") for student in ("ann", "dee", "eve")])
    assert seen == [[1, 0, 1], [1, 0, 0], [1, 1, 1]]
    built.write("course.toml", EVERYONE + "[[credit]]\nauthor_data_percent = 40")
    built.doit()
    assert built.score("eve", "big") == 0.4
    assert built.message("eve", "big").startswith("On the test rows of dee")
    explained = json.loads(built.packcore("explain", "shop", "eve", "--json"))
    assert explained["check"] == "rows.dee"
    assert "424242" in explained["inserts"]


def test_rows_past_the_hard_deadline_are_not_tried(built):
    built.write("homework/shop/dee/big.sql", BLIND)
    built.write("homework/shop/eve/20270202T000000Z/big.check.sql", RARE)
    built.write("course.toml", EVERYONE + "[[deadlines]]\nhard = 2027-02-01T00:00:00Z")
    built.doit()
    assert built.score("dee", "big") == 1


REFUSED = {
    "empty": ("-- to do", "no INSERT"),
    "garbage": (b"\x00\xff\xfe((", ""),
    "orphan": ("INSERT INTO orders VALUES (1, 9, 100, NULL)", "foreign key"),
    "twice": (CUSTOMER * 2, ""),
    "negative": (ON_THE_BOUNDARY.replace("100", "-1"), ""),
    "drop": (CUSTOMER + "DROP TABLE orders", "Only INSERT"),
    "copy": ("COPY customers TO 'leak.csv'", "Only INSERT"),
    "file": ("INSERT INTO customers VALUES (1, (SELECT content FROM read_text('dodo.py')), NULL)", "Only INSERT"),
    "random": ("INSERT INTO customers VALUES (1, random(), NULL)", "random"),
    "unknown": ("INSERT INTO nowhere VALUES (1)", "no such table"),
    "many": ("INSERT INTO customers VALUES " + ", ".join(f"({n}, 'a', NULL)" for n in range(201)), "over 200 rows"),
    "huge": ("INSERT INTO customers VALUES (1, repeat('x', 2000000000), NULL)", "limit"),
}


def test_rows_that_are_illegal_or_hostile_are_listed_and_cost_nobody(built):
    before = built.results()
    for student, (text, _) in REFUSED.items():
        built.write(f"homework/shop/{student}/big.check.sql", text)
    built.write("course.toml", EVERYONE)
    built.doit()
    notes = {line.split(":")[0].rpartition("/")[2]: line for line in built.read("out/notes.txt").splitlines()}
    assert set(notes) == set(REFUSED)
    for student, (_, said) in REFUSED.items():
        assert said in notes[student]
    assert before.items() <= built.results().items()
    assert not (built.root / "leak.csv").exists()


def test_rows_cannot_push_a_right_answer_over_a_limit(built):
    built.write("course.toml", EVERYONE + "[limits]\ncpu_seconds = 0.5")
    steps = "CASE WHEN name = 'slow' THEN 2000000000 ELSE 1 END"
    slow = f"(SELECT COUNT(*) FROM (SELECT unnest(range({steps})) FROM customers))"
    built.write("homework/shop/dee/counts.sql", COUNTS.replace("COUNT(o.id)", f"COUNT(o.id) + LEAST({slow}, 0)"))
    built.write("homework/shop/eve/counts.check.sql", CUSTOMER.replace("Al", "slow"))
    built.doit()
    assert "result/shop/counts/dee/undated/rows.eve" in built.objects()
    assert built.score("dee", "counts") == 2


@pytest.mark.parametrize("is_made_elsewhere", [False, True])
def test_ties_facts_and_fixed_tables_bind_students_rows(built, is_made_elsewhere):
    facts = {"fixed_tables": ["customers"], "columns": {"orders.total": {"max": 1000}}}
    built.add_pack("top", SHOP_DDL, {"first": "SELECT id FROM orders ORDER BY total DESC LIMIT 1"}, **facts)
    built.write("packs/top/data/sample.sql", ON_THE_BOUNDARY)
    built.packcore("approve", "top")
    if is_made_elsewhere:
        built.doit()
        built.remove("packs/top/solutions")
    built.write("course.toml", EVERYONE)
    for student, rows in {
        "tie": "(1, 1, 5), (2, 1, 5)",
        "rich": "(1, 1, 2000)",
        "fair": "(1, 1, 5), (2, 1, 6)",
    }.items():
        built.write(
            f"homework/top/{student}/first.check.sql", f"INSERT INTO orders (id, customer_id, total) VALUES {rows}"
        )
    built.write("homework/top/guest/first.check.sql", CUSTOMER.replace("Al", "Bo"))
    for student, order in {"ann": "id", "bob": "id DESC"}.items():
        built.write(f"homework/top/{student}/first.sql", f"SELECT id FROM orders ORDER BY total DESC, {order} LIMIT 1")
    built.doit()
    notes = built.read("out/notes.txt").splitlines()
    assert [note.split(":")[0] for note in notes] == [f"homework/top/{student}" for student in ("guest", "rich", "tie")]
    assert built.score("ann", "first") == built.score("bob", "first") == 1


def test_rows_and_checkers_serve_every_kind_of_task(built):
    """Each answer is wrong only on an order with one odd id. A setup runs on the student's rows too."""
    references = {
        "purge": "DELETE FROM orders WHERE total >= 100",
        "view": "CREATE VIEW large AS SELECT id FROM orders WHERE total >= 100",
        "copied": "SELECT id FROM archive WHERE total >= 100",
    }
    setup = "CREATE TABLE archive AS SELECT id, total FROM orders"
    kinds = {"purge": {"kind": "dml"}, "view": {"kind": "ddl"}, "copied": {"setup": setup}}
    built.add_pack("mixed", SHOP_DDL, references, kinds)
    built.packcore("approve", "mixed")
    for task, reference in references.items():
        built.write(f"homework/mixed/ann/{task}.sql", reference)
        built.write(f"homework/mixed/dee/{task}.sql", f"{reference} AND id <> 424242")
    built.write(
        "checkers/after.py",
        "def after(answer):\n"
        "  sql = answer.text if answer.kind == 'select' else answer.text + '; SELECT id FROM orders'\n"
        "  return 0, str(answer.query(sql).columns)",
    )
    built.write("course.toml", EVERYONE + 'tasks = "mixed"\nchecker = "after"\nweight = 0')
    built.doit()
    assert {built.message("dee", task) for task in references} == {"Advice: ('id',)"}
    for task in references:
        built.write(f"homework/mixed/eve/{task}.check.sql", RARE)
    built.doit()
    assert built.read("out/notes.txt") == ""
    assert [built.score(student, task) for student in ("ann", "dee") for task in references] == [1, 1, 1, 0, 0, 0]
