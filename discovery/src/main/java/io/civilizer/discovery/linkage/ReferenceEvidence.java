package io.civilizer.discovery.linkage;

import io.civilizer.core.name.ColumnList;
import io.civilizer.core.text.Text;
import io.civilizer.discovery.profile.Origin;

/**
 * A candidate reference: one column's values lie in another column that could be a key. It holds
 * the evidence from names, values and context, each in log odds, so that they add up.
 */
record ReferenceEvidence(
    ColumnNode from,
    ColumnNode to,
    ValueOverlap overlap,
    double names,
    boolean namesTable,
    double values,
    double context) {
  /** The log odds before any evidence. Most inclusions are coincidences. */
  private static final double PRIOR = -2.5;

  /**
   * The log odds lost for each tenth of the values that the key lacks. {@link #MISSING_IF_NAMED}
   * applies instead if the names agree or the values are not whole numbers, where a miss is more
   * likely dirt.
   */
  private static final double MISSING = 3;

  private static final double MISSING_IF_NAMED = 1;

  private static final int CODE_LENGTH = 8;

  static ReferenceEvidence of(
      ColumnNode from, ColumnNode to, ValueOverlap overlap, NameEvidence evidence) {
    double names = evidence.of(from, to);
    double values = ValueEvidence.of(from, to);
    return new ReferenceEvidence(
        from,
        to,
        overlap,
        names,
        evidence.ofTable(from, to) > 0,
        // With a strong name, limit what the values can count against it: a small or skewed table
        // may well use only a small part of the key's range.
        names >= NameEvidence.QUALIFIED ? Math.max(values, -1.5) : values,
        ofTarget(to, names) + ofSource(from, to, names, evidence));
  }

  /**
   * A penalty for an unlikely target. References usually go to a table's own key, or to a short
   * code in its second column, and seldom to a column with duplicates or to a mere numbering of the
   * rows.
   */
  private static double ofTarget(ColumnNode to, double names) {
    double secondary =
        (to.isOwnKey() && !to.isRowIndex()) || names >= NameEvidence.NAMED
            ? 0
            : to.profile.uniqueness() < 1 || to.isRowIndex()
                ? -4
                : to.position() == 1 && to.profile.meanLength() < CODE_LENGTH ? -0.3 : -1.5;
    return secondary + 10 * Math.log(to.profile.uniqueness());
  }

  private static double ofSource(
      ColumnNode from, ColumnNode to, double names, NameEvidence evidence) {
    double context = from.isInCompoundKey() ? 0.7 : 0;
    if (from.isInTableOf(to)) {
      context +=
          from.isOwnKey()
              ? -20
              : isHierarchy(from, to) ? 3.5 : from.profile.nullFraction() > 0 ? 0.5 : -1;
    }
    if (!from.canBeReferenced() || from.presentRows() < 2) {
      return context;
    }
    // Any two serial keys overlap, so a unique column counts as a reference only with more evidence
    // than its values, such as its name.
    boolean serial =
        from.profile.wholeNumbers() != null && (from.isSmallNumbers() || from.isOwnKey());
    boolean namesOther = evidence.ofTable(from, to) > evidence.ofTable(from, from);
    if (from.isOwnKey() && from.namesOwnTable && !namesOther) {
      return context
          - (names > NameEvidence.QUALIFIED && to.isOwnKey() && !from.isSmallNumbers() ? 0 : 14);
    }
    return context - (names >= NameEvidence.NAMED ? 0 : serial ? 4.5 : from.isOwnKey() ? 1 : 2.5);
  }

  /**
   * Whether {@code from} looks like a parent column, such as manager_id: it refers to its own
   * table's key, has exactly one NULL (the root), and repeats its values.
   */
  static boolean isHierarchy(ColumnNode from, ColumnNode to) {
    double roots = from.profile.nullFraction() * from.table.rowCount();
    return from.isInTableOf(to)
        && to.isOwnKey()
        && roots > 0.5
        && roots < 1.5
        && from.profile.uniqueness() < 0.7
        && from.profile.distinctCount() > 1;
  }

  ReferenceEvidence measured(ValueOverlap measured) {
    return new ReferenceEvidence(from, to, measured, names, namesTable, values, context);
  }

  ReferenceEvidence with(double more) {
    return new ReferenceEvidence(from, to, overlap, names, namesTable, values, context + more);
  }

  boolean isNamed() {
    return names >= NameEvidence.NAMED - 0.5;
  }

  /**
   * The share of the column that the key holds. In text, every typo is one more distinct value and
   * lowers the coverage unduly, so there, and for a named reference, the share of rows is used if
   * it is higher.
   */
  double share() {
    boolean slips =
        from.profile.wholeNumbers() == null
            && overlap.coverage() * from.profile.distinctCount()
                >= Math.min(2, to.profile.distinctCount());
    return slips || isNamed() ? Math.max(overlap.coverage(), overlap.rows()) : overlap.coverage();
  }

  double logOdds() {
    boolean forgiven = isNamed() || from.profile.wholeNumbers() == null;
    return PRIOR
        + names
        + values
        + context
        - 10 * (1 - share()) * (forgiven ? MISSING_IF_NAMED : MISSING);
  }

  /** From 0 to 1. */
  double weight() {
    return 1 / (1 + Math.exp(-logOdds()));
  }

  Edge edge(Edge.Relation relation, Matching matching) {
    return matching.edge(
        relation,
        ColumnList.of(from.name),
        ColumnList.of(to.name),
        weight(),
        overlap.coverage(),
        Origin.DISCOVERED,
        evidence(matching.found()));
  }

  private String evidence(double found) {
    boolean hasNearMatches =
        (from.profile.type().isText() || to.profile.type().isText()) && overlap.coverage() > found;
    return Text.percent(found)
        + " of the "
        + Text.count(from.profile.distinctCount(), "distinct value")
        + " of "
        + from.name
        + " are in "
        + to.name
        + ", which is "
        + (to.profile.uniqueness() >= 1 ? "unique" : "nearly unique")
        + (overlap.rows() > found + 0.01
            ? (hasNearMatches ? "; with near matches, " : "; ")
                + Text.percent(overlap.rows())
                + " of its rows find one"
            : "")
        + (isNamed() ? "; the names agree" : "")
        + (values >= -PRIOR ? "; such values would rarely match by chance" : "")
        + ".";
  }
}
