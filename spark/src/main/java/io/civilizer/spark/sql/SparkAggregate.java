package io.civilizer.spark.sql;

import io.civilizer.core.function.AggregateFunction;
import io.civilizer.core.sql.Dialect;
import io.civilizer.core.type.CalciteTypes;
import io.civilizer.core.type.ColumnType;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;

/**
 * An aggregate or window function that Spark is tested to compute as PostgreSQL does.
 *
 * @param suffix its FILTER or OVER clause
 */
record SparkAggregate(Dialect.Aggregation call, String suffix) {

  /** The digits that a double is sure to keep. */
  private static final int DOUBLE_DIGITS = 15;

  String sql() {
    String name = call.name();
    if (suffix.contains(" OVER ") && (call.distinct() || suffix.contains(" EXCLUDE "))) {
      throw SparkDialect.refuse("the window function " + name + " with DISTINCT or EXCLUDE");
    }
    if (suffix.contains(" OVER ")
        && (suffix.startsWith(" FILTER ") || suffix.contains(" GROUPS "))) {
      throw SparkDialect.refuse("the window function " + name + " with FILTER or GROUPS");
    }
    AggregateFunction function =
        call.declared().orElseThrow(() -> SparkDialect.refuse("the function " + name));
    String all = String.join(", ", call.arguments());
    String sql =
        switch (function) {
          case COUNT -> apply("count", all.isEmpty() ? "*" : all);
          case SUM -> sum();
          case SUM0 -> "coalesce(" + sum() + ", 0)";
          // Spark's own would round the mean of decimals to four more places.
          case AVG ->
              SqlTypeUtil.isInterval(call.type())
                  ? SparkDurations.scaled(sum(), "/", "nullif(" + apply("count", all) + ", 0)")
                  : mean();
          case ANY_VALUE -> apply("any_value", all + ", TRUE");
          case CORR ->
              "("
                  + apply("regr_sxy", all)
                  + " / nullif(sqrt("
                  + apply("regr_sxx", all)
                  + ") * sqrt("
                  + apply("regr_syy", all)
                  + "), 0))";
          case GROUPING ->
              call.arguments().stream()
                  .map(key -> "bigint(grouping(" + key + "))")
                  .reduce((high, low) -> "(2 * " + high + " + " + low + ")")
                  .orElseThrow();
          case PERCENTILE_CONT, PERCENTILE_DISC -> percentile(function);
          case REGR_SLOPE,
              REGR_INTERCEPT,
              REGR_R2,
              REGR_AVGX,
              REGR_AVGY,
              REGR_SXX,
              REGR_SYY,
              REGR_SXY,
              REGR_COUNT,
              MEDIAN,
              MODE,
              ARG_MAX,
              ARG_MIN,
              BIT_AND,
              BIT_OR,
              BIT_XOR,
              COUNT_ROWS,
              RANDOM_DRAW ->
              throw SparkDialect.refuse("the function " + name.replace("$", ""));
          case ARRAY_AGG -> SparkFunctions.fill("IF(size($1) > 0, $1, NULL)", collected());
          case STRING_AGG ->
              SparkFunctions.fill(
                  "IF(size(array_compact($1)) > 0, array_join($1, coalesce($2, '')), NULL)",
                  collected(),
                  separator(name));
          case MIN, MAX, BOOL_AND, BOOL_OR, EVERY, COVAR_POP, COVAR_SAMP -> sameName(function);
          case STDDEV, STDDEV_POP, STDDEV_SAMP, VARIANCE, VAR_POP, VAR_SAMP -> sameName(function);
          case ROW_NUMBER, RANK, DENSE_RANK, PERCENT_RANK, CUME_DIST, NTILE -> sameName(function);
          case LAG, LEAD, FIRST_VALUE, LAST_VALUE, NTH_VALUE -> sameName(function);
        };
    return SqlTypeUtil.isNumeric(call.type())
        ? SparkDialect.cast(sql, CalciteTypes.fromCalcite(call.type()))
        : sql;
  }

  private String sameName(AggregateFunction function) {
    return apply(function.sqlName().toLowerCase(Locale.ROOT), String.join(", ", call.arguments()));
  }

  private String apply(String function, String arguments) {
    return function
        + "("
        + (call.distinct() ? "DISTINCT " : "")
        + arguments
        + ")"
        + (call.ignoresNulls() ? " IGNORE NULLS" : "")
        + suffix;
  }

  /** Spark's sum has the 64 bits of its operand, or ten more digits than a decimal. */
  private String sum() {
    String value = call.arguments().get(0);
    RelDataType type = call.argumentTypes().get(0);
    if (CalciteTypes.isTime(type)) {
      return apply("sum", SparkDurations.ofTime(value));
    }
    return apply(
        "sum",
        type.getSqlTypeName() == SqlTypeName.BIGINT
            ? SparkDialect.cast(value, ColumnType.decimal(28, 0))
            : value);
  }

  private String mean() {
    String count = apply("count", call.arguments().get(0));
    return SqlTypeUtil.isDecimal(call.type())
        ? SparkQuotients.mean(
            sum(),
            call.argumentTypes().get(0).getScale(),
            "nullif(" + count + ", 0)",
            call.type().getScale())
        : "(double(" + sum() + ") / " + count + ")";
  }

  /** Spark computes it in doubles. */
  private String percentile(AggregateFunction function) {
    RelDataType type = call.type();
    if (!SqlTypeUtil.isNumeric(type)
        || (SqlTypeUtil.isExactNumeric(type) && type.getPrecision() > DOUBLE_DIGITS)) {
      throw SparkDialect.refuse(
          "the function " + call.name() + " that gives " + type.getSqlTypeName());
    } else if (call.distinct() || suffix.contains(" OVER ")) {
      throw SparkDialect.refuse("the function " + call.name() + " with DISTINCT or OVER");
    }
    return function.sqlName().toLowerCase(Locale.ROOT)
        + "("
        + call.arguments().get(1)
        + ") WITHIN GROUP (ORDER BY "
        + SparkDialect.cast(call.arguments().get(0), CalciteTypes.fromCalcite(type))
        + (call.order().stream().anyMatch(Dialect.SortKey::descending) ? " DESC)" : ")")
        + suffix;
  }

  private String separator(String name) {
    String separator = call.arguments().size() == 1 ? "','" : call.arguments().get(1);
    if (separator.matches("t\\d+\\.c\\d+")) {
      throw SparkDialect.refuse(name + " with a separator that is no constant");
    }
    return separator;
  }

  /** Within a struct a NULL is kept, and the sort keys stay with their value. */
  private String collected() {
    StringBuilder order = new StringBuilder();
    List<String> members = new ArrayList<>(List.of("'v', " + call.arguments().get(0)));
    // PostgreSQL finds distinct values by sorting them, and collects them in that order.
    List<Dialect.SortKey> keys =
        call.distinct() && call.order().isEmpty()
            ? List.of(new Dialect.SortKey(call.arguments().get(0), false, false))
            : call.order();
    for (Dialect.SortKey key : keys) {
      String member = "k" + members.size();
      members.add("'" + member + "', " + key.sql());
      int nulls = key.nullsFirst() ? -1 : 1;
      int less = key.descending() ? 1 : -1;
      order.append(
          (" WHEN a.@ IS NULL AND b.@ IS NOT NULL THEN "
                  + nulls
                  + " WHEN a.@ IS NOT NULL AND b.@ IS NULL THEN "
                  + -nulls
                  + " WHEN a.@ < b.@ THEN "
                  + less
                  + " WHEN a.@ > b.@ THEN "
                  + -less)
              .replace("@", member));
    }
    String list = apply("collect_list", "named_struct(" + String.join(", ", members) + ")");
    return "transform("
        + (order.isEmpty()
            ? list
            : "array_sort(" + list + ", (a, b) -> CASE" + order + " ELSE 0 END)")
        + ", item -> item.v)";
  }
}
