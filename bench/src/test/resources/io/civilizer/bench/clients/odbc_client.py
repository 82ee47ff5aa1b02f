"""psqlODBC's Unicode driver through pyodbc. It lists the catalog with ODBC's own functions."""

import sys
import threading
from collections.abc import Iterable

import pyodbc
from client_steps import HOST, PORT, answer

connection = pyodbc.connect(
    f"Driver={sys.prefix}/lib/psqlodbcw.so;Server={HOST};Port={PORT};Database=civilizer;"
    "UID=bench;BoolsAsChar=0",
    autocommit=True,
)


def ask(step: str, sql: str, parameters: list[object]) -> Iterable[Iterable[object]]:
    cursor = connection.cursor()
    match step:
        case "schemas":
            schemas = cursor.tables(catalog="", schema="%", table="")
            return [[row[1]] for row in schemas if row[1] in ("crm", "files", "stock")]
        case "tables":
            return [[row.table_name] for row in cursor.tables(schema="files")]
        case "columns":
            return [[row.column_name] for row in cursor.columns(schema="files", table="orders")]
        case "primary key":
            return [[row.column_name] for row in cursor.primaryKeys("orders", schema="files")]
        case "foreign key":
            keys = cursor.foreignKeys(foreignTable="orders", foreignSchema="files")
            return [[key.fkcolumn_name, key.pktable_schem, key.pktable_name] for key in keys]
        case "unique key":
            indexes = cursor.statistics("parts", schema="stock", unique=True)
            return [[row.column_name] for row in indexes if row.index_name != "parts_pkey"]
        case "cancel":
            threading.Timer(2, cursor.cancel).start()
    cursor.execute(sql.replace("$1", "?"), *parameters)
    return list(cursor) if cursor.description else []


answer(ask)
