// The cards of the review page. Each calls `done(message)` once it has been dealt with.

import { api } from "./api.js";
import { badge, button, field, fill, h } from "./dom.js";
import { lessonBody, lessonEditor, lessonFacts, lessonText, supporters } from "./lesson.js";
import { withGaps } from "./marks.js";
import { confirmAnswer } from "./teach.js";
import { suggestionList } from "./ticket.js";
import { bubbles } from "./transcript.js";
import { count, KINDS, person, when } from "./wording.js";

const TURNS_SHOWN = 4;
const LIST = new Intl.ListFormat("en");

const card = (label, ...children) =>
  h("article.card.stack", { "data-item": true, tabindex: -1, "aria-label": label }, children);

const concern = (lesson) => lesson.status === "pending" && lesson.concern
  && h("p.warning", {}, `Look closely: ${lesson.concern}.`);

const answerBox = (text) => h("textarea", { rows: 3, maxlength: 4000, dir: "auto" }, text);

export function lessonCard(lesson, done) {
  const path = `lessons/${lesson.id}`;
  const shared = lesson.status === "shared";
  const [body, actions] = [h("div.stack.tight"), h("div.actions")];
  const post = (verb, message, data = () => ({})) => async () => {
    await api(`${path}/${verb}`, data());
    await done(message);
  };
  const reject = button(shared ? "Withdraw" : "Reject", post("reject", "Nobody has it now."), {
    key: "x",
  });

  function show() {
    const parts = (lesson.parts ?? []).filter((part) => part.status === "pending");
    const named = parts.map(({ kind, text }) => (kind === "mention" ? `“${text}”` : "its pattern"));
    fill(body, lessonBody(lesson),
      parts.length > 0 && h("p.muted.small", {}, `Also teaches ${LIST.format(named)}.`));
    const approve = post("approve", "Approved. Everyone has it now.");
    fill(actions,
      button(shared ? "Keep" : "Approve", approve, { key: "a", tone: "primary" }),
      button("Edit", edit, { key: "e" }),
      reject);
  }

  async function edit() {
    const editor = await lessonEditor(lesson);
    const save = post("edit", "Saved. Everyone has it now.", editor.value);
    const cancel = () => {
      show();
      node.focus();
    };
    fill(body, editor.node);
    fill(actions, button("Save and approve", save, { tone: "primary" }), button("Cancel", cancel));
    body.querySelector("button, select, textarea")?.focus();
  }

  function showProposal() {
    const answer = answerBox(lesson.answer);
    const approve = async () => {
      const taught = await confirmAnswer({
        title: "Teach this answer?",
        confirm: "Teach",
        previewPath: `${path}/preview`,
        submitPath: `${path}/approve`,
        reply: { text: answer.value },
      });
      if (taught) await done("The assistant has learned it.");
    };
    fill(body, h("p.sentence", { dir: "auto" }, lessonText(lesson)), field("Answer", answer));
    fill(actions, button("Approve", approve, { key: "a", tone: "primary" }), reject);
  }

  (lesson.kind === "proposal" ? showProposal : show)();
  const node = card(lesson.text,
    lessonFacts(lesson),
    body,
    concern(lesson),
    h("div.spread", {}, actions,
      h("div.aside", {}, supporters(lesson),
        h("a.small", { href: `#/knowledge/${lesson.id}` }, "Source"))));
  return node;
}

export function checkCard(check, done) {
  const path = `checks/${check.id}`;
  const pick = async (number) => {
    await api(path, { pick: number });
    await done(number === 1 ? "Marked as right." : "Marked as wrong, and the right one learned.");
  };
  const answer = answerBox();
  const teach = async () => {
    const taught = await confirmAnswer({
      title: "Teach this answer?",
      confirm: "Teach",
      previewPath: `${path}/preview`,
      submitPath: path,
      reply: { text: answer.value },
    });
    if (taught) await done("Marked as wrong, and the right one learned.");
  };
  const others = suggestionList(check.candidates, pick);
  others.firstChild.remove();
  const mend = h("div.stack", { hidden: true },
    check.candidates.length > 1 && h("div.field", {}, h("span", {}, "Choose the right one"), others),
    field("Write the right answer", answer),
    h("div.actions", {}, button("Teach", teach)));
  const wrong = () => {
    mend.hidden = false;
    mend.querySelector("button:enabled, textarea").focus();
  };
  const earlier = check.history.slice(-TURNS_SHOWN).map(([speaker, text]) => ({ speaker, text }));
  const given = check.candidates[0].sends ?? withGaps(check.answer);
  const turn = [{ speaker: "user", text: check.question }, { speaker: "bot", text: given }];
  return card(check.question,
    h("p.facts", {}, badge("Was this answer right?", "accent"),
      h("bdi", {}, person(check.sender)), h("span", {}, when(check.created_at))),
    h("ol.transcript", {}, bubbles([...earlier, ...turn])),
    h("div.actions", {},
      button("Right", () => pick(1), { key: "a", tone: "primary" }),
      button("Wrong", wrong, { key: "x" })),
    mend);
}

/** Each side is a lesson, with the `ids` of all that say the same. */
export function overlapCard(sides, done) {
  const duplicates = sides[0].kind === "answer";
  const keep = async (side) => {
    const rivals = sides.filter((each) => each !== side);
    if (duplicates) await api(`lessons/${rivals[0].id}/merge`, { into: side.id });
    else await api("overlaps/settle", { keep: [side.id], withdraw: rivals.flatMap((s) => s.ids) });
    await done(duplicates ? "Merged. Their questions now get this answer." : "Only that one is left.");
  };
  const keepAll = async () => {
    await api("overlaps/settle", { keep: sides.map((side) => side.id) });
    await done("Kept. They will not be listed again.");
  };
  const verb = (some) => (some.some((side) => side.status === "pending") ? "Approve" : "Keep");
  const column = (side) => h("div.rival.stack.tight", {},
    lessonBody(side),
    concern(side),
    h("p.facts", {},
      side.status === "pending" ? badge("Waiting", "warn") : badge("In use", "good"),
      h("span", {}, side.ids.length > 1 ? `Taught ${side.ids.length} times` : count(side.votes, "supporter")),
      h("a", { href: `#/knowledge/${side.id}` }, "Source")),
    h("div.actions", {}, button(`${verb([side])} only this`, () => keep(side))));
  const title = duplicates ? "Two answers say nearly the same" : "These disagree";
  return card(`${title}: ${sides[0].text}`,
    h("p.facts", {}, badge(KINDS[sides[0].kind], "accent"), h("span", {}, title)),
    h("div.rivals", {}, sides.map(column)),
    h("div.actions", {}, button(`${verb(sides)} ${sides.length > 2 ? "all" : "both"}`, keepAll)));
}
