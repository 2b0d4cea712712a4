"""An author at work on the pack "shop", and replies that a model might give them."""

from click.testing import CliRunner

from packcore.cli.main import main
from tests.courses import SHOP_DDL, Course

RIGHT = "SELECT id FROM orders WHERE total >= 100"
ALSO_RIGHT = "SELECT id FROM orders WHERE NOT total < 100"
STRICT = "SELECT id FROM orders WHERE total > 100"
EVERYTHING = "SELECT id FROM orders"
AGREES = {"sql": ALSO_RIGHT}
TASKS = "packs/shop/tasks.json"


class Author(Course):
    """Runs `packcore` in this process, so that the many short scenarios share one warm worker."""

    def packcore(self, *arguments, fails=False):
        done = CliRunner().invoke(main, arguments, catch_exceptions=False)
        assert bool(done.exit_code) == fails, done.output
        return done.output

    def draft(self, *arguments, fails=False):
        return self.packcore("draft", "shop", *arguments, fails=fails)

    def approve(self, *arguments, fails=False):
        return self.packcore("approve", "shop", *arguments, fails=fails)

    def with_domain(self, **fields):
        self.write("packs/shop/domain.json", {"description": "A shop.", "ddl": SHOP_DDL, "total": [1, 1], **fields})
        self.approve()

    def with_tasks(self, *ids, **fields):
        """Approved tasks to which RIGHT is the answer, with small sweeps."""
        self.write("packs/shop/domain.json", {"description": "A shop.", "ddl": SHOP_DDL})
        task = {"kind": "select", "statement": "Give the id of each order of 100 or more."}
        sweep = {"variants": [{"id": "sweep", "quotas": {"databases": 60}}]}
        self.write(TASKS, [{"id": id} | task | sweep | fields for id in ids])
        self.approve()

    def change_domain(self, **fields):
        self.edit_domain("shop", **fields)
        self.approve("--domain")

    @property
    def tasks(self):
        return {task["id"]: task for task in self.json(TASKS)}

    @property
    def solutions(self):
        return {path.name: path.read_text().strip() for path in self.root.glob("packs/shop/solutions/*")}


def task(id, kind="select", **fields):
    return {
        "id": id,
        "title": id.title(),
        "kind": kind,
        "objectives": [],
        "difficulty": 1,
        "business_statement": "The owner wants to know.",
        "statement": f"Do {id}.",
        "uses": ["orders.total"],
        "result": {"ordered": False} if kind == "select" else None,
        "state_tables": ["orders"] if kind == "dml" else [],
    } | fields


def tasks(*drafted):
    return {"tasks": list(drafted)}


def solutions(reference=RIGHT, variants=(), **wrong):
    listed = [{"label": label, "hint": "", "sql": sql} for label, sql in (wrong or {"all": EVERYTHING}).items()]
    return {"reference": reference, "wrong": listed, "variants": list(variants)}


def ruling(at_fault, clearer_statement=None):
    return {"reason": "The limit itself counts.", "at_fault": at_fault, "clearer_statement": clearer_statement}
