"""asyncpg, which describes each statement first and reads every value in binary."""

import asyncio
from collections.abc import Iterable

import asyncpg
from client_steps import URL, answer


async def open_pool() -> asyncpg.Pool:
    """It resets its one connection after each step."""
    return await asyncpg.create_pool(URL, min_size=1, max_size=1)


async def fetch(step: str, sql: str, parameters: list[object]) -> Iterable[Iterable[object]]:
    rows: list[Iterable[object]]
    if step == "rows":
        async with pool.acquire() as connection, connection.transaction():
            cursor = await connection.cursor(sql)
            await cursor.forward(1)
            rows = await cursor.fetch(10)
        return rows
    try:
        # At its timeout asyncpg sends a cancel, and its next query waits until that has worked.
        rows = await pool.fetch(sql, *parameters, timeout=2 if step == "cancel" else None)
    except TimeoutError:
        raise TimeoutError("cancelled at the timeout") from None
    return rows


with asyncio.Runner() as runner:
    pool = runner.run(open_pool())
    answer(lambda step, sql, parameters: runner.run(fetch(step, sql, parameters)))
    runner.run(pool.close())
