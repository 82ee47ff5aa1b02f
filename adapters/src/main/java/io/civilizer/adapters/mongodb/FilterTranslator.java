package io.civilizer.adapters.mongodb;

import static java.util.stream.Collectors.toSet;

import com.google.common.base.Suppliers;
import com.google.common.base.Utf8;
import io.civilizer.core.source.ColumnComparison;
import io.civilizer.core.source.KeyFilter;
import io.civilizer.core.sql.InList;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.bson.BsonArray;
import org.bson.BsonDocument;
import org.bson.BsonNull;
import org.bson.BsonObjectId;
import org.bson.BsonRegularExpression;
import org.bson.BsonString;
import org.bson.BsonValue;
import org.bson.types.ObjectId;
import org.jspecify.annotations.Nullable;

/** Translates SQL conditions on a table, or declines. */
final class FilterTranslator {
  /** Longer lists are cut short in a plan. */
  private static final int SHOWN_VALUES = 10;

  /**
   * Up to this many join keys are always sent, however small the collection, since they cost next
   * to nothing.
   */
  private static final int FEW_KEYS = 1_000;

  /** To look up one key costs the server about as much as to scan this many documents. */
  private static final int DOCUMENTS_PER_KEY = 6;

  /** Leaves room for several lists in a command, which holds 16 MB. */
  private static final long LIST_BYTES = 4_000_000;

  private static final int BYTES_PER_ELEMENT = 16;

  private final MongoTable table;

  FilterTranslator(MongoTable table) {
    this.table = table;
  }

  /** Empty if any of the conditions cannot be pushed. */
  Optional<MongoFilter> allOf(List<RexNode> conditions) {
    return combine(conditions, true, false).map(this::shortestListFirst);
  }

  private MongoFilter shortestListFirst(MongoFilter whole) {
    return whole.listed().entrySet().stream()
        .filter(list -> whole.columns().size() > 1 && list.getValue().size() <= FEW_KEYS)
        .min(Comparator.comparingInt(list -> list.getValue().size()))
        .flatMap(list -> among(list.getKey(), list.getValue(), true))
        .map(whole::after)
        .orElse(whole);
  }

  /** The condition that holds where the expression is true or, if negated, false. */
  private Optional<MongoFilter> of(RexNode node, boolean negated) {
    if (node instanceof RexInputRef column) {
      return among(column.getIndex(), List.of(!negated), true);
    }
    List<RexNode> operands = node instanceof RexCall call ? call.getOperands() : List.of();
    if (node.isA(SqlKind.AND) || node.isA(SqlKind.OR)) {
      return combine(operands, node.isA(SqlKind.AND) != negated, negated);
    } else if (node instanceof RexCall call && call.getOperator() instanceof InList list) {
      // Decline an IN over several columns: the server would test its rows one by one for each
      // document.
      return operands.size() == 1
          ? combine(list.alternatives(operands), negated, negated)
          : Optional.empty();
    } else if (node.isA(SqlKind.NOT)) {
      return of(operands.get(0), !negated);
    } else if (!operands.isEmpty() && operands.get(0) instanceof RexInputRef column) {
      Optional<List<Object>> keys = KeyFilter.keysOf(node);
      if (keys.isPresent()) {
        return negated ? Optional.empty() : joinKeys(column.getIndex(), keys.get());
      } else if (node.isA(SqlKind.IS_NULL) || node.isA(SqlKind.IS_NOT_NULL)) {
        return nullTest(column.getIndex(), node.isA(SqlKind.IS_NULL) != negated);
      } else if (node.isA(SqlKind.LIKE)) {
        return LikePattern.regex((RexCall) node)
            .flatMap(regex -> like(column.getIndex(), regex, !negated));
      }
    }
    return comparison(node, negated).flatMap(this::compare);
  }

  private Optional<MongoFilter> combine(List<RexNode> nodes, boolean all, boolean negated) {
    // IN arrives as equalities under OR, and NOT IN as their negations under AND.
    SqlKind listed = all ? SqlKind.NOT_EQUALS : SqlKind.EQUALS;
    Map<Integer, List<Object>> lists = new LinkedHashMap<>();
    List<Optional<MongoFilter>> parts = new ArrayList<>();
    for (RexNode node : nodes) {
      ColumnComparison item = comparison(node, negated).orElse(null);
      if (item != null && item.kind() == listed) {
        lists.computeIfAbsent(item.column(), column -> new ArrayList<>()).add(item.value());
      } else {
        parts.add(of(node, negated));
      }
    }
    lists.forEach(
        (column, values) ->
            parts.add(fits(values) ? among(column, values, !all) : Optional.empty()));
    if (parts.contains(Optional.<MongoFilter>empty())) {
      return Optional.empty();
    }
    return Optional.of(
        parts.isEmpty()
            ? MongoFilter.ALWAYS
            : MongoFilter.combine(parts.stream().map(Optional::orElseThrow).toList(), all));
  }

  private static Optional<ColumnComparison> comparison(RexNode node, boolean negated) {
    if (node instanceof RexCall not && not.isA(SqlKind.NOT)) {
      return comparison(not.getOperands().get(0), !negated);
    }
    return ColumnComparison.of(node)
        .map(
            it ->
                negated
                    ? new ColumnComparison(it.column(), it.kind().negateNullSafe(), it.value())
                    : it);
  }

  private Optional<MongoFilter> joinKeys(int column, List<Object> keys) {
    boolean pays =
        keys.size() <= Math.max(FEW_KEYS, table.schema().estimatedRows() / DOCUMENTS_PER_KEY);
    return pays && fits(keys) ? among(column, keys, true) : Optional.of(MongoFilter.ALWAYS);
  }

  private static boolean fits(List<Object> values) {
    long bytes = (long) BYTES_PER_ELEMENT * values.size();
    if (!values.isEmpty() && values.get(0) instanceof String) {
      for (Object value : values) {
        bytes += Utf8.encodedLength((String) value);
      }
    }
    return bytes <= LIST_BYTES;
  }

  private Optional<MongoFilter> nullTest(int column, boolean isNull) {
    BsonDocument operators = new BsonDocument(isNull ? "$eq" : "$ne", BsonNull.VALUE);
    return guard(column)
        .map(
            guard ->
                MongoFilter.on(
                    column,
                    guard.withObjectIds(),
                    rendering -> operators,
                    value -> (value == null) == isNull));
  }

  private Optional<MongoFilter> like(int column, String regex, boolean wanted) {
    BsonValue pattern = new BsonRegularExpression(regex, "s");
    BsonDocument operators =
        wanted
            ? new BsonDocument("$regex", new BsonString(regex))
                .append("$options", new BsonString("s"))
            : new BsonDocument("$not", pattern).append("$ne", BsonNull.VALUE);
    Pattern compiled = Pattern.compile(regex, Pattern.DOTALL);
    return guard(column)
        .filter(guard -> guard.field().column().type().isText())
        .map(
            guard ->
                MongoFilter.on(
                    column,
                    guard,
                    rendering -> operators,
                    value ->
                        value instanceof String text && compiled.matcher(text).find() == wanted));
  }

  /** A long list is converted only when the query runs, because planning translates many times. */
  private Optional<MongoFilter> among(int column, List<Object> values, boolean wanted) {
    Supplier<Set<Object>> members =
        Suppliers.memoize(() -> values.stream().map(FilterTranslator::canonical).collect(toSet()));
    return guard(column)
        .map(
            guard ->
                MongoFilter.on(
                    column,
                    guard.withObjectIds(),
                    rendering -> list(values, wanted, rendering.brief()),
                    value -> value != null && members.get().contains(canonical(value)) == wanted))
        .map(filter -> wanted ? filter.listing(column, values) : filter);
  }

  private static BsonDocument list(List<Object> values, boolean wanted, boolean brief) {
    boolean cut = brief && values.size() > SHOWN_VALUES;
    BsonArray list = new BsonArray();
    for (Object value : cut ? values.subList(0, 3) : values) {
      // No document can equal a value that BSON cannot hold.
      BsonValues.toBson(value).ifPresent(list::add);
      if (value instanceof String text
          && ObjectId.isValid(text)
          && text.equals(text.toLowerCase(Locale.ROOT))) {
        list.add(new BsonObjectId(new ObjectId(text)));
      }
    }
    if (cut) {
      list.add(new BsonString("... " + values.size() + " in all"));
    }
    if (!wanted) {
      list.add(BsonNull.VALUE);
    }
    return list.size() == 1 && wanted
        ? new BsonDocument("$eq", list.get(0))
        : new BsonDocument(wanted ? "$in" : "$nin", list);
  }

  private Optional<MongoFilter> compare(ColumnComparison comparison) {
    int column = comparison.column();
    Object constant = comparison.value();
    SqlKind kind = comparison.kind();
    if (kind == SqlKind.EQUALS || kind == SqlKind.NOT_EQUALS) {
      return among(column, List.of(constant), kind == SqlKind.EQUALS);
    }
    BsonValue bound = BsonValues.toBson(constant).orElse(null);
    if (bound == null || (constant instanceof Double real && real.isNaN())) {
      return Optional.empty();
    }
    boolean above = kind == SqlKind.GREATER_THAN || kind == SqlKind.GREATER_THAN_OR_EQUAL;
    boolean strict = kind == SqlKind.GREATER_THAN || kind == SqlKind.LESS_THAN;
    BsonDocument operators = new BsonDocument((above ? "$gt" : "$lt") + (strict ? "" : "e"), bound);
    Predicate<@Nullable Object> test =
        value -> {
          if (value == null) {
            return false;
          }
          int order = BsonValues.compare(value, constant);
          return order == 0 ? !strict : (order > 0) == above;
        };
    Optional<MongoFilter> range =
        guard(column).map(guard -> MongoFilter.on(column, guard, rendering -> operators, test));
    // In SQL here, NaN is greater than every number, but MongoDB's $gt and $gte never match it.
    return above && constant instanceof Double
        ? range.flatMap(
            numbers ->
                among(column, List.of(Double.NaN), true)
                    .map(nan -> MongoFilter.combine(List.of(numbers, nan), false)))
        : range;
  }

  private Optional<TypeGuard> guard(int column) {
    return TypeGuard.of(table.fields().get(column));
  }

  /**
   * A form in which values that SQL holds equal are also equal in Java: 0.0 for -0.0, and 2 for
   * 2.00.
   */
  static Object canonical(Object value) {
    if (value instanceof Double real) {
      return real + 0.0;
    }
    return value instanceof BigDecimal number ? number.stripTrailingZeros() : value;
  }
}
