/** CodeMirror, set up for our SQL. Its colours are in sql.css. Tab leaves it, as any field. */
/** @import { StateEffectType } from "@codemirror/state" */
/** @import { Fault } from "app/base/server.js" */
/** @import { Statement } from "app/sql/tokens.js" */
import { acceptCompletion, autocompletion, closeCompletion } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { SQLDialect } from "@codemirror/lang-sql";
import { bracketMatching, syntaxHighlighting } from "@codemirror/language";
import { StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, keymap, lineNumbers, placeholder } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { revision } from "app/base/data.js";
import { facts } from "app/base/facts.js";
import { complete } from "app/sql/completion.js";
import { Names } from "app/sql/names.js";
import { statementAt, statementsOf, tokensOf } from "app/sql/tokens.js";

const DIALECT = SQLDialect.define({
  keywords: `${facts.keywords.join(" ").toLowerCase()} by call explain analyze view materialized refresh drop replace`,
  types:
    "bigint boolean date decimal double integer numeric real smallint text time timestamp varchar",
  doubleDollarQuotedStrings: true,
});

/** @type {StateEffectType<{ from: number, to: number, message: string } | null>} */
const setFault = StateEffect.define();

/** The mark of an error lasts until the text changes. */
const faultMark = StateField.define({
  create: () => Decoration.none,
  update(marks, change) {
    const fault = change.effects.findLast((effect) => effect.is(setFault))?.value;
    if (fault) {
      const mark = Decoration.mark({ class: "sql-fault", attributes: { title: fault.message } });
      return Decoration.set(mark.range(fault.from, fault.to));
    }
    return change.docChanged || fault === null ? Decoration.none : marks;
  },
  provide: (field) => EditorView.decorations.from(field),
});

/** Among several statements, shows the one that would run. */
const currentMark = EditorView.decorations.compute(["doc", "selection"], ({ doc, selection }) => {
  const text = doc.toString();
  const current = selection.main.empty && statementAt(text, selection.main.head);
  const marks = [];
  if (current && statementsOf(text).length > 1) {
    const last = doc.lineAt(current.from + current.text.length).number;
    for (let line = doc.lineAt(current.from).number; line <= last; line++) {
      marks.push(Decoration.line({ class: "sql-current" }).range(doc.line(line).from));
    }
  }
  return Decoration.set(marks);
});

export class Editor {
  #view;
  #names = new Names();
  #stopListening = revision.listen(() => {
    this.#names.close();
    this.#names = new Names();
  });

  /**
   * @param {HTMLElement} parent
   * @param {{ onEdit: (text: string) => void, onLeave: () => void, onRun: () => void }} handlers
   */
  constructor(parent, { onEdit, onLeave, onRun }) {
    const run = (/** @type {EditorView} */ view) => {
      closeCompletion(view);
      onRun();
      return true;
    };
    this.#view = new EditorView({
      parent,
      extensions: [
        keymap.of([
          { key: "Mod-Enter", run },
          { key: "Ctrl-Enter", run },
          { key: "Tab", run: acceptCompletion },
          ...defaultKeymap,
          ...historyKeymap,
        ]),
        DIALECT.extension,
        syntaxHighlighting(classHighlighter),
        autocompletion({
          override: [(context) => complete(context, this.#names)],
          icons: false,
          interactionDelay: 0,
        }),
        history(),
        lineNumbers(),
        bracketMatching(),
        placeholder("Write a query or a CALL. Ctrl+Space lists the names."),
        faultMark,
        currentMark,
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({ "aria-label": "SQL" }),
        EditorView.domEventHandlers({ blur: onLeave }),
        EditorView.updateListener.of((update) => update.docChanged && onEdit(this.text)),
      ],
    });
  }

  get text() {
    return this.#view.state.doc.toString();
  }

  /** Undo takes it back. */
  set text(text) {
    const { state } = this.#view;
    const insert = state.toText(text);
    if (!insert.eq(state.doc)) {
      this.#view.dispatch({
        changes: { from: 0, to: state.doc.length, insert },
        selection: { anchor: insert.length },
      });
    }
  }

  /** The statements of the selection, or else the one at the cursor. */
  chosen() {
    const { from, to } = this.#view.state.selection.main;
    return from < to
      ? statementsOf(this.text.slice(from, to), from)
      : [statementAt(this.text, from) ?? []].flat();
  }

  /**
   * Gives the fault's place in the editor, if it has one and the statement is still there.
   * @param {Statement} statement
   * @param {Fault} fault
   */
  locate(statement, { position }) {
    const { text } = this;
    const start = text.startsWith(statement.text, statement.from)
      ? statement.from
      : text.indexOf(statement.text);
    if (!position || start < 0) {
      return null;
    }
    const lines = statement.text.split("\n").slice(0, position.line - 1);
    const offset = lines.reduce((sum, line) => sum + line.length + 1, position.column - 1);
    const tokens = tokensOf(statement.text);
    const token = tokens.find(({ to }) => to > offset) ?? tokens.at(-1);
    const line = this.#view.state.doc.lineAt(Math.min(start + offset, text.length));
    return token
      ? {
          from: start + token.from,
          to: start + token.to,
          line: line.number,
          column: start + offset - line.from + 1,
        }
      : null;
  }

  /** @param {{ from: number, to: number, message: string } | null} fault */
  mark(fault) {
    this.#view.dispatch({
      effects: [setFault.of(fault), ...(fault ? [EditorView.scrollIntoView(fault.from)] : [])],
    });
  }

  /** @param {number} [cursor] */
  focus(cursor) {
    if (cursor !== undefined) {
      this.#view.dispatch({ selection: { anchor: cursor }, scrollIntoView: true });
    }
    this.#view.focus();
  }

  close() {
    this.#stopListening();
    this.#names.close();
    this.#view.destroy();
  }
}
