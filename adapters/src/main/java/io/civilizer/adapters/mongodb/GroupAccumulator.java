package io.civilizer.adapters.mongodb;

import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.type.ColumnType;
import io.civilizer.core.type.Quotients;
import io.civilizer.core.type.Values;
import java.math.BigDecimal;
import java.math.RoundingMode;
import org.apache.calcite.sql.SqlKind;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.BsonNull;
import org.bson.BsonString;
import org.bson.BsonValue;
import org.jspecify.annotations.Nullable;

/**
 * An aggregate function of one column of a scan.
 *
 * @param column {@link #ROWS} for a count of the rows
 * @param type of the result
 */
record GroupAccumulator(SqlKind kind, int column, ColumnType type) {
  static final int ROWS = -1;

  /**
   * The function over a part of a group.
   *
   * @param count of the values that are not NULL; kept only where the function needs it
   * @param value their sum, least or greatest
   */
  record Part(long count, @Nullable Object value) {
    static final Part NONE = new Part(0, null);
  }

  /** Whether the server computes it exactly. A sum of doubles depends on how it is added up. */
  static boolean isExact(SqlKind kind, ColumnType argument) {
    return switch (kind) {
      case COUNT, MIN, MAX -> true;
      case SUM -> argument.isNumber() && !argument.isApproximate();
      case AVG -> isExact(SqlKind.SUM, argument) && !Quotients.refusesTinyMean(argument.scale());
      default -> false;
    };
  }

  /** Adds the accumulators of a $group stage, whose names end in {@code id}. */
  void accumulate(BsonDocument group, int id, ScanQuery scan) {
    if (column == ROWS) {
      return;
    }
    BsonValue value = StrayDocuments.value(scan.field(column));
    if (isExtreme()) {
      group.put("v" + id, new BsonDocument(kind == SqlKind.MIN ? "$min" : "$max", value));
      return;
    }
    BsonValue isAbsent = StrayDocuments.call("$lte", value, BsonNull.VALUE);
    group.put(
        "n" + id,
        new BsonDocument(
            "$sum", StrayDocuments.call("$cond", isAbsent, new BsonInt32(0), new BsonInt32(1))));
    if (kind != SqlKind.COUNT) {
      // Sum as Decimal128, because MongoDB turns a sum of integers into a double when it overflows.
      BsonDocument exact =
          new BsonDocument("input", value)
              .append("to", new BsonString("decimal"))
              .append("onError", BsonNull.VALUE);
      group.put("v" + id, new BsonDocument("$sum", new BsonDocument("$convert", exact)));
    }
  }

  /** The part that the server computed, for a group of so many rows. */
  Part ofGroup(BsonDocument group, int id, long rows, ScanQuery scan) {
    if (column == ROWS) {
      return new Part(rows, null);
    }
    BsonValue value = group.get("v" + id, BsonNull.VALUE);
    if (isExtreme()) {
      return new Part(0, GroupQuery.read(value, scan.field(column)));
    }
    long count = group.getNumber("n" + id).longValue();
    return new Part(count, count == 0 || value.isNull() ? null : BsonValues.decimal(value));
  }

  /** The part of a row that occurs so many times. */
  Part ofRow(Object[] row, long times) {
    if (column == ROWS) {
      return new Part(times, null);
    }
    Object value = row[column];
    if (value == null) {
      return Part.NONE;
    } else if (isExtreme() || kind == SqlKind.COUNT) {
      return new Part(times, isExtreme() ? value : null);
    }
    BigDecimal number =
        value instanceof Long whole ? BigDecimal.valueOf(whole) : (BigDecimal) value;
    return new Part(times, number.multiply(BigDecimal.valueOf(times)));
  }

  Part merge(Part a, Part b) {
    long count = a.count() + b.count();
    Object left = a.value();
    Object right = b.value();
    if (left == null || right == null) {
      return new Part(count, left == null ? right : left);
    } else if (isExtreme()) {
      return new Part(
          count, (BsonValues.compare(left, right) < 0) == (kind == SqlKind.MIN) ? left : right);
    }
    return new Part(count, ((BigDecimal) left).add((BigDecimal) right));
  }

  @Nullable Object result(Part part, ScanQuery scan) {
    Object value = part.value();
    if (kind == SqlKind.COUNT) {
      return part.count();
    } else if (value == null || isExtreme()) {
      return value;
    }
    BigDecimal sum = (BigDecimal) value;
    BigDecimal fitted =
        Values.fit(
            kind == SqlKind.AVG
                ? sum.divide(BigDecimal.valueOf(part.count()), type.scale(), RoundingMode.HALF_UP)
                : sum,
            type);
    if (fitted == null) {
      throw new CivilizerException(
          SqlState.OUT_OF_RANGE,
          "Cannot add up "
              + scan.table().schema().name().column(scan.field(column).column().name())
              + ": the sum is out of range for "
              + type
              + ". Cast the column to DOUBLE.");
    }
    return fitted;
  }

  private boolean isExtreme() {
    return kind == SqlKind.MIN || kind == SqlKind.MAX;
  }
}
