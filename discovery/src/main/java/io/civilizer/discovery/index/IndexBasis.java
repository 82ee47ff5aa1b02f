package io.civilizer.discovery.index;

import com.google.common.collect.Lists;
import io.civilizer.core.decision.DecisionStore;
import io.civilizer.core.decision.Verdict;
import io.civilizer.core.name.TableName;
import io.civilizer.core.setting.Setting;
import io.civilizer.core.setting.Settings;
import io.civilizer.core.store.Json;
import io.civilizer.discovery.profile.ColumnProfile;
import io.civilizer.discovery.profile.TableProfile;
import java.util.Collection;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** What a table's index depends on, apart from its rows. */
public final class IndexBasis {
  /** A change of any other setting leaves the index as it is. */
  private static final Set<Setting> BASIS =
      EnumSet.of(
          Setting.SAMPLE_ROWS,
          Setting.FULL_SCANS,
          Setting.EXAMINE_ROWS,
          Setting.SIMILARITY_THRESHOLD,
          Setting.INCLUSION_THRESHOLD,
          Setting.FOREIGN_KEY_THRESHOLD,
          Setting.DEPENDENCY_THRESHOLD,
          Setting.CHANGE_THRESHOLD);

  /** Raised when the same rows would be profiled or linked otherwise, so that all are read anew. */
  private static final int METHOD = 4;

  private IndexBasis() {}

  /** A hash of all that the similarities of names depend on. */
  static String ofNames(Collection<TableProfile> tables, Settings settings) {
    return Json.hash(
        List.of(
            METHOD,
            settings.text(Setting.SIMILARITY_THRESHOLD),
            tables.stream()
                .map(
                    table ->
                        List.of(
                            table.name(), Lists.transform(table.columns(), ColumnProfile::name)))
                .toList()));
  }

  /** A hash of the settings, and of the table's repairs and rules. */
  public static String of(TableName table, Settings settings, DecisionStore decisions) {
    return Json.hash(
        List.of(
            METHOD,
            BASIS.stream().map(settings::text).toList(),
            decisions.repairs(table).stream()
                .map(
                    repair ->
                        List.of(
                            repair.id(),
                            repair.action().madeAt().toEpochMilli(),
                            repair.status() == Verdict.Status.WRITTEN))
                .toList(),
            decisions.rules().on(table)));
  }
}
