package io.civilizer.duckdb;

import io.civilizer.core.sql.Dialect;
import io.civilizer.core.time.TimeRoutine;
import io.civilizer.core.type.CalciteTypes;
import io.civilizer.core.type.ColumnType;
import io.civilizer.core.type.Quotients;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.type.SqlTypeUtil;

/**
 * The aggregates that are put together from several of the engine's.
 *
 * @param suffix the FILTER or OVER clause
 */
record DuckDbStatistics(Dialect.Aggregation call, String suffix) {

  /** The engine's own mean of exact numbers is a double. */
  String exactMean() {
    return DuckDbQuotients.mean(
        apply("sum", value()), type().getScale(), apply("count", value()), call.type().getScale());
  }

  /** Where x does not vary, the engine gives NaN and PostgreSQL NULL. */
  String ofLine(String function) {
    String both = String.join(", ", call.arguments());
    return "(CASE WHEN "
        + apply("regr_sxx", both)
        + " <> 0 THEN "
        + apply(function, both)
        + " END)";
  }

  String pairCount() {
    return apply(
        "count", "CASE WHEN " + call.arguments().get(1) + " IS NOT NULL THEN " + value() + " END");
  }

  String rowCount() {
    return apply("count", "row(" + String.join(", ", call.arguments()) + ")");
  }

  /** Of values that are equally frequent, the engine takes the first that it meets. */
  String mode() {
    return apply("mode", value() + " ORDER BY " + value() + (descends() ? " DESC" : ""));
  }

  /** The engine would interpolate in doubles, and cut the result to the scale of the values. */
  String median() {
    if (!SqlTypeUtil.isExactNumeric(type())) {
      return interpolated("0.5", false);
    }
    String wide =
        DuckDbDialect.cast(
            value(), ColumnType.decimal(ColumnType.MAX_PRECISION, type().getScale()));
    String both =
        "("
            + apply("quantile_disc", wide + ", 0.5")
            + " - "
            + apply("quantile_disc", "-" + wide + ", 0.5")
            + ")";
    return type().getScale() < Quotients.SCALE
        ? "(" + both + " * 0.5)"
        : DuckDbQuotients.mean(both, type().getScale(), "2", type().getScale());
  }

  String continuousPercentile() {
    return interpolated(fractions(), SqlTypeUtil.isArray(call.type()));
  }

  String discretePercentile() {
    return percentile("disc", value(), fractions());
  }

  private String interpolated(String fractions, boolean areSeveral) {
    if (!SqlTypeUtil.isInterval(type())) {
      return percentile(
          "cont",
          SqlTypeUtil.isNumeric(type()) || SqlTypeUtil.isNull(type())
              ? DuckDbCasts.cast(value(), type(), CalciteTypes.toCalcite(ColumnType.DOUBLE))
              : value(),
          fractions);
    }
    // The engine does not interpolate intervals.
    String sorted =
        "list_sort(list_filter("
            + apply("list", value())
            + ", lambda one: one IS NOT NULL)"
            + (descends() ? ", 'DESC')" : ")");
    String place = "(share * (len(sorted) - 1))";
    String below = "sorted[CAST(floor(" + place + ") AS BIGINT) + 1]";
    String step = "(sorted[CAST(ceil(" + place + ") AS BIGINT) + 1] - " + below + ")";
    return "list_transform(["
        + sorted
        + "], lambda sorted: CASE WHEN len(sorted) > 0 THEN list_transform("
        + (areSeveral ? fractions : "[" + fractions + "]")
        + ", lambda share: "
        + below
        + " + "
        + DuckDbTimeRoutines.call(
            TimeRoutine.MULTIPLY, step, "(" + place + " - floor(" + place + "))")
        + ") END)[1]"
        + (areSeveral ? "" : "[1]");
  }

  private String percentile(String kind, String value, String fractions) {
    return descends()
        ? "percentile_"
            + kind
            + "("
            + fractions
            + ") WITHIN GROUP (ORDER BY "
            + value
            + " DESC)"
            + suffix
        : apply("quantile_" + kind, value + ", " + fractions);
  }

  private String fractions() {
    return DuckDbDialect.cast(
        call.arguments().get(1),
        SqlTypeUtil.isArray(call.argumentTypes().get(1))
            ? ColumnType.arrayOf(ColumnType.DOUBLE)
            : ColumnType.DOUBLE);
  }

  private boolean descends() {
    return !call.order().isEmpty() && call.order().get(0).descending();
  }

  private String apply(String function, String arguments) {
    return function + "(" + (call.distinct() ? "DISTINCT " : "") + arguments + ")" + suffix;
  }

  private String value() {
    return call.arguments().get(0);
  }

  private RelDataType type() {
    return call.argumentTypes().get(0);
  }
}
