"""Values for the public sample, which should look like real data. A column's name says what it holds."""

import re
from collections.abc import Callable
from datetime import datetime, timedelta
from random import Random

from faker import Faker

from packcore.engine.schema import Column, Table
from packcore.materialize.families import Family, family_of

_HOW_MANY = 60
_PEOPLE = r"customer|client|user|employ|^emp|staff|student|member|person|people|author|player|teacher|doctor|patient"
_PEOPLE += r"|manager|contact|driver|guest|reader|клиент|сотрудник|студент|преподав|читател|автор|врач|пациент"

_Maker = Callable[[Faker], object]
_TEXTS: dict[str, _Maker] = {
    r"e_?mail|почта": lambda fake: fake.safe_email(),
    r"phone|телефон": lambda fake: fake.numerify("555-01##"),
    r"first_?name|given|\bимя": lambda fake: fake.first_name(),
    r"last_?name|surname|фамилия": lambda fake: fake.last_name(),
    r"login|user_?name|nick|логин": lambda fake: fake.user_name(),
    r"(city|town|город)\w*( \w*name\w*)?$": lambda fake: (
        fake.city_name() if hasattr(fake, "city_name") else fake.city()
    ),
    r"(country|страна)\w*( name)?$": lambda fake: fake.country(),
    r" (state|region|регион)$": lambda fake: fake.administrative_unit(),
    r"address$|street$|адрес$": lambda fake: fake.street_address(),
    r"(zip|postal|post)_?(code)?$": lambda fake: fake.postcode(),
    r"url$|site$": lambda fake: f"https://{fake.safe_domain_name()}/{fake.slug()}",
    r"colou?r$|цвет$": lambda fake: fake.color_name(),
    r"job$|position$|role$|должность$": lambda fake: fake.job(),
    r"status$|статус$": lambda fake: fake.random_element(["new", "active", "closed"]),
    r"code$|sku$|isbn$|код$": lambda fake: fake.bothify("??-###").upper(),
    r"date$|дата$": lambda fake: fake.date_between_dates(datetime(2023, 1, 1), datetime(2025, 12, 31)),
    r"comment$|description$|note$|body$|text$|описание$|комментарий$": lambda fake: fake.sentence(5),
    rf"full_?name$|фио$|({_PEOPLE}).*name$| ({_PEOPLE})\w{{0,3}}$": lambda fake: fake.name(),
    r"(company|supplier|vendor|publisher|brand|поставщик).*name$|company$": lambda fake: fake.company(),
    r"title$|название$": lambda fake: " ".join(fake.words(2)).capitalize(),
}
_CATEGORIES = r"(city|town|country|state|region|colou?r|job|position|role|type|kind|category|genre|class|город|страна)$"
_NUMBERS: dict[str, tuple[int, int, int]] = {
    r"salary|income|budget|зарплата|оклад": (30_000, 120_000, 500),
    r"price|cost|amount|total|fee|balance|paid|цена|стоимость|сумма": (5, 400, 1),
    r"year|год": (1995, 2026, 1),
    r"(\b|_)age$|возраст": (18, 70, 1),
    r"rating|stars|grade|оценка": (1, 6, 1),
    r"quantity|qty|count|slots|seats|количество": (1, 10, 1),
    r"id$": (1, 13, 1),
}


def faker_for(description: str) -> Faker:
    return Faker("ru_RU" if re.search("[а-я]", description) else "en_US")


def realistic_values(table: Table, column: Column, now: datetime, fake: Faker) -> list[str]:
    """Seeded by the column's name alone, so that a change elsewhere in the schema leaves its values as they are."""
    name = f"{table.reference.name} {column.name}".lower()
    rng = Random(name)
    match family := family_of(column):
        case Family.TEXT:
            fake.seed_instance(name)
            make = next((make for pattern, make in _TEXTS.items() if re.search(pattern, name)), _word)
            is_category = re.search(_CATEGORIES, name) and (column.name,) not in table.keys
            return [str(make(fake))[: column.length].strip() for _ in range(5 if is_category else _HOW_MANY)]
        case Family.INTEGER if (column.name,) in table.keys and not re.search("year|год", column.name):
            return [str(number) for number in range(1, _HOW_MANY)]
        case Family.INTEGER | Family.FRACTION:
            span = next((span for pattern, span in _NUMBERS.items() if re.search(pattern, column.name)), (1, 100, 1))
            cents = ("", ".5", ".99", ".25") if family == Family.FRACTION else ("",)
            return [f"{rng.randrange(*span)}{rng.choice(cents)}" for _ in range(_HOW_MANY)]
        case Family.DATE | Family.TIMESTAMP:
            days = (18 * 365, 60 * 365) if re.search("birth|born|dob|рожд", column.name) else (1, 500)
            noon = now.replace(hour=12, minute=0, second=0, microsecond=0, tzinfo=None)
            ago = (timedelta(days=rng.randrange(*days), minutes=rng.randrange(-480, 240, 15)) for _ in range(_HOW_MANY))
            return [str(noon - distance) for distance in ago]
    return []


def _word(fake: Faker) -> str:
    return fake.word().capitalize()
