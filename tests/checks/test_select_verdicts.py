"""Right answers pass however they are written, and wrong ones fail. Each case is a student."""

import pytest

from tests.courses import SHOP_DDL, Course
from tests.sql_cases import cases_in

REFERENCES = {
    "by-total": "SELECT id, total FROM orders ORDER BY total DESC",
    "top": "SELECT customer_id FROM orders ORDER BY total DESC LIMIT 1",
    "share": """
        SELECT city, ROUND(COUNT(o.id) / COUNT(*) * 100, 1)
        FROM customers c LEFT JOIN orders o ON o.customer_id = c.id GROUP BY city""",
    "named": "SELECT name AS customer, city FROM customers",
    "count": "SELECT COUNT(*) FROM customers WHERE id NOT IN (SELECT customer_id FROM orders)",
    "recent": "SELECT id FROM orders WHERE placed >= current_date - 30",
    "cities": "SELECT city FROM customers WHERE city IS NOT NULL",
}
TASKS = {
    "named": {"result": {"columns": ["customer", "city"]}},
    "count": {"result": {"cardinality": "one"}, "require_constructs": ["subquery"], "forbid_constructs": ["JOIN"]},
}
ENCODINGS = ("utf-8-sig", "utf-16", "cp1251")
CASES = [case.values for case in cases_in("select_answers.sql")]


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    course = Course.create(tmp_path_factory.mktemp("verdicts"))
    course.add_pack("shop", SHOP_DDL, REFERENCES, TASKS, now="2024-05-01T10:00:00")
    for title, sql in CASES:
        course.write(f"homework/shop/{title}/{title.split()[0]}.sql", sql)
    for encoding in ENCODINGS:
        text = "-- Города\r\nSELECT city FROM customers WHERE city <> 'Нигде' AND length('Я') = 1;\r\n"
        course.write(f"homework/shop/{encoding}/cities.sql", text.encode(encoding))
    course.packcore("approve", "shop")
    course.doit()
    return course


def test_verdicts(graded):
    verdicts = graded.verdicts()
    wanted = {(title, title.split()[0]): title.split()[1] for title, _ in CASES}
    wanted |= {(encoding, "cities"): "passed" for encoding in ENCODINGS}
    assert {key: verdicts[key] for key in wanted} == wanted
    assert graded.results()["cities unsupported two queries", "cities"]["score"] is None
    assert graded.grades()["cities unsupported two queries"]["total"] == ""
    assert graded.results()["count failed forbidden join", "count"]["message"].startswith("It must not use a join")
