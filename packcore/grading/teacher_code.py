"""Runs the teacher's Python from the very bytes that were hashed, whatever happens to its files meanwhile."""

import sys
import traceback
from collections.abc import Iterable, Sequence
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType

from packcore.files import Source
from packcore.grading.course import CHECKERS_FOLDER


def execute(source: Source, module: ModuleType) -> ModuleType:
    module.__file__ = source.path.as_posix()
    sys.modules[module.__name__] = module  # dataclasses look their module up
    exec(compile(source.text, module.__file__, "exec"), vars(module))
    return module


def import_checkers(name: str, sources: Iterable[Source]) -> ModuleType:
    """One module of the package `checkers`, which holds these sources and no others."""
    for loaded in [loaded for loaded in sys.modules if loaded.partition(".")[0] == CHECKERS_FOLDER]:
        del sys.modules[loaded]
    sys.meta_path[:] = [_Package(sources), *(finder for finder in sys.meta_path if not isinstance(finder, _Package))]
    return import_module(f"{CHECKERS_FOLDER}.{name}")


def located(error: BaseException, sources: Iterable[Source]) -> str:
    """An exception on one line, after the last place in the teacher's files that it passed through."""
    files = [source.path.as_posix() for source in sources]
    places = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
    if isinstance(error, SyntaxError):
        places.append((error.filename or "", error.lineno))
    place = next((f"{file}: line {line}" for file, line in reversed(places) if file in files), files[0])
    return f"{place}: {type(error).__name__}: {' '.join(str(error).split())[:300].rstrip('.')}."


class _Package:
    def __init__(self, sources: Iterable[Source]) -> None:
        self._sources = {f"{CHECKERS_FOLDER}.{s.path.stem}".removesuffix(".__init__"): s for s in sources}

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        if name != CHECKERS_FOLDER and name not in self._sources:
            return None
        return ModuleSpec(name, self, is_package=name == CHECKERS_FOLDER)  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        if source := self._sources.get(module.__name__):
            execute(source, module)
