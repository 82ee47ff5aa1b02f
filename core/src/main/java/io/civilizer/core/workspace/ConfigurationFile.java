package io.civilizer.core.workspace;

import static java.util.stream.Collectors.joining;

import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.name.NameLookup;
import io.civilizer.core.setting.Setting;
import io.civilizer.core.setting.Settings;
import java.io.StringReader;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.constructor.SafeConstructor;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.representer.Representer;

/** Reads and edits {@code civilizer.yaml} as a tree of nodes, so that people's comments survive. */
final class ConfigurationFile {
  private static final String SOURCES = "sources";
  private static final String SETTINGS = "settings";
  private static final String LOCATION = "location";

  private final Path file;
  private final Yaml yaml;
  private final MappingNode root;

  ConfigurationFile(Path file, String content) {
    this.file = file;
    LoaderOptions reading = new LoaderOptions().setProcessComments(true);
    DumperOptions writing = new DumperOptions();
    writing.setProcessComments(true);
    writing.setSplitLines(false);
    yaml = new Yaml(new SafeConstructor(reading), new Representer(writing), writing, reading);
    try {
      Node parsed = yaml.compose(new StringReader(content));
      root = parsed == null ? emptyMapping() : mapping(parsed, "the file");
      if (root.getTag().equals(Tag.COMMENT)) {
        // A file of nothing but comments.
        root.setValue(new ArrayList<>());
        root.setTag(Tag.MAP);
      }
    } catch (MarkedYAMLException broken) {
      // The library's own message quotes the line, which may hold a password.
      throw invalid(
          broken.getProblemMark(),
          "it is not valid YAML ("
              + broken.getProblem()
              + "). Correct that line or the one before it.");
    } catch (YAMLException broken) {
      throw invalid(
          (Mark) null,
          "it is not valid YAML (" + CivilizerException.firstLine(broken) + "). Correct it.");
    }
  }

  Configuration read() {
    Map<String, SourceEntry> sources = new LinkedHashMap<>();
    Map<Setting, String> settings = new EnumMap<>(Setting.class);
    entries(root, "the file")
        .forEach(
            (section, node) -> {
              switch (section) {
                case SOURCES ->
                    entries(node.getValueNode(), SOURCES)
                        .forEach(
                            (name, source) ->
                                sources.put(name, readSource(name, source, sources.keySet())));
                case SETTINGS ->
                    entries(node.getValueNode(), SETTINGS)
                        .forEach((key, setting) -> readSetting(key, setting, settings));
                case "engine" -> readSetting(section, node, settings);
                default ->
                    throw invalid(
                        node,
                        "there is no section "
                            + section
                            + ". "
                            + NameLookup.suggestion(section, List.of(SOURCES, SETTINGS)));
              }
            });
    return new Configuration(sources, new Settings(settings));
  }

  /** The file's text with one more source. */
  String with(SourceEntry source) {
    MappingNode entry = emptyMapping();
    entry.getValue().add(new NodeTuple(text(LOCATION), text(source.location())));
    source
        .options()
        .forEach((key, value) -> entry.getValue().add(new NodeTuple(text(key), text(value))));
    MappingNode sources = sources();
    sources.setFlowStyle(DumperOptions.FlowStyle.BLOCK);
    sources.getValue().add(new NodeTuple(text(source.name()), entry));
    return write();
  }

  /** The file's text without the source. */
  String without(String name) {
    sources()
        .getValue()
        .removeIf(entry -> ((ScalarNode) entry.getKeyNode()).getValue().equals(name));
    return write();
  }

  private SourceEntry readSource(String name, NodeTuple node, Set<String> others) {
    SourceEntry.objection(name, others)
        .ifPresent(
            objection -> {
              throw invalid(node, objection);
            });
    Map<String, String> options = new LinkedHashMap<>();
    entries(node.getValueNode(), "source " + name)
        .forEach((key, option) -> readOption(key, option, options));
    String location = options.remove(LOCATION);
    if (location == null || location.isBlank()) {
      throw invalid(
          node, "source " + name + " has no location. Add a line `location: ...` under it.");
    }
    return new SourceEntry(name, location, options);
  }

  /**
   * A nested option is named by its path, as {@code add} takes it, and a list has an item a line.
   */
  private void readOption(String key, NodeTuple option, Map<String, String> options) {
    Node value = option.getValueNode();
    if (value instanceof MappingNode && !value.isTwoStepsConstruction()) {
      entries(value, key)
          .forEach((inner, nested) -> readOption(key + "." + inner, nested, options));
    } else if (value instanceof SequenceNode list) {
      options.put(
          key,
          list.getValue().stream()
              .map(item -> scalar(key, new NodeTuple(option.getKeyNode(), item)))
              .collect(joining("\n")));
    } else {
      options.put(key, scalar(key, option));
    }
  }

  private void readSetting(String key, NodeTuple node, Map<Setting, String> settings) {
    Setting setting =
        Stream.of(Setting.values())
            .filter(known -> known.key().equals(key))
            .findFirst()
            .orElseThrow(
                () ->
                    invalid(
                        node,
                        "there is no setting "
                            + key
                            + ". "
                            + NameLookup.suggestion(
                                key, Stream.of(Setting.values()).map(Setting::key).toList())));
    String value = scalar(key, node);
    setting
        .objection(value)
        .ifPresent(
            objection -> {
              throw invalid(node, objection);
            });
    settings.put(setting, value);
  }

  private MappingNode sources() {
    NodeTuple section = entries(root, "the file").get(SOURCES);
    if (section != null && section.getValueNode() instanceof MappingNode present) {
      return present;
    }
    MappingNode sources = emptyMapping();
    if (section == null) {
      root.getValue().add(new NodeTuple(text(SOURCES), sources));
    } else {
      root.getValue()
          .set(root.getValue().indexOf(section), new NodeTuple(section.getKeyNode(), sources));
    }
    return sources;
  }

  private Map<String, NodeTuple> entries(Node node, String what) {
    Map<String, NodeTuple> entries = new LinkedHashMap<>();
    for (NodeTuple entry : mapping(node, what).getValue()) {
      if (!(entry.getKeyNode() instanceof ScalarNode key)) {
        throw invalid(entry, "a name was expected. Write `name: value`.");
      }
      if (entries.put(key.getValue(), entry) != null) {
        throw invalid(entry, key.getValue() + " is given twice. Remove one.");
      }
    }
    return entries;
  }

  private MappingNode mapping(Node node, String what) {
    if (node instanceof MappingNode mapping) {
      return mapping;
    }
    if (node.getTag().equals(Tag.NULL)) {
      return emptyMapping();
    }
    throw invalid(
        node.getStartMark(),
        what + " must hold lines of the form `name: value`. See docs/workspace.md for an example.");
  }

  private String scalar(String key, NodeTuple entry) {
    if (entry.getValueNode() instanceof ScalarNode scalar) {
      return scalar.getValue();
    }
    throw invalid(
        entry, key + " must be a single value. Put it on the same line, in quotes if need be.");
  }

  private String write() {
    StringWriter text = new StringWriter();
    root.setFlowStyle(DumperOptions.FlowStyle.BLOCK);
    yaml.serialize(root, text);
    return text.toString();
  }

  private static MappingNode emptyMapping() {
    return new MappingNode(Tag.MAP, new ArrayList<>(), DumperOptions.FlowStyle.BLOCK);
  }

  private static ScalarNode text(String value) {
    return new ScalarNode(Tag.STR, value, null, null, DumperOptions.ScalarStyle.PLAIN);
  }

  private CivilizerException invalid(NodeTuple entry, String causeAndRemedy) {
    return invalid(entry.getKeyNode().getStartMark(), causeAndRemedy);
  }

  private CivilizerException invalid(@Nullable Mark place, String causeAndRemedy) {
    return new CivilizerException(
        SqlState.CONFIGURATION,
        "Cannot read "
            + file
            + (place == null ? "" : ", line " + (place.getLine() + 1))
            + ": "
            + Passwords.mask(causeAndRemedy));
  }
}
