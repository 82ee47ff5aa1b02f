package io.civilizer.core.store;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.sql.SQLException;

/** Records as JSON, for the columns of the stores that hold a whole value. */
final class Json {
  private static final ObjectMapper MAPPER =
      new ObjectMapper().setVisibility(PropertyAccessor.IS_GETTER, JsonAutoDetect.Visibility.NONE);

  private Json() {}

  static String write(Object value) {
    try {
      return MAPPER.writeValueAsString(value);
    } catch (JsonProcessingException impossible) {
      throw new IllegalStateException(impossible);
    }
  }

  /** Fails as the database would on a damaged page. */
  static <T> T read(String json, Class<T> type) throws SQLException {
    try {
      return MAPPER.readValue(json, type);
    } catch (JsonProcessingException damaged) {
      throw new SQLException(
          "not JSON", null, org.sqlite.SQLiteErrorCode.SQLITE_CORRUPT.code, damaged);
    }
  }
}
