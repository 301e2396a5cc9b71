// Puts the store's terms, and times, into an operator's words.

import { h } from "./dom.js";

export const KINDS = {
  answer: "Answer",
  question: "Question",
  mention: "Phrase",
  pattern: "Pattern",
  example: "Sentence",
  intent: "Intent",
  proposal: "Proposed answer",
};

export const REASONS = {
  requested: "Asked for a person",
  complaint: "Objected to an answer",
  failed_repair: "Was misunderstood",
  no_answers: "No answers learned yet",
  unfamiliar: "New question",
  ambiguous: "Several answers fit",
  little_evidence: "Assistant was unsure",
  unintelligible: "Not understood",
  missing_value: "A detail is missing",
};

export const count = (n, one, many = `${one}s`) => `${n.toLocaleString()} ${n === 1 ? one : many}`;
export const percent = (share) => `${+(100 * share).toFixed(1)}%`;

export function person(sender) {
  if (sender === "default") return "Anonymous";
  return sender.startsWith("ojl-chat-") ? `Visitor ${sender.slice(9, 15)}` : sender;
}

export function approver(name) {
  return { "(votes)": "users' votes", "(knowledge base)": "the knowledge base" }[name] ?? name;
}

export function when(seconds) {
  const date = new Date(seconds * 1000);
  const text = date.toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  return h("time", { datetime: date.toISOString() }, text);
}

let skew = 0;

function age(since) {
  const seconds = Math.max(0, Date.now() / 1000 + skew - since);
  const units = [[86400, "d"], [3600, "h"], [60, "min"]];
  const [size, unit] = units.find(([size]) => seconds >= size) ?? [1, "s"];
  return `${Math.floor(seconds / size)} ${unit}`;
}

export const waited = (since) => h("span.age", { "data-since": since }, age(since));

/** Moves every waiting time on, by the server's clock: the operator's own may be wrong. */
export function tick(now) {
  skew = now - Date.now() / 1000;
  for (const node of document.querySelectorAll("[data-since]")) {
    node.textContent = age(+node.dataset.since);
  }
}
