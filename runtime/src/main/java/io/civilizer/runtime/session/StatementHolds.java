package io.civilizer.runtime.session;


/** Keeps the federation open for one statement, until it has ended and its cursors are closed. */
final class StatementHolds {
  final Federation federation;

  /** Takes over one hold on the federation. */
  StatementHolds(Federation federation) {
    this.federation = federation;
  }

  void retain() {
    federation.retain();
  }

  void release() {
    federation.release();
  }
}
