// One ticket: its transcript, the suggestions, and the box to reply in.

import { api, latestOnly } from "./api.js";
import { act, badge, button, dialog, drawLog, fill, h, redraw, toast } from "./dom.js";
import { withGaps } from "./marks.js";
import { confirmAnswer } from "./teach.js";
import { bubbles } from "./transcript.js";
import { count, person, REASONS, waited, when } from "./wording.js";

const drafts = new Map();

export function suggestionList(candidates, choose) {
  const item = (candidate, index) => h("li", {},
    h("button.suggestion", {
      type: "button",
      disabled: !candidate.sends,
      "aria-keyshortcuts": index + 1,
      onclick: act(() => choose(index + 1)),
    },
    h("kbd", { "aria-hidden": "true" }, index + 1),
    h("span.clip", { dir: "auto" }, candidate.sends ?? withGaps(candidate.text)),
    !candidate.sends && badge("Cannot be used")));
  return h("ol.suggestions", { "aria-label": "Suggestions" }, candidates.map(item));
}

export function ticketView(id, me, similar, done) {
  const path = `tickets/${id}`;
  const load = latestOnly();
  let ticket = null;

  const head = h("header.ticket-head");
  const log = h("ol.transcript");
  const scroller = h("div.scroller", { role: "log", "aria-label": "Transcript", tabindex: 0 }, log);
  const suggestions = h("div");
  const together = h("p.muted.small");
  const input = h("textarea", {
    rows: 3, maxlength: 4000, dir: "auto", placeholder: "Write a reply",
    "aria-label": "Your reply", "aria-keyshortcuts": "r",
  }, drafts.get(id));
  const send = button("Send", sendAlone, { title: "To this customer only (Ctrl+Enter)" });
  const teach = button("Send and teach", () => sendAndTeach({ text: written(), teach: true }), {
    tone: "primary", title: "The assistant gives this answer from now on (Ctrl+Shift+Enter)",
  });
  const composer = h("div.composer.stack", { hidden: true },
    suggestions, input, h("div.actions.end", {}, together, send, teach));

  const change = (verb, body = {}) => async () => {
    await api(`${path}/${verb}`, body);
    await refresh();
  };
  const claim = act(change("claim"));

  input.addEventListener("input", () => {
    drafts.set(id, input.value);
    // Claiming silences the assistant, so it is only automatic where it is silent already.
    if (ticket.status === "waiting" && ticket.holds_until) claim();
  });
  input.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    (event.shiftKey ? teach : send).click();
  });

  function written() {
    if (input.value.trim()) return input.value;
    input.focus();
    throw new Error("Write a reply first, or choose a suggestion.");
  }

  async function sendAlone() {
    const text = written();
    const result = await api(`${path}/answer`, { text });
    // They may have gone on typing meanwhile.
    if (input.value.startsWith(text)) input.value = input.value.slice(text.length);
    drafts.set(id, input.value);
    if (!result.queued) toast("Saved, but this customer gave no id, so it cannot reach them.", "bad");
    await refresh();
  }

  async function sendAndTeach(reply) {
    const result = await confirmAnswer({
      title: reply.pick ? "Send this suggestion?" : "Send, and teach this answer?",
      confirm: reply.pick ? "Send" : "Send and teach",
      previewPath: `${path}/preview`,
      submitPath: `${path}/answer`,
      reply,
      question: reply.pick ? undefined : ticket.teachable ? ticket.question : "",
      similar: similar(),
    });
    if (!result) return;
    drafts.delete(id);
    const missed = (result.also ?? []).filter((each) => each.skipped);
    const sent = Number(result.queued) + (result.also?.length ?? 0) - missed.length;
    const notes = missed.map((each) => ` Ticket ${each.id} was left: ${each.skipped}.`).join("");
    const learned = result.taught ? " The assistant has learned it." : "";
    toast(`Sent to ${count(sent, "customer")}.${learned}${notes}`, notes ? "bad" : "good");
    await done();
  }

  async function handBack() {
    const answered = ticket.transcript.some((message) => message.operator);
    const content = h("p", {}, "The ticket closes, and this customer gets no reply.");
    const ask = { title: "Hand back without a reply?", content, confirm: "Hand back" };
    if (!answered && !(await dialog(ask))) return;
    await api(`${path}/close`, {});
    toast("The assistant has the chat again.");
    await done();
  }

  function actions() {
    const { status, operator } = ticket;
    if (status === "closed") return badge(operator ? `Closed by ${operator}` : "Closed");
    if (status === "claimed" && operator !== me) {
      const takeOver = button("Take over", change("claim", { take_over: true }));
      return [badge(`With ${operator}`, "warn"), takeOver];
    }
    return [
      status === "claimed"
        ? button("Release", change("release"), { title: "Let someone else take it" })
        : button("Claim", change("claim"), { key: "c", title: "Keep others from answering it" }),
      button("Hand back", handBack, { key: "h", title: "Close it, and let the assistant go on" }),
    ];
  }

  async function refresh() {
    const found = await load(path).catch((error) => {
      if (error.status !== 400) throw error;
      fill(head, h("h2", {}, "This ticket no longer exists"));
      composer.hidden = true;
    });
    if (!found) return;
    ticket = found;
    const { question, status, operator, candidates, transcript } = ticket;
    const closed = status === "closed";
    redraw(head, [question, status, operator], () => [
      h("div", {},
        h("h2", { dir: "auto" }, question),
        h("p.facts", {},
          h("bdi", {}, person(ticket.sender)),
          h("span", {}, REASONS[ticket.reason] ?? ticket.reason),
          h("span", {}, closed ? when(ticket.created_at) : ["Open for ", waited(ticket.created_at)]),
          h("span", {}, `Ticket ${id}`))),
      h("div.actions", {}, actions()),
    ]);
    composer.hidden = closed || (status === "claimed" && operator !== me);
    redraw(suggestions, candidates, () =>
      candidates.length > 0 && suggestionList(candidates, (pick) => sendAndTeach({ pick })));
    drawLog(log, transcript, (message) => bubbles([message], candidates)[0]);
    showSimilar();
  }

  function showSimilar() {
    const others = similar().length;
    fill(together, others > 0 && `${count(others, "similar question")} can get the same answer.`);
  }

  return { node: h("div.ticket", {}, head, scroller, composer), refresh, showSimilar };
}
