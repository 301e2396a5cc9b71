// One lesson in the knowledge page: where it came from, and what can be done with it.

import { api, latestOnly } from "./api.js";
import { badge, button, debounce, dialog, empty, field, fill, h, toast } from "./dom.js";
import { lessonBody, lessonEditor, lessonFacts } from "./lesson.js";
import { withGaps } from "./marks.js";
import { bubbles } from "./transcript.js";
import { approver, count, person, when } from "./wording.js";

const SOURCES = {
  correction: "corrected the assistant",
  carry_on: "went on without objecting",
  operator: "was helped by an operator",
  revoked: "no longer counts",
};

const section = (title, items) =>
  items?.length > 0 && h("section.stack.tight", {}, h("h3", {}, title), h("ul.lines", {}, items));
const link = (lesson) =>
  h("li", {}, h("a", { href: `#/knowledge/${lesson.id}`, dir: "auto" }, withGaps(lesson.text)));

async function showSource(source) {
  const { transcript } = await api(`sources/${source.id}`);
  const content = transcript.length
    ? h("ol.transcript", {}, bubbles(transcript))
    : h("p", {}, "There is none to show: this was imported, or the conversation is no longer kept.");
  await dialog({ title: "Where it came from", content });
}

function sourceLine(source) {
  return h("li", {},
    h("span", {}, h("bdi", {}, person(source.sender)), ` ${SOURCES[source.kind] ?? source.kind}`),
    when(source.created_at),
    source.ticket
      ? h("a", { href: `#/inbox/${source.ticket}` }, `Ticket ${source.ticket}`)
      : button("Conversation", () => showSource(source), { tone: "link" }));
}

async function edit(lesson) {
  const editor = await lessonEditor(lesson);
  const vouched = lesson.kind === "answer" && h("input", { placeholder: "Separate several with ;" });
  const content = [editor.node, vouched && field("Numbers or addresses in it that are public", vouched)];
  const submit = () => api(`lessons/${lesson.id}/edit`, {
    ...editor.value(),
    public: vouched ? vouched.value.split(";") : [],
  });
  const edited = await dialog({ title: "Edit", content, confirm: "Save", submit });
  return edited && ["Saved. Everyone has it now.", edited.id];
}

async function merge(lesson) {
  const load = latestOnly();
  const choices = h("div.stack.tight", { role: "radiogroup", "aria-label": "Answers" });
  const find = async () => {
    const found = await load(`lessons?${new URLSearchParams({ kind: "answer", limit: 8, q: words.value })}`);
    if (!found) return;
    const others = found.lessons.filter((each) => each.id !== lesson.id);
    fill(choices, others.length ? others.map(choice) : h("p.muted", {}, "No other answer matches."));
  };
  const choice = ({ id, text }) => h("label.check", {},
    h("input", { type: "radio", name: "into", value: id }), h("bdi", {}, withGaps(text)));
  const words = h("input", { type: "search", autofocus: true, maxlength: 200, oninput: debounce(find) });
  await find();
  const submit = () => {
    const chosen = choices.querySelector(":checked");
    if (!chosen) throw new Error("Choose the answer to keep.");
    return api(`lessons/${lesson.id}/merge`, { into: Number(chosen.value) });
  };
  const content = [
    h("p", {}, "This answer is withdrawn, and its questions get the one that you choose."),
    field("Find the answer to keep", words),
    choices,
  ];
  const merged = await dialog({ title: "Merge into another answer", content, confirm: "Merge", submit });
  return merged && [`Merged, with ${count(merged.questions, "question")}.`, merged.into];
}

async function expire(lesson) {
  const input = h("input", { type: "datetime-local", autofocus: true });
  if (lesson.expires_at) {
    const offset = new Date(lesson.expires_at * 1000).getTimezoneOffset();
    input.valueAsNumber = (Math.floor(lesson.expires_at / 60) - offset) * 60000;
  }
  const content = [
    h("p", {}, "For things that stop being true, such as an offer. Leave it empty for no end."),
    field("Withdraw it on", input),
  ];
  const at = () => (input.value ? new Date(input.value).getTime() / 1000 : null);
  const submit = () => api(`lessons/${lesson.id}/expire`, { at: at() });
  return (await dialog({ title: "Set an end", content, confirm: "Save", submit })) && ["Saved."];
}

async function withdraw(lesson) {
  const content = [lessonBody(lesson), h("p", {}, "The assistant stops using it at once. You can restore it later.")];
  const submit = () => api(`lessons/${lesson.id}/reject`, {});
  const ask = { title: "Withdraw this?", content, confirm: "Withdraw", tone: "danger", submit };
  return (await dialog(ask)) && ["Withdrawn."];
}

async function approve(lesson) {
  await api(`lessons/${lesson.id}/approve`, {});
  return ["Everyone has it now."];
}

export function lessonDetail(id, changed) {
  const node = h("div.page.stack.roomy");

  function actions(lesson) {
    const does = (label, handler, options) => button(label, async () => {
      const [message, next = id] = (await handler(lesson)) || [];
      if (!message) return;
      toast(message);
      if (next === id) await refresh();
      else location.hash = `#/knowledge/${next}`;
      await changed();
    }, options);
    if (lesson.kind === "proposal") return h("a", { href: "#/review" }, "Decide in Review");
    const shared = lesson.status === "shared";
    return [
      !shared && does(lesson.status === "pending" ? "Approve" : "Restore", approve, { tone: "primary" }),
      lesson.status !== "withdrawn" && does("Edit", edit, { key: "e" }),
      shared && lesson.kind === "answer" && does("Merge", merge),
      shared && does("Set an end", expire),
      lesson.status !== "withdrawn" && does("Withdraw", withdraw, { key: "x" }),
    ];
  }

  async function refresh() {
    const lesson = await api(`lessons/${id}`).catch((error) => {
      if (error.status !== 400) throw error;
      fill(node, empty("This lesson no longer exists", "It was erased, or never there."));
    });
    if (!lesson) return;
    const standing = { pending: badge("Waiting", "warn"), withdrawn: badge("Withdrawn", "bad") };
    const act = ({ actor, action, created_at: time }) =>
      h("li", {}, h("span", {}, `${action[0].toUpperCase()}${action.slice(1)} by ${approver(actor)}`), when(time));
    fill(node,
      h("div.card.stack", {},
        h("h2.unseen", {}, `Lesson ${id}`),
        h("div.spread", {}, lessonFacts(lesson), standing[lesson.status]),
        lessonBody(lesson),
        lesson.answer_id && h("a.small", { href: `#/knowledge/${lesson.answer_id}` }, "Open its answer"),
        lesson.status === "shared" && lesson.expires_at
          && h("p.warning", {}, "It will be withdrawn on ", when(lesson.expires_at), "."),
        h("div.actions", {}, actions(lesson))),
      section("Given for", lesson.questions?.map(link)),
      section("Learned with it", lesson.parts?.map(link)),
      section("Source", lesson.sources.map(sourceLine)),
      section("History", lesson.history.map(act)));
  }

  return { node, refresh };
}
