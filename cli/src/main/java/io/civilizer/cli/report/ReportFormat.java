package io.civilizer.cli.report;

import io.civilizer.core.workspace.Workspace;
import io.civilizer.workbench.WorkbenchPage;
import java.sql.SQLException;

/** How the graph is written. */
public enum ReportFormat {
  /** The workbench's graph and profiles in one page, which holds its data and may fetch nothing. */
  HTML,
  DOT,
  GRAPHML;

  public String write(ReportGraph graph, Workspace workspace) throws SQLException {
    return switch (this) {
      case HTML -> WorkbenchPage.report(ReportData.of(graph.connection, workspace));
      case DOT -> GraphExport.dot(graph);
      case GRAPHML -> GraphExport.graphml(graph);
    };
  }
}
