// What the page adds to a file's lines, in named layers that are replaced one at a time.

import {
  type EditorState,
  type Range,
  RangeSet,
  RangeValue,
  StateEffect,
  StateField,
} from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, WidgetType } from "@codemirror/view";

export interface LineStyle {
  first: number;
  last: number;
  class: string;
  title: string;
}

export interface Note {
  line: number;
  class: string;
  text: string;
}

/** Layers of ranges that follow the text as it is edited, and the effect that replaces one. */
function layers<T extends RangeValue>() {
  const set = StateEffect.define<[string, RangeSet<T>]>();
  const field = StateField.define<Map<string, RangeSet<T>>>({
    create: () => new Map(),
    update(old, { changes, effects }) {
      const replaced = effects.filter((effect) => effect.is(set)).map(({ value }) => value);
      if (changes.empty && !replaced.length) return old;
      const moved = [...old].map(([name, ranges]) => [name, ranges.map(changes)] as const);
      return new Map([...moved, ...replaced]);
    },
  });
  return { set, field };
}

class Span extends RangeValue {
  // Text that replaces a span does not inherit it.
  override startSide = 1;
  override endSide = -1;

  constructor(readonly style: LineStyle) {
    super();
  }
}

class NoteRow extends WidgetType {
  constructor(readonly note: Note) {
    super();
  }

  override eq({ note }: NoteRow): boolean {
    return note.text === this.note.text && note.class === this.note.class;
  }

  toDOM(): HTMLElement {
    const row = document.createElement("div");
    row.className = `cm-note ${this.note.class}`;
    row.textContent = this.note.text;
    return row;
  }
}

const spans = layers<Span>();
const notes = layers<Decoration>();

/** A span may be a hundred thousand lines long, so only those in sight are decorated. */
function linesInSight({ state, viewport }: EditorView): DecorationSet {
  const lines: Range<Decoration>[] = [];
  for (const layer of state.field(spans.field).values()) {
    layer.between(viewport.from, viewport.to, (from, to, { style }) => {
      const attributes: Record<string, string> = style.title ? { title: style.title } : {};
      const decoration = Decoration.line({ class: style.class, attributes });
      const first = state.doc.lineAt(Math.max(from, viewport.from)).number;
      const last = state.doc.lineAt(Math.min(to, viewport.to)).number;
      for (let line = first; line <= last; line++) {
        lines.push(decoration.range(state.doc.line(line).from));
      }
    });
  }
  return Decoration.set(lines, true);
}

export const layered = [
  spans.field,
  notes.field,
  EditorView.decorations.of(linesInSight),
  EditorView.decorations.computeN([notes.field], (state) => [...state.field(notes.field).values()]),
];

export function setStyles({ doc }: EditorState, layer: string, styles: LineStyle[]) {
  const ranges = styles
    .filter(({ first, last }) => first >= 1 && first <= Math.min(last, doc.lines))
    .map((style) => {
      const end = doc.line(Math.min(style.last, doc.lines)).to;
      return new Span(style).range(doc.line(style.first).from, end);
    });
  return spans.set.of([layer, RangeSet.of(ranges, true)]);
}

export function setNotes({ doc }: EditorState, layer: string, list: Note[]) {
  const ranges = list
    .filter(({ line }) => line >= 1 && line <= doc.lines)
    .map((note) => {
      // Hung on a line's end, a block makes typing in that line swallow the line break after it.
      const [at, side] =
        note.line < doc.lines ? [doc.line(note.line + 1).from, -1] : [doc.length, 1];
      return Decoration.widget({ widget: new NoteRow(note), block: true, side }).range(at);
    });
  return notes.set.of([layer, Decoration.set(ranges, true)]);
}
