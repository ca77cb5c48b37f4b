// All that the page knows of CodeMirror. `app/src/editor/binding.rs` declares the same interface.

import { invertedEffects, isolateHistory } from "@codemirror/commands";
import { setDiagnostics } from "@codemirror/lint";
import { Compartment, EditorState, StateEffect, type TransactionSpec } from "@codemirror/state";
import { EditorView, type ViewUpdate } from "@codemirror/view";
import { language } from "./language";
import { layered, setNotes, setStyles } from "./layers";
import { extent, offset } from "./positions";
import { setup } from "./setup";

/** The main file's key among the files, whatever it is called. */
const MAIN = "";

interface Mark {
  file: string;
  line: number;
  /** In bytes from 1. */
  column: number | null;
  severity: "error" | "warning" | "remark" | "note";
  message: string;
  /** Which compiles reported it. */
  reporters: string;
}

type OnChange = (file: string, text: string) => void;
/** Puts the rest of a draft in force, and returns the one that was. */
type OnSwap = (rest: string, undoing: boolean) => string;
/** Line 0 is none. */
type OnLines = (
  what: "hovered" | "cursor" | "selected",
  file: string,
  first: number,
  last: number,
) => void;

/**
 * Holds the rest of the draft that is not in force: flags, other files. Only the page can read it.
 * Undo and redo both swap it with the one that is, so neither loses later changes.
 */
const swap = StateEffect.define<{ rest: string }>();
const undoSwaps = invertedEffects.of(({ effects }) => effects.filter((effect) => effect.is(swap)));

const byName = new Compartment();

function named(file: string) {
  const label = file === MAIN ? "Source" : `Source of ${file}`;
  return [language(file), EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" })];
}

export class Editor {
  readonly #view: EditorView;
  /** The files out of sight. A closed one stays, so that it reopens with its history. */
  readonly #resting = new Map<string, EditorState>();
  readonly #scrolled = new Map<string, StateEffect<unknown>>();
  readonly #onChange: OnChange;
  readonly #onSwap: OnSwap;
  readonly #onLines: OnLines;
  #shown = MAIN;

  constructor(parent: HTMLElement, onChange: OnChange, onSwap: OnSwap, onLines: OnLines) {
    this.#onChange = onChange;
    this.#onSwap = onSwap;
    this.#onLines = onLines;
    this.#view = new EditorView({ parent, state: this.#create(MAIN, "") });
    const scroller = this.#view.scrollDOM;
    scroller.addEventListener("mousemove", ({ clientY }) => {
      this.#report("hovered", this.#lineAt(clientY - this.#view.documentTop));
    });
    scroller.addEventListener("mouseleave", () => this.#report("hovered", 0));
  }

  /** Starts the file afresh, unless it has this text already. */
  load(file: string, text: string): void {
    const known = this.#state(file);
    if (known?.doc.eq(known.toText(text))) return;
    this.#scrolled.delete(file);
    if (file === this.#shown) this.#view.setState(this.#create(file, text));
    else this.#resting.set(file, this.#create(file, text));
  }

  rename(from: string, to: string): void {
    this.#update(from, () => ({ effects: byName.reconfigure(named(to)) }));
    const resting = this.#resting.get(from);
    this.#resting.delete(from);
    this.#resting.delete(to);
    this.#scrolled.delete(to);
    if (resting) this.#resting.set(to, resting);
    else if (this.#shown === from) this.#shown = to;
    this.#reportCursor();
  }

  show(file: string): void {
    const state = this.#resting.get(file);
    if (!state) return;
    this.#resting.delete(file);
    this.#resting.set(this.#shown, this.#view.state);
    this.#scrolled.set(this.#shown, this.#view.scrollSnapshot());
    this.#shown = file;
    this.#view.setState(state);
    this.#view.dispatch({ effects: this.#scrolled.get(file) ?? EditorView.scrollIntoView(0) });
    this.#reportCursor();
  }

  /** Replaces the main file's text and the rest of the draft in one step of its undo history. */
  replace(text: string, before: string, after: string): void {
    this.show(MAIN);
    const { state } = this.#view;
    const insert = state.toText(text);
    const changes = { from: 0, to: state.doc.length, insert };
    this.#view.dispatch({
      ...(insert.eq(state.doc) ? {} : { changes, selection: { anchor: 0 }, scrollIntoView: true }),
      effects: swap.of({ rest: before }),
      annotations: isolateHistory.of("full"),
    });
    this.#onSwap(after, false);
  }

  /** Takes the JSON of a `Mark[]`, for all files. */
  setMarks(json: string): void {
    const marks = JSON.parse(json) as Mark[];
    for (const file of this.#files()) {
      this.#update(file, (state) => {
        const diagnostics = marks
          .filter((mark) => mark.file === file)
          .map(({ line, column, severity, message, reporters }) => ({
            ...extent(state, line, column),
            severity: severity === "error" || severity === "warning" ? severity : ("info" as const),
            message,
            source: reporters,
          }));
        return setDiagnostics(state, diagnostics);
      });
    }
  }

  /** Takes the JSON of a `LineStyle[]`. */
  decorate(layer: string, file: string, json: string): void {
    this.#update(file, (state) => ({ effects: setStyles(state, layer, JSON.parse(json)) }));
  }

  /** Takes the JSON of a `Note[]`. */
  annotate(layer: string, file: string, json: string): void {
    this.#update(file, (state) => ({ effects: setNotes(state, layer, JSON.parse(json)) }));
  }

  clear(layer: string): void {
    for (const file of this.#files()) {
      this.#update(file, (state) => ({
        effects: [setStyles(state, layer, []), setNotes(state, layer, [])],
      }));
    }
  }

  /** Brings a line of the file shown into sight, unless it is there. */
  reveal(line: number): void {
    const { state, scrollDOM } = this.#view;
    const { from, top, bottom } = this.#view.lineBlockAt(offset(state, line, 1));
    const inSight =
      top >= scrollDOM.scrollTop && bottom < scrollDOM.scrollTop + scrollDOM.clientHeight;
    this.#view.dispatch({
      effects: EditorView.scrollIntoView(from, { y: inSight ? "nearest" : "center" }),
    });
  }

  moveCursor(line: number, column: number | undefined): void {
    const anchor = offset(this.#view.state, line, column);
    this.#view.dispatch({ selection: { anchor }, scrollIntoView: true });
  }

  focus(): void {
    this.#view.focus();
  }

  #create(file: string, doc: string): EditorState {
    const listener = EditorView.updateListener.of((update) => this.#updated(update));
    const extensions = [setup, layered, undoSwaps, byName.of(named(file)), listener];
    return EditorState.create({ doc, extensions });
  }

  #files(): string[] {
    return [this.#shown, ...this.#resting.keys()];
  }

  #state(file: string): EditorState | undefined {
    return file === this.#shown ? this.#view.state : this.#resting.get(file);
  }

  #update(file: string, change: (state: EditorState) => TransactionSpec): void {
    const state = this.#state(file);
    if (!state) return;
    if (file === this.#shown) this.#view.dispatch(change(state));
    else this.#resting.set(file, state.update(change(state)).state);
  }

  #updated({ docChanged, selectionSet, state, transactions }: ViewUpdate): void {
    if (docChanged) this.#onChange(this.#shown, state.doc.toString());
    const undone = transactions.filter((it) => it.isUserEvent("undo") || it.isUserEvent("redo"));
    for (const effect of undone.flatMap(({ effects }) => effects)) {
      if (effect.is(swap)) effect.value.rest = this.#onSwap(effect.value.rest, true);
    }
    if (!docChanged && !selectionSet) return;
    this.#reportCursor();
    if (!transactions.some((it) => it.docChanged || it.isUserEvent("select"))) return;
    // A selection that ends at a line's start has nothing of that line.
    const { from, to, empty } = state.selection.main;
    if (empty) this.#report("selected", 0);
    else this.#report("selected", state.doc.lineAt(from).number, state.doc.lineAt(to - 1).number);
  }

  #lineAt(height: number): number {
    const block = this.#view.lineBlockAtHeight(height);
    return height > block.bottom ? 0 : this.#view.state.doc.lineAt(block.from).number;
  }

  #reportCursor(): void {
    const { doc, selection } = this.#view.state;
    this.#report("cursor", doc.lineAt(selection.main.head).number);
  }

  #report(what: Parameters<OnLines>[0], first: number, last = first): void {
    this.#onLines(what, this.#shown, first, last);
  }
}
