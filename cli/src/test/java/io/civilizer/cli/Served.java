package io.civilizer.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ObjectArrays;
import io.civilizer.runtime.Civilizer;
import io.civilizer.runtime.TestWorkspace;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;

/** {@code civilizer serve} in a process of its own, on a free port of loopback. */
public final class Served implements AutoCloseable {
  public static final String KEYSTORE_PASSWORD = "of the keystore";

  public final Process process;

  /** Without {@code jdbc:civilizer:}. */
  public final String address;

  /** The port for PostgreSQL's protocol. */
  public final int pgPort;

  private final BufferedReader output;

  public Served(TestWorkspace workspace, String... options) throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder(
                Program.civilizer(
                    workspace,
                    ObjectArrays.concat(
                        new String[] {"serve", "--port", "0", "--pg-port", "0"},
                        options,
                        String.class)))
            .redirectErrorStream(true);
    builder.environment().put("CIVILIZER_KEYSTORE_PASSWORD", KEYSTORE_PASSWORD);
    process = builder.start();
    output = process.inputReader(UTF_8);
    String first = output.readLine();
    assertThat(first).startsWith("Serving");
    address = first.substring(first.indexOf(Civilizer.URL_PREFIX) + Civilizer.URL_PREFIX.length());
    String second = output.readLine();
    assertThat(second).startsWith("PostgreSQL");
    pgPort = URI.create(second.substring(second.indexOf("postgresql://"))).getPort();
    assertThat(output.readLine()).isEqualTo("The workbench is at " + address + "/");
  }

  public Connection connect(String... properties) throws SQLException {
    return DriverManager.getConnection(
        Civilizer.URL_PREFIX + address + ";" + String.join(";", properties));
  }

  public String health() throws IOException {
    try (InputStream in = URI.create(address + "/health").toURL().openStream()) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }

  /** Waits until the health check says that. */
  public void await(String fact) throws IOException, InterruptedException {
    String health = health();
    for (int attempt = 0; attempt < 600 && !health.contains(fact); attempt++) {
      Thread.sleep(100);
      health = health();
    }
    assertThat(health).contains(fact);
  }

  /** Sends SIGTERM, after which it must have had nothing to complain of. */
  @Override
  public void close() throws InterruptedException {
    process.toHandle().destroy();
    assertThat(output.lines().toList()).containsExactly("Stopped.");
    assertThat(process.waitFor()).isZero();
  }
}
