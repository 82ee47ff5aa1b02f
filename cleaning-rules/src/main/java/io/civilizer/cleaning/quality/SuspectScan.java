package io.civilizer.cleaning.quality;

import io.civilizer.cleaning.store.SuspectFile;
import io.civilizer.core.quality.Suspect;
import io.civilizer.discovery.profile.TableProfile;
import java.util.Collections;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/** A table's open suspects, worst first. They can be read several times, and are never all held. */
public final class SuspectScan implements Iterable<Suspect> {
  private final @Nullable SuspectFile file;
  private final @Nullable HeldRows held;

  public SuspectScan(TableQuality quality, TableProfile table) {
    file = quality.find(table).orElse(null);
    held = file == null ? null : quality.held(table, file);
  }

  @Override
  public Iterator<Suspect> iterator() {
    return file == null || held == null ? Collections.emptyIterator() : held.among(file.suspects());
  }
}
