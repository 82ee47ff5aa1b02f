package io.civilizer.cleaning.model;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import io.civilizer.cleaning.evidence.Measures;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * A sum of small trees, whose leaves are weights in log odds. In its text each tree is a question
 * such as {@code value.rows < 3}, with the branch for yes and then that for no indented below it.
 * {@code <?} says yes also where the measure is unknown.
 */
public final class DecisionTrees {
  private final Map<String, Integer> places;
  private final int[] roots;

  /** For each node: its measure's place, or -1 for a leaf; and its limit, or its weight. */
  private final int[] measures;

  private final float[] numbers;
  private final boolean[] takesUnknown;

  /** Where a node's branch for no starts. That for yes follows the node. */
  private final int[] otherwise;

  /** One node a line, without comments or blank lines. */
  public DecisionTrees(List<String> lines) {
    this(lines, new HashMap<>());
  }

  /** Trees that share their {@code places}, to which each adds its measures, share vectors too. */
  DecisionTrees(List<String> lines, Map<String, Integer> places) {
    this.places = places;
    measures = new int[lines.size()];
    numbers = new float[lines.size()];
    takesUnknown = new boolean[lines.size()];
    otherwise = new int[lines.size()];
    IntStream.Builder starts = IntStream.builder();
    for (int node = 0; node < lines.size(); node = read(lines, node)) {
      starts.add(node);
    }
    roots = starts.build().toArray();
  }

  public double probability(List<Measures> evidence) {
    return probability(vector(evidence));
  }

  /** The evidence with each measure in its place, and NaN for an unknown one. */
  float[] vector(List<Measures> evidence) {
    float[] vector = new float[places.size()];
    Arrays.fill(vector, Float.NaN);
    for (Measures some : evidence) {
      some.fill(vector, this::place);
    }
    return vector;
  }

  /** A copy of the vector that has those measures too. */
  float[] with(float[] vector, Measures more) {
    float[] all = vector.clone();
    more.fill(all, this::place);
    return all;
  }

  private int place(String measure) {
    return places.getOrDefault(measure, -1);
  }

  double probability(float[] vector) {
    double odds = 0;
    for (int root : roots) {
      int node = root;
      while (measures[node] >= 0) {
        float value = vector[measures[node]];
        node =
            value < numbers[node] || (Float.isNaN(value) && takesUnknown[node])
                ? node + 1
                : otherwise[node];
      }
      odds += numbers[node];
    }
    return 1 / (1 + Math.exp(-odds));
  }

  /** Reads a node and its branches, and returns the line after them. */
  private int read(List<String> lines, int node) {
    List<String> words = Splitter.on(' ').omitEmptyStrings().splitToList(lines.get(node));
    numbers[node] = Float.parseFloat(Iterables.getLast(words));
    if (words.size() == 1) {
      measures[node] = -1;
      return node + 1;
    }
    places.putIfAbsent(words.get(0), places.size());
    measures[node] = places.getOrDefault(words.get(0), -1);
    takesUnknown[node] = words.get(1).equals("<?");
    otherwise[node] = read(lines, node + 1);
    return read(lines, otherwise[node]);
  }
}
