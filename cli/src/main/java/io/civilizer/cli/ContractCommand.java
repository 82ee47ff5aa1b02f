package io.civilizer.cli;

import static java.util.Objects.requireNonNull;

import io.civilizer.core.catalog.OverwriteGuard;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.text.Text;
import io.civilizer.runtime.contract.ContractImport;
import io.civilizer.runtime.session.Session;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

@Command(
    name = "contract",
    description = "Writes and reads contracts of the Open Data Contract Standard 3.1.",
    synopsisSubcommandLabel = "COMMAND")
final class ContractCommand {
  @ParentCommand private @Nullable Main main;

  @Option(
      names = "--schema",
      paramLabel = "FILE",
      scope = CommandLine.ScopeType.INHERIT,
      description = "A JSON Schema that the contract must meet, such as the standard's own.")
  @Nullable Path schema;

  @Command(
      name = "export",
      description = "Describes tables: their columns, keys, references and checks.")
  int export(
      @Parameters(
              paramLabel = "TABLE",
              arity = "0..*",
              description = "Default: all that are indexed or have checks.")
          @Nullable List<String> tables,
      @Option(
              names = {"-o", "--output"},
              paramLabel = "FILE",
              description = "The file to write. Default: standard output.")
          @Nullable Path file) {
    Main parent = requireNonNull(main);
    String yaml;
    try (var unused = parent.progress.during("Describing the tables");
        Session session = parent.open(parent.workspace())) {
      yaml =
          session.exportContract(
              tables == null ? List.of() : tables,
              Optional.ofNullable(schema),
              warning -> parent.err.println("Warning: " + warning));
    }
    if (file == null) {
      parent.out.print(yaml);
      return 0;
    }
    new OverwriteGuard(parent.workspace()).check(file);
    try {
      Files.writeString(file, yaml);
    } catch (IOException failure) {
      throw CivilizerException.io("write " + file, failure);
    }
    parent.err.println("Wrote the contract to " + file + ".");
    return 0;
  }

  @Command(
      name = "import",
      description =
          "Adds a contract's rules as checks, in one action. Names each rule that it cannot take,"
              + " and then exits with 1.")
  int importFile(
      @Parameters(paramLabel = "FILE", description = "The contract, as YAML or JSON.") Path file) {
    Main parent = requireNonNull(main);
    ContractImport done;
    try (var unused = parent.progress.during("Adding the checks");
        Session session = parent.open(parent.workspace())) {
      done = session.importContract(file, Optional.ofNullable(schema));
    }
    parent.out.println(
        "Imported "
            + Text.count(done.added(), "check")
            + (done.unchanged() == 0 ? "." : "; " + done.unchanged() + " stood already."));
    done.refused().forEach(rule -> parent.out.println("Not imported: " + rule));
    if (!done.unread().isEmpty()) {
      parent.out.println(
          "Not imported, since they state no rule: " + String.join(", ", done.unread()) + ".");
    }
    return done.refused().isEmpty() ? 0 : 1;
  }
}
