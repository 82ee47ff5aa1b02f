package io.civilizer.runtime.linkage;

import io.civilizer.core.name.TableName;
import io.civilizer.core.text.Text;
import io.civilizer.runtime.folder.DecisionDifference;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Something that needs a person.
 *
 * @param detail what is the matter, in whole sentences
 * @param remedy what to do, for the reader of a terminal; empty if the detail says so itself
 * @param statement one action that settles it, if there is such
 */
public record Concern(
    String kind,
    @Nullable TableName table,
    String detail,
    String remedy,
    @Nullable String statement) {
  public String sentence() {
    return (detail + " " + remedy).strip();
  }

  /** One for each side that has changes. */
  public static List<Concern> ofFolder(List<DecisionDifference> differences) {
    List<Concern> concerns = new ArrayList<>();
    for (DecisionDifference.Side side : DecisionDifference.Side.values()) {
      List<DecisionDifference> own =
          differences.stream().filter(each -> each.side() == side).toList();
      if (!own.isEmpty()) {
        String changes = Text.count(own.size(), "change");
        String names = " (" + own.get(0).name() + (own.size() > 1 ? ", and others" : "") + ").";
        String repairs = own.stream().anyMatch(DecisionDifference::holdsData) ? " --repairs" : "";
        concerns.add(
            switch (side) {
              case WORKSPACE ->
                  ofFolder(
                      "The workspace has " + changes + " that decisions/ lacks" + names,
                      "Run `civilizer save" + repairs + "`.");
              case FOLDER ->
                  ofFolder(
                      "decisions/ has " + changes + " that the workspace lacks" + names,
                      "Run `civilizer apply`.");
              case BOTH ->
                  ofFolder(
                      "The workspace and decisions/ have both changed "
                          + Text.count(own.size(), "decision")
                          + names,
                      "See `civilizer apply --dry-run`.");
            });
      }
    }
    return concerns;
  }

  static Concern ofFolder(String detail, String remedy) {
    return new Concern("folder", null, detail, remedy, null);
  }
}
