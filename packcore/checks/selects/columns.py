"""The `schema` check: the result's columns."""

from collections.abc import Sequence

from packcore.faults import counted


def wrong_columns(actual: Sequence[str], width: int, names: Sequence[str] | None) -> str | None:
    """Names count only when the task lists them, and their letter case never does.

    >>> wrong_columns(["Total", "city"], 2, ["city", "total"])
    'Its columns are in the wrong order. They should be: city, total.'
    """
    if names is None:
        return None if len(actual) == width else f"It returns {counted(len(actual), 'column')} instead of {width}."
    given, wanted = [name.casefold() for name in actual], [name.casefold() for name in names]
    if given == wanted:
        return None
    problem = "in the wrong order" if sorted(given) == sorted(wanted) else ", ".join(actual)
    return f"Its columns are {problem}. They should be: {', '.join(names)}."
