package io.civilizer.core.quality;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A cell with the evidence about it, which has not been weighed yet.
 *
 * @param id the cell's, which is slow to compute
 * @param copies how many identical rows share the cell's name
 * @param rowHash the fingerprint of the whole row, on which the evidence rests
 */
public record Finding(
    Cell cell,
    String id,
    long rowHash,
    @Nullable Long fileRow,
    @Nullable String value,
    long copies,
    List<Doubt> doubts) {
  public String column() {
    return cell.column().column();
  }

  public Finding with(List<Doubt> others) {
    return new Finding(cell, id, rowHash, fileRow, value, copies, others);
  }
}
