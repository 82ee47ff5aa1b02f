package io.civilizer.cleaning.outlier;

import com.google.common.base.Suppliers;
import io.civilizer.cleaning.detect.Quantity;
import io.civilizer.cleaning.detect.ValueForms;
import io.civilizer.cleaning.evidence.ColumnHabits;
import io.civilizer.cleaning.evidence.Measures;
import io.civilizer.cleaning.evidence.Sign;
import io.civilizer.cleaning.evidence.TableHabits;
import io.civilizer.cleaning.evidence.Witnesses;
import io.civilizer.core.quality.Doubt;
import io.civilizer.core.source.TableSchema.DecimalMark;
import io.civilizer.core.text.Similarity;
import io.civilizer.core.text.Text;
import io.civilizer.core.type.Values;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Among numbers held as text: a cell that is no number, or that spells its unit otherwise. */
public final class UnitWitness implements Witnesses.OfValues {
  private static final Set<String> ORDINAL_ENDINGS = Set.of("st", "nd", "rd");

  private final TableHabits table;
  private final ColumnHabits column;
  private final DecimalMark mark;
  private final Map<Optional<Quantity>, Double> styles;
  private final Map<String, Double> forms;
  private final Quantity usual;
  private final Supplier<Double> explained;
  private final Supplier<String> example;

  private UnitWitness(
      TableHabits table,
      ColumnHabits column,
      DecimalMark mark,
      Map<Optional<Quantity>, Double> styles,
      Quantity usual) {
    this.table = table;
    this.column = column;
    this.mark = mark;
    this.styles = styles;
    this.usual = usual;
    forms = column.shares(ValueForms::of);
    example = Suppliers.memoize(() -> column.example(this::isUsual));
    explained = Suppliers.memoize(() -> table.explainedValues(column, value -> !isUsual(value)));
  }

  public static Optional<Witnesses.OfValues> of(TableHabits table, ColumnHabits column) {
    // The digits are only copied here, so either reading of an ambiguous number will do.
    DecimalMark mark = column.mark == DecimalMark.POINT ? DecimalMark.POINT : DecimalMark.COMMA;
    Map<Optional<Quantity>, Double> styles =
        column.shares(value -> Quantity.in(value, mark).map(UnitWitness::style));
    return styles.entrySet().stream()
        .filter(style -> style.getKey().isPresent() && style.getValue() >= 0.2)
        .max(Map.Entry.comparingByValue())
        .flatMap(Map.Entry::getKey)
        // A word before the number, as in "Room 12", makes it a name.
        .filter(
            usual ->
                2 * styles.getOrDefault(Optional.empty(), 0.0) < 1
                    && usual.before().chars().noneMatch(Character::isLetter))
        // Several words after it make it a phrase.
        .filter(usual -> usual.after().strip().indexOf(' ') < 0)
        .filter(usual -> !isNumberedLabel(usual, column, mark))
        .map(usual -> new UnitWitness(table, column, mark, styles, usual));
  }

  /**
   * Whether the word belongs to its number, as in "2-high" beside "1-urgent". A unit goes with many
   * numbers, or its number with many spellings of it.
   */
  private static boolean isNumberedLabel(Quantity usual, ColumnHabits column, DecimalMark mark) {
    Set<String> numbers = new HashSet<>();
    Map<String, Double> others = new HashMap<>();
    column.examined.forEach(
        (value, rows) ->
            Quantity.in(value, mark)
                .ifPresent(
                    quantity -> {
                      if (style(quantity).equals(usual)) {
                        numbers.add(quantity.digits());
                      } else if (!quantity.isBare()) {
                        others.merge(quantity.digits(), rows, Double::sum);
                      }
                    }));
    return !usual.isBare()
        && numbers.size() == 1
        && 2 * others.getOrDefault(numbers.iterator().next(), 0.0)
            < others.values().stream().mapToDouble(Double::doubleValue).sum();
  }

  @Override
  public @Nullable Sign judge(String value) {
    Quantity quantity = Quantity.in(value, mark).orElse(null);
    boolean isUsual = quantity != null && style(quantity).equals(usual);
    if (quantity != null
        && isUsual
        && quantity.isBare()
        && (mark != DecimalMark.POINT || !quantity.digits().contains(","))) {
      return null;
    }
    double usualShare = styles.getOrDefault(Optional.of(usual), 0.0);
    Measures measures =
        new Measures()
            .with("unit.is_number", quantity != null)
            .with("unit.usual_is_bare", usual.isBare())
            .with("unit.usual_share", usualShare)
            .with(
                "unit.own_share",
                styles.getOrDefault(Optional.ofNullable(quantity).map(UnitWitness::style), 0.0))
            .with("unit.styles", styles.size())
            .with("unit.explained", explained.get());
    String form = ValueForms.of(value);
    Doubt.Pattern pattern =
        new Doubt.Pattern(form, table.rowsOf(column, forms.getOrDefault(form, 0.0)));
    if (quantity == null) {
      return Sign.ofForm(
          "not a number",
          measures,
          pattern,
          () ->
              "It is not a number, unlike "
                  + Text.percent(Math.min(0.99, 1 - styles.getOrDefault(Optional.empty(), 0.0)))
                  + " of its column.");
    } else if (isUsual) {
      return Sign.question(
          "unit",
          pattern,
          () -> "It is a number with a unit or with separators, which SQL cannot compute with.");
    }
    double likeness = Similarity.of(quantity.unit(), usual.unit());
    measures
        .with("unit.likeness", likeness)
        .with("unit.is_bare", quantity.isBare())
        .with("unit.length", quantity.unit().length());
    Sign sign =
        Sign.ofForm(
            "unit",
            measures,
            pattern,
            () ->
                "It is not written like "
                    + Values.display(example.get())
                    + ", as "
                    + Text.percent(Math.min(0.99, usualShare))
                    + " of its column is.");
    // Pounds are no other spelling of kilograms, nor grams of them.
    boolean mayBeSame =
        likeness == 1
            || usual.isBare()
            || quantity.isBare()
            || Similarity.isTypo(quantity.unit(), usual.unit());
    return mayBeSame ? sign.suggesting(usual.before() + quantity.digits() + usual.after()) : sign;
  }

  private boolean isUsual(String value) {
    return Quantity.in(value, mark).map(UnitWitness::style).equals(Optional.of(usual));
  }

  private static Quantity style(Quantity quantity) {
    // The ending of an English ordinal follows its digits, and is one style.
    return new Quantity(
        quantity.before(),
        "",
        ORDINAL_ENDINGS.contains(quantity.after()) ? "th" : quantity.after(),
        false);
  }
}
