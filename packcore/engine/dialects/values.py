"""Translated expressions, and the types that they have in the pack's dialect."""

from enum import StrEnum
from itertools import islice
from typing import NamedTuple

from sqlglot import exp

from packcore.engine.dialects.refusals import unsupported

MOST_COPIED_NODES = 5000


class Kind(StrEnum):
    NULL = "null"
    LITERAL = "unknown"
    """A quoted constant, which takes its type from where it stands."""
    BOOL = "boolean"
    INT = "integer"
    BIGINT = "bigint"
    DECIMAL = "decimal"
    NUMERIC = "numeric"
    """Exact in the dialect, but held as a DOUBLE, since DuckDB cannot divide decimals."""
    REAL = "real"
    FLOAT = "float"
    TEXT = "text"
    CHAR = "character"
    """Padded with spaces in the dialect, and held with or without them."""
    ENUM = "enum"
    DATE = "date"
    TIMESTAMP = "timestamp"
    ZONED = "timestamptz"
    TIME = "time"
    INTERVAL = "interval"
    ARRAY = "array"
    MIXED = "mixed"
    """A number in some rows and a text in others."""
    OTHER = "other"
    """It can be selected, counted and compared with its like, and nothing more."""


INTEGERS = (Kind.INT, Kind.BIGINT)
NUMBERS = (*INTEGERS, Kind.DECIMAL, Kind.NUMERIC, Kind.REAL, Kind.FLOAT)
"""Narrowest first, as are `MOMENTS`."""
MOMENTS = (Kind.DATE, Kind.TIMESTAMP, Kind.ZONED)
TEXTS = (Kind.TEXT, Kind.CHAR, Kind.LITERAL)
OPAQUE = (Kind.OTHER, Kind.MIXED)
"""We do not know all that can be done with these, so nothing that is done with them is an error."""


class Type(NamedTuple):
    kind: Kind
    size: int = 0
    """Digits after the point, or the length of a padded text."""
    element: "Type | None" = None
    prints_alike: bool = True
    """False for a number that the dialect may print with other trailing zeros than DuckDB."""
    affinity: Kind | None = None
    """In SQLite, what a column turns the other side of a comparison into."""
    is_caseless: bool | None = None
    """In SQLite, whether a table's column of text ignores case."""
    storage: str = ""
    """What tells one enum, or one of the other types, from the next: how DuckDB holds it."""
    labels: tuple[str, ...] = ()
    """An enum's."""


def copied(node: exp.Expr) -> exp.Expr:
    """A call that uses its argument twice doubles it, so calls within calls could grow without bound."""
    if next(islice(node.walk(), MOST_COPIED_NODES, None), None):
        raise unsupported("so many calls within each other")
    return node.copy()


class Value(NamedTuple):
    node: exp.Expr
    """For DuckDB. A node has one parent, so whoever uses a value twice copies it."""
    type: Type

    @property
    def kind(self) -> Kind:
        return self.type.kind

    @property
    def constant(self) -> str | None:
        """The text of a quoted constant."""
        return self.node.name if self.node.is_string else None

    def copy(self) -> "Value":
        return self._replace(node=copied(self.node))


NULL, LITERAL, BOOL, TEXT = Type(Kind.NULL), Type(Kind.LITERAL), Type(Kind.BOOL), Type(Kind.TEXT)
INT, BIGINT, FLOAT = Type(Kind.INT), Type(Kind.BIGINT), Type(Kind.FLOAT)
NUMERIC, REAL = Type(Kind.NUMERIC, prints_alike=False), Type(Kind.REAL)
FREE_DECIMAL = Type(Kind.DECIMAL, 10, prints_alike=False)
"""A `numeric` whose digits are not declared."""
EITHER = Type(Kind.DECIMAL, prints_alike=False)
"""In SQLite, an integer in some rows and a real in others, whatever its value. Held as a DOUBLE."""
DATE, TIMESTAMP, INTERVAL = Type(Kind.DATE), Type(Kind.TIMESTAMP), Type(Kind.INTERVAL)
OTHER, UUID = Type(Kind.OTHER), Type(Kind.OTHER, storage="UUID")

_D = exp.DType
_KINDS = {
    **dict.fromkeys(exp.DataType.INTEGER_TYPES - {_D.BIT}, Kind.INT),
    **dict.fromkeys((*exp.DataType.TEXT_TYPES, _D.TINYTEXT, _D.MEDIUMTEXT, _D.LONGTEXT), Kind.TEXT),
    **dict.fromkeys((_D.BIGINT, _D.UBIGINT), Kind.BIGINT),
    **dict.fromkeys((_D.DECIMAL, _D.UDECIMAL), Kind.DECIMAL),
    **dict.fromkeys((_D.FLOAT, _D.DOUBLE, _D.UDOUBLE), Kind.FLOAT),
    **dict.fromkeys((_D.TIMESTAMP, _D.DATETIME, _D.TIMESTAMPNTZ), Kind.TIMESTAMP),
    _D.BOOLEAN: Kind.BOOL,
    _D.DATE: Kind.DATE,
    _D.TIMESTAMPTZ: Kind.ZONED,
    _D.TIME: Kind.TIME,
    _D.INTERVAL: Kind.INTERVAL,
    _D.ENUM: Kind.ENUM,
}


def kind_of(declared: exp.DataType) -> Kind:
    """What a type's name means in standard SQL. Each dialect has its exceptions."""
    return _KINDS.get(declared.this, Kind.OTHER)


def sizes_of(declared: exp.DataType) -> list[int]:
    return [int(size.name) for size in declared.expressions if size.name.isdigit()]


def declaration(type: Type, dialect: str) -> exp.DataType | None:
    """For the types that DuckDB holds as another."""
    if type.kind == Kind.NUMERIC:
        is_free = dialect == "postgres" and not type.prints_alike
        return exp.DataType.build("DECIMAL" if is_free else f"DECIMAL(38, {type.size})")
    if type.kind == Kind.CHAR and type.size:
        return exp.DataType.build(f"CHAR({type.size})")
    named = {Kind.INT: _D.INT, Kind.BIGINT: _D.BIGINT, Kind.REAL: _D.FLOAT, Kind.ZONED: _D.TIMESTAMPTZ}
    return exp.DataType(this=named[type.kind]) if type.kind in named else None


def widest(types: list[Type], order: tuple[Kind, ...]) -> Type:
    """The first kind in `order` that holds them all, with room for all their digits."""
    sizes = {type.size for type in types}
    prints_alike = len(sizes) == 1 and all(type.prints_alike for type in types)
    return Type(max((type.kind for type in types), key=order.index), max(sizes), prints_alike=prints_alike)
