package io.civilizer.cli.workbench;

import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserContext;
import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Playwright;
import com.microsoft.playwright.assertions.PlaywrightAssertions;
import com.microsoft.playwright.options.AriaRole;
import io.civilizer.cli.Program;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * A window of the machine's Chromium, with a profile of its own. Its mouse and key events are real.
 * Closing it fails if a script has thrown, or has broken the page's policy.
 */
public final class Chromium implements AutoCloseable {
  /** A busy machine is no fault. */
  private static final int PATIENCE_MILLIS = 60_000;

  /** It ends with this JVM. */
  private static Browser browser;

  public final Page page;
  private final BrowserContext context;
  private final List<String> faults = new CopyOnWriteArrayList<>();

  public Chromium(String url) {
    context = browser().newContext(new Browser.NewContextOptions().setViewportSize(1280, 800));
    context.setDefaultTimeout(PATIENCE_MILLIS);
    page = context.newPage();
    page.onPageError(faults::add);
    page.onConsoleMessage(
        message -> {
          if (message.text().contains("Content Security Policy")) {
            faults.add(message.text());
          }
        });
    page.navigate(url);
  }

  /** Goes to an address of the page, such as {@code #/history}. */
  public void go(String address) {
    page.evaluate("address => { location.hash = address; }", address);
  }

  /** The element of that role whose whole name that is. */
  public Locator role(AriaRole role, String name) {
    return page.getByRole(role, new Page.GetByRoleOptions().setName(name).setExact(true));
  }

  public Locator button(String name) {
    return role(AriaRole.BUTTON, name);
  }

  public Locator link(String name) {
    return role(AriaRole.LINK, name);
  }

  public Locator panel(String title) {
    return role(AriaRole.REGION, title);
  }

  /** What actions have told. */
  public Locator notices() {
    return role(AriaRole.LOG, "Notices");
  }

  @Override
  public void close() {
    context.close();
    assertThat(faults).isEmpty();
  }

  private static synchronized Browser browser() {
    if (browser == null) {
      Path program = Path.of(Program.onPath("chromium", "chromium-browser", "google-chrome"));
      PlaywrightAssertions.setDefaultAssertionTimeout(PATIENCE_MILLIS);
      browser =
          Playwright.create(
                  new Playwright.CreateOptions()
                      .setEnv(Map.of("PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD", "1")))
              .chromium()
              .launch(
                  new BrowserType.LaunchOptions()
                      .setExecutablePath(program)
                      .setArgs(List.of("--disable-gpu", "--disable-quic")));
    }
    return browser;
  }
}
