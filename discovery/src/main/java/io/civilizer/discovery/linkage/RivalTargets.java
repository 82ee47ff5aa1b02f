package io.civilizer.discovery.linkage;

import io.civilizer.core.name.ColumnName;
import io.civilizer.core.name.TableName;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BinaryOperator;

/**
 * Drops the candidate references that only their values speak for, where a better target is known.
 * A column fills the range of a small table by chance more easily than that of a large one.
 */
final class RivalTargets {
  private final NameEvidence names;
  private final TableCopies copies;
  private final double leastShare;

  /** The key that each unique column most likely refers to itself. */
  private final Map<ColumnNode, ReferenceEvidence> onward = new HashMap<>();

  private final Set<ColumnName> declared;

  /**
   * {@code declared} are the columns that are declared as references, and {@code leastShare} is the
   * share of a column that its target must hold.
   */
  RivalTargets(
      NameEvidence names, TableCopies copies, Set<ColumnName> declared, double leastShare) {
    this.names = names;
    this.copies = copies;
    this.declared = declared;
    this.leastShare = leastShare;
  }

  /** Each column's remaining candidates; a column with none is left out. */
  List<List<ReferenceEvidence>> settle(List<List<ReferenceEvidence>> byColumn) {
    byColumn.stream()
        .flatMap(List::stream)
        .filter(
            reference ->
                reference.logOdds() > 0
                    && reference.share() >= leastShare
                    && !reference.from().isOwnKey()
                    && (reference.namesTable() || isPartOfKey(reference)))
        .forEach(
            reference ->
                onward.merge(
                    reference.from(),
                    reference,
                    BinaryOperator.maxBy(Comparator.comparingDouble(ReferenceEvidence::logOdds))));
    return byColumn.stream().map(this::settleOne).filter(own -> !own.isEmpty()).toList();
  }

  /** Of two unique columns with much the same values, either could be the one that refers. */
  private boolean isPartOfKey(ReferenceEvidence reference) {
    return reference.to().isOwnKey()
        && reference.from().profile.distinctCount()
            < leastShare * reference.to().profile.distinctCount();
  }

  private List<ReferenceEvidence> settleOne(List<ReferenceEvidence> all) {
    List<ReferenceEvidence> own =
        all.stream().filter(reference -> !isItselfAReference(reference, all)).toList();
    List<ReferenceEvidence> naming = own.stream().filter(ReferenceEvidence::namesTable).toList();
    List<ReferenceEvidence> kept = new ArrayList<>();
    for (ReferenceEvidence reference : own) {
      if (naming.stream().noneMatch(rival -> outnames(rival, reference))) {
        // What spoke for a table of a like name still says that the column is a reference.
        double best =
            naming.stream()
                .filter(other -> outnames(reference, other))
                .mapToDouble(ReferenceEvidence::logOdds)
                .reduce(reference.logOdds(), Math::max);
        kept.add(reference.with(best - reference.logOdds()));
      }
    }
    return kept;
  }

  /**
   * Whether the target is unique only as kingdoms.colour_id is, where no two kingdoms have one
   * colour. A table's own key may well be both a reference and a target, as in a subtype's table.
   */
  private boolean isItselfAReference(ReferenceEvidence reference, List<ReferenceEvidence> rivals) {
    ColumnNode target = reference.to();
    if (target.isOwnKey() || reference.namesTable()) {
      return false;
    }
    ReferenceEvidence next = onward.get(target);
    return declared.contains(target.name)
        || (next != null
            && (next.namesTable()
                || rivals.stream().anyMatch(rival -> rival.to().equals(next.to()))));
  }

  /**
   * Whether the column names the first table better than the second: raised_skill_id names skills,
   * and says nothing of the bonus in bonus_skills.
   */
  private boolean outnames(ReferenceEvidence first, ReferenceEvidence second) {
    ColumnNode from = first.from();
    TableName a = first.to().name.table();
    TableName b = second.to().name.table();
    if (names.ofTable(from, first.to()) < NameEvidence.NAMED
        || !first.to().isOwnKey()
        || first.share() < leastShare
        || (from.isInTableOf(first.to()) && from.isOwnKey())
        || a.equals(b)
        || copies.areCopies(a, b)
        || !(first.to().table.source().equals(from.table.source())
            || first.to().table.source().equals(second.to().table.source()))) {
      return false;
    } else if (!second.namesTable()) {
      return first.logOdds() > 0 && second.names() < NameEvidence.QUALIFIED;
    }
    List<String> named = first.to().tableTerms.terms();
    List<String> longer = second.to().tableTerms.terms();
    // blog_posts.category_id may well mean blog_categories.
    List<String> context = from.tableTerms.terms();
    List<String> extra = longer.stream().filter(term -> !named.contains(term)).toList();
    return longer.containsAll(named)
        && !extra.isEmpty()
        && (!second.to().terms.equals(from.terms) || first.to().terms.equals(from.terms))
        && extra.stream().noneMatch(term -> from.terms.contains(term) || context.contains(term));
  }
}
