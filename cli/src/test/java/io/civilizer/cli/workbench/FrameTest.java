package io.civilizer.cli.workbench;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import io.civilizer.runtime.TestWorkspace;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FrameTest {
  @Test
  void eachScreenHasAnAddressAndBackWorks(@TempDir Path folder) {
    try (ServedWorkbench served = ServedWorkbench.toOwner(new TestWorkspace(folder));
        Chromium window = served.open("#/sources")) {
      window.link("History").click();
      assertThat(window.page).hasURL(served.url + "#/history");
      window.page.reload();
      assertThat(window.page).hasTitle("History · Civilizer");
      window.page.goBack();
      assertThat(window.link("Sources")).hasAttribute("aria-current", "page");
    }
  }
}
