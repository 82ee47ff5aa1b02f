package io.civilizer.cleaning.detect;

/** One detector's doubt about one cell. */
record Finding(Row row, int column, Doubt doubt) {}
