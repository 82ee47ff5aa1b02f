package io.civilizer.core.profile;

/**
 * An approximate functional dependency: rows that agree on one column agree on another.
 *
 * @param confidence the share of the rows with a repeated determinant that obey it
 */
public record Dependency(String determinant, String dependent, double confidence) {}
