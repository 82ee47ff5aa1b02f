package io.civilizer.cli;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ObjectArrays;
import com.google.common.reflect.ClassPath;
import io.civilizer.runtime.session.Preloading;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.io.Writer;
import java.util.List;

/**
 * Does what people commonly do, in a new folder, so that Java can list the classes that belong in
 * the launcher's class archive.
 */
public final class Rehearsal {
  /** No sample can use all of these, since they need a server or a terminal. */
  private static final List<String> WHOLE_PACKAGES =
      List.of(
          "io.civilizer.",
          "org.postgresql.",
          "com.zaxxer.",
          "com.mongodb.",
          "org.bson.",
          "sqlline.",
          "org.jline.");

  private static final String QUERIES =
      """
      SELECT * FROM crm.customers LIMIT 3;
      SELECT c.city, count(DISTINCT o.status), avg(c.id), rank() OVER (ORDER BY count(*) DESC)
        FROM crm.customers c LEFT JOIN shop.orders o ON o.customer_id = c.id
        WHERE c.id BETWEEN 1 AND 100 AND lower(c.city) <> '' GROUP BY 1 HAVING count(*) > 1 ORDER BY 2;
      WITH t AS (SELECT id, CASE WHEN id IN (1, 2) THEN 1.5 ELSE 2 END * id AS n FROM crm.customers)
        SELECT sum(n) FROM t WHERE id IN (SELECT customer_id FROM shop.orders) UNION SELECT 1;
      SELECT table_name FROM information_schema.tables
      """;

  private Rehearsal() {}

  /** Takes the folder. */
  public static void main(String[] arguments) throws IOException {
    String folder = arguments[0];
    Preloading.beginWithPlanner();
    Preloading.awaitPlanner();
    run(folder, "demo");
    run(folder, "add", "again", folder + "/crm");
    run(folder, "remove", "again");
    run(folder, "sql", "-e", QUERIES);
    run(folder, "status");
    run(folder, "--help");
    run(folder, "--version");
    for (ClassPath.ClassInfo found :
        ClassPath.from(requireNonNull(Rehearsal.class.getClassLoader())).getAllClasses()) {
      if (WHOLE_PACKAGES.stream().anyMatch(found.getName()::startsWith)) {
        try {
          var unused = found.load();
        } catch (LinkageError needsAnOptionalLibrary) {
          // Then no command loads it either.
        }
      }
    }
  }

  private static void run(String folder, String... command) {
    Writer errors = new StringWriter();
    String[] arguments = ObjectArrays.concat(new String[] {"-w", folder}, command, String.class);
    if (Main.run(InputStream.nullInputStream(), Writer.nullWriter(), errors, arguments) != 0) {
      throw new IllegalStateException(command[0] + " failed: " + errors);
    }
  }
}
