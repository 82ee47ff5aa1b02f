package io.civilizer.adapters.postgres;

import io.civilizer.core.source.TableSchema;
import java.util.List;

/**
 * A table, and how SQL reads it.
 *
 * @param sqlName quoted, with its schema
 * @param reads for each column, the expression that gives it in our type
 * @param isStored whether it has pages to sample, as a view has not
 * @param isUnicode whether its text is UTF-8, in which bytes compare as code points do
 */
record PostgresTable(
    TableSchema schema, String sqlName, List<String> reads, boolean isStored, boolean isUnicode) {}
