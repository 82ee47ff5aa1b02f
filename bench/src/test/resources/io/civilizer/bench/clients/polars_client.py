"""polars through ConnectorX, which wraps each query in COPY (...) TO STDOUT WITH BINARY."""

import polars as pl
from client_steps import URL, answer

answer(lambda step, sql, parameters: pl.read_database_uri(sql, URL).rows())
