package io.civilizer.core.time;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Splitter;
import com.google.common.base.Suppliers;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.Maps;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.type.Instants;
import io.civilizer.core.type.Values;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Time zones by PostgreSQL's names, with the rules of the JVM's time zone database. */
public final class Zones {
  /** It marks a name of the database that must not be taken for an abbreviation, as in POSIX. */
  private static final String EXACT = ":";

  /** As POSIX has it, the hours count westward: UTC+3 is behind UTC. */
  private static final Pattern POSIX =
      Pattern.compile("(?:[a-z]*|<[^>]*>)([-+]?)(\\d{1,2})(?::([0-5]?\\d)(?::([0-5]?\\d))?)?");

  /** The usual ones among PostgreSQL's default abbreviations. Each is a fixed offset. */
  private static final Map<String, String> ABBREVIATIONS =
      Splitter.on(' ')
          .withKeyValueSeparator('=')
          .split(
              "z=Z zulu=Z ut=Z utc=Z uct=Z gmt=Z wet=Z west=+01 bst=+01 cet=+01 met=+01 mez=+01"
                  + " cest=+02 mest=+02 mesz=+02 eet=+02 eest=+03 msk=+03 wat=+01 cat=+02 sast=+02"
                  + " eat=+03 ist=+02 idt=+03 pkt=+05 npt=+05:45 ict=+07 wib=+07 hkt=+08 sgt=+08"
                  + " myt=+08 pht=+08 awst=+08 jst=+09 kst=+09 acst=+09:30 acdt=+10:30 aest=+10"
                  + " aedt=+11 nzst=+12 nzdt=+13 nst=-03:30 ndt=-02:30 brt=-03 art=-03 ast=-04"
                  + " adt=-03 est=-05 edt=-04 cst=-06 cdt=-05 mst=-07 mdt=-06 pst=-08 pdt=-07"
                  + " akst=-09 akdt=-08 hst=-10");

  /** PostgreSQL reads these, but its database of zones writes an offset in their place. */
  private static final Set<String> ONLY_READ =
      Set.of("npt", "ict", "sgt", "myt", "pht", "brt", "art");

  /** Several zones with different offsets write these. */
  private static final Set<String> SHARED = Set.of("cst", "cdt", "ist");

  private static final Supplier<Map<String, String>> REGIONS =
      Suppliers.memoize(
          () -> Maps.uniqueIndex(ZoneId.getAvailableZoneIds(), id -> id.toLowerCase(Locale.ROOT)));

  private static final Map<String, ZoneId> KNOWN =
      CacheBuilder.newBuilder().maximumSize(1_000).<String, ZoneId>build().asMap();

  private Zones() {}

  /** The zone of {@code AT TIME ZONE}. */
  public static ZoneId named(String name) {
    return KNOWN.computeIfAbsent(name, unused -> find(name).orElseThrow(() -> unknown(name)));
  }

  /** The name by which {@link #named} finds just that zone. */
  public static String name(ZoneId zone) {
    return (zone.getId().contains("/") ? "" : EXACT) + zone.getId();
  }

  public static boolean isUtc(ZoneId zone) {
    return zone.normalized().equals(ZoneOffset.UTC);
  }

  /** As in PostgreSQL, a wall clock that a change of the clocks repeats means the later instant. */
  public static ZonedDateTime at(LocalDateTime clock, ZoneId zone) {
    return clock.atZone(zone).withLaterOffsetAtOverlap();
  }

  static Optional<ZoneId> find(String name) {
    String lower = name.strip().toLowerCase(Locale.ROOT);
    try {
      if (name.startsWith(EXACT)) {
        return Optional.of(ZoneId.of(name.substring(EXACT.length())));
      }
      return Optional.ofNullable(ABBREVIATIONS.get(lower))
          .<ZoneId>map(ZoneOffset::of)
          .or(() -> region(lower))
          .or(() -> posix(lower));
    } catch (DateTimeException noZone) {
      return Optional.empty();
    }
  }

  static Optional<ZoneId> region(String name) {
    return Optional.ofNullable(REGIONS.get().get(name.toLowerCase(Locale.ROOT))).map(ZoneId::of);
  }

  /** What the pattern TZ writes. */
  public static String abbreviation(ZonedDateTime moment) {
    String name = DateTimeFormatter.ofPattern("z", Locale.US).format(moment);
    String lower = name.toLowerCase(Locale.ROOT);
    String offset = ABBREVIATIONS.get(lower);
    boolean isWritten =
        offset != null
            && !ONLY_READ.contains(lower)
            && (SHARED.contains(lower) || ZoneOffset.of(offset).equals(moment.getOffset()));
    return isWritten ? name : Instants.text(moment.getOffset()).replace(":", "");
  }

  static CivilizerException unknown(String name) {
    return new CivilizerException(
        SqlState.INVALID_ARGUMENT,
        "Unknown time zone "
            + Values.display(name)
            + ". Write a name such as 'Europe/Paris' or 'UTC'.");
  }

  private static Optional<ZoneId> posix(String name) {
    Matcher parts = POSIX.matcher(name);
    if (!parts.matches()) {
      return Optional.empty();
    }
    int seconds = 0;
    for (int group = 2; group <= 4; group++) {
      seconds = seconds * 60 + Integer.parseInt(requireNonNullElse(parts.group(group), "0"));
    }
    return Optional.of(ZoneOffset.ofTotalSeconds(parts.group(1).equals("-") ? seconds : -seconds));
  }
}
