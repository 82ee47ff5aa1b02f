package io.civilizer.adapters.jdbc;

import io.civilizer.core.source.TableSchema;
import java.util.List;

/** A table, with its columns in the types that were settled for them. */
record JdbcTable(TableSchema schema, String sqlName, List<JdbcColumn> columns) {}
