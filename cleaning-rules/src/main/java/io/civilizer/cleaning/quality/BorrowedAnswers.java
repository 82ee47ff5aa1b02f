package io.civilizer.cleaning.quality;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Suppliers;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import io.civilizer.cleaning.learn.CellAnswers;
import io.civilizer.cleaning.learn.LikeColumns;
import io.civilizer.cleaning.store.SuspectFile;
import io.civilizer.cleaning.store.SuspectFiles;
import io.civilizer.core.decision.Verdict;
import io.civilizer.core.name.ColumnName;
import io.civilizer.discovery.profile.TableProfile;
import io.civilizer.discovery.store.WorkspaceSnapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The answers that people gave on other tables' columns which are like this table's. No other table
 * is read or examined for them: if its findings are not stored, its answers come without doubts.
 */
final class BorrowedAnswers {
  private final SuspectFiles files;
  private final List<Lender> lenders = new ArrayList<>();

  /** A column of another table: its answers, its findings, and the columns that learn from it. */
  private record Lender(List<Verdict> answers, SuspectFiles.State findings, Set<String> columns) {}

  /**
   * Finds the like columns.
   *
   * @param examples the workspace's answers, as {@link CellAnswers#examples(List)} picks them
   * @param findings gives the state of a table's first examination
   */
  BorrowedAnswers(
      TableProfile table,
      ListMultimap<ColumnName, Verdict> examples,
      WorkspaceSnapshot snapshot,
      Function<TableProfile, SuspectFiles.State> findings) {
    files = new SuspectFiles(snapshot.workspace());
    Supplier<LikeColumns> like = Suppliers.memoize(() -> new LikeColumns(table, snapshot));
    for (ColumnName column : examples.keySet()) {
      if (!column.table().equals(table.name())) {
        List<Verdict> answers = examples.get(column);
        Set<String> columns =
            like.get()
                .to(
                    column,
                    answers.stream()
                        .flatMap(answer -> Stream.ofNullable(answer.oldValue()))
                        .toList());
        if (!columns.isEmpty()) {
          snapshot
              .index()
              .find(column.table())
              .ifPresent(other -> lenders.add(new Lender(answers, findings.apply(other), columns)));
        }
      }
    }
  }

  boolean isEmpty() {
    return lenders.isEmpty();
  }

  /** Changes whenever what they teach may. */
  String fingerprint() {
    return lenders.stream()
        .map(
            lender ->
                List.of(
                        Lists.transform(lender.answers(), Verdict::id),
                        lender.columns(),
                        lender.findings().table().indexedAtMillis(),
                        lender.findings().rules(),
                        files.has(lender.findings()))
                    .toString())
        .collect(joining());
  }

  void addTo(CellAnswers answers) {
    for (Lender lender : lenders) {
      Optional<SuspectFile> findings = files.open(lender.findings());
      lender.columns().forEach(column -> answers.borrow(column, lender.answers(), findings));
    }
  }
}
