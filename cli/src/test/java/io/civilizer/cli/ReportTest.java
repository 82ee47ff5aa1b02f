package io.civilizer.cli;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static io.civilizer.cli.Commands.succeed;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.options.AriaRole;
import com.microsoft.playwright.options.BoundingBox;
import com.microsoft.playwright.options.SelectOption;
import io.civilizer.cli.workbench.Chromium;
import io.civilizer.runtime.TestWorkspace;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Reads the report from its file, as a person does. */
class ReportTest {
  private static final String HOSTILE =
      "</script><img src=x onerror=document.title='run'>{{facts}}$1";
  private static final String SALES = "<b>\"sales&";
  private static final List<String> COUNTRIES = List.of("France", "Germany", "Portugal", "Spain");
  private static final List<String> TREES =
      List.of("Alder", "Birch", "Cedar", "Elm", "Fir", "Hazel", "Larch");

  private static TestWorkspace workspace;
  private static Path report;

  private final List<String> requests = new ArrayList<>();
  private Chromium window;

  @BeforeAll
  static void write(@TempDir Path folder, @TempDir Path elsewhere) throws Exception {
    workspace = new TestWorkspace(folder);
    workspace.generate(
        "buyers.csv",
        "id,country,joined,credit,zip",
        2_999,
        id ->
            String.join(
                ",",
                String.valueOf(50_000 + id),
                id <= 2 ? "" : COUNTRIES.get(id % 4),
                "2024-03-" + (10 + id % 19) + " 12:34:" + (10 + id % 47),
                // Nine in ten lie in the lowest tenth of the range.
                String.valueOf(id % 10 == 0 ? 3_000 + 9 * id : id),
                id == 7 ? HOSTILE : id % 50 == 1 ? "#" + id : String.valueOf(10_000 + id % 9)));
    workspace.generate(
        SALES + ".csv",
        "sale,buyer_id,species,market",
        70,
        id ->
            "S"
                + (1000 + id)
                + ","
                + (50_001 + 37 * (id % 60))
                + ","
                + TREES.get(id % 7)
                + ","
                + (id == 9 ? "Lisbbon" : id % 2 == 0 ? "Lisbon" : "Madrid"));
    workspace.generate(
        "species.csv",
        "species,height",
        7,
        id -> TREES.get(id - 1).toUpperCase(Locale.ROOT) + "," + id);
    workspace.generate("meters.csv", "reading", 3_001, id -> "R" + id);
    Path database = elsewhere.resolve("hr.db");
    try (Connection connection = DriverManager.getConnection("jdbc:sqlite:" + database);
        Statement statement = connection.createStatement()) {
      statement.executeUpdate(
          """
          CREATE TABLE offices ("site, a.b" TEXT, "order" INT, PRIMARY KEY ("site, a.b", "order"));
          CREATE TABLE staff (nr INT PRIMARY KEY, boss INT REFERENCES staff, site TEXT, room INT,
            FOREIGN KEY (site, room) REFERENCES offices);
          INSERT INTO offices VALUES ('north', 1), ('north', 2), ('south', 1);
          INSERT INTO staff VALUES (1, NULL, 'north', 1), (2, 1, 'north', 2), (3, 1, 'south', 1),
            (4, 2, 'south', 1);
          """);
    }
    workspace.add("hr", "jdbc:sqlite:" + database);
    workspace.settings("examine_rows: 3000");
    workspace.index();
    report = elsewhere.resolve("report.html");
    succeed(workspace, "report", "-o", report.toString());
  }

  @BeforeEach
  void open() {
    window = new Chromium("about:blank");
    window.page.onRequest(request -> requests.add(request.url()));
    window.page.navigate(report.toUri().toString());
  }

  @AfterEach
  void nothingWasFetchedRunOrOffered() {
    try (Chromium closed = window) {
      assertThat(closed.page.locator("img, b, [data-action]")).hasCount(0);
      assertThat(closed.page).hasTitle(Pattern.compile("Civilizer report$"));
      assertThat(requests)
          .filteredOn(url -> !url.startsWith("data:"))
          .containsExactly(report.toUri().toString());
    }
  }

  @Test
  void aClickOnATableInTheGraphLeadsToItsProfile() throws Exception {
    Locator details = window.role(AriaRole.COMPLEMENTARY, "Details");
    window.role(AriaRole.OPTION, "files.meters").click();
    assertThat(details).containsText("reading");
    assertThat(details).containsText("Not known");
    assertThat(details).not().containsText("100%");

    window.page.keyboard().press("/");
    window.page.keyboard().type("portugal");
    assertThat(details).containsText("country");
    window.button("Show SQL").click();
    assertThat(window.page.locator(".statements")).containsText("linkage.frequent_values");
    Set<String> offered = new LinkedHashSet<>(window.page.locator("pre").allTextContents());
    window.role(AriaRole.OPTION, "files.buyers").click();
    assertThat(details).containsText("2,999");
    assertThat(window.page.locator(".statements")).containsText("linkage.keys");
    offered.addAll(window.page.locator("pre").allTextContents());
    for (String sql : offered) {
      workspace.rows(sql);
    }
    window.link("Profile").click();
    assertThat(window.panel("Column zip")).isVisible();
  }

  @Test
  void columnsShowTheirTrueValuesAndCounts() throws Exception {
    window.link("Table").click();
    window.role(AriaRole.OPTION, "files.buyers").click();
    assertThat(window.panel("Column joined").locator(".profile-range dd"))
        .hasText(
            new String[] {
              workspace.value("SELECT min(joined) FROM buyers"),
              workspace.value("SELECT max(joined) FROM buyers")
            });
    Locator country = window.panel("Column country");
    assertThat(country).containsText("NULL0.1%");
    assertThat(country.locator(".profile-share")).hasCount(4);
    assertThat(country.locator(".profile-share").allInnerTexts())
        .containsExactly("Spain\n750", "France\n749", "Germany\n749", "Portugal\n749");

    List<Double> heights =
        window.panel("Column credit").locator(".profile-bars > *").all().stream()
            .map(bar -> bar.boundingBox().height)
            .toList();
    // The lowest tenth has nine times the rows of the other nine tenths.
    assertThat(heights.get(0) / heights.get(heights.size() - 2))
        .isCloseTo(81, withinPercentage(30));

    show("files", "meters");
    assertThat(window.panel("Worst cells")).containsText("has not been examined");
    assertThat(window.panel("Column reading")).containsText("CleanUnknown");
    assertThat(window.page.locator("main")).not().containsText("100%");
    assertThat(workspace.rows("SELECT table_name FROM linkage.tables WHERE NOT is_examined"))
        .containsExactly("meters");
    assertThat(PackedReport.dataOf(report)).contains("offices").doesNotContain("hr.db");
  }

  @Test
  void theWorstCellsSayHowManyThereAreAndStayText() throws Exception {
    show("files", "buyers");
    assertThat(window.panel("Column zip")).containsText(HOSTILE);
    String all = workspace.value("SELECT count(*) FROM errors('buyers')");
    Locator worst = window.panel("Worst cells");
    assertThat(worst).containsText("The worst 10 of " + all + " suspect cells.");
    window.button("Show more").and(worst.locator("button")).click();
    assertThat(worst)
        .containsText("The worst 50 of " + all + " suspect cells. The report holds no");
    List<String> cells =
        workspace.rows(
            "SELECT reason, confidence IS NULL FROM errors('buyers')"
                + " ORDER BY cleanliness, cell_id LIMIT 50");
    List<String> shown = worst.locator("li").allTextContents();
    assertThat(shown).hasSameSizeAs(cells);
    for (int at = 0; at < cells.size(); at++) {
      String cell = cells.get(at);
      assertThat(shown.get(at))
          .contains(
              cell.substring(0, cell.lastIndexOf('|')),
              cell.endsWith("|true") ? "No suggestion" : "% confidence");
    }
    show("files", SALES);
    assertThat(worst).containsText(Pattern.compile("LisbbonLisbon[\\d.]+% confidence"));
  }

  @Test
  void allTheSqlThatAProfileOffersRuns() throws Exception {
    window.button("Show SQL").click();
    Set<String> offered = new LinkedHashSet<>();
    List<String> joins = new ArrayList<>();
    for (List<String> table :
        List.of(List.of("files", "species"), List.of("files", SALES), List.of("hr", "staff"))) {
      show(table.get(0), table.get(1));
      Locator choice = window.panel("SQL").getByRole(AriaRole.COMBOBOX);
      choice.waitFor();
      assertThat(window.page.locator(".statements")).containsText("errors(");
      for (String title : choice.locator("option").allTextContents()) {
        Locator join = window.panel("SQL").locator("pre").last();
        String before = join.textContent();
        if (!choice.inputValue().equals(title)) {
          choice.selectOption(new SelectOption().setValue(title));
          assertThat(join).not().hasText(before);
        }
        joins.add(title + ": " + workspace.rows(join.textContent()).size());
      }
      offered.addAll(window.page.locator("pre").allTextContents());
    }
    assertThat(joins)
        .containsExactlyInAnyOrder(
            "files.\"<b>\"\"sales&\", on species = species: 70",
            "files.buyers, over 2 links: 70",
            "files.species, on species = species: 70",
            "files.buyers, on buyer_id = id: 70",
            "hr.staff, on boss = nr: 3",
            "hr.staff, on nr = boss: 3",
            "hr.offices, on site, room = site, a.b, order: 4");
    assertThat(offered).anyMatch(sql -> sql.contains("linkage.histograms")).hasSizeGreaterThan(20);
    for (String sql : offered) {
      workspace.rows(sql);
    }
  }

  @Test
  void aNarrowWindowKeepsWordsWholeAndThePlaceAndTheFocus() {
    show("files", "buyers");
    Locator link = window.panel("Links").getByRole(AriaRole.LINK).first();
    Locator more = window.panel("Worst cells").getByRole(AriaRole.BUTTON);
    more.focus();
    window.page.setViewportSize(800, 800);
    assertThat(more).isFocused();
    assertThat(more).isInViewport();
    assertThat(window.page.evaluate("document.querySelector('.page').scrollWidth"))
        .isEqualTo(window.page.evaluate("document.querySelector('.page').clientWidth"));
    for (Locator panel : window.page.locator("main section").all()) {
      BoundingBox box = panel.boundingBox();
      assertThat(box.x + box.width).isLessThanOrEqualTo(800);
    }
    assertThat(
            window.page.evaluate(
                """
                () => {
                  const broken = [];
                  const texts = document.createTreeWalker(document.querySelector('main'), NodeFilter.SHOW_TEXT);
                  while (texts.nextNode()) {
                    for (const word of texts.currentNode.data.matchAll(/\\w+/g)) {
                      const range = new Range();
                      range.setStart(texts.currentNode, word.index);
                      range.setEnd(texts.currentNode, word.index + word[0].length);
                      if (range.getClientRects().length > 1) broken.push(word[0]);
                    }
                  }
                  return broken;
                }
                """))
        .isEqualTo(List.of());
    link.click();
    assertThat(window.panel("Column sale")).isVisible();
    window.page.goBack();
    assertThat(window.panel("Column zip")).isVisible();
  }

  private void show(String schema, String table) {
    window.go(
        "#/table?schema=" + schema + "&table=" + URLEncoder.encode(table, StandardCharsets.UTF_8));
    window.button(schema + "." + table).waitFor();
    window.panel("Worst cells").waitFor();
  }
}
