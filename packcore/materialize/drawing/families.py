"""Column types, sorted by the kind of value that they need."""

import re
from enum import Enum, auto

from sqlglot import exp

from packcore.engine.schema import Column

_T = exp.DType


class Family(Enum):
    INTEGER = auto()
    FRACTION = auto()
    TEXT = auto()
    DATE = auto()
    TIMESTAMP = auto()
    TIME = auto()
    INTERVAL = auto()
    BOOLEAN = auto()
    ENUM = auto()
    UUID = auto()
    JSON = auto()
    ARRAY = auto()


_TYPES = {
    Family.BOOLEAN: {_T.BOOLEAN},
    Family.INTEGER: {*exp.DataType.INTEGER_TYPES, _T.YEAR},
    Family.FRACTION: exp.DataType.REAL_TYPES,
    Family.DATE: {_T.DATE},
    Family.TIME: {_T.TIME, _T.TIMETZ},
    Family.TIMESTAMP: exp.DataType.TEMPORAL_TYPES,
    Family.INTERVAL: {_T.INTERVAL},
    Family.ENUM: {_T.ENUM},
    Family.UUID: {_T.UUID},
    Family.JSON: {_T.JSON, _T.JSONB},
    Family.ARRAY: {_T.ARRAY},
}


def family_of(column: Column) -> Family:
    return next((family for family, types in _TYPES.items() if column.declared.this in types), Family.TEXT)


def is_id(column: Column) -> bool:
    is_named_so = column.name.endswith("id") and not re.search(r"(paid|valid|(^|_)bid)$", column.name)
    return family_of(column) == Family.INTEGER and (is_named_so or column.counter is not None)
