"""Takes Superset through its own API: superset_trial.py URL FOLDER.

FOLDER has the files that the server at URL serves, from which the right answers are worked out.
Each step prints a line: "ok" or "failed", a tab, and what it tried.
"""

import csv
import datetime as dt
import json
import os
import secrets
import sys
import traceback
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

COMPOSED = "compose('customers.city, orders.amount, orders.placed_on')"
TIME_GRAINS: dict[str, Callable[[dt.date], dt.date]] = {
    "P1D": lambda day: day,
    "P1W": lambda day: day - dt.timedelta(days=day.weekday()),
    "P1M": lambda day: day.replace(day=1),
    "P3M": lambda day: day.replace(month=(day.month - 1) // 3 * 3 + 1, day=1),
    "P1Y": lambda day: day.replace(month=1, day=1),
}
TOTAL = {
    "expressionType": "SIMPLE",
    "column": {"column_name": "amount"},
    "aggregate": "SUM",
    "label": "Total",
}


def expect(actual: object, expected: object) -> None:
    if actual != expected:
        raise AssertionError(f"Expected {expected!r}, and got {actual!r}")


def start_superset(home: Path, password: str) -> Any:
    """A client of a new Superset, whose only user is admin."""
    home.mkdir()
    settings = {
        "SECRET_KEY": secrets.token_hex(32),
        "WTF_CSRF_ENABLED": False,
        "TALISMAN_ENABLED": False,
        "RATELIMIT_ENABLED": False,
        "LOG_LEVEL": "CRITICAL",
        "SQLALCHEMY_DATABASE_URI": f"sqlite:///{home}/superset.db",
    }
    config = home / "superset_config.py"
    config.write_text("".join(f"{name} = {value!r}\n" for name, value in settings.items()))
    os.environ.update(SUPERSET_HOME=str(home), SUPERSET_CONFIG_PATH=str(config))

    # Superset reads those two variables as it is imported.
    from superset import appbuilder, db, security_manager
    from superset.app import create_app

    app = create_app()
    with app.app_context():
        db.create_all()
        appbuilder.add_permissions(update_perms=True)
        security_manager.sync_role_definitions()
        role = security_manager.find_role("Admin")
        security_manager.add_user("admin", "A", "Admin", "admin@example.com", role, password)
    return app.test_client()


class Trial:
    def __init__(self, url: str, folder: Path) -> None:
        self.url = url
        self.password = secrets.token_hex(8)
        self.client = start_superset(folder / "superset", self.password)
        self.headers: dict[str, str] = {}
        self.ids: dict[str, int] = {}
        with open(folder / "crm/customers.csv", encoding="utf-8") as customers:
            cities = {row["customer_id"]: row["city"] for row in csv.DictReader(customers)}
        with open(folder / "shop/orders.csv", encoding="utf-8") as orders:
            self.sales = [
                (
                    cities[row["customer_id"]],
                    dt.date.fromisoformat(row["placed_on"]),
                    int(row["amount"]),
                )
                for row in csv.DictReader(orders)
            ]

    def send(self, path: str, body: object = None) -> Any:
        method = "GET" if body is None else "POST"
        return self.client.open(f"/api/v1/{path}", method=method, json=body, headers=self.headers)

    def ask(self, path: str, body: object = None) -> Any:
        response = self.send(path, body)
        if response.status_code not in (200, 201):
            raise AssertionError(f"{path} gave {response.status_code}: {response.text}")
        return response.json

    def about(self, path: str) -> Any:
        return self.ask(f"database/{self.ids['database']}/{path}")

    def lab(self, sql: str) -> dict[str, object]:
        return {"database_id": self.ids["database"], "schema": "shop", "sql": sql}

    def add_dataset(self, name: str, **more: str) -> dict[str, str]:
        """Gives the types of its columns."""
        body = {"database": self.ids["database"], "schema": "shop", "table_name": name, **more}
        self.ids[name] = self.ask("dataset/", body)["id"]
        columns = self.ask(f"dataset/{self.ids[name]}")["result"]["columns"]
        return {column["column_name"]: column["type"] for column in columns}

    def context(self, dataset: str, **query: object) -> dict[str, object]:
        return {"datasource": {"id": self.ids[dataset], "type": "table"}, "queries": [query]}

    def over_time(self, dataset: str, grain: str, *filters: object) -> dict[str, object]:
        axis = {
            "columnType": "BASE_AXIS",
            "expressionType": "SQL",
            "label": "placed_on",
            "sqlExpression": "placed_on",
            "timeGrain": grain,
        }
        return self.context(dataset, columns=[axis], metrics=[TOTAL], filters=filters)

    def totals(self, key: Callable[[str, dt.date], object]) -> dict[object, int]:
        """The sales by key, without those whose key is None."""
        sums: Counter[object] = Counter()
        for city, day, amount in self.sales:
            sums[key(city, day)] += amount
        return {group: total for group, total in sums.items() if group is not None}

    def logs_in(self) -> None:
        login = {"username": "admin", "password": self.password, "provider": "db"}
        self.headers["Authorization"] = (
            "Bearer " + self.ask("security/login", login)["access_token"]
        )
        expect(self.ask("database/")["count"], 0)

    def tests_the_connection(self) -> None:
        expect(self.ask("database/test_connection/", {"sqlalchemy_uri": self.url})["message"], "OK")

    def adds_the_database(self) -> None:
        added = self.ask("database/", {"database_name": "Civilizer", "sqlalchemy_uri": self.url})
        self.ids["database"] = added["id"]
        expect(self.about("catalogs/")["result"], ["civilizer"])

    def lists_schemas_tables_and_views(self) -> None:
        expect({"crm", "shop", "workspace"} - set(self.about("schemas/")["result"]), set())
        for schema, only in ("shop", ("orders", "table")), ("workspace", ("cities", "view")):
            tables = self.about(f"tables/?q=(schema_name:{schema})")["result"]
            expect([(table["value"], table["type"]) for table in tables], [only])

    def reads_columns_and_the_discovered_foreign_key(self) -> None:
        table = self.about("table_metadata/?name=orders&schema=shop")
        expect(
            {column["name"]: column["type"] for column in table["columns"]},
            {
                "order_id": "BIGINT",
                "customer_id": "BIGINT",
                "amount": "BIGINT",
                "placed_on": "DATE",
            },
        )
        # Superset 4.1 drops every database's primary key, as it makes JSON of it.
        expect(
            [
                (key["column_names"], key["referred_schema"], key["referred_table"])
                for key in table["foreignKeys"]
            ],
            [(["customer_id"], "crm", "customers")],
        )
        expect(len(self.ask("sqllab/execute/", self.lab(table["selectStar"]))["data"]), 100)

    def runs_compose_in_sql_lab(self) -> None:
        sql = f"SELECT city, sum(amount) AS total FROM {COMPOSED} GROUP BY city"
        rows = self.ask("sqllab/execute/", self.lab(sql))["data"]
        expect({row["city"]: row["total"] for row in rows}, self.totals(lambda city, _: city))

    def shows_an_error_and_goes_on(self) -> None:
        errors = self.send("sqllab/execute/", self.lab("SELECT * FROM nowhere")).json["errors"]
        expect("Unknown table nowhere" in errors[0]["message"] or errors, True)
        rows = self.ask("sqllab/execute/", self.lab("SELECT count(*) AS n FROM orders"))["data"]
        expect(rows, [{"n": len(self.sales)}])

    def makes_a_dataset_of_a_table(self) -> None:
        expect(self.add_dataset("orders")["placed_on"], "DATE")

    def makes_a_dataset_of_compose(self) -> None:
        expect(
            self.add_dataset("sales", sql=f"SELECT * FROM {COMPOSED}"),
            {"city": "STRING", "amount": "LONGINTEGER", "placed_on": "DATE"},
        )

    def offers_a_filters_values(self) -> None:
        values = self.ask(f"datasource/table/{self.ids['sales']}/column/city/values/")["result"]
        expect(sorted(values), sorted({city for city, _, _ in self.sales}))

    def sums_a_table_by_day_week_month_quarter_and_year(self) -> None:
        for grain, start in TIME_GRAINS.items():
            expected: Counter[dt.date] = Counter()
            for _, day, amount in self.sales:
                expected[start(day)] += amount
            expect(by_day(self.ask("chart/data", self.over_time("orders", grain))), dict(expected))

    def saves_a_filtered_chart_of_compose_and_reads_its_data(self) -> None:
        cities = ["Kiel", "L'Aquila"]
        context = self.over_time(
            "sales",
            "P1M",
            {"col": "city", "op": "IN", "val": cities},
            {"col": "placed_on", "op": "TEMPORAL_RANGE", "val": "2024-02-10 : 2024-09-01"},
        )
        chart = {
            "slice_name": "Sales by month",
            "viz_type": "echarts_timeseries_line",
            "datasource_id": self.ids["sales"],
            "datasource_type": "table",
            "params": "{}",
            "query_context": json.dumps(context),
        }
        expect(
            by_day(self.ask(f"chart/{self.ask('chart/', chart)['id']}/data/")),
            self.totals(
                lambda city, day: (
                    day.replace(day=1)
                    if city in cities and dt.date(2024, 2, 10) <= day < dt.date(2024, 9, 1)
                    else None
                )
            ),
        )

    def limits_a_chart_to_its_largest_series(self) -> None:
        context = self.context(
            "sales",
            columns=["placed_on", "city"],
            metrics=[TOTAL],
            series_columns=["city"],
            series_limit=1,
        )
        by_city = self.totals(lambda city, _: city)
        largest = max(by_city, key=lambda city: by_city[city])
        expect(
            by_day(self.ask("chart/data", context)),
            self.totals(lambda city, day: day if city == largest else None),
        )


def by_day(answer: Any) -> dict[dt.date, int]:
    """A chart's totals, whose times are milliseconds since 1970."""
    return {
        dt.date(1970, 1, 1) + dt.timedelta(milliseconds=row["placed_on"]): row["Total"]
        for row in answer["result"][0]["data"]
    }


def main() -> None:
    trial = Trial(sys.argv[1], Path(sys.argv[2]))
    for step in (
        trial.logs_in,
        trial.tests_the_connection,
        trial.adds_the_database,
        trial.lists_schemas_tables_and_views,
        trial.reads_columns_and_the_discovered_foreign_key,
        trial.runs_compose_in_sql_lab,
        trial.shows_an_error_and_goes_on,
        trial.makes_a_dataset_of_a_table,
        trial.makes_a_dataset_of_compose,
        trial.offers_a_filters_values,
        trial.sums_a_table_by_day_week_month_quarter_and_year,
        trial.saves_a_filtered_chart_of_compose_and_reads_its_data,
        trial.limits_a_chart_to_its_largest_series,
    ):
        outcome = "ok"
        try:
            step()
        except Exception:
            traceback.print_exc()
            outcome = "failed"
        print(outcome, step.__name__.replace("_", " "), sep="\t", flush=True)


if __name__ == "__main__":
    main()
