package io.civilizer.discovery.linkage;

import io.civilizer.core.name.ColumnName;
import io.civilizer.core.source.TableSchema;
import io.civilizer.core.text.Text;
import io.civilizer.core.type.Column;
import io.civilizer.discovery.profile.ColumnProfile;
import io.civilizer.discovery.profile.Profiler;
import io.civilizer.discovery.profile.TableProfile;
import io.civilizer.discovery.profile.ValueSketch;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A column with the compact signature that the heap holds for it; its sketch stays in the store.
 */
final class ColumnNode {
  /**
   * How many of the smallest hashes are kept. Two columns with half of their values in common
   * almost surely share one of them.
   */
  static final int SIGNATURE = 16;

  private static final int LONGEST_PREFIX = 3;

  final TableProfile table;
  final ColumnProfile profile;
  final ColumnName name;

  /** The words of its name, without a prefix that all of its table's columns have. */
  final List<String> terms;

  final String joinedTerms;

  /** Its terms that are no numbers, and those joined. */
  final List<String> words;

  final String joinedWords;

  final TableTerms tableTerms;

  /** Whether its name says that it is its own table's identifier. */
  final boolean namesOwnTable;

  /** See {@link SimilarityFinder#kind}. */
  final String kind;

  /** The smallest hashes of its values; empty if it has no sketch. */
  final long[] smallest;

  /**
   * The hashes of its most frequent values. These tend to be spelt correctly even where most other
   * values are mistyped.
   */
  final long[] commonest;

  /** Null unless it holds years, dates, countries or states. */
  final @Nullable Dimension dimension;

  /** How many {@link ValueSketch#values} its sketch has. */
  final int sketchedValues;

  /** Set by the {@link OverlapMeasurer} while it has room. */
  @Nullable ValueSketch cachedSketch;

  private final int position;
  private final boolean isOwnKey;
  private final boolean isRowIndex;
  private final boolean isInCompoundKey;

  ColumnNode(
      TableProfile table,
      TableTerms tableTerms,
      ColumnProfile profile,
      Optional<ValueSketch> sketch) {
    this.table = table;
    this.tableTerms = tableTerms;
    this.profile = profile;
    name = table.name().column(profile.name());
    List<String> all = Text.nameTerms(profile.name());
    boolean prefixed =
        all.size() > 1
            && all.get(0).length() <= LONGEST_PREFIX
            && table.columns().size() > 2
            && table.columns().stream()
                .limit(10)
                .allMatch(
                    other ->
                        other.name().startsWith("_")
                            || other
                                .name()
                                .regionMatches(true, 0, profile.name(), 0, all.get(0).length()))
            && !Character.isDigit(all.get(1).charAt(0));
    terms = List.copyOf(all.subList(prefixed ? 1 : 0, all.size()));
    joinedTerms = String.join("", terms);
    List<String> unnumbered =
        terms.stream().filter(term -> !Character.isDigit(term.charAt(0))).toList();
    words = unnumbered.size() == terms.size() ? terms : unnumbered;
    joinedWords = unnumbered.size() == terms.size() ? joinedTerms : String.join("", words);
    namesOwnTable = NameEvidence.namesTable(terms, tableTerms.terms());
    kind = SimilarityFinder.kind(profile).intern();
    List<ValueSketch.Value> values = sketch.map(ValueSketch::values).orElse(List.of());
    sketchedValues = values.size();
    smallest = values.stream().limit(SIGNATURE).mapToLong(ValueSketch.Value::hash).toArray();
    commonest =
        values.stream()
            .filter(value -> value.rows() > 1)
            .sorted(Comparator.comparingInt(value -> -value.rows()))
            .limit(SIGNATURE / 2)
            .mapToLong(ValueSketch.Value::hash)
            .toArray();
    dimension =
        sketch
            .flatMap(found -> Dimension.of(new SketchedColumn(table, profile, found)))
            .orElse(null);
    position = table.position(profile.name());
    isRowIndex =
        position == 0
            && new Column(profile.name(), profile.type())
                .isRowIndex(table.columns().stream().limit(2).map(ColumnProfile::name).toList());
    isOwnKey =
        table.primaryKey().filter(key -> key.columns().equals(List.of(profile.name()))).isPresent()
            || (canBeReferenced() && position == 0);
    isInCompoundKey =
        table
            .primaryKey()
            .filter(key -> key.columns().size() > 1 && key.columns().contains(profile.name()))
            .isPresent();
  }

  boolean hasSketch() {
    return smallest.length > 0;
  }

  boolean canBeReferenced() {
    // The document number is a column that we add to a file's documents, and only the child tables
    // refer to it.
    return hasSketch()
        && !profile.name().equals(TableSchema.DOCUMENT_NUMBER)
        && profile.uniqueness() >= Profiler.NEARLY_UNIQUE
        && profile.nullFraction() <= 1 - Profiler.NEARLY_UNIQUE;
  }

  /**
   * Whether the column identifies the rows of its own table: it is the primary key, or it is the
   * first column and nearly unique.
   */
  boolean isOwnKey() {
    return isOwnKey;
  }

  boolean isRowIndex() {
    return isRowIndex;
  }

  boolean isInCompoundKey() {
    return isInCompoundKey;
  }

  boolean isSmallNumbers() {
    return profile.isSmallNumbers();
  }

  int position() {
    return position;
  }

  double presentRows() {
    return table.rowCount() * (1 - profile.nullFraction());
  }

  boolean isInTableOf(ColumnNode other) {
    return name.table().equals(other.name.table());
  }
}
