// How editing behaves, in every file alike.

import {
  defaultKeymap,
  history,
  historyKeymap,
  indentLess,
  indentMore,
} from "@codemirror/commands";
import { bracketMatching, indentOnInput } from "@codemirror/language";
import { lintKeymap } from "@codemirror/lint";
import { search, searchKeymap } from "@codemirror/search";
import { EditorState } from "@codemirror/state";
import {
  type BlockInfo,
  drawSelection,
  EditorView,
  highlightActiveLineGutter,
  highlightSpecialChars,
  keymap,
  lineNumbers,
} from "@codemirror/view";

/** Tab indents for someone who is editing. Before that, and after Escape, it moves the focus on. */
let editing = false;

const tabKey = [
  EditorView.domEventObservers({
    keydown({ key }) {
      if (key !== "Tab" && key !== "Shift") editing = key !== "Escape";
    },
    mousedown() {
      editing = true;
    },
    blur() {
      // Another window taking the focus is not the user leaving the editor.
      if (document.hasFocus()) editing = false;
    },
  }),
  keymap.of([
    {
      key: "Tab",
      run: (view) => editing && indentMore(view),
      shift: (view) => editing && indentLess(view),
    },
  ]),
];

/** A click on a line's number selects the line, and with Shift all lines up to it. */
function selectLine(view: EditorView, { from }: BlockInfo, event: Event): boolean {
  const { doc, selection } = view.state;
  const line = doc.lineAt(from);
  const start = (event as MouseEvent).shiftKey ? doc.lineAt(selection.main.anchor) : line;
  const [anchor, head] = start.from <= line.from ? [start.from, line.to] : [start.to, line.from];
  view.dispatch({ selection: { anchor, head }, userEvent: "select" });
  view.focus();
  return true;
}

export const setup = [
  lineNumbers({ domEventHandlers: { mousedown: selectLine } }),
  highlightActiveLineGutter(),
  highlightSpecialChars(),
  drawSelection(),
  history(),
  indentOnInput(),
  bracketMatching(),
  search({ top: true }),
  keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap, ...lintKeymap]),
  tabKey,
  EditorState.tabSize.of(4),
  EditorView.clipboardInputFilter.of((pasted) => pasted.replace(/^\uFEFF/, "")),
];
