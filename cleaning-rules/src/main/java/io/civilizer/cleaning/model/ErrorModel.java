package io.civilizer.cleaning.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.hash.Hashing;
import com.google.common.io.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The fitted weights, from {@code error-model.txt}.
 *
 * @param glance the probability that a cell is wrong, by its own evidence
 * @param wrong the same, knowing how dirty the glance finds its column and its table
 * @param stray the same in a table that has only a few errors, or none
 * @param suggestion the probability that a suggestion is right, given that its cell is wrong
 */
public record ErrorModel(
    DecisionTrees glance,
    DecisionTrees wrong,
    DecisionTrees stray,
    DecisionTrees suggestion,
    String fingerprint) {
  /** Names a file to use in place of the resource. The benchmark sets it, to leave tables out. */
  public static final String PROPERTY = "civilizer.error-model";

  private static final Map<String, ErrorModel> LOADED = new ConcurrentHashMap<>();

  public static ErrorModel inUse() {
    return LOADED.computeIfAbsent(
        System.getProperty(PROPERTY, ""),
        file -> {
          try {
            return parse(
                file.isEmpty()
                    ? Resources.toString(
                        Resources.getResource(ErrorModel.class, "error-model.txt"), UTF_8)
                    : Files.readString(Path.of(file)));
          } catch (IOException missing) {
            throw new UncheckedIOException(missing);
          }
        });
  }

  /** What would be wrong even in a tidy table is no less so in a dirty one. */
  double probabilityOfError(float[] measures) {
    return Math.max(wrong.probability(measures), stray.probability(measures));
  }

  public static ErrorModel parse(String text) {
    ListMultimap<String, String> sections = ArrayListMultimap.create();
    String section = "";
    for (String line :
        text.lines().filter(each -> !each.isBlank() && !each.startsWith("#")).toList()) {
      if (line.startsWith("[")) {
        section = line;
      } else {
        sections.put(section, line);
      }
    }
    Map<String, Integer> places = new HashMap<>();
    return new ErrorModel(
        new DecisionTrees(sections.get("[glance]"), places),
        new DecisionTrees(sections.get("[wrong]"), places),
        new DecisionTrees(sections.get("[stray]"), places),
        new DecisionTrees(sections.get("[suggestion]"), places),
        Hashing.farmHashFingerprint64().hashString(text, UTF_8).toString());
  }
}
