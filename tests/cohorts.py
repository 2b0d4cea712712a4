"""A made-up class of any size, whose answers and mistakes are model-written, and what Moodle hands out for it."""

import io
from datetime import datetime, timedelta
from itertools import product
from random import Random
from typing import NamedTuple
from zipfile import ZipFile

from tests.platforms import MOODLE, participant, table

DUMP = r"""--
-- PostgreSQL database dump
--
SET client_encoding = 'UTF8';
SELECT pg_catalog.set_config('search_path', '', false);

CREATE TABLE public.customers (
    id integer NOT NULL,
    name character varying(40) NOT NULL,
    city character varying(30)
);
ALTER TABLE public.customers OWNER TO teacher;

CREATE TABLE public.orders (
    id integer NOT NULL,
    customer_id integer NOT NULL,
    total numeric(8,2) NOT NULL
);

COPY public.customers (id, name, city) FROM stdin;
1	Acme	Oslo
2	Globex	Bergen
3	Initech	\N
4	Hooli	Oslo
\.

COPY public.orders (id, customer_id, total) FROM stdin;
1	1	250.00
2	1	40.50
3	2	99.90
4	3	120.00
5	4	15.00
6	2	610.00
\.

ALTER TABLE ONLY public.customers ADD CONSTRAINT customers_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.orders ADD CONSTRAINT orders_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.orders
    ADD CONSTRAINT orders_customer_id_fkey FOREIGN KEY (customer_id) REFERENCES public.customers(id);
GRANT SELECT ON TABLE public.orders TO students;
"""
AT_LEAST = "SELECT id FROM orders WHERE total >= 100"
_COUNTS = "SELECT c.id, count({}) FROM customers c {} JOIN orders o ON o.customer_id = c.id GROUP BY c.id"
ANSWER_SHEET = f"""-- 1. The ids of the orders of 100 or more.
SELECT id FROM orders WHERE total > 100;

-- 2. Each customer's id, and how many orders they have made.
{_COUNTS.format("o.id", "LEFT")};

-- 3. The names of the customers who are not known to be in Oslo.
SELECT name FROM customers WHERE city IS NULL OR city <> 'Oslo';
"""
"""Its first reference is wrong, on the boundary."""

ANSWERS = {
    "t1": {
        "right": (AT_LEAST, "select o.id from orders o where not o.total < 100"),
        "boundary": ("SELECT id FROM orders WHERE total > 100",),
        "wrong": ("SELECT id FROM orders WHERE totl >= 100",),
    },
    "t2": {
        "right": (_COUNTS.format("o.total", "LEFT OUTER"), _COUNTS.format("o.id", "LEFT")),
        "wrong": (_COUNTS.format("*", "LEFT"), _COUNTS.format("*", ""), _COUNTS.format("o.id", "INNER")),
    },
    "t3": {
        "right": ("SELECT name FROM customers WHERE city IS DISTINCT FROM 'Oslo'",),
        "wrong": ("SELECT name FROM customers WHERE city <> 'Oslo'", "SELECT name FROM customers WHERE city = NULL"),
    },
}
DEADLINE = datetime(2027, 1, 31, 23, 59)
_FIRST = ("Ada", "Björn", "Chen", "Dara", "Émile", "Farid", "Grace", "Иван", "Мария", "Noor")
_SYLLABLES = ("ba", "den", "ko", "li", "mar", "no", "ras", "vin")


class Student(NamedTuple):
    number: int
    login: str
    name: str
    submitted: datetime | None
    kinds: dict[str, str]
    """By task, a key of `ANSWERS`."""
    texts: dict[str, str]


def cohort(size):
    """Some hand in nothing, some skip a task, and some are a day late. The first two are namesakes."""
    random = Random(size)
    names = [f"{first} {''.join(last).title()}" for last in product(_SYLLABLES, repeat=3) for first in _FIRST]
    names = random.sample(names, size)
    names[1] = names[0]
    students = []
    for number, name in enumerate(names):
        tasks = [] if number % 25 == 24 else [task for task in ANSWERS if task == "t1" or random.random() < 0.95]
        kinds = {task: random.choice(["right", *ANSWERS[task]]) for task in tasks}
        texts = {task: random.choice(ANSWERS[task][kind]) for task, kind in kinds.items()}
        submitted = DEADLINE + timedelta(hours=9 if number % 20 == 7 else -random.randrange(1, 99))
        students.append(Student(7000 + number, f"s{number:04}", name, submitted if tasks else None, kinds, texts))
    return students


def roster(students):
    return table([("Student", "Name", "Email"), *((one.login, one.name, _email(one)) for one in students)], ";")


def worksheet(students):
    times = {one.login: f"{one.submitted:%A, %d %B %Y, %I:%M %p}" if one.submitted else "-" for one in students}
    rows = (
        participant(one.number, one.name, _email(one), most="30.00", submitted=times[one.login]) for one in students
    )
    return table([MOODLE, *rows])


def submissions(students):
    """Saved in the ways that students save."""
    data = io.BytesIO()
    with ZipFile(data, "w") as archive:
        for one in students:
            folder = f"{one.name}_{one.number}_assignsubmission_file"
            if one.number % 3 == 0 and one.texts:
                whole = "".join(f"-- Task {task[1:]}\n{text};\n\n" for task, text in one.texts.items())
                archive.writestr(f"{folder}/homework.sql", whole)
                continue
            name, encoding = [("Задание {}.sql", "utf-16"), ("T{}.SQL", "utf-8-sig")][one.number % 2]
            for task, text in one.texts.items():
                archive.writestr(f"{folder}/{name.format(task[1:])}", f"{text};\r\n".encode(encoding))
    return data.getvalue()


def _email(student):
    return f"{student.login}@example.org"
