"""Values for the public sample, which should look like real data. A column's name says what it holds."""

import re
from collections.abc import Callable
from datetime import timedelta
from functools import cache, lru_cache
from random import Random
from typing import NamedTuple

from faker import Faker
from faker.decode import unidecode

from packcore.engine.schema import Column, Schema, Table
from packcore.materialize.drawing.families import Family, family_of
from packcore.materialize.drawing.vocabulary import vocabularies
from packcore.pack.mistakes import Language

_PEOPLE = (
    r"customer|client|user|employ|\bemp|staff|student|member|person|people|author|player|teacher|doctor|patient|rider"
    r"|manager|contact|driver|guest|reader|seller|buyer|actor|artist|owner|passenger|instructor|account"
    r"|клиент|сотрудник|студент|преподав|читател|автор|врач|пациент|покупател|пользовател"
)
_NAME = r"(name|title|label|название|наименование|имя)$"
_OF_A_PERSON = {
    r"e_?mail|почта": "{login}@example.org",
    r"first_?name|given|\bимя": "{first}",
    r"last_?name|surname|фамилия": "{last}",
    r"login|user_?name|nick|логин": "{login}",
    rf"full_?name$|фио$|({_PEOPLE}).*name$| ({_PEOPLE})\w{{0,3}}$": "{first} {last}",
}
_TEXTS: dict[str, Callable[[Faker], object]] = {
    r"phone|телефон": lambda fake: fake.numerify("555-01##"),
    r"(city|cities|town|город)\w*( \w*name)?$": lambda fake: getattr(fake, "city_name", fake.city)(),
    r"(countr|стран)\w*( name)?$": lambda fake: fake.country(),
    r" (state|region|регион)$|regions? name$": lambda fake: fake.administrative_unit(),
    r"address$|street$|адрес$": lambda fake: fake.street_address(),
    r"(zip|postal|post)_?(code)?$": lambda fake: fake.postcode(),
    r"url$|site$": lambda fake: f"https://{fake.safe_domain_name()}/{fake.slug()}",
    r"colou?r$|цвет$": lambda fake: fake.color_name(),
    r"job(_title)?$|position$|role$|должность$": lambda fake: fake.job(),
    r"isbn$": lambda fake: fake.isbn13(),
    r"code$|sku$|number$|_no$|id$|код$|номер$": lambda fake: fake.bothify("??-###").upper(),
    r"comment$|description$|notes?$|body$|text$|описание$|комментарий$": lambda fake: fake.sentence(5),
    r"(compan|supplier|vendor|publisher|brand|поставщик).*name$|company$": lambda fake: fake.company(),
}
_CATEGORIES = r"(city|town|country|state|region|colou?r|job|position|role|category|genre|class|district|город|страна)$"
_NUMBERS: dict[str, tuple[int, int, int]] = {
    r"salary|income|budget|зарплата|оклад": (30_000, 120_000, 500),
    r"rate$|percent|pct|discount|скидка": (0, 30, 5),
    r"price|cost|amount|total|fee|fare|balance|paid|цена|стоимость|сумма": (5, 400, 1),
    r"year|год": (1995, 2026, 1),
    r"month$|месяц": (1, 13, 1),
    r"(\b|_)age$|возраст": (18, 70, 1),
    r"rating|stars|grade|оценка": (1, 6, 1),
    r"quantity|qty|count|slots|seats|credits|_no$|количество": (1, 10, 1),
    r"zip": (10_000, 99_999, 1),
    r"pages|population|страниц": (90, 900, 1),
    r"id$": (1, 13, 1),
}
_ENDING = r"end|finish|closed|shipped|deliver|return|due|until|_to$|out$|updated|retired|expir|paid|оконч|возврат"


class Usual(NamedTuple):
    values: list[str]
    in_turn: bool = False
    """Whether the first value belongs in the first row, and so on: so ids count up, and an email fits its name."""


def language_of(description: str) -> Language:
    return "ru" if re.search("[а-я]", description) else "en"


def realistic_values(table: Table, column: Column, schema: Schema, language: Language, count: int) -> Usual:
    """Seeded by names alone, so that a change elsewhere in the schema leaves a column's values as they are."""
    name = f"{table.reference.name} {column.name}".lower()
    rng, family, is_key = Random(name), family_of(column), (column.name,) in table.keys
    if family in (Family.DATE, Family.TIMESTAMP) or (family == Family.TEXT and re.search("date$|дата$", name)):
        return Usual(_moments(table, column, schema, count), True)
    if family == Family.TEXT:
        values, in_turn = _texts(table, column, language, count)
        if is_key:  # names must not run out
            values = list(dict.fromkeys([*values, *(f"{value} {2 + n}" for n in range(count) for value in values[:3])]))
        return Usual([value[: column.length].strip() for value in values[: 2 * count]], in_turn or is_key)
    if family == Family.INTEGER and is_key:
        first = schema.now.year - count if re.search("year|год", column.name) else 1
        return Usual([str(first + number) for number in range(2 * count)], True)
    if family in (Family.INTEGER, Family.FRACTION):
        span = next((span for pattern, span in _NUMBERS.items() if re.search(pattern, column.name)), (1, 100, 1))
        cents = ("", ".5", ".99", ".25") if family == Family.FRACTION and span[2] == 1 else ("",)
        return Usual([f"{rng.randrange(*span)}{rng.choice(cents)}" for _ in range(2 * count)])
    return Usual([])


def _texts(table: Table, column: Column, language: Language, count: int) -> Usual:
    name = f"{table.reference.name} {column.name}".lower()
    is_category = bool(re.search(_CATEGORIES, name)) and (column.name,) not in table.keys
    if form := next((form for pattern, form in _OF_A_PERSON.items() if re.search(pattern, name)), None):
        return Usual([form.format(**person) for person in _people(table.key, language, count)], True)
    fake = _faker(language)
    fake.seed_instance(name)
    if make := next((make for pattern, make in _TEXTS.items() if re.search(pattern, name)), None):
        return Usual([str(make(fake)) for _ in range(5 if is_category else count)], not is_category)
    is_name = bool(re.search(_NAME, column.name))
    for about in (column.name, table.reference.name.lower() if is_name else ""):
        for pattern, words in vocabularies(language).items():
            if re.search(pattern, about):
                is_own_name = is_name and bool(re.search(pattern, table.key))
                return Usual(words if is_own_name else words[:5], is_own_name)
    return Usual([fake.word().capitalize() for _ in range(count if is_name else 6)], is_name)


@lru_cache(maxsize=32)
def _people(table: str, language: Language, count: int) -> list[dict[str, str]]:
    fake = _faker(language)
    fake.seed_instance(table)
    women = [(fake.first_name_female(), fake.last_name_female()) for _ in range(count)]
    men = [(fake.first_name_male(), fake.last_name_male()) for _ in range(count)]
    return [
        {"first": first, "last": last, "login": re.sub("[^a-z.]", "", unidecode(f"{first}.{last}").lower())}
        for first, last in Random(table).sample(women + men, 2 * count)
    ]


def _moments(table: Table, column: Column, schema: Schema, count: int) -> list[str]:
    """What ends comes after what starts, and the rows that others refer to are older than those."""
    is_parent = any(link.parent == table.key != key for key, t in schema.tables.items() for link in t.foreign_keys)
    is_ending = bool(re.search(_ENDING, column.name))
    is_root = is_parent and all(link.parent == table.key for link in table.foreign_keys)
    days = (
        (18 * 365, 60 * 365) if re.search("birth|born|dob|рожд", column.name) else (400, 1500) if is_root else (30, 400)
    )
    starts, lengths = Random(table.key), Random(column.name)
    noon = schema.now.replace(hour=12, minute=0, second=0, microsecond=0, tzinfo=None)
    moments = [
        noon
        - timedelta(days=starts.randrange(*days), minutes=starts.randrange(-480, 240, 15))
        + timedelta(days=lengths.randrange(1, 25) if is_ending else 0, minutes=lengths.randrange(0, 90, 5))
        for _ in range(2 * count)
    ]
    return [str(moment if family_of(column) == Family.TIMESTAMP else moment.date()) for moment in moments]


@cache
def _faker(language: Language) -> Faker:
    return Faker("ru_RU" if language == "ru" else "en_US")
