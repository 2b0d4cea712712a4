"""Course folders for tests, driven by the commands that users run."""

import csv
import json
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

SHOP_DDL = """
CREATE TABLE customers (id INTEGER PRIMARY KEY, name VARCHAR(40) NOT NULL, city VARCHAR(30));
CREATE TABLE orders (
  id INTEGER PRIMARY KEY,
  customer_id INTEGER NOT NULL REFERENCES customers (id),
  total DECIMAL(8, 2) NOT NULL CHECK (total > 0),
  placed DATE
);
"""
BIG = "SELECT id, total FROM orders WHERE total >= 100 ORDER BY total DESC"
COUNTS = "SELECT c.name, COUNT(o.id) FROM customers c LEFT JOIN orders o ON o.customer_id = c.id GROUP BY c.id, c.name"


@dataclass
class Course:
    root: Path

    @classmethod
    def create(cls, root):
        course = cls(root)
        course.write("dodo.py", "from packcore.dodo import *\n")
        return course

    def write(self, name, content):
        """Text, bytes, or a value to store as JSON."""
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        text = content if isinstance(content, str | bytes) else json.dumps(content, ensure_ascii=False)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    def read(self, name):
        return (self.root / name).read_text(encoding="utf-8")

    def json(self, name):
        return json.loads((self.root / name).read_bytes())

    def add_pack(self, name, ddl, references, tasks=None, **domain):
        """A select task for each reference. `tasks` gives further fields, by id."""
        self.write(f"packs/{name}/domain.json", {"description": name, "ddl": ddl, **domain})
        listed = [{"id": id, "kind": "select", "statement": id} | (tasks or {}).get(id, {}) for id in references]
        self.write(f"packs/{name}/tasks.json", listed)
        for id, sql in references.items():
            self.write(f"packs/{name}/solutions/{id}.sql", sql)

    def edit_task(self, pack, task, **fields):
        path = f"packs/{pack}/tasks.json"
        self.write(path, [entry | fields if entry["id"] == task else entry for entry in self.json(path)])

    def edit_domain(self, pack, **fields):
        self.write(f"packs/{pack}/domain.json", self.json(f"packs/{pack}/domain.json") | fields)

    def doit(self, *arguments, **options):
        return self._run("doit", arguments, **options)

    def packcore(self, *arguments, **options):
        return self._run("packcore", arguments, **options)

    def results(self):
        """The lines of `out/results.jsonl`, by student and task."""
        return {
            (line["student"], line["task"]): line
            for line in map(json.loads, self.read("out/results.jsonl").splitlines())
        }

    def verdicts(self):
        return {key: line["verdict"] for key, line in self.results().items()}

    def grades(self):
        return {row["student"]: row for row in csv.DictReader(self.read("out/grades.csv").splitlines())}

    def rechecked(self, *arguments, **options):
        """Run doit, and return the answers that it checked anew."""
        before = self.results()
        self.doit(*arguments, **options)
        after = self.results()
        return {
            key
            for key, line in after.items()
            if line["checked_at"] not in (None, before.get(key, {}).get("checked_at"))
        }

    def snapshot(self, folder=""):
        files = filter(Path.is_file, (self.root / folder).rglob("*"))
        return {path.relative_to(self.root).as_posix(): path.read_bytes() for path in files}

    def _run(self, module, arguments, fails=False, stdin=None, env=None):
        """The command's output, both streams. It must succeed, or with `fails` must not; and never with a traceback."""
        done = subprocess.run(
            [sys.executable, "-X", "utf8", "-m", module, *arguments],
            cwd=self.root,
            input=stdin,
            env=env,
            capture_output=True,
            encoding="utf-8",
            timeout=900,
        )
        output = done.stdout + done.stderr
        assert "Traceback" not in output, output
        assert bool(done.returncode) == fails, output
        return output


def shop_course(course):
    """Two tasks and three students: ann is right, bob is wrong twice, and cy has a typo and an answer missing."""
    course.add_pack("shop", SHOP_DDL, {"big": BIG, "counts": COUNTS}, {"counts": {"difficulty": 2}})
    course.write("packs/shop/solutions/counts.wrong-inner-join.sql", COUNTS.replace("LEFT ", ""))
    course.write("homework/shop/ann/big.sql", "select id, total from orders where not total < 100 order by 2 desc, 1;")
    course.write(
        "homework/shop/ann/counts.sql",
        "SELECT name, (SELECT COUNT(*) FROM orders WHERE customer_id = c.id) FROM customers c",
    )
    course.write("homework/shop/bob/big.sql", BIG.replace(">=", ">"))
    course.write("homework/shop/bob/counts.sql", COUNTS.replace("COUNT(o.id)", "COUNT(*)"))
    course.write("homework/shop/cy/big.sql", "SELECT id, totl FROM orders")
    return course
