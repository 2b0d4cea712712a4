"""Makes psycopg give values in the form that DuckDB gives them."""

import re
from datetime import timedelta

import psycopg
from psycopg.abc import Buffer
from psycopg.adapt import Loader
from psycopg.types.string import TextLoader

_DAYS = {"year": 360, "mon": 30, "day": 1}


class _Span(Loader):
    """psycopg takes a year for 365 days. PostgreSQL itself compares intervals as if it had 360, and so does DuckDB."""

    def load(self, data: Buffer) -> timedelta:
        text = bytes(data).decode()
        span = timedelta(
            sum(int(count) * _DAYS[unit] for count, unit in re.findall(r"([-+]?\d+) (year|mon|day)", text))
        )
        for sign, hours, minutes, seconds in re.findall(r"(-?)(\d+):(\d+):([\d.]+)", text):
            span += int(f"{sign}1") * timedelta(hours=int(hours), minutes=int(minutes), seconds=float(seconds))
        return span


def adapt(connection: psycopg.Connection) -> None:
    connection.adapters.register_loader("interval", _Span)
    for type in ("json", "jsonb"):
        connection.adapters.register_loader(type, TextLoader)
