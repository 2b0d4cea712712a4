"""Finds the code that a rule names, without running any."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

from packcore.digest import digest
from packcore.faults import suggestion
from packcore.files import Source
from packcore.grading.course import CHECKERS_FOLDER, SETTINGS_FILE, Course
from packcore.grading.settings import Rule


@dataclass(frozen=True)
class Checker:
    function: str
    sources: tuple[Source, ...]
    """Its own file, then those of `checkers/` that it imports."""

    @property
    def name(self) -> str:
        return f"{self.sources[0].path.stem}.{self.function}"

    @cached_property
    def hash(self) -> str:
        return digest([self.function, {source.path.stem: source.hash for source in self.sources}])


@dataclass(frozen=True)
class Call:
    """A checker with a rule's arguments."""

    checker: Checker
    args: dict[str, Any]

    @cached_property
    def hash(self) -> str:
        return digest([self.checker.hash, self.args])


def call_of(course: Course, rule: Rule) -> Call | str:
    """The call that a rule asks for, or why there is none."""
    module, _, function = (rule.checker or "").rpartition(".")
    files = [name for name in course.checkers if module in ("", name)]
    found = [name for name in files if function in functions_in(course.checkers[name])]
    if len(found) == 1:
        return Call(Checker(function, _with_imports(course, found[0])), rule.args)
    if found:
        return f'{SETTINGS_FILE}: rules: Several files define "{function}". Write it as "{found[0]}.{function}".'
    for source in (course.checkers[name] for name in files):
        if isinstance(error := _parsed(source), SyntaxError):
            return f"{source.path.as_posix()}: line {error.lineno}: {error.msg}. Mend it."
    known = suggestion(function, [name for source in course.checkers.values() for name in functions_in(source)])
    return f'{SETTINGS_FILE}: rules: There is no checker "{rule.checker}". Restore it, or remove its rule. {known}'


def has_unreadable_checkers(course: Course) -> bool:
    return any(isinstance(_parsed(source), SyntaxError) for source in course.checkers.values())


def functions_in(source: Source) -> list[str]:
    tree = _parsed(source)
    return (
        [node.name for node in tree.body if isinstance(node, ast.FunctionDef)] if isinstance(tree, ast.Module) else []
    )


def _with_imports(course: Course, module: str) -> tuple[Source, ...]:
    names = [module, *({"__init__"} & course.checkers.keys())]
    for name in names:  # grows as it is walked
        names += sorted(_imported_by(course.checkers[name]) & course.checkers.keys() - set(names))
    return tuple(course.checkers[name] for name in names)


@lru_cache(maxsize=256)
def _imported_by(source: Source) -> frozenset[str]:
    tree = _parsed(source)
    paths = (path.split(".") for path in _imports(tree)) if isinstance(tree, ast.Module) else ()
    return frozenset(path[1] for path in paths if path[0] == CHECKERS_FOLDER and path[1:])


def _imports(tree: ast.Module) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            package = [CHECKERS_FOLDER if node.level else None, node.module]
            yield from (".".join(filter(None, [*package, alias.name])) for alias in node.names)


@lru_cache(maxsize=256)
def _parsed(source: Source) -> ast.Module | SyntaxError:
    try:
        return ast.parse(source.text)
    except SyntaxError as error:
        return error
