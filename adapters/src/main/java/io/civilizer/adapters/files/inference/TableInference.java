package io.civilizer.adapters.files.inference;

import io.civilizer.adapters.files.read.FileErrors;
import io.civilizer.adapters.files.read.FileOptions;
import io.civilizer.adapters.files.read.RecordCells;
import io.civilizer.adapters.files.read.TablePart;
import io.civilizer.core.cancel.Cancellation;
import io.civilizer.core.name.Identifiers;
import io.civilizer.core.name.NameLookup;
import io.civilizer.core.name.TableName;
import io.civilizer.core.source.ColumnsNote;
import io.civilizer.core.source.TableSchema;
import io.civilizer.core.text.Text;
import io.civilizer.core.time.DateOrder;
import io.civilizer.core.type.Column;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Reads every row of a table's parts, since one late value can change a column's type. */
public final class TableInference {
  /** The column of a union that tells each row's file. */
  private static final String FILE_NAME = "file_name";

  private final FileOptions options;
  private final List<Seen> columns = new ArrayList<>();
  private final List<String> warnings = new ArrayList<>();
  private final List<Read> parts = new ArrayList<>();
  private long rows;
  private int longestRow;
  private final MarkEvidence decimalMarks = new MarkEvidence();

  /** A column, which parts share by name or, where it has none, by place. */
  private static final class Seen {
    final String name;
    final TypeInference types;
    boolean needed;
    int parts;

    Seen(String name, FileOptions options) {
      this.name = name;
      types = new TypeInference(options);
    }
  }

  private record Read(
      TablePart part, String version, List<Seen> columns, Optional<TablePart.PlainCsv> plain) {}

  public TableInference(FileOptions options) {
    this.options = options;
  }

  /** {@code version} is that of the file before it was first opened. */
  public void read(TablePart part, String version, Cancellation cancellation) {
    List<Seen> own = new ArrayList<>();
    try (TablePart.Rows records = part.open()) {
      BackgroundTyping typing = new BackgroundTyping();
      for (RecordCells row = records.next(); row != null; row = records.next()) {
        cancellation.check();
        if (own.size() < records.width()) {
          match(records, own, part);
          typing.use(own.stream().map(column -> column.types).toList());
        }
        typing.add(row);
        decimalMarks.add(row);
        rows++;
        longestRow = Math.max(longestRow, row.characters() + row.size());
      }
      typing.finish();
      match(records, own, part);
      for (int column = 0; column < own.size(); column++) {
        own.get(column).needed |= !records.isDispensable(column);
      }
      records
          .warnings()
          .forEach(warning -> warnings.add(part.file().getFileName() + ": " + warning));
      parts.add(new Read(part, version, own, records.plain()));
    }
  }

  /** {@code root} is given for a union, and is what its files' names are relative to. */
  public TextTable finish(
      TableName name, List<TableSchema.Reference> references, Optional<Path> root) {
    List<Seen> kept =
        columns.stream().filter(column -> column.needed || column.types.isFilled()).toList();
    Set<Character> marks =
        kept.stream()
            .flatMap(column -> column.types.provenMark().stream())
            .collect(Collectors.toSet());
    TablePart first = parts.get(0).part();
    List<Column> declared =
        parts.size() > 1 || options.allText()
            ? List.of()
            : ColumnsNote.read(first.file()).map(ColumnsNote.Described::columns).orElse(List.of());
    Set<String> taken = new HashSet<>();
    List<Column> typed = new ArrayList<>();
    List<CellParser> parsers = new ArrayList<>();
    Map<String, DateOrder> dateOrders = new HashMap<>();
    for (Seen column : kept) {
      String title =
          Identifiers.claim(column.name.isEmpty() ? "col_" + typed.size() : column.name, taken);
      String subject = name.column(title) + " ";
      CellParser parser =
          declared.size() == kept.size() && ColumnsNote.isScalar(declared.get(typed.size()).type())
              ? new CellParser(
                  declared.get(typed.size()).type(), cell -> cell, CellParser.Written.OTHERWISE)
              : column.types.settle(
                  marks, first.delimiter(), warning -> warnings.add(subject + warning));
      if (column.parts < parts.size() && !first.hasOptionalColumns()) {
        warnings.add(
            subject
                + "is in only "
                + column.parts
                + " of its "
                + Text.count(parts.size(), "file")
                + ", and is NULL for the others.");
      }
      if (parser.type().isText()) {
        column.types.dateOrder.of(options.dates()).ifPresent(order -> dateOrders.put(title, order));
      }
      parsers.add(parser);
      typed.add(new Column(title, parser.type()));
    }
    TableSchema.DecimalMark mark =
        decimalMarks.of(
            options.decimal(),
            marks,
            (first.delimiter() == ',' || first.hasOptionalColumns())
                && kept.stream().noneMatch(column -> column.types.isMarkInDoubt()));
    if (mark == TableSchema.DecimalMark.COMMA) {
      parsers.replaceAll(parser -> parser.type().isText() ? CellParser.TEXT_WITH_COMMAS : parser);
    }
    // SQL has no table without a column.
    if (typed.isEmpty() || root.isPresent()) {
      parsers.add(CellParser.TEXT);
      typed.add(Column.text(root.isPresent() ? Identifiers.claim(FILE_NAME, taken) : "col_0"));
    }
    boolean isSimple =
        root.isEmpty()
            && kept.equals(parts.get(0).columns())
            && parsers.stream()
                .noneMatch(parser -> parser.written() == CellParser.Written.OTHERWISE);
    return new TextTable(
        new TableSchema(
            name,
            typed,
            List.of(),
            List.of(),
            references,
            (double) rows,
            Optional.of(
                new TableSchema.Reading(
                    first.method()
                        + (root.isPresent()
                            ? "; a union of " + Text.count(parts.size(), "file")
                            : ""),
                    warnings,
                    mark,
                    dateOrders))),
        parts.stream()
            .map(
                read ->
                    new TextTable.Piece(
                        read.part(),
                        read.version(),
                        kept.stream().map(read.columns()::indexOf).toList(),
                        root.map(
                            folder ->
                                folder
                                    .relativize(read.part().file())
                                    .toString()
                                    .replace(File.separatorChar, '/'))))
            .toList(),
        parsers,
        parts.get(0).plain().filter(plain -> isSimple),
        longestRow);
  }

  /** Extends {@code own} to the columns that the part has shown so far. */
  private void match(TablePart.Rows records, List<Seen> own, TablePart part) {
    while (own.size() < records.width()) {
      String name = records.name(own.size());
      List<Seen> free =
          parts.isEmpty()
              ? List.of()
              : columns.stream().filter(column -> !own.contains(column)).toList();
      Seen column =
          NameLookup.matching(name, free, seen -> seen.name).stream().findFirst().orElse(null);
      if (column == null) {
        column = new Seen(name, options);
        columns.add(column);
      }
      if (columns.size() > options.limits().columns()) {
        throw FileErrors.limit(part.file(), options.limits().tooWide());
      }
      column.parts++;
      own.add(column);
    }
  }
}
