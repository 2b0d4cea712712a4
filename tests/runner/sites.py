"""A course with a canary in every sealed place, and `packcore serve` running on it."""

import csv
import html
import re
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import httpx

from tests.courses import BIG, COUNTS, SHOP_DDL

CANARY = re.compile(r"canary|77123", re.IGNORECASE)
MARKUP = "<img src=x onerror=alert(1)>"
DISCOUNT = "UPDATE orders SET total = total - 5 WHERE total >= 100"
NOTES = (
    "CREATE TABLE notes (id INTEGER PRIMARY KEY, order_id INTEGER NOT NULL REFERENCES orders (id), body TEXT,"
    " CHECK (id > 0), CHECK (id < 900))"
)
LARGE = "SELECT COUNT(*) AS n FROM large"
ON_THE_BOUNDARY = BIG.replace(">=", ">")
"""Right on the sample, and wrong on sealed data."""
ENDLESS = "WITH RECURSIVE t(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM t) SELECT max(n), 1 FROM t"

_SAMPLE = f"""
INSERT INTO customers VALUES (1, 'Ada', 'Oslo'), (2, '{MARKUP}', NULL), (3, '=1+1', 'Rome');
INSERT INTO orders VALUES (1, 1, 250, '2025-03-01'), (2, 1, 40, NULL), (3, 2, 120.5, '2025-04-02');
"""
_SEALED = """
INSERT INTO customers VALUES (77123, 'canary-name', 'canary-city');
INSERT INTO orders VALUES (77123, 77123, 100, NULL);
"""
_CHECKERS = """
from packcore.grading.checker import Rating

def canary_rule(answer):
    return Rating("/* fussy */" not in answer.text, "canary-message " + answer.reference)

def terse(answer):
    return Rating("/* wordy */" not in answer.text, "Say less.")
"""


def canary_course(course):
    references = {"big": BIG, "counts": COUNTS, "discount": DISCOUNT, "notes": NOTES, "large": LARGE}
    tasks = {
        "big": {
            "title": f"Big {MARKUP}",
            "business_statement": f"Find the big orders. {MARKUP}",
            "statement": f"Orders of 100 or more, dearest first.\nDROP TABLE orders; {MARKUP}",
            "variants": [{"id": "sweep", "seed": 77123, "quotas": {"databases": 60}}, {"id": "canary-variant"}],
        },
        "counts": {"forbid_constructs": ["window"], "variants": [{"id": "sweep", "quotas": {"databases": 60}}]},
        "discount": {"kind": "dml", "state_tables": ["orders"]},
        "notes": {"kind": "ddl"},
        "large": {"setup": f"CREATE VIEW large AS {BIG}", "data": "author"},
    }
    marked = {id: f"-- canary-reference\n{sql}" for id, sql in references.items()}
    docs = {"customers": {"description": f"People {MARKUP}", "columns": {"city": "Where they live"}}}
    course.add_pack("shop", SHOP_DDL, marked, tasks, notes="canary-notes", table_docs=docs)
    course.write(
        "packs/shop/solutions/counts.sql", COUNTS.replace("orders o", "orders canary").replace("o.", "canary.")
    )
    course.write("packs/shop/solutions/big.alt-canary.sql", BIG.replace("total >= 100", "NOT total < 100 -- canary\n"))
    hints = "-- hint: canary-hint\n-- hint.ru: canary-подсказка\n"
    course.write("packs/shop/solutions/big.wrong-canary.sql", hints + ON_THE_BOUNDARY)
    course.write("packs/shop/data/sample.sql", _SAMPLE)
    course.write("packs/shop/data/canary-data.sql", _SEALED)
    course.write("packs/shop/theme/theme.json", {"version": 1, "tokens": {"accent": "#123456"}})
    course.write("checkers/style.py", _CHECKERS)
    course.write("roster.csv", f"student,name\nann,Ann {MARKUP}\nbob,Bob\ncy,Cy\ndi,Di\neve,Eve\n")
    configure(course)
    course.packcore("approve", "shop")
    course.doit("materialize")
    return course


def configure(course, tables="", **keys):
    top = "".join(f"{key} = {value}\n" for key, value in ({"workers": 1, "runs_per_minute": 600} | keys).items())
    rules = '[[rules]]\nchecker = "canary_rule"\nsection = "sealed"\n[[rules]]\nchecker = "terse"\n'
    course.write("course.toml", f"{top}[limits]\ncpu_seconds = 1.2\n{rules}{tables}")


class Visitor(httpx.Client):
    def run(self, task, sql):
        return self.post(f"/packs/shop/{task}/run", content=sql).raise_for_status().json()

    def submit(self, task, sql):
        return self.post(f"/packs/shop/{task}/submit", content=sql).raise_for_status().json()


class Site:
    def __init__(self, course, process, log):
        self.course, self.process, self._log = course, process, log
        listening = eventually(lambda: re.search(r"Listening on (\S+)/", self.log) or process.poll() is not None)
        assert process.poll() is None, self.log
        self.url = listening[1]

    @property
    def log(self):
        return self._log.read_text(encoding="utf-8")

    def visitor(self, student=None, language=None):
        """Signed in by their link, if they are named."""
        visitor = Visitor(base_url=self.url, timeout=120, trust_env=False)
        if language:
            visitor.cookies["packcore-language"] = language
        if student:
            assert visitor.post(self.path_of(student)).status_code == 303
        return visitor

    def path_of(self, student):
        return links_of(self.course)[student].removeprefix("http://sql.test")


def links_of(course, *arguments):
    printed = course.packcore("links", "--url", "http://sql.test", *arguments)
    return {row["student"]: row["link"] for row in csv.DictReader(printed.splitlines())}


@contextmanager
def serving(course, *arguments):
    command = [sys.executable, "-X", "utf8", "-m", "packcore", "serve", "--port", "0", *arguments]
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder,
        (log := Path(folder, "log")).open("w") as to,
    ):
        process = subprocess.Popen(command, cwd=course.root, stdout=to, stderr=to)
        try:
            yield (site := Site(course, process, log))
            assert "Traceback" not in site.log, site.log
        finally:
            process.terminate()
            process.wait()


def eventually(condition):
    deadline = time.monotonic() + 120
    while not (value := condition()):
        assert time.monotonic() < deadline, "It never came to be."
        time.sleep(0.1)
    return value


def words(reply):
    """The outcome as it reads."""
    return " ".join(html.unescape(re.sub("<[^>]+>", " ", reply["outcome"])).split())


def marked(reply):
    """Each marked row: its mark, and its cells."""
    rows = re.findall(r'<tr class="(\w+)">.*?</td>(.*?)</tr>', reply["outcome"], re.DOTALL)
    return [(mark, words({"outcome": cells})) for mark, cells in rows]
