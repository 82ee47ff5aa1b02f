"""What the Python clients share. ClientsBench describes the arguments and the output."""

from __future__ import annotations

import datetime as dt
import sys
from collections.abc import Callable, Iterable
from pathlib import Path

HOST, PORT, QUESTIONS = sys.argv[1:]
URL = f"postgresql://bench@{HOST}:{PORT}/civilizer"


def text(value: object) -> str:
    if value is None:
        return "NULL"
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, bytes):
        return value.hex()
    if isinstance(value, dt.datetime):
        return str(value.replace(tzinfo=None) - (value.utcoffset() or dt.timedelta()))
    if isinstance(value, dt.timedelta):
        return f"{value.days} day {(dt.datetime.min + value).time()}"
    if isinstance(value, list):
        return "{" + ",".join(map(text, value)) + "}"
    return str(value)


def answer(ask: Callable[[str, str, list[object]], Iterable[Iterable[object]]]) -> None:
    """Prints the rows that `ask` gives for each step, its SQL and its parameters."""
    for line in Path(QUESTIONS).read_text(encoding="utf-8").splitlines():
        step, sql, *typed = line.split("\t")
        parameters: list[object] = [int(each) if each.isdigit() else each for each in typed]
        try:
            result = ";".join(",".join(map(text, row)) for row in ask(step, sql, parameters))
        except KeyboardInterrupt:
            raise
        except BaseException as error:  # A panic in Rust is no Exception.
            result = "failed: " + " ".join(str(error).split())
        print(step, result, sep="\t", flush=True)
