"""psycopg, SQLAlchemy and pandas as clients of the server that PythonClientsTest starts."""

import datetime as dt
import os
import threading
import unittest
import uuid
from decimal import Decimal

import pandas as pd
import psycopg
import sqlalchemy as sa

URL = os.environ["CIVILIZER_URL"]
COMPOSED = "SELECT count(*) AS n FROM compose('customers.city, orders.amount') WHERE city = "
ENDLESS = (
    "SELECT count(*) FROM generate_series(1, 1000000) a(i), generate_series(1, 1000000) b(j)"
    " WHERE (i + j) % 7 = 9"
)
VALUES: dict[str, object] = {
    "true": True,
    "CAST(-2 AS SMALLINT)": -2,
    "CAST(3 AS INTEGER)": 3,
    "CAST(9007199254740993 AS BIGINT)": 9007199254740993,
    "CAST(-12.50 AS DECIMAL(10, 2))": Decimal("-12.50"),
    "CAST(1.5 AS REAL)": 1.5,
    "CAST(0.1 AS DOUBLE PRECISION)": 0.1,
    "'Zoë''s'": "Zoë's",
    "X'00FF'": b"\x00\xff",
    "DATE '2024-02-29'": dt.date(2024, 2, 29),
    "TIME '13:14:15.5'": dt.time(13, 14, 15, 500000),
    "TIMESTAMP '2024-02-29 13:14:15'": dt.datetime(2024, 2, 29, 13, 14, 15),
    "'2024-02-29 13:00:00+02'::timestamptz": dt.datetime(2024, 2, 29, 11, tzinfo=dt.UTC),
    "'1 day 02:00:00'::interval": dt.timedelta(days=1, hours=2),
    f"'{uuid.UUID(int=7)}'::uuid": uuid.UUID(int=7),
    "'{\"a\": [1]}'::jsonb": {"a": [1]},
    "ARRAY[1, NULL, 3]": [1, None, 3],
    "CAST(NULL AS INTEGER)": None,
}


class Psycopg(unittest.TestCase):
    def setUp(self) -> None:
        self.connection = self.enterContext(psycopg.connect(URL))

    def test_reads_every_type_as_text_and_in_binary(self) -> None:
        for binary in (False, True):
            row = self.connection.execute("SELECT " + ", ".join(VALUES), binary=binary).fetchone()
            self.assertEqual(row, tuple(VALUES.values()))

    def test_lists_schemas_tables_and_columns(self) -> None:
        columns = self.connection.execute(
            "SELECT table_schema, table_name, column_name FROM information_schema.columns"
            " WHERE table_schema = %s ORDER BY ordinal_position",
            ["crm"],
        )
        self.assertEqual(
            columns.fetchall(),
            [("crm", "customers", name) for name in ("customer_id", "city", "note")],
        )

    def test_lists_keys(self) -> None:
        keys = self.connection.execute(
            "SELECT pg_get_constraintdef(oid) FROM pg_constraint"
            " WHERE conrelid = %s::regclass ORDER BY contype",
            ["files.orders"],
        )
        self.assertEqual(
            keys.fetchall(),
            [
                ("FOREIGN KEY (customer_id) REFERENCES crm.customers(customer_id)",),
                ("PRIMARY KEY (order_id)",),
            ],
        )

    def test_composes_with_a_parameter(self) -> None:
        self.assertEqual(self.connection.execute(COMPOSED + "%s", ["Kiel"]).fetchone(), (150,))

    def test_calls_a_procedure(self) -> None:
        self.assertEqual(self.connection.execute("CALL refresh_index()").statusmessage, "CALL")

    def test_calls_a_procedure_with_parameters(self) -> None:
        self.connection.execute(
            "CALL add_check(%s, %s, name => %s, tolerance => %s)",
            ["files.orders", "amount >= 0", "it's paid", 0.25],
        )
        stored = self.connection.execute("SELECT name, tolerance FROM linkage.checks").fetchall()
        self.connection.execute("CALL undo()")
        self.assertEqual(stored, [("it's paid", 0.25)])

    def test_survives_an_error(self) -> None:
        with self.assertRaisesRegex(psycopg.errors.UndefinedTable, "nowhere"):
            self.connection.execute("SELECT * FROM nowhere")
        self.connection.rollback()
        self.assertEqual(self.connection.execute("SELECT 1").fetchone(), (1,))

    def test_survives_a_cancel(self) -> None:
        ended = threading.Event()

        def cancel() -> None:
            # A cancel that arrives before the query does nothing.
            while not ended.wait(0.2):
                self.connection.cancel()

        canceller = threading.Thread(target=cancel)
        canceller.start()
        try:
            with self.assertRaises(psycopg.errors.QueryCanceled):
                self.connection.execute(ENDLESS)
        finally:
            ended.set()
            canceller.join()
        self.connection.rollback()
        self.assertEqual(self.connection.execute("SELECT 1").fetchone(), (1,))


class SqlAlchemy(unittest.TestCase):
    def setUp(self) -> None:
        self.engine = sa.create_engine(URL.replace("postgresql:", "postgresql+psycopg:"))
        self.addCleanup(self.engine.dispose)

    def test_lists_schemas_tables_and_views(self) -> None:
        inspector = sa.inspect(self.engine)
        self.assertLessEqual({"crm", "files", "workspace"}, set(inspector.get_schema_names()))
        self.assertEqual(inspector.get_table_names("crm"), ["customers"])
        self.assertEqual(sorted(inspector.get_table_names()), ["customers", "orders", "parts"])
        self.assertEqual(inspector.get_view_names("workspace"), ["totals"])
        self.assertIn("AS total", inspector.get_view_definition("totals", "workspace"))
        self.assertFalse(inspector.has_table("nowhere", "crm"))

    def test_reflects_columns_comments_and_discovered_keys(self) -> None:
        metadata = sa.MetaData()
        metadata.reflect(self.engine, schema="files")
        orders, customers = metadata.tables["files.orders"], metadata.tables["crm.customers"]
        self.assertEqual(
            [(column.name, str(column.type)) for column in orders.columns],
            [("order_id", "TEXT"), ("customer_id", "TEXT"), ("amount", "BIGINT")],
        )
        self.assertEqual(list(orders.primary_key), [orders.c.order_id])
        self.assertRegex(orders.comment or "", "^600 rows")
        self.assertRegex(customers.c.city.comment or "", "^2 distinct values, from Bonn to Kiel")
        # The join has no condition but the key that the index found.
        joined = sa.select(sa.func.count()).select_from(orders.join(customers))
        with self.engine.connect() as connection:
            self.assertEqual(connection.scalar(joined.where(customers.c.city == "Kiel")), 150)

    def test_reflects_a_unique_key(self) -> None:
        inspector = sa.inspect(self.engine)
        keys = inspector.get_unique_constraints("parts", "stock")
        self.assertEqual([key["column_names"] for key in keys], [["maker", "Code"]])
        indexes = inspector.get_indexes("parts", "stock")
        self.assertEqual([index["column_names"] for index in indexes], [["maker", "Code"]])

    def test_reads_every_type_and_calls_a_procedure_after_an_error(self) -> None:
        with self.engine.connect() as connection:
            with self.assertRaisesRegex(sa.exc.ProgrammingError, "nowhere"):
                connection.exec_driver_sql("SELECT * FROM nowhere")
            connection.rollback()
            row = connection.exec_driver_sql("SELECT " + ", ".join(VALUES)).one()
            self.assertEqual(tuple(row), tuple(VALUES.values()))
            connection.execute(sa.text("CALL add_check('orders', :rule)"), {"rule": "amount < 10"})
            connection.commit()
            checks = connection.scalars(sa.text("SELECT check_text FROM linkage.checks"))
            self.assertEqual(checks.all(), ["amount < 10"])

    def test_pandas_reads_a_table_and_a_query(self) -> None:
        orders = pd.read_sql_table("orders", self.engine, schema="files")
        self.assertEqual((len(orders), orders["amount"].sum()), (600, 2700))
        counted = pd.read_sql(sa.text(COMPOSED + ":city"), self.engine, params={"city": "Bonn"})
        self.assertEqual(counted["n"].tolist(), [450])


if __name__ == "__main__":
    unittest.main()
