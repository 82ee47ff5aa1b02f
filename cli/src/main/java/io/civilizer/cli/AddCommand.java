package io.civilizer.cli;

import io.civilizer.core.text.Text;
import io.civilizer.runtime.TypedSource;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "add",
    description = "Checks a source and registers it. Makes the workspace if there is none.")
final class AddCommand extends Subcommand {
  @Parameters(index = "0", paramLabel = "NAME", description = "The source's schema in SQL.")
  String name = "";

  @Parameters(
      index = "1",
      paramLabel = "LOCATION",
      description =
          "A file, a folder, postgresql://user:password@host/database,"
              + " mongodb://user:password@host/database or a jdbc: URL.")
  String location = "";

  @Option(
      names = {"-o", "--option"},
      paramLabel = "KEY=VALUE",
      description = "An option of the source, such as delimiter=';' or driver=PATH.jar.")
  Map<String, String> options = new LinkedHashMap<>();

  @Override
  Optional<String> activity() {
    return Optional.of("Reaching the source");
  }

  @Override
  int run(Main main) {
    int tables = new TypedSource(name, location, options).addTo(main.workspace()).size();
    main.err.println(
        "Added "
            + name
            + ", with "
            + Text.count(tables, "table")
            + ". "
            + (tables == 0
                ? "Check the location if you expected some."
                : "Query it now, or run `civilizer index` to find its links and errors."));
    return 0;
  }
}
