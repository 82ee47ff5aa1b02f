package io.civilizer.cleaning.group;

import io.civilizer.cleaning.identity.Repairs;
import io.civilizer.cleaning.identity.VerdictKeeper;
import io.civilizer.cleaning.quality.QualityFunctions;
import io.civilizer.cleaning.quality.SuspectScan;
import io.civilizer.cleaning.quality.TableQuality;
import io.civilizer.cleaning.repair.SuspectAnswers;
import io.civilizer.core.engine.Queries;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.Remarks;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.name.TableName;
import io.civilizer.core.quality.Cell;
import io.civilizer.core.quality.Suspect;
import io.civilizer.core.text.Text;
import io.civilizer.core.type.ColumnType;
import io.civilizer.core.type.Values;
import io.civilizer.discovery.profile.TableProfile;
import io.civilizer.discovery.store.WorkspaceSnapshot;
import io.civilizer.planner.routine.Arguments;
import io.civilizer.planner.routine.Parameter;
import io.civilizer.planner.routine.Procedure;
import io.civilizer.planner.routine.RowFunction;
import io.civilizer.planner.routine.TableFunction;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** What takes a group's id: {@code group_cells}, {@code accept_group} and {@code dismiss_group}. */
public record GroupRoutines(
    Queries queries,
    WorkspaceSnapshot snapshot,
    Repairs storedRepairs,
    TableQuality quality,
    Remarks remarks,
    String user) {
  private static final String ACCEPT = "accept_group";
  private static final String DISMISS = "dismiss_group";
  private static final Parameter GROUP_ID = Parameter.required("group_id", ColumnType.TEXT);

  /** A group whose cells are all as they were listed. There is at least one. */
  private record Found(String id, TableName table, List<Suspect> cells) {}

  public TableFunction function() {
    return new RowFunction(
        "group_cells", List.of(GROUP_ID), QualityFunctions.ERROR_COLUMNS, this::cells);
  }

  public List<Procedure> procedures() {
    return List.of(
        new Procedure(ACCEPT, List.of(GROUP_ID), this::accept),
        new Procedure(DISMISS, List.of(GROUP_ID), this::dismiss));
  }

  /** The cells of a group that is as it was listed. */
  public List<Suspect> members(String id) {
    return find(id, "find rules for").cells();
  }

  private List<Object[]> cells(Arguments arguments) {
    Found group = find(arguments.text(GROUP_ID), "list");
    storedRepairs.show(group.table(), group.cells().stream().map(suspect -> suspect.cell().row()));
    return group.cells().stream().map(QualityFunctions::error).toList();
  }

  private long accept(Arguments arguments) {
    Found group = find(arguments.text(GROUP_ID), "accept");
    // Either all of a group's cells have a suggestion, or none has.
    if (group.cells().get(0).suggestion() == null) {
      remarks.warn(
          "Left "
              + Text.count(group.cells().size(), "cell")
              + " without a suggestion. Find them with group_cells('"
              + group.id()
              + "') and repair them, or dismiss the group.");
      return 0;
    }
    return record(ACCEPT, "accept", group, answers(group).accepting(group.cells()));
  }

  private long dismiss(Arguments arguments) {
    Found group = find(arguments.text(GROUP_ID), "dismiss");
    return record(DISMISS, "dismiss", group, answers(group).approving(group.cells()));
  }

  private SuspectAnswers answers(Found group) {
    return new SuspectAnswers(queries.catalog(), storedRepairs, group.table());
  }

  private long record(String kind, String verb, Found group, Set<VerdictKeeper.Answer> answers) {
    requireAll(verb, group.id(), group.cells().size(), answers.size());
    ErrorCause cause = ErrorCause.of(group.cells().get(0));
    storedRepairs
        .of(group.table())
        .keeper()
        .record(
            kind,
            cause.column()
                + ": "
                + cause.rule()
                + ", such as "
                + Values.display(group.cells().get(0).value())
                + " ("
                + Text.count(answers.size(), "cell")
                + ")",
            user,
            answers);
    return answers.size();
  }

  private Found find(String id, String verb) {
    GroupMembers members =
        new ListedGroups(snapshot.workspace()).find(id).orElseThrow(() -> unknown(id));
    // The id is a digest of the table and the members, so a damaged file names no table.
    TableProfile table =
        snapshot.index().profiles().values().stream()
            .filter(
                each ->
                    id.startsWith(Cell.idPrefix(each.name())) && members.id(each.name()).equals(id))
            .findFirst()
            .orElseThrow(() -> unknown(id));
    List<Suspect> cells = new ArrayList<>();
    SuspectScan suspects = new SuspectScan(quality, table);
    for (Suspect suspect : suspects) {
      queries.cancellation().check();
      if (members.has(suspect)) {
        cells.add(suspect);
      }
    }
    requireAll(verb, id, members.size(), cells.size());
    return new Found(id, table.name(), cells);
  }

  private static void requireAll(String verb, String id, int listed, int found) {
    if (found != listed) {
      throw new CivilizerException(
          SqlState.NOT_READY,
          "Cannot "
              + verb
              + " group "
              + id
              + ": "
              + Math.abs(listed - found)
              + " of its "
              + Text.count(listed, "cell")
              + " changed since it was listed, in the source or through another answer. Take a new"
              + " group_id from error_groups('table'), after `civilizer index` if the source has"
              + " changed.");
    }
  }

  private static CivilizerException unknown(String id) {
    return new CivilizerException(
        SqlState.UNKNOWN_OBJECT,
        "Unknown group " + Values.display(id) + ". Take a group_id from error_groups('table').");
  }
}
