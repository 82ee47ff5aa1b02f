package io.civilizer.duckdb;

import static java.util.stream.Collectors.joining;

import io.civilizer.core.name.Identifiers;
import io.civilizer.core.source.Fragment;
import io.civilizer.core.source.ParquetColumn;
import io.civilizer.core.source.ParquetType;
import io.civilizer.core.type.Column;
import io.civilizer.core.type.ColumnType;
import io.civilizer.core.type.Values;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/** The query that scans Parquet files. */
final class DuckDbParquet {
  static final List<String> MACROS =
      List.of(
          // Rounds down, also before 1970. The engine takes the two extremes for infinity. It skips
          // row groups by this form, and not if a CASE tells the extremes apart first.
          "whole_micros(x) AS coalesce(make_timestamp(CASE WHEN epoch_ns(x) >= 0 THEN epoch_ns(x)"
              + " // 1000 ELSE (epoch_ns(x) + 1) // 1000 - 1 END), CASE WHEN CAST(x AS VARCHAR) ="
              + " 'infinity' THEN TIMESTAMP '2262-04-11 23:47:16.854775' WHEN x IS NOT NULL THEN"
              + " TIMESTAMP '1677-09-21 00:12:43.145224' END)",
          // JSON has no NaN and no infinity, so they are text, as in an export.
          "float_json(x) AS CASE WHEN isfinite(x) THEN CAST(CAST(x AS VARCHAR) AS JSON) WHEN"
              + " isnan(x) THEN to_json('NaN') ELSE to_json(float_digits(x)) END");

  /** A lambda's parameter. */
  private static final String ITEM = "\"$item\"";

  private DuckDbParquet() {}

  static String select(Fragment.Parquet parquet, List<Column> columns) {
    return parquet.runs().stream()
        .map(run -> select(parquet, run, columns))
        .collect(joining(" UNION ALL "));
  }

  private static String select(
      Fragment.Parquet parquet, Fragment.Parquet.Run run, List<Column> columns) {
    return "(SELECT "
        + (columns.isEmpty()
            ? "1"
            : IntStream.range(0, columns.size())
                .mapToObj(
                    index ->
                        DuckDbDialect.cast(
                            cell(run.columns().get(index)), columns.get(index).type()))
                .collect(joining(", ")))
        + run.files().stream()
            .map(file -> DuckDbDialect.string(Fragment.Parquet.literalGlob(file)))
            .collect(joining(", ", " FROM read_parquet([", "]"))
        // A file's minimum and maximum leave out NaN, which sorts after every number.
        + ", can_have_nan = true"
        // Unless it is asked for, a filter on the position under a LIMIT fails in the optimizer.
        + (run.columns().stream()
                .anyMatch(
                    column ->
                        column instanceof ParquetColumn.RowNumber number
                            && number.followsPosition())
            ? ", file_row_number = true"
            : "")
        + (parquet.partitioned()
            ? ", hive_partitioning = true, hive_types_autocast = false)"
            : ", hive_partitioning = false)")
        + (parquet.fraction() < 1
            ? " USING SAMPLE "
                + Values.text(BigDecimal.valueOf(100 * parquet.fraction()))
                + " PERCENT (bernoulli, 1)"
            : "")
        + ")";
  }

  private static String cell(ParquetColumn column) {
    if (column instanceof ParquetColumn.Stored stored) {
      String value = Identifiers.quote(stored.path().get(0));
      for (String name : stored.path().subList(1, stored.path().size())) {
        value = field(value, name);
      }
      return stored.type() instanceof ParquetType.ListOf list
          ? each(value, list.element(), DuckDbParquet::single)
          : single(value, stored.type());
    }
    if (column instanceof ParquetColumn.RowNumber number) {
      // No filter passes a window, and one thread computes it.
      return number.followsPosition()
          ? Fragment.Parquet.POSITION + " + " + (number.rowsBefore() + 1)
          : "row_number() OVER () + " + number.rowsBefore();
    }
    return "NULL";
  }

  /** One value of ours: what is nested becomes JSON text. */
  private static String single(String value, ParquetType type) {
    if (type instanceof ParquetType.Plain) {
      return value;
    } else if (type instanceof ParquetType.Nanoseconds nanoseconds) {
      return nanoseconds.type().equals(ColumnType.TIME)
          ? "CAST(make_timestamp(epoch_ns(" + value + ") // 1000) AS TIME)"
          : "whole_micros(" + value + ")";
    }
    return type instanceof ParquetType.Untyped
        ? "NULL"
        : "CASE WHEN "
            + value
            + " IS NOT NULL THEN CAST(to_json("
            + forJson(value, type)
            + ") AS VARCHAR) END";
  }

  /** The value with each of its parts in a type that {@code to_json} spells as we do. */
  private static String forJson(String value, ParquetType type) {
    if (type instanceof ParquetType.ListOf list) {
      return each(value, list.element(), DuckDbParquet::forJson);
    } else if (type instanceof ParquetType.Struct struct) {
      return struct.fields().stream()
          .map(
              field ->
                  DuckDbDialect.string(field.name())
                      + ": "
                      + forJson(field(value, field.name()), field.type()))
          .collect(joining(", ", "CASE WHEN " + value + " IS NOT NULL THEN {", "} END"));
    } else if (type instanceof ParquetType.MapOf map) {
      return "map("
          + each("map_keys(" + value + ")", map.key(), DuckDbParquet::key)
          + ", "
          + each("map_values(" + value + ")", map.value(), DuckDbParquet::forJson)
          + ")";
    } else if (type instanceof ParquetType.Variant) {
      return "CAST(" + value + " AS JSON)";
    }
    ColumnType ours = type.columnType();
    return ours.isApproximate()
        ? "float_json(" + value + ")"
        : ours.isNumber() || ours.equals(ColumnType.BOOLEAN)
            ? value
            : key(single(value, type), new ParquetType.Plain(ours));
  }

  /** As text. Nanoseconds stay, since without them two keys of a map might be one. */
  private static String key(String value, ParquetType type) {
    return type instanceof ParquetType.Plain plain
        ? DuckDbCasts.asText(
            DuckDbDialect.cast(value, plain.type()),
            plain.type().isTimestamp() ? ColumnType.TIMESTAMP : plain.type())
        : DuckDbDialect.cast(value, ColumnType.TEXT);
  }

  private static String each(
      String list, ParquetType element, BiFunction<String, ParquetType, String> change) {
    // An inner lambda may reuse the name: it needs the outer item only for its own list.
    String changed = change.apply(ITEM, element);
    return changed.equals(ITEM)
        ? list
        : "list_transform(" + list + ", lambda " + ITEM + ": " + changed + ")";
  }

  private static String field(String struct, String name) {
    return "struct_extract(" + struct + ", " + DuckDbDialect.string(name) + ")";
  }
}
