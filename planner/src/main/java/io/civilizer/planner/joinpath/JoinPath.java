package io.civilizer.planner.joinpath;

import io.civilizer.core.name.TableName;
import java.util.List;
import java.util.Map;

/**
 * A route as {@code join_paths} lists it.
 *
 * @param meaning the number of its group of paths that answer the same question, from 1
 * @param losses the rows that each table loses
 */
record JoinPath(
    JoinRoute route,
    int meaning,
    double rows,
    double rowsLost,
    double cleanliness,
    double score,
    List<String> warnings,
    Map<TableName, Double> losses) {}
