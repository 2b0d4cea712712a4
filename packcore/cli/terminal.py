"""Printing. Much of it quotes students or a model, whose text must not steer the teacher's terminal."""

from collections.abc import Iterable

import click


def say(text: str) -> None:
    click.echo(printable(text))


def say_aside(text: str) -> None:
    """On standard error."""
    click.echo(printable(text), err=True)


def listed(title: str, lines: Iterable[object]) -> str:
    return "\n  ".join([title, *map(str, lines)])


def printable(text: str) -> str:
    r"""
    >>> print(printable("a\x1b[2Jb"))
    a\x1b[2Jb
    """
    return "".join(c if c.isprintable() or c == "\n" else c.encode("unicode_escape").decode() for c in text)
