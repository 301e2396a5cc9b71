// Highlights concepts. Offsets count code points, as the server does, not UTF-16 units.

import { h } from "./dom.js";

const COLOURS = 6;
const NEGATIVE = /^negative_/;

export const slice = (text, start, end) => [...text].slice(start, end).join("");
export const typeName = (type) => type.replace(NEGATIVE, "excluded ").replaceAll("_", " ");

export function mark(text, type) {
  const sum = [...type.replace(NEGATIVE, "")].reduce((total, c) => total + c.codePointAt(0), 0);
  const tone = NEGATIVE.test(type) ? "negative" : `c${sum % COLOURS}`;
  return h(`mark.${tone}`, {}, h("bdi", {}, text), h("small", {}, typeName(type)));
}

/** `plain(start, end)` draws what lies between the spans. */
export function marked(text, spans, plain = (start, end) => slice(text, start, end)) {
  const parts = [];
  let position = 0;
  for (const [start, end, type] of spans.toSorted((a, b) => a[0] - b[0])) {
    if (start < position) continue;
    parts.push(plain(position, start), mark(slice(text, start, end), type));
    position = end;
  }
  return [...parts, plain(position, [...text].length)];
}

/** An answer, with each `$type_1$` shown as the gap that it is. */
export function withGaps(text) {
  const gap = (part) => h("mark.gap", {}, part.slice(1, -1).replaceAll("_", " "));
  return text.split(/(\$[\p{L}_][\p{L}\p{N}_-]*_\d+\$)/u).map((part, i) => (i % 2 ? gap(part) : part));
}
