package io.civilizer.discovery.union;

import com.google.common.collect.Comparators;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;

/** Arithmetic on weights of words. */
final class WordVectors {
  /** Ties go by the word, so that every table breaks them the same way. */
  private static final Comparator<Map.Entry<String, Double>> BY_WEIGHT =
      Map.Entry.<String, Double>comparingByValue().thenComparing(Map.Entry.comparingByKey());

  private WordVectors() {}

  /** The words of most weight, heaviest first. */
  static Map<String, Double> heaviest(Stream<Map.Entry<String, Double>> weights, int limit) {
    Map<String, Double> kept = new LinkedHashMap<>();
    weights
        .collect(Comparators.greatest(limit, BY_WEIGHT))
        .forEach(entry -> kept.put(entry.getKey(), entry.getValue()));
    return kept;
  }

  /** Scales positive weights to length 1. */
  static Map<String, Double> unit(Map<String, Double> weights) {
    double length = Math.sqrt(dot(weights, weights));
    Map<String, Double> scaled = new HashMap<>();
    weights.forEach((word, weight) -> scaled.put(word, weight / length));
    return scaled;
  }

  /** For vectors of length 1, their cosine. */
  static double dot(Map<String, Double> a, Map<String, Double> b) {
    double sum = 0;
    for (Map.Entry<String, Double> entry : a.entrySet()) {
      Double other = b.get(entry.getKey());
      if (other != null) {
        sum += entry.getValue() * other;
      }
    }
    return sum;
  }
}
