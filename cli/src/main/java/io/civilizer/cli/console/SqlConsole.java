package io.civilizer.cli.console;

import io.civilizer.core.error.CivilizerException;
import java.io.IOException;
import sqlline.SqlLine;

/** The interactive console, which is sqlline connected to the workspace. */
public final class SqlConsole {
  private SqlConsole() {}

  /** Runs until the user quits, and returns the exit code. */
  public static int open(String url) {
    try {
      SqlLine.start(
          new String[] {
            "-ac",
            ConsoleApplication.class.getName(),
            "-d",
            io.civilizer.jdbc.Driver.class.getName(),
            "-u",
            url,
            "-n",
            System.getProperty("user.name"),
            "-p",
            "",
          },
          null,
          true);
      return 0;
    } catch (IOException failure) {
      throw CivilizerException.io("open the terminal", failure);
    }
  }
}
