package io.civilizer.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import com.google.common.io.Resources;
import java.io.IOException;
import java.util.List;
import java.util.regex.Pattern;

/**
 * A step that a client of PostgreSQL takes on {@code KeyedTables}.
 *
 * @param answer the right rows, with {@code ;} between rows and {@code ,} between values, in which
 *     {@code *} stands for any text
 * @param statement the SQL and the value of each parameter, with tabs between them
 */
record ClientQuestion(String step, String answer, String statement) {
  static List<ClientQuestion> all() throws IOException {
    return Resources.readLines(
            Resources.getResource(ClientQuestion.class, "clients/questions.tsv"), UTF_8)
        .stream()
        .skip(1)
        .map(Splitter.on('\t').limit(3)::splitToList)
        .map(fields -> new ClientQuestion(fields.get(0), fields.get(1), fields.get(2)))
        .toList();
  }

  ClientQuestion answeredBy(String other) {
    return new ClientQuestion(step, other, statement);
  }

  boolean accepts(String given) {
    return given.matches(
        Splitter.on('*').splitToStream(answer).map(Pattern::quote).collect(joining(".*")));
  }
}
