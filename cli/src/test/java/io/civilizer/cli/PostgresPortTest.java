package io.civilizer.cli;

import static io.civilizer.cli.Commands.command;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.civilizer.runtime.TestWorkspace;
import java.io.BufferedReader;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PostgresPortTest {
  @Test
  void aTakenPortStopsTheServerOnlyIfItWasAskedFor(@TempDir Path folder) throws Exception {
    TestWorkspace workspace = new TestWorkspace(folder);
    workspace.file("t.csv", "id", "1");
    try (ServerSocket taken = new ServerSocket()) {
      try {
        taken.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 5433));
      } catch (BindException takenAlready) {
        // That serves as well.
      }
      Process server =
          new ProcessBuilder(Program.civilizer(workspace, "serve", "--port", "0"))
              .redirectErrorStream(true)
              .start();
      try (BufferedReader output = server.inputReader(UTF_8)) {
        assertThat(output.readLine()).startsWith("Serving");
        assertThat(output.readLine())
            .startsWith(
                "Warning: PostgreSQL's clients are not served. Cannot listen on 127.0.0.1:5433");
      } finally {
        server.destroy();
        server.waitFor();
      }
      assertThat(command(workspace, "serve", "--port", "0", "--pg-port", "5433").err())
          .startsWith("Error")
          .contains("Give another --pg-port");
    }
  }
}
