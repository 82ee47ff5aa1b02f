package io.civilizer.discovery.linkage;

import io.civilizer.core.text.Place;
import io.civilizer.core.text.Text;
import io.civilizer.discovery.profile.ColumnProfile;
import io.civilizer.discovery.profile.Profiler;
import io.civilizer.discovery.profile.TableProfile;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.calcite.util.Util;

/**
 * Tells a calendar, or a list of countries or states, from a table that only has a row for each
 * year or place. Other tables refer to the first kind, and merely share a column with the second.
 */
final class DimensionLists {
  /** Words that say of a table only that it is a list, as in date_dim and country_codes. */
  private static final Set<String> LISTING =
      Set.of("dim", "dimension", "list", "lookup", "code", "name");

  /** Words that make a table's name one of figures, as in rainfall_by_year. */
  private static final Set<String> GROUPING = Set.of("by", "per");

  /** Keys of several columns write a date with these. */
  private static final Set<String> PARTS_OF_A_YEAR =
      Set.of("quarter", "month", "week", "day", "hour");

  /** Whole numbers that repeat this often are categories, as a region's number is. */
  private static final double CATEGORY_UNIQUENESS = 0.25;

  /** More categories than this are numbered without many gaps. */
  private static final int FEW_CATEGORIES = 10;

  private static final Pattern NUMBER_FORMAT = Pattern.compile("[-+\\p{Sc}]?9[9.,]*%?");

  /** A column of text with this share of numbers holds figures, of which some are missing. */
  private static final double NUMBERS_IN_TEXT = 0.05;

  private DimensionLists() {}

  /** Whether the columns' values lie in the key only because both are years, dates or places. */
  static boolean isMerelyShared(List<ColumnNode> from, List<ColumnNode> key) {
    if (key.size() == 1) {
      Dimension dimension = key.get(0).dimension;
      return dimension == null
          ? isFoundByChance(from.get(0), key.get(0))
          : !isList(key.get(0), from.get(0), dimension);
    }
    return key.stream().anyMatch(member -> member.dimension != null)
        && key.stream().allMatch(member -> member.dimension != null || isPartOfAYear(member))
        && !isCalendar(key.get(0));
  }

  /**
   * For a key of other things. Any long serial key holds the numbers of some years, and a list of
   * universities the names of many states.
   */
  private static boolean isFoundByChance(ColumnNode from, ColumnNode key) {
    Dimension dimension = from.dimension;
    return dimension != null
        && !isNamedAfter(from.terms, key.table)
        && (dimension.isTime() ? !from.terms.equals(key.terms) : !isList(key, from, dimension));
  }

  private static boolean isList(ColumnNode key, ColumnNode from, Dimension dimension) {
    List<String> words = subject(key.table);
    if (words.isEmpty()) {
      return false;
    }
    List<ColumnProfile> others =
        key.table.columns().stream()
            .filter(column -> !column.equals(key.profile) && !column.name().startsWith("_"))
            .toList();
    long measures = others.stream().filter(column -> isMeasure(key.table, column)).count();
    boolean isDescriptive = others.isEmpty() || 2 * measures < others.size();
    String last = Text.singular(Util.last(words));
    if (dimension.isCalled(last)) {
      // "countries" and "us_states" are lists, whatever they hold. "unemployment_state" is not.
      return words.size() == 1 || !last.equals(Util.last(words)) || isDescriptive;
    } else if (others.isEmpty()
        || isCalendar(key)
        || isNamedAfter(key.terms, key.table)
        || isNamedAfter(from.terms, key.table)) {
      return true;
    }
    return switch (dimension) {
      case YEAR -> false;
      case DATE ->
          measures == 0 && others.stream().anyMatch(column -> isYearOf(key.profile, column));
      case COUNTRY, US_STATE ->
          isDescriptive
              && (LISTING.containsAll(key.terms)
                  || others.stream().anyMatch(column -> isCodeAndName(key.profile, column)));
    };
  }

  private static boolean isCalendar(ColumnNode key) {
    List<String> words = subject(key.table);
    return !words.isEmpty() && Text.singular(Util.last(words)).equals("calendar");
  }

  /** Whether the other column is unique too, and one of the two is short and the other not. */
  private static boolean isCodeAndName(ColumnProfile key, ColumnProfile other) {
    return other.uniqueness() >= Profiler.NEARLY_UNIQUE
        && (other.type().isText() || other.wholeNumbers() != null)
        && (other.meanLength() <= Place.LONGEST_CODE) != (key.meanLength() <= Place.LONGEST_CODE);
  }

  private static boolean isYearOf(ColumnProfile dates, ColumnProfile column) {
    return column.wholeNumbers() != null
        && String.valueOf(dates.min()).startsWith(column.min() + "-")
        && String.valueOf(dates.max()).startsWith(column.max() + "-");
  }

  /**
   * Whether the column is named after the table, as season is after seasons, and StateProvinceCode
   * after StateProvince.
   */
  private static boolean isNamedAfter(List<String> column, TableProfile table) {
    List<String> words = subject(table);
    return !words.isEmpty() && column.contains(Text.singular(Util.last(words)));
  }

  /** The words of the table's name that say what its rows are; none if they are groups. */
  private static List<String> subject(TableProfile table) {
    List<String> words =
        Text.nameWords(table.name().table()).stream()
            .filter(word -> !LISTING.contains(Text.singular(word)))
            .toList();
    return words.size() > 1 && GROUPING.contains(words.get(words.size() - 2)) ? List.of() : words;
  }

  private static boolean isMeasure(TableProfile table, ColumnProfile column) {
    ColumnProfile.Range range = column.wholeNumbers();
    if (range == null) {
      // Numbers with a mark such as NA or % among them are read as text.
      return column.type().isNumber()
          || column.patterns().stream()
                  .filter(pattern -> NUMBER_FORMAT.matcher(pattern.format()).matches())
                  .mapToDouble(ColumnProfile.Share::fraction)
                  .sum()
              >= NUMBERS_IN_TEXT;
    }
    boolean isSerial =
        column.uniqueness() >= 1
            && column.nullFraction() == 0
            && (table.position(column.name()) == 0 || range.size() == column.distinctCount());
    boolean isCategory =
        column.uniqueness() <= CATEGORY_UNIQUENESS
            && (column.distinctCount() <= FEW_CATEGORIES
                || range.size() <= 2.0 * column.distinctCount());
    return !isSerial && !isCategory;
  }

  private static boolean isPartOfAYear(ColumnNode column) {
    return column.terms.stream().anyMatch(PARTS_OF_A_YEAR::contains);
  }
}
