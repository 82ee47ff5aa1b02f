package io.civilizer.core.linkage;

import io.civilizer.core.profile.ColumnProfile;
import io.civilizer.core.text.Text;

/** One column's values found in another that could be a key, and how likely that is a reference. */
record Inclusion(SketchedColumn from, SketchedColumn to, double coverage) {
  /** Neither names nor values alone are proof: this is how far each is trusted. */
  private static final double NAME_TRUST = 0.95;

  private static final double VALUE_TRUST = 0.8;

  /** What a key other than the table's own first one keeps of its weight. */
  private static final double SECONDARY_KEY = 0.9;

  /** An inclusion of no more weight than this is an accident, and not worth an edge. */
  static final double ACCIDENT = 0.5;

  /** From 0 to 1. */
  double weight() {
    double names = NameEvidence.of(from, to);
    double evidence = 1 - (1 - NAME_TRUST * names) * (1 - VALUE_TRUST * valueEvidence());
    if (from.profile().uniqueness() >= 1 && !isOneToOne(names)) {
      evidence = Math.min(evidence, ACCIDENT);
    }
    return evidence
        * Math.sqrt(coverage)
        * to.profile().uniqueness()
        * (to.isOwnKey() || names >= NameEvidence.NAMES_KEY ? 1 : SECONDARY_KEY);
  }

  /**
   * Whether it could as well be an attribute that was copied along, as an address onto an invoice.
   */
  boolean mayBeCopiedAttribute() {
    return !to.isOwnKey() && NameEvidence.of(from, to) < NameEvidence.NAMES_TABLE;
  }

  /** How unlikely it is that the values lie in the key by accident, from 0 to 1. */
  double valueEvidence() {
    double distinct = (double) from.profile().distinctCount();
    double several = distinct / (distinct + 1);
    ColumnProfile.Range range = from.profile().wholeNumbers();
    ColumnProfile.Range keyRange = to.profile().wholeNumbers();
    if (range == null || keyRange == null) {
      return several;
    }
    // Every small number lies in every serial key. A reference spreads over the key's whole range,
    // or else hits a key with gaps more often than chance would.
    double keyValues = (double) to.profile().distinctCount();
    double spread =
        Math.min(range.size(), keyRange.size()) / Math.max(range.size(), keyRange.size());
    double byChance = Math.pow(Math.min(1, keyValues / keyRange.size()), distinct * coverage);
    double farFromZero = Math.abs(keyRange.low()) > keyRange.size() ? 1 : 0;
    double enough = distinct / (distinct + 4);
    return Math.max(
        spread * enough, Math.max(farFromZero, (1 - byChance) * Math.sqrt(spread)) * several);
  }

  String evidence() {
    return Text.percent(coverage)
        + " of the "
        + Text.count(from.profile().distinctCount(), "distinct value")
        + " of "
        + from.name()
        + " are in "
        + to.name()
        + ", which is "
        + (to.profile().uniqueness() >= 1 ? "unique" : "nearly unique")
        + (NameEvidence.of(from, to) >= NameEvidence.NAMES_KEY ? "; the names agree" : "")
        + (valueEvidence() >= 0.5 ? "; such values would rarely match by chance" : "")
        + ".";
  }

  /** Two serial keys always overlap, so a unique column needs more than its values to refer. */
  private boolean isOneToOne(double names) {
    boolean serial = from.profile().wholeNumbers() != null;
    if (from.isOwnKey() && NameEvidence.namesOwnTable(from)) {
      return false;
    }
    return names >= NameEvidence.NAMES_KEY || (!serial && to.isOwnKey());
  }
}
