package io.civilizer.planner.joinpath;

import static java.util.stream.Collectors.joining;

import io.civilizer.core.name.TableName;
import java.util.List;

/**
 * A ranked way to join a request's attributes.
 *
 * @param meaning the number of its group of paths that answer the same question, from 1
 */
record JoinPath(
    JoinTree tree,
    int meaning,
    double rows,
    double rowsLost,
    double cleanliness,
    double score,
    List<String> warnings) {
  String tableNames() {
    return tree.tables().stream().map(TableName::toString).collect(joining(", "));
  }
}
