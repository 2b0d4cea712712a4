"""Content hashes. Packs store them, so how they are computed is part of the pack format."""

import hashlib
import json


def digest_bytes(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


def digest(value: object) -> str:
    """The hash of a JSON value, whatever its key order.

    >>> digest({"a": 1, "b": [2]}) == digest({"b": (2,), "a": 1})
    True
    """
    return digest_bytes(json.dumps(value, sort_keys=True, separators=(",", ":")).encode())
