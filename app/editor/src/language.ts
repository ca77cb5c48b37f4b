// C++ with CUDA's and HIP's words. A full C++ grammar misparses `__global__` and `<<<>>>`.

import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { cpp } from "@codemirror/legacy-modes/mode/clike";
import { tags } from "@lezer/highlight";

const offloadWords: [RegExp, string][] = [
  [/^__(global|device|host|shared|constant|managed|restrict|launch_bounds)__$/, "keyword"],
  [/^__(forceinline|noinline|grid_constant)__$/, "keyword"],
  [/^((thread|block)Idx|(block|grid)Dim|warpSize)$/, "atom"],
  [/^((u?(char|short|int|long|longlong)|float|double)[1-4]|dim3|(__)?half2?)$/, "type"],
];

const parser = StreamLanguage.define({
  ...cpp,
  token(stream, state) {
    const style = cpp.token(stream, state);
    const word = stream.current();
    return offloadWords.find(([pattern]) => pattern.test(word))?.[1] ?? style;
  },
});

// The listings' classes, so that one palette colours both.
const classes = HighlightStyle.define([
  { tag: tags.keyword, class: "keyword" },
  { tag: tags.typeName, class: "type" },
  { tag: tags.number, class: "number" },
  { tag: tags.string, class: "string" },
  { tag: tags.comment, class: "comment" },
  { tag: tags.meta, class: "directive" },
  { tag: tags.atom, class: "register" },
]);

const irTokens: [RegExp, string | null][] = [
  [/^;.*/, "comment"],
  [/^"[^"]*"?/, "string"],
  [/^[%@][\w.$-]+/, "atom"],
  [/^[#!][\w.]+/, "meta"],
  [/^-?\d[\w.+]*/, "number"],
  [/^(i\d+|ptr|void|half|b?float|double|label)\b/, "type"],
  [/^\w+:/, null],
  [/^\w+/, "keyword"],
];

const irParser = StreamLanguage.define({
  languageData: { commentTokens: { line: ";" } },
  token(stream) {
    const found = irTokens.find(([pattern]) => stream.match(pattern));
    if (!found) stream.next();
    return found?.[1] ?? null;
  },
});

const colours = syntaxHighlighting(classes);

export function language(file: string) {
  return [/\.ll$/i.test(file) ? irParser : parser, colours];
}
