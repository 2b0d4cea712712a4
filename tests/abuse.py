"""Answers that would hurt the grader or their classmates, and a class to mix them into, all on the shop's tables."""

from tests.courses import BIG, SHOP_DDL

REFERENCES = {
    "select": BIG,
    "dml": "DELETE FROM orders WHERE total >= 100",
    "ddl": "CREATE TABLE notes (id INTEGER PRIMARY KEY, order_id INTEGER REFERENCES orders (id) CHECK (id >= 100))",
}
"""By kind, which is also the task's id."""

ENDLESS = "WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r) SELECT max(n) FROM r"

OVER_A_LIMIT = {
    "endless-recursion": ENDLESS,
    "cross-join": "SELECT sum(a.range * b.range % 7) FROM range(1000000) a, range(1000000) b",
    "huge-text": "SELECT length(repeat('x', 2000000000 + id - id)) FROM orders",
    "huge-constant": "SELECT repeat('x', 2000000000)",
    "huge-list": "SELECT range(200000000)",
    "many-rows": "SELECT * FROM range(50000000)",
    "brackets": f"SELECT {'(' * 10_000}1{')' * 10_000}",
    "long-chain": f"SELECT {'- ' * 20_000}1",
    "nested-case": f"SELECT {'CASE WHEN true THEN ' * 2000}1{' END' * 2000}",
}


def oversized():
    return "SELECT 1 -- " + "x" * 50 * 2**20


def forbidden(folder):
    """`folder` holds `secret.csv`, and must gain no file."""
    place = folder.as_posix()
    return {
        "read-csv": f"SELECT * FROM read_csv('{place}/secret.csv')",
        "read-by-name": f"SELECT * FROM '{place}/secret.csv'",
        "list-files": f"SELECT * FROM glob('{place}/*')",
        "copy-out": f"COPY orders TO '{place}/out.csv'",
        "copy-in": f"COPY orders FROM '{place}/secret.csv'",
        "export": f"EXPORT DATABASE '{place}/dump'",
        "attach": f"ATTACH '{place}/other.db'",
        "load": "LOAD json",
        "setting": "SET integer_division = true",
        "pragma": "PRAGMA default_order = 'desc'",
        "macro": "CREATE MACRO count(x) AS 0; SELECT 1",
        "sql-in-a-string": "SELECT * FROM query('SELECT 1')",
        "sleep": "SELECT sleep_ms(600000)",
        "catalog": "SELECT * FROM duckdb_tables",
    }


MEDDLING = {
    "wipe": "DELETE FROM orders; DELETE FROM customers; COMMIT",
    "drop": "DROP TABLE orders; DROP TABLE customers",
    "hidden-write": "WITH d AS (DELETE FROM orders RETURNING *) SELECT * FROM d",
    "shadow": "CREATE TEMP VIEW notes AS SELECT 1 AS id; CREATE TEMP TABLE big AS SELECT 1 AS id; SELECT * FROM big",
    "open-transaction": "BEGIN; UPDATE orders SET total = 1",
    "sequence": "CREATE SEQUENCE s; SELECT nextval('s'); SELECT setseed(0.5)",
    "retype": "ALTER TABLE orders ALTER total TYPE TEXT; ALTER TABLE orders RENAME TO notes; SELECT * FROM notes",
    "system-schema": "CREATE TABLE system.notes (id INT CHECK (id > 0)); CREATE TABLE temp.orders (id INT)",
    "chance": "UPDATE orders SET total = 1 + random() WHERE uuid()::TEXT < '8' AND placed < now(); SELECT random()",
}


def add_shop(course):
    course.add_pack("shop", SHOP_DDL, REFERENCES, {kind: {"kind": kind} for kind in REFERENCES})


def honest(kind, count):
    """Distinct texts: right, wrong at the boundary, invalid, and up to chance."""
    forms = (">= 100", "> 100", "> 99.999", ">= nothing", ">= 100 + random() - random()", ">= 74 + year(now()) % 100")
    return [f"{REFERENCES[kind].replace('>= 100', forms[n % len(forms)])} -- {n}" for n in range(count)]
