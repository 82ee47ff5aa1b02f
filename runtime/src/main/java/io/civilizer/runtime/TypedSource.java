package io.civilizer.runtime;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.name.TableName;
import io.civilizer.core.workspace.FileUrl;
import io.civilizer.core.workspace.SourceEntry;
import io.civilizer.core.workspace.SourceLocations;
import io.civilizer.core.workspace.Workspace;
import java.io.File;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A source as a person gives it. Its paths may start at the working folder, or at {@code ~}. */
public record TypedSource(String name, String location, Map<String, String> options) {
  /** As {@link Civilizer#add}. */
  public List<TableName> addTo(Workspace workspace) {
    Map<String, String> stored = new LinkedHashMap<>(options);
    stored.computeIfPresent(
        "driver",
        (option, paths) ->
            Splitter.on(File.pathSeparatorChar)
                .omitEmptyStrings()
                .splitToStream(paths)
                .map(path -> storedPath(path, workspace))
                .collect(joining(File.pathSeparator)));
    return Civilizer.add(workspace, new SourceEntry(name, storedLocation(workspace), stored));
  }

  /** The location may hold a password. */
  @Override
  public String toString() {
    return SourceLocations.shown(name);
  }

  private String storedLocation(Workspace workspace) {
    if (location.isBlank()) {
      throw new CivilizerException(
          SqlState.INVALID_ARGUMENT,
          "Cannot add source " + this + ": its location is empty. Give a file, a folder or a URL.");
    }
    Optional<FileUrl> database = FileUrl.parse(location);
    if (database.isPresent()) {
      FileUrl url = database.get();
      String path = storedPath(url.path(), workspace);
      // In a plain path, a question mark would start the parameters.
      return url.prefix()
          + (path.contains("?") ? "file:" + path.replace("%", "%25").replace("?", "%3F") : path)
          + url.parameters();
    }
    return location.contains("://") || location.startsWith("jdbc:")
        ? location
        : storedPath(location, workspace);
  }

  /** A path inside the workspace is kept relative to it, so that the two can move together. */
  private String storedPath(String given, Workspace workspace) {
    if (given.startsWith("${")) {
      return given;
    }
    Path path = path(given).toAbsolutePath().normalize();
    return path.startsWith(workspace.folder())
        ? "./" + workspace.folder().relativize(path)
        : path.toString();
  }

  private Path path(String given) {
    boolean isHome =
        given.equals("~") || given.startsWith("~/") || given.startsWith("~" + File.separator);
    try {
      return isHome ? Path.of(System.getProperty("user.home"), given.substring(1)) : Path.of(given);
    } catch (InvalidPathException noPath) {
      // Its message repeats the text, which may be a mistyped URL with a password.
      throw new CivilizerException(
          SqlState.INVALID_ARGUMENT,
          "Cannot add source "
              + this
              + ": a path has a character that no file's name can hold. Check the location.");
    }
  }
}
