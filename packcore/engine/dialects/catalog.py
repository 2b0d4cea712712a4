"""The functions that are known to translate faithfully, read from each dialect's `functions.txt`.

A line gives one form: `left(text, int) -> text = left($1, $2)`. It may start with `aggregate` or `window`. The first
form whose parameters take the arguments is used. `text...` is one or more. The result `same` is the first argument's
type, and `last` the last one's. In place of DuckDB's SQL, `?` says that the form is valid but not translated here,
and `!` that it is invalid.

`names.txt` lists the dialect's other functions, which tells a gap of ours from a student's slip.
"""

import re
from dataclasses import dataclass
from functools import cached_property
from importlib.resources import files
from typing import NamedTuple

_FORM = re.compile(r"(?:(aggregate|window) )?([^\s(]+)\((.*?)\) -> (\S+) = (.+)")


class CallForm(NamedTuple):
    role: str | None
    parameters: tuple[str, ...]
    result: str
    template: str

    def parameters_for(self, count: int) -> tuple[str, ...] | None:
        if self.parameters and self.parameters[-1].endswith("...") and count >= len(self.parameters):
            *fixed, repeated = self.parameters
            return (*fixed, *[repeated.removesuffix("...")] * (count - len(fixed)))
        return self.parameters if count == len(self.parameters) else None


@dataclass(frozen=True)
class Catalog:
    package: str

    @cached_property
    def forms(self) -> dict[str, list[CallForm]]:
        forms: dict[str, list[CallForm]] = {}
        for line in self._lines("functions.txt"):
            match = _FORM.fullmatch(line)
            if match is None:
                raise ValueError(f"{self.package}: not a form: {line}")
            role, names, parameters, result, template = match.groups()
            form = CallForm(role, tuple(filter(None, parameters.split(", "))), result, template)
            for name in names.split("|"):
                forms.setdefault(name, []).append(form)
        return forms

    def knows(self, name: str) -> bool:
        """Whether the real server may have a function of this name."""
        return name in self.forms or name in self._other_names or name.startswith(self._prefixes)

    @cached_property
    def _other_names(self) -> set[str]:
        return {name for line in self._lines("names.txt") for name in line.split()}

    @cached_property
    def _prefixes(self) -> tuple[str, ...]:
        return tuple(name[:-1] for name in self._other_names if name.endswith("*"))

    def _lines(self, file: str) -> list[str]:
        lines = files(self.package).joinpath(file).read_text(encoding="utf-8").splitlines()
        return [line for line in lines if line and not line.startswith("#")]
