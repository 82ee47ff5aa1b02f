/** The workbench. A screen's scripts are loaded when it is first shown. */
/** @import { Visitor } from "app/base/server.js" */
/** @import { Screen } from "app/shell/frame.js" */
import { logOut, visitor } from "app/base/server.js";
import { useShared } from "app/base/shared.js";
import { Frame, railButton } from "app/shell/frame.js";
import { Login } from "app/shell/login.js";
import { useOthersActions } from "app/shell/others.js";
import { h, render } from "preact";

/** @type {Screen[]} */
const SCREENS = [
  {
    id: "sources",
    title: "Sources",
    load: async () => (await import("app/sources/screen.js")).SourcesScreen,
  },
  {
    id: "graph",
    title: "Search and graph",
    takesTable: true,
    load: async () => (await import("app/graph/screen.js")).GraphScreen,
  },
  {
    id: "table",
    title: "Table",
    takesTable: true,
    load: async () => (await import("app/table/screen.js")).TableScreen,
  },
  {
    id: "clean",
    title: "Clean",
    takesTable: true,
    load: async () => (await import("app/clean/screen.js")).CleanScreen,
  },
  {
    id: "entities",
    title: "Entities",
    load: async () => (await import("app/entities/screen.js")).EntitiesScreen,
  },
  {
    id: "compose",
    title: "Compose",
    load: async () => (await import("app/compose/screen.js")).ComposeScreen,
  },
  { id: "sql", title: "SQL", load: async () => (await import("app/sql/screen.js")).SqlScreen },
  {
    id: "history",
    title: "History",
    load: async () => (await import("app/history/screen.js")).HistoryScreen,
  },
];

/** @param {{ who: Visitor }} props */
function Workbench({ who }) {
  useOthersActions();
  return h(
    Frame,
    { screens: SCREENS, home: "sources", workspace: who.workspace },
    who.hasLogin && railButton("leave", `Log out ${who.name}`, logOut),
  );
}

function Page() {
  const who = useShared(visitor);
  return who ? h(Workbench, { who }) : h(Login, null);
}

render(h(Page, null), document.body);
