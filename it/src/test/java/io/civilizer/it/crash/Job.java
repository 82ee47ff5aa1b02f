package io.civilizer.it.crash;

/** What a {@link Worker} does over and over. */
enum Job {
  INDEX,
  REPAIR,
  REFRESH,
  WRITE_BACK,
  QUERY
}
