// Shows a lesson of any kind, and edits it.

import { api } from "./api.js";
import { badge, field, h, select } from "./dom.js";
import { mark, marked, typeName, withGaps } from "./marks.js";
import { spanEditor } from "./spans.js";
import { approver, count, KINDS, person, when } from "./wording.js";

export function lessonText(lesson) {
  if (lesson.kind === "example") return marked(lesson.text, lesson.spans);
  if (lesson.kind === "pattern") {
    const gaps = new Set(lesson.spans.map(([start]) => start));
    const text = [...lesson.sentence].map((c, i) => (gaps.has(i) ? "…" : c)).join("");
    return marked(text, lesson.spans);
  }
  return lesson.kind === "mention" ? mark(lesson.text, lesson.type) : withGaps(lesson.text);
}

export function lessonBody(lesson) {
  const leadsTo = lesson.answer ?? lesson.intent ?? lesson.label;
  const gone = lesson.answer === null;
  return [
    h("p.sentence", { dir: "auto" }, lessonText(lesson)),
    lesson.spans?.length === 0 && h("p.muted.small", {}, "Nothing in it is a concept."),
    leadsTo && h("p.quote", { dir: "auto" }, gone ? "Its answer was withdrawn." : withGaps(leadsTo)),
  ];
}

export function lessonFacts(lesson) {
  return h("p.facts", {},
    badge(KINDS[lesson.kind], "accent"),
    lesson.status === "shared" && h("span", {}, `Approved by ${approver(lesson.approved_by)}`),
    h("span", {}, when(lesson.created_at)));
}

export function supporters({ votes, supporters: names }) {
  const more = votes > names.length && ` and ${(votes - names.length).toLocaleString()} more`;
  return h("p.muted.small", {}, `${count(votes, "supporter")}: `,
    names.map((name, i) => [i > 0 && ", ", h("bdi", {}, person(name))]), more);
}

/** Has a `node`, and `value()` for what to post to the lesson's `edit`. */
export async function lessonEditor(lesson) {
  const { types, intents } = await api("vocabulary");
  if (lesson.kind === "example") return spanEditor(lesson, types);
  if (lesson.kind === "pattern") {
    const options = types.map((type) => [type, typeName(type)]);
    const choices = lesson.spans.map(([, , type]) => select(options, type));
    const node = [lessonBody(lesson), choices.map((each, i) => field(`Gap ${i + 1}`, each))];
    const spans = () => lesson.spans.map(([start, end], i) => [start, end, choices[i].value]);
    return { node, value: () => ({ spans: spans() }) };
  }
  const text = h("textarea", { rows: lesson.kind === "answer" ? 5 : 2, dir: "auto" }, lesson.text);
  const [name, names] = {
    mention: ["type", types.filter((type) => !type.startsWith("negative_"))],
    intent: ["intent", intents],
  }[lesson.kind] ?? [];
  const choice = name && select(names.map((each) => [each, typeName(each)]), lesson[name]);
  return {
    node: [field(KINDS[lesson.kind], text), choice && field("Means", choice)],
    value: () => ({ text: text.value, ...(choice && { [name]: choice.value }) }),
  };
}
