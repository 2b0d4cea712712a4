"""A dump that is SQL: what of it defines the schema, what adds rows, and what concerns only a server."""

import re
from pathlib import Path

from packcore.engine.lexing import NAME, code_of, without_comments
from packcore.exchange.dumps.dump import Chunk, Dump, Piece
from packcore.exchange.dumps.literals import copied, inserted
from packcore.exchange.dumps.scanning import pieces_of
from packcore.exchange.dumps.spelling import bare, qualified, subject_of, table_text, with_namespace
from packcore.exchange.dumps.virtual_tables import VIRTUAL, leave_out_virtual
from packcore.pack.domain import Dialect

_SIGNS: dict[Dialect, str] = {
    "postgres": r"^-- PostgreSQL database dump|^COPY .* FROM stdin|^\\c(onnect)? |^SET (search_path|client_encoding)",
    "sqlite": r"^PRAGMA |\bAUTOINCREMENT\b|\bsqlite_sequence\b|^CREATE TABLE \[",
    "mysql": r"^-- (MySQL|MariaDB|phpMyAdmin)|^/\*!\d|\bAUTO_INCREMENT\b|\bENGINE ?=|^CREATE TABLE (\w+ )*`|^USE \w",
}
_HINTS_OF_POSTGRES = r"\b(BIG)?SERIAL\b|\bAS IDENTITY\b|\bADD (CONSTRAINT|FOREIGN)\b|\bON DELETE (CASCADE|SET)\b"

_FOR_A_SERVER = (
    r"\\|\.|GO$|DELIMITER\b|(SET|RESET|USE|GRANT|REVOKE|ANALYZE|VACUUM|LOCK|UNLOCK|PRAGMA|BEGIN|START|COMMIT|END"
    r"|SELECT|SHOW|FLUSH|COMMENT|CHECKPOINT|REFRESH|CLUSTER)\b"
    r"|(CREATE|ALTER|DROP)\s+(DATABASE|USER|ROLE|DEFAULT\s+PRIVILEGES|TABLESPACE)\b"
    r"|ALTER\s.*\s(OWNER\s+TO|OWNED\s+BY|(DIS|EN)ABLE\s+(KEYS|TRIGGER)|CLUSTER\s+ON|REPLICA\s+IDENTITY)\b"
    r"|ALTER\s+INDEX\s|(INSERT\s+INTO|DELETE\s+FROM|CREATE\s+TABLE(\s+IF\s+NOT\s+EXISTS)?)\s+\W?sqlite_"
)
_KINDS_OF_CODE = "FUNCTION|PROCEDURE|TRIGGER|RULE|EVENT|AGGREGATE|POLICY"
_CODE = rf"CREATE\s+(?:\w+\s+){{0,3}}?({_KINDS_OF_CODE})\s+(?:IF NOT EXISTS )?({NAME})"
_SERVER_OPTIONS = re.compile(
    r"(?i)\s+(ALGORITHM\s*=\s*\w+|DEFINER\s*=\s*\S+|SQL\s+SECURITY\s+\w+)|,\s*AUTO_INCREMENT\s*=\s*\d+$"
)


def dialect_of(text: str) -> Dialect | None:
    """By the first sign of one, since a dump's head tells more than its rows."""
    signs = {dialect: re.search(sign, text[: 2**20], re.IGNORECASE | re.MULTILINE) for dialect, sign in _SIGNS.items()}
    starts = {dialect: found.start() for dialect, found in signs.items() if found}
    if starts:
        return min(starts, key=starts.__getitem__)
    return "postgres" if re.search(_HINTS_OF_POSTGRES, text, re.IGNORECASE) else None


def read_script(text: str, path: Path, dump: Dump) -> None:
    reader = _Reader(dump)
    for piece, rows in pieces_of(text, dump.dialect, path):
        if rows is None:
            reader.take(piece)
        else:
            reader.add_rows(copied(piece, rows))
    reader.merge_partitions()
    reader.forget_virtual_tables()


class _Reader:
    def __init__(self, dump: Dump) -> None:
        self.dump = dump
        self.namespace = ""
        self.parents: dict[str, str] = {}
        """Of partitions."""
        self.virtual: list[str] = []
        """The statements that create virtual tables. A dump writes them straight into SQLite's catalogue."""

    def take(self, piece: Piece) -> None:
        if _match(r"CREATE\s+VIRTUAL\s|INSERT\s+INTO\s+sqlite_", piece.sql) and VIRTUAL.search(piece.sql):
            self.virtual.append(piece.sql)
        elif chunk := inserted(piece, self.dump.dialect):
            self.add_rows(chunk)
        elif _match(r"\\ir?\s|\.(read|import)\s|source\s|\\?COPY\s|LOAD\s+DATA\s", piece.sql):
            self.dump.left_out["what reads another file (give that with another --from)"].append(piece.sql[:60])
        elif found := _match(rf"SET\s+search_path\s*(?:=|TO)\s*'?({NAME})", piece.sql):
            self._set_namespace(found[1], piece)
        elif found := _match(rf"COMMENT\s+ON\s+(?:TABLE|COLUMN)\s+({NAME})\s+IS\s+'(.*)'$", piece.sql):
            self.dump.remarks[found[1]] = found[2].replace("''", "'")
        elif found := _match(rf"DROP\s+(?:TABLE|VIEW)\s+(?:IF\s+EXISTS\s+)?({NAME})", piece.sql):
            self._forget(qualified(found[1], self.namespace))
        elif _match(r"(CREATE|ALTER)\s", piece.sql) and not _match(_FOR_A_SERVER, piece.sql):
            self._define(piece)
        elif not _match(rf"{_FOR_A_SERVER}|DROP\s|$", piece.sql):
            self.dump.contents.append(piece._replace(sql=with_namespace(piece.sql, self.namespace)))

    def add_rows(self, chunk: Chunk) -> None:
        if not bare(chunk.table).startswith("sqlite_"):
            self.dump.contents.append(chunk._replace(table=qualified(chunk.table, self.namespace)))

    def merge_partitions(self) -> None:
        """To a student, a partitioned table is one table."""
        for place, content in enumerate(self.dump.contents):
            while isinstance(content, Chunk) and bare(content.table) in self.parents:
                content = self.dump.contents[place] = content._replace(table=self.parents[bare(content.table)])
        self.dump.definitions = [one for one in self.dump.definitions if _subject(one) not in self.parents]

    def forget_virtual_tables(self) -> None:
        for name in leave_out_virtual(self.virtual, [subject_of(one.sql) for one in self.dump.definitions], self.dump):
            self._forget(name)

    def _define(self, piece: Piece) -> None:
        sql = without_comments(piece.sql, self.dump.dialect, lambda comment: "" if comment[0] != "/" else " ")
        sql = re.sub(r"(?m)[ \t]+$", "", sql).strip()
        if self.dump.dialect == "duckdb":
            sql = re.sub(r"(?i)^CREATE\s+SCHEMA\s+(?!IF\s)", "CREATE SCHEMA IF NOT EXISTS ", sql)
        if self.dump.dialect == "sqlite":
            sql = re.sub(r"(?i)^(CREATE\s+TABLE\s+(?:IF NOT EXISTS )?)'([^']+)'", r'\1"\2"', sql)
        if self.dump.dialect == "mysql":
            sql = self._without_storage_options(sql)
        sql = re.sub(r"(?i)^CREATE\s+MATERIALIZED\s+VIEW\b", "CREATE VIEW", sql).replace(" ON ONLY ", " ON ")
        sql = with_namespace(sql, self.namespace)
        if (table := table_text(sql, self.dump.dialect)) and _match(r"PARTITION\s+BY\b", table.options):
            sql = sql.removesuffix(table.options).rstrip()
        if found := _match(_CODE, sql):
            self.dump.left_out[f"{found[1].lower()}s"].append(bare(found[2]))
        elif found := _match(rf"ALTER\s.*\sATTACH\s+PARTITION\s+({NAME})", sql):
            self.parents[bare(qualified(found[1], self.namespace))] = subject_of(sql)
        elif found := _match(rf"CREATE\s+TABLE\s+{NAME}\s+PARTITION\s+OF\s+({NAME})", sql):
            self.parents[bare(subject_of(sql))] = qualified(found[1], self.namespace)
        elif not _match(r"ALTER\s.*\sDROP\s+CONSTRAINT\b", sql) or self.dump.definitions:
            self.dump.definitions.append(Piece(piece.origin, re.sub(r"(?i)\s+WITH\s+(NO\s+)?DATA$", "", sql)))

    def _forget(self, name: str) -> None:
        """mysqldump makes a stand-in for each view, and drops it before it makes the view."""
        self.dump.definitions = [one for one in self.dump.definitions if _subject(one) != bare(name)]
        self.dump.contents = [one for one in self.dump.contents if _subject(one) != bare(name)]

    def _set_namespace(self, name: str, piece: Piece) -> None:
        self.namespace = "" if bare(name) in ("public", "pg_catalog", "$user") else name
        if self.namespace:
            self.dump.definitions.append(piece)

    def _without_storage_options(self, sql: str) -> str:
        """MySQL's say how a table is stored, but for its comment and its collation."""
        table = table_text(sql, "mysql")
        if not table or not table.options or re.search(r"(?i)\bSELECT\b", code_of(table.options, "mysql")):
            return _SERVER_OPTIONS.sub("", sql)
        if comment := re.search(r"(?is)\bCOMMENT\s*=?\s*'(.*)'", table.options):
            self.dump.remarks[subject_of(sql)] = comment[1].replace("''", "'")
        collation = re.search(r"(?i)\bCOLLATE\s*=?\s*(\w+_(bin|cs))\b", table.options)
        self.dump.collations.add(collation and collation[1])
        return sql.removesuffix(table.options).rstrip()


def _subject(part: Chunk | Piece) -> str:
    return bare(part.table if isinstance(part, Chunk) else subject_of(part.sql))


def _match(pattern: str, sql: str) -> re.Match[str] | None:
    return re.match(pattern, sql, re.IGNORECASE | re.DOTALL)
