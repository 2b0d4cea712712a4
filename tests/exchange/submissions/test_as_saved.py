"""From files as students save them to verdicts."""

from tests.courses import BIG, COUNTS


def test_answers_as_students_save_them_are_graded_alike_imported_or_dropped_in(teacher):
    view = f"CREATE VIEW v AS {COUNTS};\nSELECT * FROM v;;\nDROP VIEW v;"
    sheet = f"\\c shop\r\n-- Задание 1\r\n-- SELECT 0;\r\nUSE shop;\r\n{BIG};\r\n-- Задание 2\r\n{view}".encode(
        "cp1251"
    )
    files = {
        "sheet/дз.sql": sheet,
        "named/T1.SQL": f"SET search_path TO main;\n\\timing\n{BIG}".encode("utf-16"),
        "named/task 2.sql.txt": COUNTS.replace("GROUP", "WHERE name <> ‘x’ GROUP").encode("utf-8-sig"),
        "unclear/t1.sql": BIG,
        "unclear/final.sql": COUNTS,
    }
    (teacher.root / "roster.csv").unlink()
    teacher.run({f"imported-{name}": data for name, data in files.items()}, code=1)
    for name, data in files.items():
        teacher.write(f"homework/shop/dropped-{name}", data)
    teacher.packcore("approve", "shop")
    teacher.doit()
    expected = {"sheet": ["passed", "passed"], "named": ["passed", "error"], "unclear": ["passed", "unsupported"]}
    verdicts = teacher.verdicts()
    for way in ("imported", "dropped"):
        assert {name: [verdicts[f"{way}-{name}", task] for task in ("t1", "t2")] for name in expected} == expected
        assert "curly quote ‘" in teacher.results()[f"{way}-named", "t2"]["message"]
