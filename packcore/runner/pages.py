"""Fills the templates. In HTML every value is escaped, and in Markdown every value goes through `text` or `fenced`."""

import re
from functools import cache, partial
from urllib.parse import quote

from jinja2 import Environment, PackageLoader, select_autoescape

from packcore.checks.wording import say
from packcore.grading.deadlines import submitted_at
from packcore.pack.mistakes import Language
from packcore.pack.theme import css_variables
from packcore.runner.diagram import diagram_of
from packcore.runner.outline import demands_of, facts_of

DIALECTS = {"duckdb": "DuckDB", "postgres": "PostgreSQL", "mysql": "MySQL", "sqlite": "SQLite"}
STANDINGS = {
    "none": "Not submitted",
    "pending": "Being checked",
    "passed": "Solved",
    "failed": "Not right yet",
    "error": "It does not run",
    "limit": "Over a limit",
    "missing": "Submitted too late",
    "unsupported": "Left for your teacher",
    "internal": "Could not be checked",
    "advice": "Advice",
}


def render(template: str, language: Language, **values: object) -> str:
    return _environment(language).get_template(f"{template}.jinja").render(values)


def url(*parts: str) -> str:
    return "/packs/" + "/".join(map(quote, parts))


def markdown_text(value: object) -> str:
    r"""
    >>> print(markdown_text("<b>a|b</b> *c*"))
    \<b\>a\|b\</b\> \*c\*
    """
    return re.sub(r"([\\`*_\[\]<>|#&~$])", r"\\\1", str(value))


def fenced(code: str, language: str = "sql") -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    return f"{fence}{language}\n{code.strip()}\n{fence}"


@cache
def _environment(language: Language) -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=select_autoescape(["html.jinja"]),
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )
    functions = (css_variables, demands_of, diagram_of, facts_of, submitted_at, url)
    environment.globals |= {function.__name__: function for function in functions}
    environment.globals |= {"t": partial(say, language), "language": language}
    environment.globals |= {"dialects": DIALECTS, "verdicts": STANDINGS}
    environment.filters |= {"text": markdown_text, "fenced": fenced}
    return environment
