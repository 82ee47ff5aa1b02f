package io.civilizer.adapters.files;

import com.google.common.base.CharMatcher;
import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableMultiset;
import com.google.common.collect.LinkedHashMultiset;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.MultimapBuilder;
import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import io.civilizer.core.text.Text;
import io.civilizer.core.type.Values;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Spells a value as a delimited file's column spells its own, which it learns from examples. */
final class ColumnWriter {
  /** Examples are kept by length, so that the few large or negative numbers are among them. */
  private static final int EXAMPLES_OF_A_LENGTH = 40;

  private final ColumnReader reader;
  private final ListMultimap<Integer, String> examples =
      MultimapBuilder.treeKeys().arrayListValues().build();
  private final Multiset<String> nulls = LinkedHashMultiset.create();
  private final Supplier<Function<Object, String>> style = Suppliers.memoize(this::style);

  ColumnWriter(ColumnReader reader) {
    this.reader = reader;
  }

  /** The commonest item, and of equals the first. */
  static <T> Optional<T> commonest(Stream<T> items) {
    return commonest(items.collect(ImmutableMultiset.toImmutableMultiset()));
  }

  private static <T> Optional<T> commonest(Multiset<T> items) {
    return Multisets.copyHighestCountFirst(items).stream().findFirst();
  }

  void learn(String cell) {
    if (!reader.type().isText()) {
      String stripped = CharMatcher.whitespace().trimFrom(cell);
      if (stripped.isEmpty() || Text.isNullMarker(stripped)) {
        nulls.add(stripped);
      } else if (examples.get(stripped.length()).size() < EXAMPLES_OF_A_LENGTH) {
        examples.put(stripped.length(), stripped);
      }
    }
  }

  /** After the last example. Spaces around the old cell stay, where they are no part of a value. */
  String spell(@Nullable Object value, String old) {
    if (value == null) {
      return commonest(nulls).orElse("");
    } else if (reader.type().isText()) {
      return Values.text(value);
    }
    return (old.isBlank() ? "" : old.substring(0, old.length() - old.stripLeading().length()))
        + style.get().apply(value)
        + (old.isBlank() ? "" : old.substring(old.stripTrailing().length()));
  }

  /** The word in capitals, in small letters or as it is, whichever the model is in. */
  static String inCaseOf(String model, String word) {
    String upper = word.toUpperCase(Locale.ROOT);
    String lower = word.toLowerCase(Locale.ROOT);
    return model.equals(model.toUpperCase(Locale.ROOT))
        ? upper
        : model.equals(model.toLowerCase(Locale.ROOT))
            ? lower
            : upper.charAt(0) + lower.substring(1);
  }

  private Function<Object, String> style() {
    List<String> cells = List.copyOf(examples.values());
    if (reader.type().isNumber()) {
      return new NumberStyle(reader, cells)::spell;
    } else if (reader.type().isDateOrTimestamp()) {
      return new DateStyle(reader, cells)::spell;
    }
    String model = commonest(cells.stream()).orElse("true");
    return value -> inCaseOf(model, Values.text(value));
  }
}
