"""What a query returned, as the engine gave it."""

from collections.abc import Sequence
from typing import Any, NamedTuple


class Result(NamedTuple):
    columns: tuple[str, ...]
    types: tuple[str, ...]
    rows: Sequence[tuple[Any, ...]]
    ranks: Sequence[int] | None = None
    """Each row's place under the query's ORDER BY, shared by rows that tie. Only a ranked query has them."""
