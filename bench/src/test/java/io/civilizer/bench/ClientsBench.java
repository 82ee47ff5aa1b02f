package io.civilizer.bench;

import com.google.common.base.Splitter;
import com.google.common.io.Resources;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.civilizer.cli.Served;
import io.civilizer.runtime.catalog.KeyedTables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;

/**
 * Tries real clients of PostgreSQL on {@code civilizer serve}, with one target for each.
 *
 * <p>A client's script is given the host, the port and a file with a line for each step: its name,
 * its SQL and its parameters, with tabs between them. It prints the name, a tab and either the rows
 * or {@code failed:} and the message. A client that has functions of its own to list the catalog
 * calls those in place of the SQL.
 *
 * @param programs the folder into which {@code scripts/bench} installs the clients
 */
record ClientsBench(BenchReport report, Path folder, Path programs) {
  private static final String HOST = "127.0.0.1";

  /**
   * A client with a script.
   *
   * @param unable the steps for which it has no means
   * @param ownAnswers the steps to which its right answer is another
   */
  private record ScriptedClient(
      String name,
      String interpreter,
      String script,
      Set<String> unable,
      Map<String, String> ownAnswers) {
    List<ClientQuestion> questions() throws IOException {
      return ClientQuestion.all().stream()
          .filter(question -> !unable.contains(question.step()))
          .map(
              question ->
                  question.answeredBy(ownAnswers.getOrDefault(question.step(), question.answer())))
          .toList();
    }
  }

  private List<ScriptedClient> clients() {
    String python = programs.resolve("python-drivers/bin/python").toString();
    return List.of(
        new ScriptedClient(
            "asyncpg",
            python,
            "asyncpg_client.py",
            Set.of(),
            // Its cursor skips the first row.
            Map.of("rows", "O5002,C1003,2")),
        new ScriptedClient(
            "polars",
            programs.resolve("polars/bin/python").toString(),
            "polars_client.py",
            Set.of(
                "parameter",
                "number as a parameter",
                "call",
                "interval",
                "cancel",
                "after the cancel"),
            Map.of()),
        new ScriptedClient("psqlODBC", python, "odbc_client.py", Set.of(), Map.of()),
        new ScriptedClient(
            "R's RPostgreSQL",
            "Rscript",
            "r_client.R",
            Set.of("cancel", "after the cancel"),
            // R has no integers of 64 bits, and RPostgreSQL leaves bytes as text.
            Map.of("bigint", "9007199254740992", "bytea", "\\x00ff")),
        new ScriptedClient(
            "node's pg", "node", "pg_client.cjs", Set.of(), Map.of("interval", "2 hours 1 days")));
  }

  void run() throws Exception {
    unpack("client_steps.py");
    try (Served server =
        new Served(
            KeyedTables.in(Files.createDirectory(folder.resolve("clients"))),
            "--index-interval",
            "0")) {
      for (ScriptedClient client : clients()) {
        judge(client.name(), client.questions(), () -> ask(client, server.pgPort));
      }
      judge(
          "SchemaSpy",
          ClientQuestion.all().stream()
              .filter(question -> SchemaSpyReport.STEPS.contains(question.step()))
              .toList(),
          () -> {
            Path site = folder.resolve("site");
            output(SchemaSpyReport.command(HOST, server.pgPort, site));
            return SchemaSpyReport.answers(site);
          });
    }
  }

  private void judge(
      String client, List<ClientQuestion> questions, Callable<Map<String, String>> trial)
      throws Exception {
    Map<String, String> answers;
    try {
      answers = trial.call();
    } catch (IOException e) {
      report.target(client + " did not run: " + e.getMessage(), "every step", false);
      return;
    }
    int right = 0;
    for (ClientQuestion question : questions) {
      String given = answers.get(question.step());
      if (given != null && question.accepts(given)) {
        right++;
      } else {
        report.line(
            client + ", " + question.step() + ": [" + given + "], not [" + question.answer() + "]");
      }
    }
    report.target(
        client + ": " + right + " of " + questions.size() + " steps right",
        "every step",
        right == questions.size());
  }

  private Map<String, String> ask(ScriptedClient client, int port)
      throws IOException, InterruptedException {
    Path questions =
        Files.write(
            folder.resolve("questions.tsv"),
            client.questions().stream()
                .map(question -> question.step() + "\t" + question.statement())
                .toList());
    Map<String, String> answers = new HashMap<>();
    for (String line :
        output(
            List.of(
                client.interpreter(),
                unpack(client.script()).toString(),
                HOST,
                String.valueOf(port),
                questions.toString()))) {
      List<String> fields = Splitter.on('\t').limit(2).splitToList(line);
      if (fields.size() == 2) {
        answers.put(fields.get(0), fields.get(1));
      }
    }
    return answers;
  }

  /** The lines that a client prints, if it ends well and in time. */
  @CanIgnoreReturnValue
  private List<String> output(List<String> command) throws IOException, InterruptedException {
    Path log = folder.resolve("client.log");
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    builder.environment().put("NODE_PATH", programs.resolve("node-pg/node_modules").toString());
    builder.environment().put("TZ", "UTC");
    builder.environment().put("LC_ALL", "C.UTF-8");
    Process process = builder.start();
    try {
      if (!process.waitFor(3, TimeUnit.MINUTES) || process.exitValue() != 0) {
        throw new IOException("it failed or hung, after this:\n" + Files.readString(log));
      }
      return Files.readAllLines(log);
    } finally {
      process.destroyForcibly();
    }
  }

  private Path unpack(String script) throws IOException {
    return Files.write(
        folder.resolve(script),
        Resources.toByteArray(Resources.getResource(getClass(), "clients/" + script)));
  }
}
