// The chat page. The conversation lives in this tab: the server never gives a past one out.

import { pause, request, token } from "./api.js";
import { act, button, drawLog, fill, h } from "./dom.js";
import { marked } from "./marks.js";
import { signIn } from "./signin.js";

const SAVED = "ojl-chat";
const KEPT = 200;
const STANDING = { waiting: "Waiting for a person…", claimed: "A person is with you." };

const root = document.getElementById("app");
const fresh = () => ({ session: null, lines: [], seen: [], lastMail: 0 });
let chat = JSON.parse(sessionStorage.getItem(SAVED)) ?? fresh();
let standing = null;
let queue = Promise.resolve();

const log = h("ol.transcript");
const hello = h("div.empty", {}, h("h2", {}, "Say something"),
  h("p", {}, "The concepts that the assistant understands are highlighted. If it is wrong, tell it so."));
const scroller = h("div.scroller", { role: "log", "aria-label": "Conversation", tabindex: 0 }, hello, log);
const note = h("p.muted.small.note", { role: "status" });
const input = h("input", {
  maxlength: 1000, dir: "auto", autocomplete: "off", placeholder: "Write a message", "aria-label": "Message",
});
const page = h("main.chat", {},
  h("header.spread", {},
    h("h1.brand", {}, h("img", { src: "/ojl/static/icon.svg", alt: "" }), "Assistant"),
    button("New chat", () => inTurn(restart), { tone: "quiet" })),
  scroller,
  note,
  h("form", { onsubmit: submit }, input, h("button.primary", {}, "Send")));

function line({ mine, person, text, buttons, image, reading, problem }) {
  const choose = ({ title, payload }) => button(title, () => say(payload ?? title, title));
  const picture = /^https?:\/\//.test(image) && h("a", { href: image, target: "_blank", rel: "noreferrer" }, "Open the picture");
  const intent = reading?.intent && !/^(ojl_|nlu_)/.test(reading.intent) && reading.intent.replaceAll("_", " ");
  return h(`li.said.${mine ? "right" : person ? "left.own" : "left"}`, {},
    h("span.speaker", {}, mine ? "You" : person ? "A person" : "Assistant"),
    (text || picture) && h("p.bubble", { dir: "auto" }, reading ? marked(text, reading.spans) : text, picture),
    intent && h("span.speaker", {}, `Understood as: ${intent}`),
    problem && h("span.problem.small", {}, problem),
    buttons && h("div.actions", {}, buttons.map(choose)));
}

function draw() {
  drawLog(log, chat.lines, line);
  hello.hidden = chat.lines.length > 0;
  sessionStorage.setItem(SAVED, JSON.stringify({ ...chat, lines: chat.lines.slice(-KEPT) }));
}

function tell(text = "") {
  if (note.textContent !== text) fill(note, text);
}

/** One request at a time, or a reply could arrive both by mail and with the next answer. */
function inTurn(work) {
  const result = queue.then(work);
  queue = result.catch(() => {});
  return result;
}

async function start() {
  try {
    chat.session = (await request("chat/session", token.get(), {})).session;
  } catch (error) {
    if (error.status !== 401) throw error;
    await signIn(root, "This chat is open to operators only.");
    fill(root, page);
    await start();
  }
}

async function restart() {
  chat = fresh();
  fill(log);
  tell();
  draw();
  await start();
  input.focus();
}

async function post(path, body) {
  if (!chat.session) await start();
  try {
    const reply = await request(`chat/${path}`, chat.session, { ...body, seen: chat.seen });
    chat.seen = [];
    return reply;
  } catch (error) {
    if (error.status === 401) chat.session = null;
    throw error;
  }
}

async function say(text, shown = text) {
  const own = { mine: true, text: shown };
  for (const each of chat.lines) delete each.buttons;
  chat.lines.push(own);
  draw();
  input.focus();
  await inTurn(async () => {
    try {
      const { id, replies, readings } = await post("messages", { text });
      if (shown === text) own.id = id;
      for (const each of chat.lines) if (each.mine && readings[each.id]) each.reading = readings[each.id];
      chat.lines.push(...replies);
    } catch (error) {
      own.problem = error.message;
    }
    draw();
  });
  await inTurn(collect);
}

async function collect() {
  try {
    const { mail, ticket } = await post("mail", {});
    standing = ticket;
    chat.seen = mail.map((each) => each.id);
    chat.lines.push(...mail.filter((each) => each.id > chat.lastMail));
    chat.lastMail = Math.max(chat.lastMail, ...chat.seen);
    if (ticket !== "waiting" && mail.length) chat.lines.slice(0, -1).forEach((each) => delete each.buttons);
    tell(STANDING[ticket]);
  } catch (error) {
    tell(error.message);
  }
  draw();
}

function submit(event) {
  event.preventDefault();
  const text = input.value.trim();
  input.value = "";
  if (text) say(text);
}

fill(root, page);
draw();
if (!chat.session) await act(() => inTurn(start))();
input.focus();
for (;;) {
  if (chat.session && chat.lines.length) await inTurn(collect);
  await pause(standing ? 700 : 2000);
}
