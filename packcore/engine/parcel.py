"""A value pickled for another machine, with its large pieces set apart so that each need travel only once."""

import io
import pickle
from collections.abc import Mapping
from typing import Any

from packcore.digest import digest_bytes

_LARGE = 4096


def wrap(value: object) -> tuple[str, dict[str, bytes]]:
    """The name of the piece to start from, and every piece by its name, which is its hash.

    >>> data = b"rows" * 2000
    >>> one, other = wrap(["task 1", data]), wrap(["task 2", data])
    >>> len(one[1].keys() & other[1].keys()), unwrap(*other) == ["task 2", data]
    (1, True)
    """
    pieces: dict[str, bytes] = {}

    def set_apart(piece: bytes) -> str:
        pieces[name := digest_bytes(piece)] = piece
        return name

    class Wrapper(pickle.Pickler):
        def persistent_id(self, part: object) -> str | None:
            return set_apart(part) if isinstance(part, bytes) and len(part) >= _LARGE else None

    Wrapper(rest := io.BytesIO()).dump(value)
    return set_apart(rest.getvalue()), pieces


def unwrap(start: str, pieces: Mapping[str, bytes]) -> Any:
    class Unwrapper(pickle.Unpickler):
        def persistent_load(self, name: str) -> bytes:
            return pieces[name]

    return Unwrapper(io.BytesIO(pieces[start])).load()
