"""Cases that nobody would think of writing: every function on every type, and good answers with one slip in them."""

import re
from random import Random

from packcore.engine.dialects import mysql, postgres, sqlite

_RULES = {rules.name: rules for rules in (mysql.RULES, postgres.RULES, sqlite.RULES)}
_OPERATORS = ("+", "-", "*", "/", "%", "||", "=", "<", "LIKE")
_CONSTANTS = ("2", "-2", "0", "1.50", "id - 3", "salary / 7.0", "'a'", "'3'", "''", "'2020-03-01'", "'1 day'", "NULL")
_TYPES = {
    "postgres": "int bigint numeric numeric(8,1) real float8 text char(4) boolean date timestamp time interval",
    "mysql": "signed decimal(8,1) double char date datetime",
    "sqlite": "integer real numeric text",
}
_UNREPEATABLE = re.compile(r"now|rand|uuid|cur|local|utc_|sysdate|_timestamp$|any_value|age$|bitwise|grouping|\W")
_TOKEN = re.compile(r"""'(?:[^']|'')*'|"[^"]*"|`[^`]*`|[\w.]+|::|[<>!|~=*&@]+|\S""")


def calls(base, count, seed):
    """On the columns of the table `emp` of a fixture file."""
    rules, random = _RULES[base.dialect], Random(seed)
    columns = [column.identifier.name for column in base.schema.tables["emp"].stored]
    values, shapes = [*columns, *_CONSTANTS], [f"({{}}) {operator} ({{}})" for operator in _OPERATORS] * 6
    shapes += [f"CAST({{}} AS {type})" for type in _TYPES[base.dialect].split()] * 2
    shapes += ["coalesce({}, {})", "nullif({}, {})", "CASE WHEN id > 2 THEN {} ELSE {} END", "{} IN ({}, {})"] * 4
    for name in sorted({*rules.catalog.forms, *rules.functions}):
        forms = rules.catalog.forms.get(name, ())
        for width in sorted({len(form.parameters) for form in forms} or {1, 2, 3}) * (not _UNREPEATABLE.search(name)):
            shapes.append(f"{name}({', '.join(['{}'] * width)}){' OVER (ORDER BY id)' * bool(forms and forms[0].role)}")
    for shape in random.choices(shapes, k=count):
        expression = shape.format(*random.choices(values, k=shape.count("{}")))
        yield base._replace(sql=f"SELECT id, {expression} FROM emp", family="calls")


def slips(cases, count, seed):
    """A word is dropped, doubled, swapped with the next, or replaced by another from the same answer."""
    random, queries = Random(seed), [case for case in cases if case.is_query and ";" not in case.sql]
    for case in random.choices(queries, k=count):
        words = _TOKEN.findall(case.sql)
        place = random.randrange(len(words) - 1)
        one, other = words[place : place + 2]
        words[place : place + 2] = random.choice(
            [[other], [one, one, other], [other, one], *[[random.choice(words), other]] * 3]
        )
        yield case._replace(sql=" ".join(words).replace(" (", "("), family="slips")
