package io.civilizer.cli;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import io.civilizer.core.text.Text;
import io.civilizer.runtime.folder.DecisionDifference;
import io.civilizer.runtime.folder.DecisionFolder;
import io.civilizer.runtime.linkage.Concern;
import java.util.List;
import java.util.function.Function;
import picocli.CommandLine.Option;

/** What {@code save} and {@code apply} share. */
abstract class FolderCommand extends Subcommand {
  /** More are listed only by a dry run. */
  private static final int LISTED = 20;

  @Option(names = "--dry-run", description = "Shows the difference, and changes nothing.")
  boolean dryRun;

  /** Prints the changes, of which {@code old} and {@code now} give the texts before and after. */
  void print(
      Main main,
      DecisionFolder.Report report,
      String verb,
      Function<DecisionDifference, String> old,
      Function<DecisionDifference, String> now) {
    List<DecisionDifference> carried = report.carried();
    for (DecisionDifference change : Iterables.limit(carried, dryRun ? carried.size() : LISTED)) {
      String before = old.apply(change);
      String after = now.apply(change);
      main.out.println((before.isEmpty() ? "+ " : after.isEmpty() ? "- " : "~ ") + change.name());
      if (dryRun && !(change.holdsData() && (before.isEmpty() || after.isEmpty()))) {
        printLines(main, before.lines().toList(), after.lines().toList());
      }
    }
    if (!dryRun && carried.size() > LISTED) {
      main.out.println("and " + (carried.size() - LISTED) + " more");
    }
    main.out.flush();
    report.warnings().forEach(warning -> main.err.println("Warning: " + warning));
    main.err.println(
        carried.isEmpty()
            ? "Nothing to be " + verb + "."
            : Text.count(carried.size(), "change") + (dryRun ? " would be " : " ") + verb + ".");
    Concern.ofFolder(report.left()).forEach(concern -> main.err.println(concern.sentence()));
  }

  /** The lines between those that the two texts begin and end with alike. */
  private static void printLines(Main main, List<String> before, List<String> after) {
    int head = common(before, after);
    List<String> old = before.subList(head, before.size());
    List<String> now = after.subList(head, after.size());
    int tail = common(Lists.reverse(old), Lists.reverse(now));
    old.subList(0, old.size() - tail).forEach(line -> main.out.println("    - " + line));
    now.subList(0, now.size() - tail).forEach(line -> main.out.println("    + " + line));
  }

  private static int common(List<String> a, List<String> b) {
    return (int)
        Streams.zip(a.stream(), b.stream(), String::equals).takeWhile(same -> same).count();
  }
}
