/** The report: the graph and the tables, from the data in the page. */
import { facts } from "app/base/facts.js";
import { GraphScreen } from "app/graph/screen.js";
import { Frame } from "app/shell/frame.js";
import { TableScreen } from "app/table/screen.js";
import { h, render } from "preact";

render(
  h(Frame, {
    screens: [
      { id: "graph", title: "Search and graph", takesTable: true, load: async () => GraphScreen },
      { id: "table", title: "Table", takesTable: true, load: async () => TableScreen },
    ],
    home: "graph",
    workspace: facts.report?.workspace ?? "",
  }),
  document.body,
);
