package io.civilizer.core.setting;

import java.util.Locale;
import java.util.Map;

/** The settings that a workspace gives, over the defaults. */
public record Settings(Map<Setting, String> given) {
  public String text(Setting setting) {
    return given.getOrDefault(setting, setting.otherwise());
  }

  public boolean isOn(Setting setting) {
    return text(setting).matches("(?i)on|true");
  }

  public int count(Setting setting) {
    return Integer.parseInt(text(setting));
  }

  /** In units of 1,024; 0 for {@code off}. */
  public long bytes(Setting setting) {
    String size = text(setting).toUpperCase(Locale.ROOT);
    return size.equals("OFF")
        ? 0
        : Long.parseLong(size.replaceAll("\\D", ""))
            << (10 * (1 + "KMGT".indexOf(size.replaceAll("[^KMGT]", ""))));
  }

  public double share(Setting setting) {
    return Double.parseDouble(text(setting));
  }
}
