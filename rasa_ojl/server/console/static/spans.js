// Edits the concepts of a sentence, word by word. The server says where its words are.

import { button, field, fill, h, select } from "./dom.js";
import { marked, slice, typeName } from "./marks.js";

export function spanEditor({ text, tokens, spans: given }, types) {
  const spans = given.map(([start, end, type]) => [start, end, type]);
  const sentence = h("p.sentence", { dir: "auto" });
  const rows = h("div.stack.tight");

  function words(from, to) {
    const parts = [];
    for (const [start, end] of tokens.filter(([start, end]) => start >= from && end <= to)) {
      const word = slice(text, start, end);
      const add = () => {
        const span = [start, end, types[0]];
        spans.push(span);
        draw(span, "Type");
      };
      parts.push(slice(text, from, start), button(word, add, { tone: "word", title: "Mark it" }));
      from = end;
    }
    return [...parts, slice(text, from, to)];
  }

  function row(span) {
    const others = spans.filter((each) => each !== span);
    const low = Math.max(0, ...others.map(([, end]) => end).filter((end) => end <= span[0]));
    const high = Math.min(...others.map(([start]) => start).filter((start) => start >= span[1]));
    const edges = (side, from, to) => tokens
      .filter(([start, end]) => start >= from && end <= to)
      .map((token) => [token[side], slice(text, ...token)]);
    const choice = (label, index, options) => field(label, select(options, span[index], {
      name: label,
      onchange({ target }) {
        span[index] = index < 2 ? Number(target.value) : target.value;
        draw(span, label);
      },
    }));
    const remove = () => {
      spans.splice(spans.indexOf(span), 1);
      draw();
      sentence.querySelector("button")?.focus();
    };
    return h("div.span-row", { role: "group", "aria-label": slice(text, span[0], span[1]) },
      choice("From", 0, edges(0, low, span[1])),
      choice("To", 1, edges(1, span[0], high)),
      choice("Type", 2, types.map((type) => [type, typeName(type)])),
      button("Remove", remove, { tone: "quiet" }));
  }

  function draw(focused, label) {
    spans.sort((a, b) => a[0] - b[0]);
    fill(sentence, marked(text, spans, words));
    fill(rows, spans.map(row));
    rows.children[spans.indexOf(focused)]?.querySelector(`[name=${label}]`).focus();
  }

  draw();
  const hint = h("p.muted.small", {}, "Choose a word to mark it as a concept.");
  return { node: [sentence, hint, rows], value: () => ({ spans }) };
}
