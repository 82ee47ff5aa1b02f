package io.civilizer.planner.language;

import static java.util.Objects.requireNonNull;

import io.civilizer.core.function.ChoiceFunction;
import io.civilizer.core.function.JsonFunction;
import io.civilizer.core.type.CalciteTypes;
import io.civilizer.core.type.ColumnType;
import io.civilizer.core.type.Subtype;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlBasicCall;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlCase;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorScope;

/** Chooses among the meanings that an operator or a function has for text, JSON and arrays. */
final class CallMeanings {
  final Subtypes subtypes;
  private final SqlValidator validator;

  CallMeanings(SqlValidator validator) {
    this.validator = validator;
    subtypes = new Subtypes(validator);
  }

  /** Changes the node in place, before Calcite derives its type. */
  void resolve(SqlValidatorScope scope, SqlNode node) {
    if (node instanceof SqlIdentifier name) {
      subtypes.note(name, scope);
    } else if (node instanceof SqlCall call
        && validator.getValidatedNodeTypeIfKnown(call) == null
        && !(call.getOperator() instanceof ResolvedOperator)) {
      if (call instanceof SqlCase choice) {
        List<SqlNode> results = new ArrayList<>(choice.getThenOperands());
        results.add(requireNonNull(choice.getElseOperand()));
        typeConstants(
            results,
            scope,
            (index, typed) -> {
              if (index < choice.getThenOperands().size()) {
                choice.getThenOperands().set(index, typed);
              } else {
                choice.setOperand(3, typed);
              }
            });
      } else if (ChoiceFunction.COALESCE.isCalledBy(call.getOperator())) {
        typeConstants(call.getOperandList(), scope, call::setOperand);
      } else if (call instanceof SqlBasicCall basic) {
        TypedCall typed = new TypedCall(basic, scope, subtypes);
        var unused =
            ArrayOverloads.resolve(typed)
                || JsonOverloads.resolve(typed)
                || TextOverloads.resolve(typed);
      }
    }
  }

  /** Among results of which one is an array or jsonb, a constant such as '{}' is one too. */
  private void typeConstants(
      List<SqlNode> results, SqlValidatorScope scope, BiConsumer<Integer, SqlNode> replace) {
    for (int index = 0; index < results.size(); index++) {
      if (results.get(index) instanceof SqlCharStringLiteral constant
          && constant.getValueAs(String.class).matches("(?s)\\s*[{\\[].*")) {
        for (SqlNode other : List.copyOf(results)) {
          RelDataType type = validator.deriveType(scope, other);
          SqlOperator cast = null;
          if (SqlTypeUtil.isArray(type)) {
            ColumnType array = CalciteTypes.fromCalcite(type);
            cast =
                new ResolvedOperator(
                    "$array",
                    array,
                    (calls, text) -> calls.array(text.get(0), array.elementType()));
          } else if (subtypes.of(other, scope) == Subtype.JSONB) {
            cast = JsonFunction.CAST_TO_JSONB.operator();
          }
          if (cast != null) {
            replace.accept(index, cast.createCall(constant.getParserPosition(), constant));
            break;
          }
        }
      }
    }
  }
}
