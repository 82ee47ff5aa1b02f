"""asyncpg, which describes each statement first and reads every value in binary."""

import asyncio
from collections.abc import Iterable

import asyncpg
from client_steps import URL, answer


async def fetch(step: str, sql: str, parameters: list[object]) -> Iterable[Iterable[object]]:
    # At its timeout, asyncpg cancels the query.
    timeout = 2 if step == "cancel" else None
    try:
        rows: list[Iterable[object]] = await connection.fetch(sql, *parameters, timeout=timeout)
    except TimeoutError:
        raise TimeoutError("cancelled at the timeout") from None
    return rows


with asyncio.Runner() as runner:
    connection = runner.run(asyncpg.connect(URL))
    answer(lambda step, sql, parameters: runner.run(fetch(step, sql, parameters)))
    runner.run(connection.close())
