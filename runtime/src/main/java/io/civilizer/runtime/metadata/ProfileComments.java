package io.civilizer.runtime.metadata;

import com.google.common.base.Suppliers;
import io.civilizer.cleaning.store.SuspectFiles;
import io.civilizer.core.error.Remarks;
import io.civilizer.core.name.TableName;
import io.civilizer.discovery.profile.ColumnProfile;
import io.civilizer.discovery.profile.TableProfile;
import io.civilizer.discovery.store.WorkspaceSnapshot;
import io.civilizer.planner.estimate.Cleanliness;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.DoubleSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** What the index knows of a table or a column, in a line that tools show as its comment. */
public final class ProfileComments {
  /** A longer least or greatest value is free text, whose range tells nothing. */
  private static final int LONGEST_BOUND = 40;

  private final Cleanliness quality;
  private final Remarks remarks;
  private final Supplier<Map<TableName, List<String>>> shared;
  private final Map<TableName, List<String>> own = new HashMap<>();

  public ProfileComments(
      TableInventory inventory, WorkspaceSnapshot snapshot, Cleanliness quality, Remarks remarks) {
    this.quality = quality;
    this.remarks = remarks;
    shared =
        Suppliers.memoize(
            () -> inventory.indexed().comments(new SuspectFiles(snapshot.workspace()).names()));
  }

  /** The table's comment, and then one for each column of its profile. */
  public List<String> of(TableProfile table) {
    List<String> lines = own.getOrDefault(table.name(), shared.get().get(table.name()));
    if (lines == null) {
      int warnings = remarks.warnings().size();
      lines =
          Stream.concat(
                  Stream.of(ofTable(table)),
                  table.columns().stream().map(column -> ofColumn(table, column)))
              .toList();
      // A figure that came with a warning is out of date, and the next statement tries again.
      (remarks.warnings().size() == warnings ? shared.get() : own).put(table.name(), lines);
    }
    return lines;
  }

  private String ofTable(TableProfile table) {
    return (table.scanned() ? "" : "About ")
        + count(table.rowCount(), "row")
        + "."
        + cleanliness(table, () -> quality.of(table));
  }

  private String ofColumn(TableProfile table, ColumnProfile column) {
    String min = column.min();
    String max = column.max();
    boolean hasRange =
        min != null && max != null && Math.max(min.length(), max.length()) <= LONGEST_BOUND;
    return (column.exact() ? "" : "About ")
        + count(column.distinctCount(), "distinct value")
        + (hasRange ? ", from " + min + " to " + max : "")
        + ". "
        + percent(column.nullFraction())
        + " NULL."
        + (column.domain() == null ? "" : " Domain: " + column.domain() + ".")
        + cleanliness(table, () -> quality.of(table.name().column(column.name())));
  }

  /** No errors are looked for in a table that was only sampled. */
  private static String cleanliness(TableProfile table, DoubleSupplier share) {
    return table.scanned() ? " " + percent(share.getAsDouble()) + " clean." : "";
  }

  private static String count(long count, String thing) {
    return String.format(Locale.ROOT, "%,d %s%s", count, thing, count == 1 ? "" : "s");
  }

  /** It is 0% or 100% only if it is so exactly. */
  private static String percent(double share) {
    long tenths = Math.round(share * 1000);
    if (share > 0 && share < 1) {
      tenths = Math.max(1, Math.min(999, tenths));
    }
    return tenths / 10 + (tenths % 10 == 0 ? "" : "." + tenths % 10) + "%";
  }
}
