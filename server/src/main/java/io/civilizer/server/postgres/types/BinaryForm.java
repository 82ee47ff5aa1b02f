package io.civilizer.server.postgres.types;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Preconditions;
import com.google.common.base.Utf8;
import com.google.common.collect.Lists;
import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import com.google.common.primitives.Bytes;
import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import com.google.common.primitives.Shorts;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.type.Durations;
import io.civilizer.core.type.Instants;
import io.civilizer.core.type.Interval;
import io.civilizer.runtime.catalog.PgType;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Writes and reads values in PostgreSQL's binary form. Bad bytes give an unchecked exception. */
final class BinaryForm {
  private static final LocalDateTime EPOCH = LocalDateTime.of(2000, 1, 1, 0, 0);
  private static final long EPOCH_DAY = EPOCH.toLocalDate().toEpochDay();
  private static final long EPOCH_SECOND = EPOCH.toEpochSecond(ZoneOffset.UTC);
  private static final byte JSONB_VERSION = 1;
  private static final int MOST_DIMENSIONS = 6;

  private BinaryForm() {}

  static PgValues.Encoder scalar(PgType type) {
    return switch (type) {
      case BOOL -> value -> new byte[] {(byte) (value.equals(true) ? 1 : 0)};
      case INT2 -> value -> Shorts.toByteArray(((Number) value).shortValue());
      case INT4 -> value -> Ints.toByteArray(((Number) value).intValue());
      case OID, REGCLASS, REGTYPE, REGPROC, REGNAMESPACE ->
          value -> oid(((Number) value).longValue());
      case INT8 -> value -> Longs.toByteArray(((Number) value).longValue());
      case NUMERIC -> value -> BinaryNumeric.write((BigDecimal) value);
      case FLOAT4 -> value -> Ints.toByteArray(Float.floatToIntBits(((Number) value).floatValue()));
      case FLOAT8 ->
          value -> Longs.toByteArray(Double.doubleToLongBits(((Number) value).doubleValue()));
      case BYTEA -> value -> (byte[]) value;
      case DATE ->
          value -> Ints.toByteArray(Math.toIntExact(((LocalDate) value).toEpochDay() - EPOCH_DAY));
      case TIME ->
          value -> Longs.toByteArray(((LocalTime) value).getLong(ChronoField.MICRO_OF_DAY));
      case TIMESTAMP -> value -> micros(((LocalDateTime) value).atOffset(ZoneOffset.UTC));
      case TIMESTAMPTZ -> value -> micros((OffsetDateTime) value);
      case INTERVAL ->
          value -> {
            Interval interval = (Interval) value;
            return ByteBuffer.allocate(type.length())
                .putLong(interval.micros())
                .putInt(interval.days())
                .putInt(interval.months())
                .array();
          };
      case UUID -> value -> HexFormat.of().parseHex(((String) value).replace("-", ""));
      case INT2VECTOR, OIDVECTOR -> {
        PgType element = type.vectorElement().orElseThrow();
        yield value -> array((List<?>) value, element, scalar(element), 0);
      }
      case JSONB ->
          value -> Bytes.concat(new byte[] {JSONB_VERSION}, value.toString().getBytes(UTF_8));
      default -> value -> value.toString().getBytes(UTF_8);
    };
  }

  static byte[] array(List<?> array, PgType type, PgValues.Encoder scalar) {
    return array(array, type, scalar, 1);
  }

  private static byte[] array(
      List<?> array, PgType type, PgValues.Encoder scalar, int firstSubscript) {
    List<Integer> sizes = new ArrayList<>(List.of(array.size()));
    List<?> elements = array;
    while (elements.stream().anyMatch(List.class::isInstance)) {
      int size = elements.get(0) instanceof List<?> first ? first.size() : -1;
      List<@Nullable Object> flat = new ArrayList<>();
      for (Object element : elements) {
        if (!(element instanceof List<?> inner) || inner.size() != size) {
          throw new CivilizerException(
              SqlState.BAD_DATA,
              "Cannot send an array whose inner arrays differ in length, or are NULL: PostgreSQL"
                  + " has no such value. Select it with to_json.");
        }
        flat.addAll(inner);
      }
      sizes.add(size);
      elements = flat;
    }
    if (elements.isEmpty()) {
      sizes.clear();
    }
    ByteArrayDataOutput bytes = ByteStreams.newDataOutput();
    bytes.writeInt(sizes.size());
    bytes.writeInt(elements.stream().anyMatch(Objects::isNull) ? 1 : 0);
    bytes.writeInt(type.oid());
    for (int size : sizes) {
      bytes.writeInt(size);
      bytes.writeInt(firstSubscript);
    }
    for (Object element : elements) {
      if (element == null) {
        bytes.writeInt(-1);
      } else {
        byte[] encoded = scalar.encode(element);
        bytes.writeInt(encoded.length);
        bytes.write(encoded);
      }
    }
    return bytes.toByteArray();
  }

  static Object readScalar(PgType type, ByteBuffer bytes) {
    Object value =
        switch (type) {
          case BOOL -> bytes.get() != 0;
          case INT2 -> bytes.getShort();
          case INT4 -> bytes.getInt();
          case INT8 -> bytes.getLong();
          case OID, REGCLASS, REGTYPE, REGPROC, REGNAMESPACE ->
              Integer.toUnsignedLong(bytes.getInt());
          case NUMERIC -> BinaryNumeric.read(bytes);
          case FLOAT4 -> bytes.getFloat();
          case FLOAT8 -> bytes.getDouble();
          case BYTEA -> take(bytes, bytes.remaining());
          case DATE -> date(bytes.getInt());
          case TIME -> time(bytes.getLong());
          case TIMESTAMP -> moment(bytes.getLong());
          case TIMESTAMPTZ -> moment(bytes.getLong()).atOffset(ZoneOffset.UTC);
          case INTERVAL -> {
            long micros = bytes.getLong();
            int days = bytes.getInt();
            yield new Interval(bytes.getInt(), days, micros);
          }
          case UUID -> new UUID(bytes.getLong(), bytes.getLong()).toString();
          case JSONB -> {
            Preconditions.checkArgument(bytes.get() == JSONB_VERSION);
            yield utf8(bytes);
          }
          default -> utf8(bytes);
        };
    Preconditions.checkArgument(!bytes.hasRemaining());
    return value;
  }

  static List<?> readArray(PgType type, ByteBuffer bytes) {
    int dimensions = bytes.getInt();
    Preconditions.checkArgument(dimensions >= 0 && dimensions <= MOST_DIMENSIONS);
    int hasNulls = bytes.getInt();
    Preconditions.checkArgument((hasNulls == 0 || hasNulls == 1) && bytes.getInt() == type.oid());
    int[] sizes = new int[dimensions];
    int count = dimensions == 0 ? 0 : 1;
    for (int dimension = 0; dimension < dimensions; dimension++) {
      sizes[dimension] = bytes.getInt();
      Preconditions.checkArgument(sizes[dimension] >= 0);
      count = Math.multiplyExact(count, sizes[dimension]);
      if (bytes.getInt() != 1 && count > 0) {
        throw CivilizerException.unsupported(
            "an array whose subscripts do not start at 1", "Send one that does.");
      }
    }
    // The list grows with the bytes that are there, whatever count they claim.
    List<@Nullable Object> elements = new ArrayList<>();
    while (elements.size() < count) {
      int length = bytes.getInt();
      elements.add(length == -1 ? null : readScalar(type, ByteBuffer.wrap(take(bytes, length))));
    }
    Preconditions.checkArgument(!bytes.hasRemaining());
    List<?> array = elements;
    for (int dimension = dimensions - 1; dimension > 0 && count > 0; dimension--) {
      array = Lists.partition(array, sizes[dimension]);
    }
    return array;
  }

  static String utf8(ByteBuffer bytes) {
    byte[] raw = take(bytes, bytes.remaining());
    if (!Utf8.isWellFormed(raw) || Bytes.contains(raw, (byte) 0)) {
      throw new CivilizerException(
          SqlState.INVALID_ENCODING,
          "A text is not in UTF-8, or has a zero byte. Send it in UTF-8, or as a bytea.");
    }
    return new String(raw, UTF_8);
  }

  private static byte[] take(ByteBuffer bytes, int length) {
    Preconditions.checkArgument(length >= 0 && length <= bytes.remaining());
    byte[] taken = new byte[length];
    bytes.get(taken);
    return taken;
  }

  private static byte[] oid(long value) {
    if (value >>> Integer.SIZE != 0) {
      throw new CivilizerException(
          SqlState.OUT_OF_RANGE, "Cannot send " + value + " as an oid. Cast its column to bigint.");
    }
    return Ints.toByteArray((int) value);
  }

  private static byte[] micros(OffsetDateTime instant) {
    return Longs.toByteArray(
        Math.multiplyExact(instant.toEpochSecond() - EPOCH_SECOND, 1_000_000L)
            + instant.get(ChronoField.MICRO_OF_SECOND));
  }

  private static LocalDate date(int days) {
    return switch (days) {
      case Integer.MAX_VALUE -> Instants.LAST.toLocalDate();
      case Integer.MIN_VALUE -> Instants.FIRST.toLocalDate();
      default -> LocalDate.ofEpochDay(EPOCH_DAY + days);
    };
  }

  private static LocalTime time(long micros) {
    return micros == Interval.MICROS_A_DAY
        ? Instants.LAST.toLocalTime()
        : LocalTime.MIDNIGHT.with(ChronoField.MICRO_OF_DAY, micros);
  }

  private static LocalDateTime moment(long micros) {
    if (micros == Long.MAX_VALUE || micros == Long.MIN_VALUE) {
      return micros > 0 ? Instants.LAST : Instants.FIRST;
    }
    return EPOCH.plus(Durations.ofMicroseconds(micros));
  }
}
