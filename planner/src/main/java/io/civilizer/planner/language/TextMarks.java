package io.civilizer.planner.language;

import static java.util.Objects.requireNonNull;

import io.civilizer.core.catalog.Catalog;
import io.civilizer.core.name.ColumnName;
import io.civilizer.core.source.SourceScan;
import io.civilizer.core.source.TableSchema;
import io.civilizer.core.type.Literals;
import io.civilizer.planner.joinpath.Compose;
import io.civilizer.planner.joinpath.StoredListing;
import io.civilizer.planner.operator.PatchOperator;
import io.civilizer.planner.operator.StoredText;
import io.civilizer.planner.split.SubQueries;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.RepeatUnion;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.Spool;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexCorrelVariable;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeUtil;

/**
 * Follows text down a plan to its sources, to tell how its numbers or its dates may be written.
 * There is no mark for text that means the same with any, such as the constant {@code '0'}.
 */
abstract class TextMarks<M extends Enum<M>> {
  /** The mark of what a query writes itself, which a plain cast follows. */
  final M ours;

  final Catalog catalog;

  private final Map<CorrelationId, List<RelNode>> outerRows = new HashMap<>();
  private final List<RepeatUnion> recursions = new ArrayList<>();
  private final Map<List<Object>, Set<M>> known = new HashMap<>();

  /** The columns of recursions that are being traced, at which a cycle ends. */
  private final Set<List<Object>> open = new HashSet<>();

  TextMarks(RelNode plan, Catalog catalog, M ours) {
    this.catalog = catalog;
    this.ours = ours;
    for (RelNode node : SubQueries.nodes(plan)) {
      node.getVariablesSet().forEach(variable -> outerRows.put(variable, node.getInputs()));
      if (node instanceof RepeatUnion recursion) {
        recursions.add(recursion);
      }
    }
  }

  abstract M ofColumn(ColumnName column);

  abstract Set<M> ofStored(StoredText stored, int column);

  abstract boolean hasTwoReadings(String constant);

  /** {@code operands} gives the marks of an operand. */
  abstract Set<M> ofCall(RexCall call, Function<RexNode, Set<M>> operands);

  List<Set<M>> ofColumns(RelNode plan) {
    return columns(plan).mapToObj(column -> of(plan, column)).toList();
  }

  private static boolean holdsText(RelDataType type) {
    RelDataType element = type.getComponentType();
    return SqlTypeUtil.isCharacter(element == null ? type : element);
  }

  Set<M> of(RelNode node, int column) {
    if (!holdsText(node.getRowType().getFieldList().get(column).getType())) {
      return Set.of();
    }
    List<Object> key = List.of(node, column);
    Set<M> marks = known.get(key);
    if (marks == null) {
      marks = trace(node, column);
      if (open.isEmpty()) {
        known.put(key, marks);
      }
    }
    return marks;
  }

  /** For an expression over the columns of the {@code inputs}. */
  Set<M> of(RexNode value, List<RelNode> inputs) {
    if (!holdsText(value.getType())) {
      return Set.of();
    } else if (value instanceof RexInputRef column) {
      return of(inputs, column.getIndex());
    } else if (value instanceof RexLiteral) {
      return hasTwoReadings(constant(value)) ? Set.of(ours) : Set.of();
    } else if (value instanceof RexSubQuery query) {
      return of(query.rel, 0);
    } else if (value instanceof RexFieldAccess access
        && access.getReferenceExpr() instanceof RexCorrelVariable variable) {
      return of(outerRows.getOrDefault(variable.id, List.of()), access.getField().getIndex());
    } else if (value instanceof RexCall call) {
      return ofCall(call, operand -> of(operand, inputs));
    }
    return Set.of(ours);
  }

  Set<M> trace(RelNode node, int column) {
    List<RelNode> inputs = node.getInputs();
    if (node instanceof SourceScan scan) {
      TableSchema table = scan.schema();
      return Set.of(ofColumn(table.name().column(table.columns().get(column).name())));
    } else if (node instanceof StoredText stored) {
      return ofStored(stored, column);
    } else if (node instanceof Compose compose) {
      return of(compose.outline(), column);
    } else if (node instanceof StoredListing listing) {
      return of(listing.outline(), column);
    } else if (node instanceof Values values) {
      return union(values.getTuples().stream().map(row -> of(row.get(column), inputs)));
    } else if (node instanceof Project project) {
      return of(project.getProjects().get(column), inputs);
    } else if (node instanceof Aggregate aggregate) {
      return grouped(aggregate, column);
    } else if (node instanceof SetOp || node instanceof RepeatUnion) {
      boolean subtracts = node instanceof SetOp operation && operation.kind == SqlKind.EXCEPT;
      return union(
          inputs.stream().limit(subtracts ? 1 : inputs.size()).map(input -> of(input, column)));
    } else if (node instanceof TableScan workingTable) {
      return stepBefore(workingTable, column);
    } else if (node instanceof Filter
        || node instanceof Sort
        || node instanceof Join
        || node instanceof Correlate
        || node instanceof Spool
        || node instanceof PatchOperator) {
      return of(inputs, column);
    }
    return inputs.isEmpty()
        ? Set.of(ours)
        : union(inputs.stream().flatMap(input -> columns(input).mapToObj(each -> of(input, each))));
  }

  private Set<M> of(List<RelNode> inputs, int column) {
    int rest = column;
    for (RelNode input : inputs) {
      if (rest < input.getRowType().getFieldCount()) {
        return of(input, rest);
      }
      rest -= input.getRowType().getFieldCount();
    }
    // The engines refuse such a reference to an outer row.
    return Set.of(ours);
  }

  private Set<M> grouped(Aggregate aggregate, int column) {
    if (column < aggregate.getGroupCount()) {
      return of(aggregate.getInput(), aggregate.getGroupSet().nth(column));
    }
    AggregateCall call = aggregate.getAggCallList().get(column - aggregate.getGroupCount());
    List<Integer> read =
        call.getAggregation().isPercentile() ? call.getCollation().getKeys() : call.getArgList();
    return union(read.stream().map(argument -> of(aggregate.getInput(), argument)));
  }

  private Set<M> stepBefore(TableScan workingTable, int column) {
    List<Object> key = List.of(workingTable, column);
    if (!open.add(key)) {
      return Set.of();
    }
    Set<M> marks =
        union(
            recursions.stream()
                .filter(
                    recursion ->
                        requireNonNull(recursion.getSeedRel().getTable())
                            .getQualifiedName()
                            .equals(workingTable.getTable().getQualifiedName()))
                .filter(recursion -> column < recursion.getRowType().getFieldCount())
                .map(recursion -> of(recursion, column)));
    open.remove(key);
    return marks;
  }

  /** Empty for anything but constant text. */
  static String constant(RexNode value) {
    return RexUtil.removeCast(value) instanceof RexLiteral literal
            && SqlTypeUtil.isCharacter(literal.getType())
            && Literals.value(literal) instanceof String text
        ? text
        : "";
  }

  private static IntStream columns(RelNode node) {
    return IntStream.range(0, node.getRowType().getFieldCount());
  }

  Set<M> union(Stream<Set<M>> marks) {
    Set<M> all = EnumSet.noneOf(ours.getDeclaringClass());
    marks.forEach(all::addAll);
    return all;
  }
}
