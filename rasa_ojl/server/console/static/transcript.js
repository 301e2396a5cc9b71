import { h } from "./dom.js";

const TIMED_OUT = "utter_ojl_timeout";

/** A notice names one of the assistant's own responses, which `candidates` may spell out. */
export function bubbles(messages, candidates = []) {
  return messages.map(({ speaker, text, operator, queued }) => {
    if (speaker === "notice" && text === TIMED_OUT) {
      return h("li.event", {}, "Nobody came in time, so the assistant took the chat back.");
    }
    const named = speaker === "notice" && candidates.find((each) => `utter_${each.id}` === text);
    const who = operator ?? (speaker === "user" ? "Customer" : "Assistant");
    return h(`li.said.${speaker === "user" ? "left" : operator ? "right.own" : "right"}`, {},
      h("span.speaker", {}, who, queued && " · not delivered yet"),
      h("p.bubble", { dir: "auto" }, named ? named.text : text));
  });
}
