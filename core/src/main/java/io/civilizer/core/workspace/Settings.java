package io.civilizer.core.workspace;

import java.util.Map;

/** The settings that a workspace gives, over the defaults. */
public record Settings(Map<Setting, String> given) {
  public String text(Setting setting) {
    return given.getOrDefault(setting, setting.otherwise());
  }

  public int count(Setting setting) {
    return Integer.parseInt(text(setting));
  }

  public double share(Setting setting) {
    return Double.parseDouble(text(setting));
  }
}
