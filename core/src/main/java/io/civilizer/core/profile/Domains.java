package io.civilizer.core.profile;

import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Tells what a text column holds, from the form of its values. */
final class Domains {
  /** Dirty columns hold some values of another form. */
  private static final double MOST = 0.8;

  private static final List<Map.Entry<String, Pattern>> FORMS =
      List.of(
          Map.entry("email", Pattern.compile("[^@\\s]+@[^@\\s]+\\.\\p{L}{2,}")),
          Map.entry("url", Pattern.compile("(?i)(https?://|www\\.)\\S+")),
          Map.entry(
              "date",
              Pattern.compile("\\d{4}[-/.]\\d\\d?[-/.]\\d\\d?|\\d\\d?[-/.]\\d\\d?[-/.]\\d{4}")),
          Map.entry("phone", Pattern.compile("(?=.*[ ()+])(?=(\\D*\\d){7})[-+()\\d .]{7,24}")));

  private Domains() {}

  static @Nullable String of(SampleColumn sample) {
    if (!sample.column.type().isText() || sample.present == 0) {
      return null;
    }
    if (!sample.canIdentify()) {
      return "free_text";
    }
    for (Map.Entry<String, Pattern> form : FORMS) {
      int rows =
          IntStream.range(0, sample.values.size())
              .filter(
                  code ->
                      form.getValue().matcher(sample.values.get(code).toString().strip()).matches())
              .map(code -> sample.counts[code])
              .sum();
      if (rows >= MOST * sample.present) {
        return form.getKey();
      }
    }
    return null;
  }
}
