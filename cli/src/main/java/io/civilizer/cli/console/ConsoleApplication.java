package io.civilizer.cli.console;

import io.civilizer.jdbc.Civilizer;
import java.util.List;

/** What sqlline shows and offers as our console. It makes this class by name. */
public final class ConsoleApplication extends sqlline.Application {
  @Override
  public String getInfoMessage() {
    return "Civilizer "
        + Civilizer.version()
        + ". End a statement with ;  Try SELECT * FROM search('...');  !tables lists the tables,"
        + " !quit leaves.";
  }

  @Override
  public List<String> allowedDrivers() {
    return List.of(io.civilizer.jdbc.Driver.class.getName());
  }
}
