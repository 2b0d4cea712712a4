"""Measures how well generated data catches wrong answers, on a corpus of real ones.

    python tools/catching.py CORPUS.jsonl[.gz] [OPTIONS]

A line of the corpus is a problem: id, dialect, ddl, invariants, reference, ordered, and submissions, each with its
sql and whether it is known_wrong. Packs are built from all but the submissions. Exits with 1 if a target is missed.
"""

import argparse
import gzip
import json
import re
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor, as_completed
from contextlib import closing, suppress
from dataclasses import dataclass, field
from itertools import groupby
from multiprocessing import get_context
from operator import itemgetter
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory

import duckdb
import sqlglot
from tabulate import tabulate

from packcore.checks.diff import diff
from packcore.checks.exam import Exam, mark_texts
from packcore.checks.finding import most_telling, overall
from packcore.checks.normalize import Form
from packcore.checks.selects.ranked import Ranked
from packcore.engine.ddl import schema_of
from packcore.engine.limits import Limits
from packcore.engine.loading import loaded
from packcore.engine.query import prepare
from packcore.engine.result import Result
from packcore.engine.workers import Workers
from packcore.faults import Refusal
from packcore.files import write
from packcore.materialize.amendments import DEPTH, refutations
from packcore.materialize.refresh import regenerated
from packcore.pack.pack import load_pack
from packcore.verdict import Rejected, Verdict

WORKER = Workers(1)
PRECISION = 2


@dataclass
class Tally:
    counts: Counter = field(default_factory=Counter)
    seconds: list[float] = field(default_factory=list)
    rows: list[int] = field(default_factory=list)
    log: list[dict] = field(default_factory=list)

    def add(self, other):
        self.counts.update(other.counts)
        self.seconds += other.seconds
        self.rows += other.rows
        self.log += other.log


def pack_of(problem, course):
    folder = course / "packs" / problem["id"]
    domain = {key: problem[key] for key in ("dialect", "ddl", "invariants") if problem.get(key)}
    result = {"ordered": problem["ordered"], "precision": PRECISION}
    write(folder / "domain.json", json.dumps({"description": problem["id"]} | domain))
    write(
        folder / "tasks.json", json.dumps([{"id": problem["id"], "kind": "select", "statement": "?", "result": result}])
    )
    write(folder / "solutions" / f"{problem['id']}.sql", problem["reference"])
    return load_pack(folder)


def cpu_seconds():
    return time.process_time() + WORKER.call(time.process_time)


def legal_rows(problem, inserts):
    """How many rows they are, if a fresh DuckDB takes them under the DDL's constraints and no invariant objects."""

    def run(sql):
        return [
            database.execute(part).fetchall() for part in sqlglot.transpile(sql, problem["dialect"], "duckdb") if part
        ]

    with closing(duckdb.connect(config={"threads": 1})) as database:
        try:
            run(problem["ddl"])
            count = sum(rows[0][0] for rows in run(inserts))
            return None if any(run(invariant)[0] for invariant in problem.get("invariants") or ()) else count
        except duckdb.Error:
            return None


def differing(problem, pack, inserts, texts):
    """Those that differ from the reference, by plain runs in a sandbox loaded from the counterexample's text alone."""
    schema, form = schema_of(pack.domain), Form(problem["ordered"], PRECISION)
    sandbox = loaded(inserts, schema, Limits())
    reference = prepare(problem["reference"], schema)
    expected = Ranked(reference, sandbox.shape(reference.sql), form).run(sandbox)
    for text in texts:
        with suppress(Rejected):
            actual = sandbox.attempt(prepare(text, schema))
            if not isinstance(actual, Result) or diff(expected, actual, form):
                yield text


def replay(problem, pack, shown, tally):
    for inserts, pairs in groupby(sorted(shown), itemgetter(0)):
        texts, size = [text for _, text in pairs], legal_rows(problem, inserts)
        replayed = [] if size is None else list(differing(problem, pack, inserts, texts))
        tally.counts.update(counterexamples=len(texts), replayed=len(replayed))
        tally.rows += [size] * len(replayed)
        for text in set(texts) - set(replayed):
            tally.log.append({"problem": problem["id"], "what": "no replay", "sql": text, "inserts": inserts})


def has_own_text(problem, sql, inserts):
    """Whether a counterexample holds a text that only the answer names, which no pack could have foreseen."""
    known = json.dumps([problem["ddl"], problem.get("invariants"), problem["reference"]]).lower()
    texts = re.findall(r"'([^']+)'|\"([^\"]+)\"", sql.lower())
    return any(f"'{text}'" in inserts.lower() and text not in known for text in map("".join, texts))


def measured(problem, arguments):
    tally = Tally()
    with TemporaryDirectory() as course:
        try:
            measure(problem, Path(course), arguments, tally)
        except Refusal as refusal:
            print(refusal)
            tally.counts["refused"] += 1
    return tally


def measure(problem, course, arguments, tally):
    pack, before = pack_of(problem, course), cpu_seconds()
    generated = regenerated(pack, problem["id"], WORKER)
    tally.seconds.append(cpu_seconds() - before)
    answers = [answer for answer in problem["submissions"] if answer.get("runs_on_mysql", True)][: arguments.most]
    found = mark_texts(
        Exam(pack.domain, generated, Limits()), [answer["sql"] for answer in answers], WORKER, explain=True
    )
    counts, shown, passed = Counter(), [], []
    for answer, findings in zip(answers, found, strict=True):
        verdict, finding = overall(findings.values()).verdict, most_telling(findings)[1]
        counts[verdict] += 1
        if answer.get("known_wrong"):
            counts["known"] += 1
            counts["known failed"] += verdict == Verdict.FAILED
            if verdict != Verdict.FAILED:
                tally.log.append({"problem": problem["id"], "what": f"known wrong, {verdict}", "sql": answer["sql"]})
        if verdict == Verdict.FAILED and finding.counterexample:
            shown.append((finding.counterexample.inserts, answer["sql"]))
            counts["hinted"] += bool(finding.counterexample.hint)
        passed += [answer["sql"]] if verdict == Verdict.PASSED else []
    if counts[Verdict.FAILED] > 0.9 * (counts[Verdict.FAILED] + counts[Verdict.PASSED]):
        counts["in suspect tasks"] = counts[Verdict.FAILED]
    searched = Random(0).sample(passed, min(len(passed), arguments.deep_most or len(passed)))
    if searched and arguments.depth:
        refuted = refutations(pack, generated, sorted(set(searched)), WORKER, arguments.depth)
        for text in filter(refuted.__contains__, searched):
            counts["missed"] += len(passed) / len(searched)
            counts["unforeseeable"] += has_own_text(problem, text, refuted[text].inserts) * len(passed) / len(searched)
        shown += [(counterexample.inserts, text) for text, counterexample in refuted.items()]
        tally.log += [
            {"problem": problem["id"], "what": "missed", "sql": text, "inserts": counterexample.inserts}
            for text, counterexample in refuted.items()
        ]
    replay(problem, pack, shown, tally)
    tally.counts.update(counts)
    print(
        f"{problem['id']}: {counts[Verdict.FAILED]} of {len(answers)} failed, {counts['known failed']} of "
        f"{counts['known']} known wrong, {counts['missed']:.0f} missed; materialized in {tally.seconds[-1]:.2f} s",
        flush=True,
    )


def targets(tally, depth):
    counts = tally.counts
    failed, known, missed = counts[Verdict.FAILED], counts["known"], counts["missed"]
    yield "known wrong that fail", f"{counts['known failed']:,} of {known:,}", counts["known failed"] >= 0.99 * known
    yield "failed", f"{failed:,}, of which {counts['in suspect tasks']:,} in tasks that over 90% fail", None
    yield "failed with a hint", f"{counts['hinted']:,}", None
    if depth:
        share = missed / max(failed + missed, 1)
        yield f"refutable at depth {depth}, yet passed", f"{missed:.0f}, or {share:.2%}", share < 0.005
        yield "  of those, by a text of their own", f"{counts['unforeseeable']:.0f}", None
    replayed = f"{counts['replayed']:,} of {counts['counterexamples']:,}"
    yield "counterexamples that replay", replayed, counts["replayed"] == counts["counterexamples"]
    yield "median counterexample", f"{median(tally.rows or [0]):g} rows", median(tally.rows or [0]) <= 5
    yield "median time to materialize", f"{median(tally.seconds):.2f} CPU s", median(tally.seconds) < 2
    yield "tasks not materialized", str(counts["refused"]), not counts["refused"]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--only", nargs="+", default=[""], help="problems whose id ends so")
    parser.add_argument("--most", type=int, help="answers a problem")
    parser.add_argument("--depth", type=int, default=DEPTH, help="of the deep search; 0 skips it")
    parser.add_argument("--deep-most", type=int, help="search a random sample of the passing answers, and scale up")
    parser.add_argument("--jobs", type=int, default=1, help="problems at once")
    parser.add_argument("--log", type=Path, help="write each miss here, as a line of JSON")
    arguments, tally = parser.parse_args(), Tally()
    with (gzip.open if arguments.corpus.suffix == ".gz" else open)(arguments.corpus, "rt", encoding="utf-8") as lines:
        problems = [problem for problem in map(json.loads, lines) if problem["id"].endswith(tuple(arguments.only))]
    with ProcessPoolExecutor(arguments.jobs, get_context("spawn")) as pool:
        for job in as_completed([pool.submit(measured, problem, arguments) for problem in problems]):
            tally.add(job.result())
            if arguments.log:
                write(arguments.log, "".join(f"{json.dumps(line)}\n" for line in tally.log))
    if not tally.seconds:
        raise SystemExit("No problem was materialized.")
    rows = list(targets(tally, arguments.depth))
    marks = {True: "met", False: "MISSED", None: ""}
    print(tabulate([(name, figure, marks[is_met]) for name, figure, is_met in rows], tablefmt="plain"))
    raise SystemExit(any(is_met is False for _, _, is_met in rows))


if __name__ == "__main__":
    main()
