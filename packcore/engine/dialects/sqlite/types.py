"""SQLite's columns have only an affinity, which the name of the type decides.

Dates are texts there. A column that is declared to hold them is stored as dates all the same, so that generated rows
hold nothing else, and is read as its text.
"""

from sqlglot import exp

from packcore.engine.dialects.refusals import unsupported
from packcore.engine.dialects.values import MOMENTS, Kind, Type, kind_of

WHOLE_OR_REAL = Type(Kind.DECIMAL)
"""What NUMERIC affinity leaves: an integer wherever the value is whole, and else a real. Held as a DOUBLE."""
DIGITS = Type(Kind.TEXT, storage="digits")
"""A text that reads as an integer."""
MIXED = Type(Kind.MIXED, storage="UNION(number DOUBLE, text VARCHAR)")
"""DuckDB sorts a union by its members' places, which puts numbers before texts as SQLite does."""
CALENDAR = (Kind.DATE, Kind.TIMESTAMP, Kind.TIME)

_STORAGE = {
    Kind.BOOL: "BOOLEAN",
    Kind.BIGINT: "BIGINT",
    Kind.TEXT: "VARCHAR",
    Kind.DATE: "DATE",
    Kind.TIMESTAMP: "TIMESTAMP",
    Kind.TIME: "TIME",
    Kind.OTHER: "BLOB",
}


def affinity(declared: exp.DataType) -> Kind:
    name = (declared.text("kind") if declared.this == exp.DType.USERDEFINED else str(declared.this.name)).upper()
    for words, kind in [
        (("INT",), Kind.BIGINT),
        (("CHAR", "CLOB", "TEXT"), Kind.TEXT),
        (("BLOB", "BINARY"), Kind.OTHER),
        (("REAL", "FLOA", "DOUB"), Kind.FLOAT),
    ]:
        if any(word in name for word in words):
            return kind
    return Kind.DECIMAL


def type_of(declared: exp.DataType) -> Type:
    own, named = affinity(declared), kind_of(declared)
    if named in (*MOMENTS, Kind.TIME, Kind.BOOL):
        return Type(Kind.TIMESTAMP if named == Kind.ZONED else named, affinity=own)
    if own == Kind.DECIMAL and named != Kind.DECIMAL and declared.this != exp.DType.MONEY:  # such as JSON or UUID
        return Type(Kind.TEXT, affinity=own)
    return Type(own, affinity=own)


def storage(declared: exp.DataType) -> str:
    return _STORAGE.get(type_of(declared).kind, "DOUBLE")


def collation(name: str | None) -> str | None:
    if (name or "binary").lower() not in ("binary", "nocase"):
        raise unsupported(f'the collation "{name}"')
    return "NOCASE" if name and name.lower() == "nocase" else None
