package io.civilizer.discovery.linkage;

import io.civilizer.core.name.TableName;
import io.civilizer.core.text.Text;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The words of a table's name.
 *
 * @param tails the words joined, from each one on: a name may start with its folder or schema
 */
record TableTerms(List<String> terms, List<String> tails) {
  static TableTerms of(TableName table) {
    List<String> terms = Text.nameTerms(table.table());
    return new TableTerms(
        terms,
        IntStream.range(0, terms.size())
            .mapToObj(start -> String.join("", terms.subList(start, terms.size())))
            .toList());
  }

  String joined() {
    return tails.isEmpty() ? "" : tails.get(0);
  }
}
