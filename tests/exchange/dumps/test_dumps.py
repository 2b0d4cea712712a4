"""Each kind of dump. The samples are model-written, in the forms that the real programs give."""

import gzip
import sqlite3
import subprocess
from contextlib import closing

import duckdb
import pytest

from packcore.exchange.dumps import excerpt, sources
from tests.programs import needs_postgres
from tests.servers import postgres_programs, postgres_server

KINDS = [("1", "O'Neil; -- \\ x"), ("2", "Пётр\tand\nco"), ("3", None)]
ITEMS = [("1", "2", "1.50"), ("2", None, "3.00")]

PG_DUMP = r"""CREATE DATABASE shop;
\c shop
CREATE SCHEMA s;
GRANT USAGE ON SCHEMA s TO reader;
SET client_encoding = 'WIN1251';
SET search_path = s, pg_catalog;
CREATE FUNCTION f() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN DELETE FROM items; RETURN NEW; END $$;
CREATE TABLE items (id integer NOT NULL, kind integer, price numeric(6,2));
ALTER TABLE s.items OWNER TO reader;
CREATE TABLE kinds (id integer NOT NULL, name text);
CREATE VIEW odd AS SELECT f();
COMMENT ON COLUMN s.kinds.name IS 'It''s free; text';
COPY items (id, kind, price) FROM stdin;
1	2	1.5
2	\N	3
\.
COPY kinds (id, name) FROM stdin;
1	O'Neil; -- \\ x
2	Пётр\tand\nco
3	\N
\.
SELECT pg_catalog.setval('kinds_id_seq', 3, true);
ALTER TABLE ONLY kinds ADD CONSTRAINT kinds_pk PRIMARY KEY (id);
ALTER TABLE ONLY items ADD CONSTRAINT fk FOREIGN KEY (kind) REFERENCES kinds(id);
"""
MYSQL_DUMP = r"""-- MySQL dump 10.13
/*!40101 SET NAMES utf8mb4 */;
USE `shop`;
DROP TABLE IF EXISTS `items`;
CREATE TABLE `items` (
  `id` int NOT NULL AUTO_INCREMENT, `kind` int DEFAULT NULL, `price` decimal(6,2),
  PRIMARY KEY (`id`), KEY `k` (`kind`), CONSTRAINT `fk` FOREIGN KEY (`kind`) REFERENCES `kinds` (`id`)
) ENGINE=InnoDB AUTO_INCREMENT=3 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin COMMENT='All (new) items';
LOCK TABLES `items` WRITE;
/*!40000 ALTER TABLE `items` DISABLE KEYS */;
INSERT INTO `items` VALUES (1,2,1.50),(2,NULL,3.00);
UNLOCK TABLES;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 DEFINER=`root`@`%`*/ /*!50003 TRIGGER `t` AFTER INSERT ON `items` FOR EACH ROW BEGIN
  SET @a = 1; DELETE FROM items; END */;;
DELIMITER ;
/*!50001 CREATE VIEW `v` AS SELECT 1 AS `stand_in`*/;
CREATE TABLE `kinds` (`id` int NOT NULL, `name` text, PRIMARY KEY (`id`)) COLLATE=utf8mb4_bin;
INSERT INTO `kinds` VALUES (1,'O\'Neil; -- \\ x'),(2,'Пётр\tand\nco'),(3,NULL);
/*!50001 DROP VIEW IF EXISTS `v`*/;
/*!50001 CREATE ALGORITHM=UNDEFINED */
/*!50013 DEFINER=`root`@`%` SQL SECURITY DEFINER */
/*!50001 VIEW `v` AS select `items`.`id` AS `id` from `items` */;
"""
SCRIPT = """
CREATE TABLE kinds (id INTEGER PRIMARY KEY, name TEXT);
CREATE TABLE items (id INTEGER PRIMARY KEY, kind INTEGER REFERENCES kinds (id), price DECIMAL(6, 2));
INSERT INTO kinds VALUES (1, 'O''Neil; -- \\ x'), (2, 'Пётр\tand\nco'), (3, NULL);
INSERT INTO items VALUES (1, 2, 1.5), (2, NULL, 3);
"""


def numbers(rows):
    return [tuple(cell and float(cell) for cell in row) for row in rows]


def assert_holds_the_shop(author, dialect, namespace=""):
    rows = author.rows
    assert author.domain["dialect"] == dialect
    assert (rows[f"{namespace}kinds"], numbers(rows[f"{namespace}items"])) == (KINDS, numbers(ITEMS))


@pytest.mark.parametrize(
    "saved", [lambda text: text.encode("cp1251"), lambda text: text.replace("\n", "\r\n").encode("utf-16")]
)
def test_pg_dump(author, saved):
    output = author.start(saved(PG_DUMP))
    assert_holds_the_shop(author, "postgres", "s.")
    assert "Left out functions: f." in output
    assert "Left out `CREATE VIEW s.odd" in output
    assert "FOREIGN KEY (kind) REFERENCES s.kinds(id);" in author.domain["ddl"][-1]
    assert author.domain["table_docs"] == {"s.kinds": {"columns": {"name": "It's free; text"}}}


def test_mysqldump(author):
    author.init("--from", author.write("dump.sql.gz", gzip.compress(MYSQL_DUMP.encode())))
    assert_holds_the_shop(author, "mysql")
    assert "CREATE VIEW `v` AS select `items`.`id` AS `id` from `items`;" in " ".join(author.domain["ddl"])
    assert author.domain["collation"] == "utf8mb4_bin"
    assert author.domain["table_docs"] == {"items": {"description": "All (new) items"}}


@pytest.fixture(params=["shop.db", "shop.sql"])
def from_sqlite(request, author):
    """Starts a pack from the database that a script makes: from its file, and from its dump."""

    def start(script, *options):
        with closing(sqlite3.connect("shop.db")) as database:
            database.executescript(script)
            author.write("shop.sql", "\n".join(["PRAGMA foreign_keys=OFF;", *database.iterdump()]))
        output = author.init("--from", request.param, *options)
        assert "Still to mend" not in output, output
        return output

    return start


def test_sqlite(author, from_sqlite):
    trigger = "CREATE TRIGGER t AFTER INSERT ON items BEGIN SELECT 1; DELETE FROM items; END"
    assert "Left out triggers: t." in from_sqlite(SCRIPT + trigger)
    assert_holds_the_shop(author, "sqlite")


def test_a_virtual_table_takes_its_shadows_along_and_no_other_table(author, from_sqlite):
    output = from_sqlite("""
        CREATE VIRTUAL TABLE docs USING fts5(body); INSERT INTO docs VALUES ('one');
        CREATE VIRTUAL TABLE "old docs" USING fts4(body); INSERT INTO "old docs" VALUES ('two');
        CREATE VIRTUAL TABLE spots USING rtree(id, west, east); INSERT INTO spots VALUES (1, 2, 3);
        CREATE TABLE docs_tags (id INTEGER PRIMARY KEY, tag TEXT); INSERT INTO docs_tags VALUES (1, 'new');""")
    assert "Left out virtual tables: docs, old docs, spots." in output
    assert "Read 1 table" in output
    assert author.rows == {"docs_tags": [("1", "new")]}


def test_a_database_with_blobs_makes_a_pack_that_grades(author, from_sqlite):
    script = """
        CREATE TABLE people (id BLOB PRIMARY KEY CHECK (length(id) = 2), photo BLOB NOT NULL, scan, note BLOB);
        CREATE TABLE visits (id INTEGER PRIMARY KEY, person BLOB NOT NULL REFERENCES people (id));
        INSERT INTO people VALUES (x'00ff', x'89', x'12', 'words'); INSERT INTO visits VALUES (1, x'00ff');"""
    reference = "SELECT v.id FROM visits v JOIN people p ON p.id = v.person WHERE p.scan IS NULL"
    output = from_sqlite(script, "--answers", author.write("answers.sql", f"-- 1. Not scanned\n{reference}"))
    assert "Left out the binary values of: people.photo, people.scan." in output
    assert author.rows == {"people": [("00ff", "", None, "words")], "visits": [("1", "00ff")]}
    author.packcore("try", "new", "t1", "packs/new/solutions/t1.sql")


def test_a_binary_key_stays_in_the_rows_that_refer_to_it(author):
    author.start("""CREATE TABLE `people` (`id` varbinary(16) PRIMARY KEY) ENGINE=InnoDB;
        CREATE TABLE `visits` (`person` varbinary(16) NOT NULL, FOREIGN KEY (`person`) REFERENCES `people` (`id`));
        INSERT INTO `people` VALUES (0x00FF); INSERT INTO `visits` VALUES (0x00FF);""")
    assert author.rows["visits"] == author.rows["people"]


def test_phpmyadmin_adds_keys_afterwards_and_a_dropped_table_takes_its_rows(author):
    table = "DROP TABLE IF EXISTS `t`; CREATE TABLE `t` (`id` int(11) NOT NULL) ENGINE=InnoDB;"
    output = author.start(f"""{table} INSERT INTO `t` VALUES (1); {table} INSERT INTO `t` (`id`) VALUES (1), (2);
        ALTER TABLE `t` ADD PRIMARY KEY (`id`);
        ALTER TABLE `t` MODIFY `id` int(11) NOT NULL AUTO_INCREMENT, AUTO_INCREMENT=3; COMMIT;""")
    assert "Left out" not in output
    assert author.rows == {"t": [("1",), ("2",)]}


def test_sqlites_loose_typing(author):
    script = "CREATE TABLE films (title, year NOT NULL, votes INT); INSERT INTO films VALUES ('Up', 2009, '');"
    assert "films.year has no type, and is taken for INT" in author.start(script, "--dialect", "sqlite")
    assert author.rows == {"films": [("Up", "2009", None)]}


def test_duckdb(author):
    with duckdb.connect("shop.duckdb") as database:
        database.execute(f"CREATE SCHEMA s; USE s; {SCRIPT}")
    author.init("--from", "shop.duckdb")
    assert_holds_the_shop(author, "duckdb", "s.")


def test_a_script_that_numbers_and_changes_its_rows_may_come_in_two_files(author):
    schema, rows = SCRIPT.replace("id INTEGER", "id SERIAL").split("INSERT INTO items")[0].split("INSERT")
    more = "INSERT INTO items (kind, price) VALUES (2, 1.5), (NULL, 1 + 1); UPDATE items SET price = 3 WHERE id = 2"
    author.init("--from", author.write("a.sql", f"INSERT{rows}{more}"), "--from", author.write("b.sql", schema))
    assert_holds_the_shop(author, "postgres")


@needs_postgres
def test_what_the_real_pg_dump_writes(author):
    script = SCRIPT.replace("items (id INTEGER PRIMARY KEY", "items (id SERIAL").replace(
        "2));", "2)) PARTITION BY RANGE (id); CREATE TABLE part PARTITION OF items DEFAULT;"
    )
    with postgres_server() as url:
        subprocess.run([postgres_programs() / "psql", url, "-q"], input=script.encode(), check=True)
        subprocess.run([postgres_programs() / "pg_dump", url, "--clean", "--create", "-f", "real.sql"], check=True)
    assert "Read 2 tables, 5 rows" in author.init("--from", "real.sql")
    assert_holds_the_shop(author, "postgres")
    assert "PARTITION" not in "".join(author.domain["ddl"])


def test_a_table_outlives_a_part_that_cannot_be_run(author):
    table = "CREATE TABLE t (a INT DEFAULT own_function() NOT NULL, b INT, EXCLUDE USING gist (b WITH =));"
    output = author.start(f"{table} INSERT INTO t VALUES (1, 2);", "--dialect", "postgres")
    assert "becomes `a INT NOT NULL`; `EXCLUDE USING gist (b WITH =)` is left out" in output
    assert author.rows == {"t": [("1", "2")]}


@pytest.mark.parametrize("reference", ["REFERENCES kinds (id)", ""])
def test_a_large_dump_is_cut_to_a_legal_sample(author, monkeypatch, reference):
    monkeypatch.setattr(excerpt, "MOST_ROWS", 300)
    output = author.start(f"""
        CREATE TABLE kinds (id INT PRIMARY KEY); CREATE TABLE items (id INT PRIMARY KEY, kind_id INT {reference});
        INSERT INTO kinds SELECT * FROM range(500); INSERT INTO items SELECT i, i * 7 % 500 FROM range(900) t(i)""")
    assert "1,400 rows" in output
    assert 150 < sum(map(len, author.rows.values())) <= 300
    assert {(kind,) for _, kind in author.rows["items"]} <= set(author.rows["kinds"])


@pytest.mark.parametrize(
    ("dump", "message"),
    [
        ("", "It creates no table"),
        ("PGDMP\1\16", "pg_restore -f"),
        (PG_DUMP[: PG_DUMP.index("2\t\\N")], "line 13: The rows of this COPY never end"),
        (PG_DUMP.replace("1\t2\t1.5", "1\t2"), "line 13: The row ('1', '2') has 2 values for 3 columns"),
        (SCRIPT.partition("Пётр")[0], "line 4: A quote in this statement is never closed"),
        (SCRIPT.replace("(1, 2, 1.5)", "(1, 9, 1.5)"), "(9) breaks the foreign key from items (kind)"),
        (SCRIPT.replace("(1, 2, 1.5)", "(1, 2.4, 1.5)"), 'line 6: items.kind is for whole numbers, but holds "2.4"'),
        (SCRIPT + "INSERT INTO other VALUES (1);", 'line 7: These rows are for "other", which nothing creates'),
        (SCRIPT + "UPDATE items SET nothing = 1;", "line 7: The rows do not load"),
        (SCRIPT.replace("Пётр", "Köln").encode("cp1252"), "line 4: A letter here cannot be read"),
        (b"SQLite format 3\0" + bytes(200), "SQLite cannot read it"),
    ],
    ids=range(11),
)
def test_a_bad_dump_is_named_and_nothing_is_written(author, dump, message):
    assert message in author.init("--from", author.write("dump.sql", dump), fails=True)
    assert not (author.root / "dodo.py").exists()


def test_a_dump_past_the_limit_is_refused(author, monkeypatch):
    monkeypatch.setattr(sources, "MOST_BYTES", 100)
    assert "A dump may hold up to" in author.init("--from", author.write("dump.sql", SCRIPT), fails=True)


def test_sqlite3_dumps_a_line_end_as_a_call_and_a_blob_may_stand_beside_it(author):
    author.start(r"""PRAGMA foreign_keys=OFF; CREATE TABLE t (note TEXT, scan BLOB NOT NULL);
        INSERT INTO t VALUES(replace('a\nb''','\n',char(10)),X'00ff');
        INSERT INTO t VALUES(replace(replace('\n\012','\r',char(13)),'\012',char(10)),X'01');""")
    assert author.rows == {"t": [("a\nb'", ""), ("\\n\n", "")]}
