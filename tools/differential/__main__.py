"""Compares the embedded translation with real PostgreSQL, MariaDB and SQLite, which it starts on private sockets.

python -m tools.differential cases FILE... [--record]     fixture files, or a corpus of PostgreSQL cases (.jsonl)
python -m tools.differential fuzz FILE [--count N]        random calls on a fixture's table, and its cases with slips
python -m tools.differential exercises CORPUS ROWS        each reference of a corpus, on the rows in a file of INSERTs
python -m tools.differential answers COURSE [--most N]    each answer in a built course, on its task's sample
python -m tools.differential replay COURSE [--corpus C]   each counterexample of a built course
"""

import argparse
import gzip
import json
import subprocess
import sys
from collections import Counter
from pathlib import Path

from packcore.files import Source
from packcore.grading.course import load_course
from packcore.pack.generated import fresh_generated
from tests.dialect_cases import AGREES, DIFFERS, REFUSED, Case, cases_of, compare, embedded, same_rows
from tools.differential.fuzz import calls, slips
from tools.differential.real import real_servers

_LUCKY_ORDER = "lack the ORDER BY that the task asks for, and come out sorted by luck"


def lines_of(path):
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def score(title, cases, real, is_ordered=lambda case: case.is_ordered):
    """Prints each surprise, then the tally. Returns the server's outcomes, and how many cases would be misjudged."""
    tally, outcomes = Counter(), {}
    for case in cases:
        ours, outcomes[case.sql] = embedded(case), real(case)
        outcome = compare(ours, outcomes[case.sql], is_ordered(case))
        tally[outcome] += 1
        if outcome != case.outcome:
            print(f"{outcome} ({case.family}): {case.sql}\n  ours: {ours!s:.300}\n  real: {outcomes[case.sql]!s:.300}")
    others = "".join(f", {count} {outcome}" for outcome, count in tally.most_common() if outcome != AGREES)
    print(f"{title}: {tally[AGREES]} of {tally.total()} agree ({tally[AGREES] / tally.total():.1%}){others}.")
    return outcomes, tally[DIFFERS] + tally[REFUSED]


def corpus_cases(path):
    for case in lines_of(path):
        # The server's run is inside a transaction already, which is rolled back.
        sql = case["sql"].removeprefix("BEGIN; ").removesuffix("; COMMIT")
        yield Case("postgres", case["ddl"], case["data"], "; ".join(filter(None, [sql, case["probe"]])), case["id"])


def cases(arguments, real):
    faults = 0
    for path in arguments.files:
        outcomes, count = score(path.name, corpus_cases(path) if path.suffix == ".jsonl" else cases_of(path), real)
        faults += count
        if arguments.record and path.suffix == ".sql":
            lines = (json.dumps(pair, ensure_ascii=False) + "\n" for pair in outcomes.items())
            path.with_suffix(".jsonl").write_text("".join(lines), encoding="utf-8")
    return faults


def fuzz(arguments, real):
    """Order is left out, since a slip often leaves ties."""
    listed, dose = list(cases_of(arguments.file)), (arguments.count, arguments.seed)
    made = {"slips": slips(listed, *dose)}
    if "emp" in listed[0].schema.tables:
        made["calls"] = calls(listed[0], *dose)
    return sum(score(title, made[title], real, lambda case: False)[1] for title in made)


def exercises(arguments, real):
    """Order is left out: a reference's ORDER BY often leaves ties."""
    data, listed = arguments.rows.read_text(encoding="utf-8"), []
    for problem in lines_of(arguments.corpus):
        probes = [f"SELECT * FROM {table}" for table in problem["state_tables"][:1]]
        sql = "; ".join([problem["reference"].strip().rstrip(";"), *probes])
        listed.append(Case(problem["dialect"], problem["ddl"], data, sql, problem["id"]))
    return score("references", listed, real, lambda case: False)[1]


def answers(arguments, real):
    course, listed = load_course(arguments.course), []
    for pack in course.graded:
        for task in pack.tasks:
            generated = fresh_generated(pack, task)
            sample = generated.data[generated.materialization.sample.id].text
            for path in sorted(course.homework_folder(pack.name).glob(f"*/{task}.sql"))[: arguments.most]:
                sql = Source.read(path).text.strip()
                listed.append(Case(pack.domain.dialect, pack.domain.ddl, sample, sql, f"{task} {path.parent.name}"))
    return score("answers", listed, real, lambda case: False)[1]


def replay(arguments, real):
    """A counterexample holds if, on its rows, the real server gives the answer another result than the reference."""
    course, tally = load_course(arguments.course), Counter()
    for pack in [pack for pack in course.graded if pack.name in (arguments.packs or [pack.name])]:
        command = [sys.executable, "-m", "packcore", "explain", pack.name, "--json"]
        printed = subprocess.run(command, cwd=arguments.course, capture_output=True, check=True).stdout
        for shown in map(json.loads, printed.splitlines()):
            if shown.get("inserts") is None:
                continue
            task = pack.task(shown["task"])
            answer = Source.read(course.homework_folder(pack.name) / shown["student"] / f"{task.id}.sql").text
            reference = Case(
                pack.domain.dialect, pack.domain.ddl, shown["inserts"], pack.solutions[task.id].reference.text
            )
            expected, actual = (real(c, task.result.precision) for c in (reference, reference._replace(sql=answer)))
            outcome = _replayed(expected, actual, shown, reference._replace(sql=answer), bool(task.result.ordered))
            tally[outcome] += 1
            if outcome == "do not hold":
                print(f"{task.id} {shown['student']}: {answer.strip()}\n{shown['inserts']}  ours: {shown['actual']}")
                print(f"  real: {actual}")
    counted = tally["hold"] + tally["do not hold"] + tally[_LUCKY_ORDER]
    print(
        f"{tally['hold']:,} of {counted:,} counterexamples hold ({tally['hold'] / max(counted, 1):.2%}); {dict(tally)}"
    )
    if arguments.corpus:
        _judged(arguments.course, arguments.corpus)
    return tally["do not hold"] > counted * 0.005


def _replayed(expected, actual, shown, answer, is_ordered):
    if isinstance(expected, dict) or (isinstance(actual, dict) and not isinstance(shown["actual"], str)):
        return "are for SQL that this server does not run"
    if isinstance(actual, dict) or not same_rows(expected, actual, is_ordered):
        return "hold"
    is_about_order = not isinstance(shown["actual"], str) and same_rows(shown["expected"], shown["actual"], False)
    return _LUCKY_ORDER if is_about_order and not answer.is_ordered else "do not hold"


def _judged(folder, corpus):
    verdicts = {(line["task"], line["student"]): line["verdict"] for line in lines_of(folder / "out" / "results.jsonl")}
    tally = Counter(
        verdicts.get((problem["id"], f"s{answer['index']:05}"), "missing")
        for problem in lines_of(corpus)
        for answer in problem["submissions"]
        if answer.get("runs_on_mysql")
    )
    del tally["missing"]
    judged = tally["passed"] + tally["failed"]
    share = judged / tally.total()
    print(f"{judged:,} of {tally.total():,} answers that run on MySQL are judged ({share:.2%}); {dict(tally)}")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    commands = parser.add_subparsers(required=True)

    def command(run):
        subparser = commands.add_parser(run.__name__)
        subparser.set_defaults(run=run)
        return subparser.add_argument

    add = command(cases)
    add("files", type=Path, nargs="+")
    add("--record", action="store_true", help="write the server's outcomes beside each fixture file")
    add = command(fuzz)
    add("file", type=Path)
    add("--count", type=int, default=1000, help="cases of each kind")
    add("--seed", type=int, default=0)
    add = command(exercises)
    add("corpus", type=Path)
    add("rows", type=Path)
    add = command(answers)
    add("course", type=Path)
    add("--most", type=int, help="answers taken from each task")
    add = command(replay)
    add("course", type=Path)
    add("--packs", nargs="+", help="only these")
    add("--corpus", type=Path, help="also count the verdicts of the answers that it marks as running on MySQL")
    arguments = parser.parse_args()
    with real_servers() as real:
        raise SystemExit(bool(arguments.run(arguments, real)))


if __name__ == "__main__":
    main()
