// The source editor: a tab for each file, each with its own cursor and history.
import { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { bracketMatching, indentOnInput } from "@codemirror/language";
import { lintGutter, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { highlightSelectionMatches, searchKeymap } from "@codemirror/search";
import { EditorState } from "@codemirror/state";
import * as views from "@codemirror/view";
import type { Diagnostic, Options } from "naga-ts";
import { find } from "../dom.ts";
import { Tabs } from "../panels/tabs.ts";
import type { File, Project } from "../projects/project.ts";
import { assist } from "./assist.ts";
import { colours, isWgsl, languageOf } from "./languages.ts";
import { toMark } from "./marks.ts";

const { EditorView } = views;

const BASICS = [
  lintGutter(),
  views.lineNumbers(),
  views.highlightActiveLine(),
  views.highlightActiveLineGutter(),
  views.highlightSpecialChars(),
  views.keymap.of([...closeBracketsKeymap, ...defaultKeymap, ...searchKeymap, ...historyKeymap, ...lintKeymap]),
  views.keymap.of([indentWithTab]),
  EditorView.lineWrapping,
  history(),
  indentOnInput(),
  bracketMatching(),
  closeBrackets(),
  highlightSelectionMatches(),
  colours,
];

/** A place to show. Lines and columns count from 1. */
export interface Spot {
  file: string;
  line: number;
  column: number;
}

interface Host {
  onEdit(file: File): void;
  optionsOf(file: File): Options;
}

export class Editor {
  readonly #view = new EditorView({ parent: find("div", "editor") });
  readonly #tabs = new Tabs(find("div", "files"), (name) => this.#show(name));
  readonly #host: Host;
  /** That of the file on show is out of date: the view has it. */
  #states = new Map<string, EditorState>();
  #shown = "";

  constructor(host: Host) {
    this.#host = host;
  }

  open({ files }: Project): void {
    this.#states = new Map(files.map((file) => [file.name, this.#createState(file)]));
    this.#shown = "";
    // Many tabs fit only without the ending that they share.
    this.#tabs.set([...this.#states.keys()], (name) => (files.length > 3 ? name.replace(/\.shade\.ts$/, "") : name));
    this.#view.scrollDOM.scrollTo(0, 0);
  }

  mark(diagnostics: readonly Diagnostic[]): void {
    for (const [name, kept] of this.#states) {
      const state = name === this.#shown ? this.#view.state : kept;
      const own = diagnostics.filter(({ file }) => file === name);
      const marks = own.map((each) => toMark(each, state.doc.length));
      if (name === this.#shown) this.#view.dispatch(setDiagnostics(state, marks));
      else this.#states.set(name, state.update(setDiagnostics(state, marks)).state);
      this.#tabs.count(name, own.length);
    }
  }

  reveal({ file, line, column }: Spot): void {
    if (!this.#states.has(file)) return;
    this.#tabs.select(file);
    const { doc } = this.#view.state;
    const { from, to } = doc.line(Math.min(line, doc.lines));
    const anchor = Math.min(from + column - 1, to);
    this.#view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
    this.#view.focus();
  }

  #show(name: string): void {
    const state = this.#states.get(name);
    if (!state || name === this.#shown) return;
    if (this.#shown) this.#states.set(this.#shown, this.#view.state);
    this.#shown = name;
    this.#view.setState(state);
    this.#view.dispatch({ scrollIntoView: true });
  }

  #createState(file: File): EditorState {
    const { name, text } = file;
    const extensions = [
      BASICS,
      languageOf(name),
      isWgsl(name) ? [] : assist(() => this.#host.optionsOf(file)),
      EditorView.contentAttributes.of({ "aria-label": `${name}. Escape and then Tab leaves the editor.` }),
      EditorView.updateListener.of(({ docChanged, state }) => {
        if (docChanged) this.#host.onEdit({ name, text: state.doc.toString() });
      }),
    ];
    return EditorState.create({ doc: text, extensions });
  }
}
