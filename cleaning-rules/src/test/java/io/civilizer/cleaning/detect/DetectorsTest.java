package io.civilizer.cleaning.detect;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.civilizer.cleaning.duplicate.DuplicateDetector;
import io.civilizer.cleaning.integrity.DanglingReferenceDetector;
import io.civilizer.cleaning.model.FittedDetector;
import io.civilizer.cleaning.repair.RowPatches;
import io.civilizer.core.error.Remarks;
import io.civilizer.core.name.ColumnList;
import io.civilizer.core.name.TableName;
import io.civilizer.core.quality.Doubt;
import io.civilizer.core.quality.Finding;
import io.civilizer.core.quality.Suggestion;
import io.civilizer.discovery.linkage.Edge;
import io.civilizer.discovery.profile.Origin;
import io.civilizer.discovery.profile.Profiler;
import io.civilizer.discovery.profile.TableProfile;
import io.civilizer.discovery.store.IndexStore;
import io.civilizer.discovery.store.IndexWriter;
import io.civilizer.discovery.store.TableEntry;
import io.civilizer.discovery.store.WorkspaceSnapshot;
import io.civilizer.planner.split.MemoryQueries;
import io.civilizer.planner.split.MemorySource;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each detector alone, on a table of 200 regular rows in which a test plants errors. */
class DetectorsTest {
  private static final int ROWS = 200;
  private static final List<String> CITIES =
      List.of("Hamburg", "Lisbon", "Marseille", "Toronto", "Valencia");
  private static final List<String> COLOURS = List.of("green", "purple", "yellow");
  private static final TableName TABLE = new TableName("s", "t");

  @TempDir Path folder;

  private final MemorySource source = new MemorySource("s");
  private final List<Edge> links = new ArrayList<>();

  @Test
  void aBlankInAFilledColumnIsDoubtedAndThoseOfAnOptionalOneAreNot() {
    table(
        "city VARCHAR, note VARCHAR",
        id -> city(id) + "|" + (id % 4 == 0 ? "call" : ""),
        Map.of(7, "|"));
    assertThat(flagged()).containsExactly("7 city");
  }

  @Test
  void aPlaceholderIsDoubtedWithNullAsItsRepair() {
    table(
        "city VARCHAR, phone VARCHAR",
        id -> city(id) + "|555-" + (2000 + id),
        Map.of(7, "N/A|555-2007", 9, "Lisbon|999-9999"));
    assertThat(flagged()).containsExactly("7 city -> null", "9 phone -> null");
  }

  @Test
  void namibiaIsNoPlaceholderAmongCountryCodes() {
    table("country VARCHAR", id -> List.of("DE", "FR", "ZA").get(id % 3), Map.of(7, "NA"));
    assertThat(flagged()).isEmpty();
  }

  @Test
  void aRareSpellingOfACommonValueGetsThatValue() {
    table("city VARCHAR", DetectorsTest::city, Map.of(7, "Marsielle", 9, "LISBON"));
    assertThat(flagged()).containsExactly("7 city -> Marseille", "9 city -> Lisbon");
  }

  @Test
  void twoCommonValuesThatDifferByALetterAreBothRight() {
    table("city VARCHAR", id -> id % 2 == 0 ? "Hamburg" : "Homburg", Map.of());
    assertThat(flagged()).isEmpty();
  }

  @Test
  void valuesThatChangedPlacesOrRanTogetherAreSentBack() {
    table(
        "city VARCHAR, colour VARCHAR",
        id -> city(id) + "|" + COLOURS.get(id % 3),
        Map.of(7, "green|Lisbon", 9, "Toronto purple|"));
    assertThat(flagged())
        .containsExactly(
            "7 city -> Lisbon", "7 colour -> green", "9 city -> Toronto", "9 colour -> purple");
  }

  @Test
  void aCodeOfAnotherFormIsDoubtedAndAColumnWithoutAFormIsLeftAlone() {
    table(
        "code VARCHAR, city VARCHAR",
        id -> "AB-" + (1000 + id) + "|" + city(id),
        Map.of(7, "1007 AB|Lisbon"));
    assertThat(flagged()).singleElement().asString().startsWith("7 code");
  }

  @Test
  void aUnitIsRespeltAndAWordAmongNumbersIsDoubted() {
    table(
        "weight VARCHAR", id -> (10 + id % 40) + " kg", Map.of(7, "17kg", 9, "heavy", 11, "21 lb"));
    // Pounds are no other spelling of kilograms.
    assertThat(flagged()).containsExactly("7 weight -> 17 kg", "9 weight", "11 weight");
  }

  @Test
  void anAmountOrADateFarFromTheRestIsDoubted() {
    table(
        "height BIGINT, day DATE",
        id -> (150 + id * 7 % 50) + "|" + LocalDate.of(2024, 1, 1).plusDays(id),
        Map.of(7, "17500|2024-01-08", 9, "163|1024-01-10"));
    assertThat(flagged())
        .map(doubt -> doubt.replaceFirst(" ->.*", ""))
        .containsExactly("7 height", "9 day");
  }

  @Test
  void theEndOfALongTailIsNoOutlier() {
    table("sales BIGINT", id -> String.valueOf(Math.round(Math.pow(1.05, id))), Map.of());
    assertThat(flagged()).isEmpty();
  }

  @Test
  void aRowThatBreaksADependencyGetsItsGroupsValue() {
    table(
        "zip VARCHAR, city VARCHAR", id -> "Z" + id % 20 + "|" + city(id), Map.of(7, "Z7|Toronto"));
    assertThat(flagged()).contains("7 city -> Marseille").allMatch(doubt -> doubt.startsWith("7 "));
  }

  @Test
  void aContradictionOfTwoCellsIsBlamedOnOneAtMost() {
    table(
        "city VARCHAR, code VARCHAR",
        id -> city(id) + "|" + city(id).substring(1, 4),
        Map.of(7, "Lisbon|oro", 9, "Valenncia|ale", 10, "HAMBURG|amb"));
    assertThat(flagged()).filteredOn(doubt -> doubt.startsWith("7 ")).hasSizeLessThan(2);
  }

  @Test
  void columnsThatVaryOnTheirOwnBreakNoDependency() {
    table("city VARCHAR, colour VARCHAR", id -> city(id) + "|" + COLOURS.get(id % 3), Map.of());
    assertThat(flagged()).isEmpty();
  }

  @Test
  void aReferenceToNothingIsDoubtedAndAMistypedOneGetsItsKey() {
    table("city VARCHAR", DetectorsTest::city, Map.of(7, "Toronot", 9, "Nairobi", 11, ""));
    source.table("cities", CITIES.size(), "name VARCHAR", CITIES);
    links.add(
        new Edge(
            Edge.Relation.FOREIGN_KEY,
            ColumnList.of(TABLE.column("city")),
            ColumnList.of(new TableName("s", "cities").column("name")),
            1,
            5 / 7.0,
            5 / 7.0,
            Origin.DECLARED,
            "Declared."));
    assertThat(doubts(new DanglingReferenceDetector()))
        .containsExactly("7 city -> Toronto", "9 city");
  }

  @Test
  void ofThreeRecordsOfOnePersonTheOutvotedCellIsDoubted() {
    String person = "Wilhelmina Achterberg|w.achterberg@example.org|555-830417|";
    table(
        "name VARCHAR, email VARCHAR, phone VARCHAR, city VARCHAR",
        id -> {
          Random random = new Random(id);
          String name = word(random) + " " + word(random);
          return name
              + "|"
              + name.replace(' ', '.')
              + "@example.org|555-"
              + (100_000 + random.nextInt(900_000))
              + "|"
              + city(id);
        },
        Map.of(7, person + "Lisbon", 50, person + "Lisbon", 120, person + "Toronto"));
    assertThat(doubts(new DuplicateDetector())).containsExactly("120 city -> Lisbon");
  }

  @Test
  void theSeasonsOfOnePlayerAreNoDuplicates() {
    table(
        "name VARCHAR, born VARCHAR, season BIGINT, team VARCHAR, goals BIGINT",
        id -> {
          Random player = new Random(id / 4);
          return word(player)
              + " "
              + word(player)
              + "|"
              + word(player)
              + "|"
              + (2011 + id % 4)
              + "|"
              + city(id / 4 + (id % 8 == 3 ? 1 : 0))
              + "|"
              + id * id % 37;
        },
        Map.of());
    assertThat(doubts(new DuplicateDetector())).isEmpty();
  }

  @Test
  void aColumnThatIsNearlyAlwaysZeroIsLeftAlone() {
    table(
        "refund BIGINT, city VARCHAR",
        id -> (id % 19 == 0 ? 40 + id : 0) + "|" + city(id),
        Map.of());
    assertThat(flagged()).isEmpty();
  }

  @Test
  void aRareRealNameIsNotMergedAsATypoIs() {
    table(
        "country VARCHAR",
        id -> List.of("Ireland", "Nigeria", "Australia").get(id * id % 7 % 3),
        Map.of(7, "Iceland", 9, "Irleand", 50, "Niger"));
    assertThat(flagged()).containsExactly("9 country -> Ireland");
  }

  @Test
  void garbledValuesAreFoundAlsoWhereManyAre() {
    List<String> garbled =
        List.of("EURT", "TURE", "ESLAF", "FLASE", "TRU", "FALS", "RTUE", "FASLE");
    Random random = new Random(1);
    table(
        "paid VARCHAR",
        id -> id % 13 == 5 ? garbled.get(id / 13 % 8) : random.nextBoolean() ? "TRUE" : "FALSE",
        Map.of());
    assertThat(flagged()).hasSize(15).contains("5 paid -> TRUE", "31 paid -> FALSE");
  }

  @Test
  void aFewNegativeAmountsAmongPositiveOnesAreDoubted() {
    table(
        "amount BIGINT",
        id -> String.valueOf(20 + id * id % 479),
        Map.of(7, "-69", 90, "-301", 140, "-45"));
    assertThat(flagged())
        .map(doubt -> doubt.replaceFirst(" ->.*", ""))
        .containsExactly("7 amount", "90 amount", "140 amount");
  }

  private List<String> flagged() {
    return doubts(new FittedDetector());
  }

  private static String city(int id) {
    return CITIES.get(id % CITIES.size());
  }

  private static String word(Random random) {
    return random.ints(7, 'a', 'z' + 1).mapToObj(Character::toString).collect(joining());
  }

  /** The table has a first column {@code id}. A planted row takes the place of the regular one. */
  private void table(String columns, IntFunction<String> regular, Map<Integer, String> planted) {
    source.table(
        TABLE.table(),
        ROWS,
        "id BIGINT, " + columns,
        IntStream.range(0, ROWS)
            .mapToObj(id -> id + "|" + planted.getOrDefault(id, regular.apply(id)))
            .toList());
  }

  /** The cells that the detector flags, each as {@code id column -> suggestion}. */
  private List<String> doubts(Detector detector) {
    try (MemoryQueries queries = new MemoryQueries(folder, source)) {
      WorkspaceSnapshot empty = queries.snapshot();
      return IndexWriter.with(
          empty.workspace(),
          empty.configuration(),
          writer -> {
            Profiler profiler = new Profiler(queries, empty.configuration().settings());
            writer.putStatus("s", new IndexStore.SourceStatus(null, null));
            queries
                .catalog()
                .tablesOf("s")
                .forEach(table -> writer.putTable(new TableEntry(profiler.profile(table))));
            TableProfile profile = writer.index().profile(TABLE, "examine");
            return doubts(
                detector,
                new Subject(
                    profile,
                    links,
                    table -> RowPatches.NONE,
                    queries,
                    empty.withIndex(writer.index()),
                    new Remarks()));
          });
    }
  }

  private static List<String> doubts(Detector detector, Subject table) {
    List<Detector.Check> checks = detector.checks(table);
    List<String> found = new ArrayList<>();
    List<Row> rows = new ArrayList<>();
    table.withRows(all -> all.forEachRemaining(rows::add));
    checks.forEach(check -> check.inspectAll(rows));
    rows.forEach(
        row -> {
          for (Finding finding : row.findings()) {
            if (finding.doubts().stream().anyMatch(doubt -> doubt.precision() > 0.5)) {
              found.add(
                  row.text(0)
                      + " "
                      + finding.column()
                      + finding.doubts().stream()
                          .map(Doubt::suggestion)
                          .filter(
                              suggestion ->
                                  suggestion != null
                                      && (suggestion.value() == null
                                          || suggestion.confidence() > 1.0 / 3))
                          .max(Comparator.comparingDouble(Suggestion::confidence))
                          .map(suggestion -> " -> " + suggestion.value())
                          .orElse(""));
            }
          }
        });
    return found;
  }
}
