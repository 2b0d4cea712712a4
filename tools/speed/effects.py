"""What a right dml or ddl answer costs. It runs on every variant, so it is the dearest kind."""

import tempfile
import time
from pathlib import Path

import duckdb

from packcore.pack.materialization import SWEEP
from tests import abuse
from tests.courses import SHOP_DDL, Course
from tests.effects import exam_of, finding
from tools.speed.measure import Ratio

_ANSWERS = 40
_UPDATE = "UPDATE orders SET total = total + 1 WHERE total >= 100"


def ratios() -> list[Ratio]:
    found = []
    with tempfile.TemporaryDirectory() as scratch:
        for kind, reference in (("dml", _UPDATE), ("ddl", abuse.REFERENCES["ddl"])):
            exam = exam_of(Path(scratch, kind), "duckdb", SHOP_DDL, kind, reference)
            what = f"{kind}: a new DuckDB for each variant, to packcore (CPU ms an answer)"
            found.append(Ratio(what, _fresh_instances(exam, reference), _graded(exam, reference, _ANSWERS), least=5))
        small, large = (_on_orders(Path(scratch, str(count)), count) for count in (1000, 10_000))
    return [*found, Ratio("dml: 10,000 rows, to 1,000 (CPU ms an answer)", large, small, most=15)]


def _graded(exam, text, count):
    """The first answer, which loads the task, is not timed."""
    finding(exam, text)
    began = time.process_time()
    for number in range(count):
        assert finding(exam, text.replace("100", f"100 + {number} - {number}")).verdict == "passed"
    return 1000 * (time.process_time() - began) / count


def _fresh_instances(exam, text):
    """The plain way to keep answers apart. Nothing is compared."""
    began = time.process_time()
    for variant in exam.generated.materialization.variants:
        if variant.kind != SWEEP:
            with duckdb.connect(config={"threads": 1}) as connection:
                connection.execute(f"{SHOP_DDL}; {exam.generated.data[variant.id].text}; {text}")
    return 1000 * (time.process_time() - began)


def _on_orders(folder, count):
    rows = f"INSERT INTO orders SELECT range, 1, 1 + range % 200, NULL FROM range({count})"
    Course(folder).write("packs/pack/data/sample.sql", f"INSERT INTO customers VALUES (1, 'Ann', NULL); {rows}")
    return _graded(exam_of(folder, "duckdb", SHOP_DDL, "dml", _UPDATE, data="author"), _UPDATE, 5)


if __name__ == "__main__":
    print(*ratios(), sep="\n")
