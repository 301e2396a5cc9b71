// The console's frame: signing in, moving between pages, and keeping them current.

import { api, pause, token } from "./api.js";
import { button, fill, h, toast } from "./dom.js";
import { inboxPage } from "./inbox.js";
import { onKey, showKeys } from "./keys.js";
import { knowledgePage } from "./knowledge.js";
import { overviewPage } from "./overview.js";
import { reviewPage } from "./review.js";
import { signIn } from "./signin.js";
import { tick } from "./wording.js";

// A page has a `node`, `show(part)` for the rest of its address, and `refresh()` for news.
const PAGES = {
  inbox: ["Inbox", inboxPage],
  review: ["Review", reviewPage],
  knowledge: ["Knowledge", knowledgePage],
  overview: ["Overview", overviewPage],
};
const POLL_MILLISECONDS = 1000;

const root = document.getElementById("app");
const main = h("main", { tabindex: -1 });
const offline = h("p.offline", { role: "alert" });
const counts = { inbox: h("span.count"), review: h("span.count") };
const links = Object.entries(PAGES).map(([name, [title]]) =>
  h("a", { href: `#/${name}` }, title, counts[name]));
const state = { summary: null };
let current = null;

function frame() {
  const signOut = () => {
    token.clear();
    location.reload();
  };
  // `opener` lets the new tab start with this one's sign-in.
  const chat = h("a", { href: "/ojl/chat", target: "_blank", rel: "opener" }, "Try the chat");
  return h("div.frame", {},
    button("Skip to the page", () => main.focus(), { tone: "skip" }),
    h("header.bar", {},
      h("span.brand", {}, h("img", { src: "/ojl/static/icon.svg", alt: "" }), "Console"),
      h("nav", { "aria-label": "Pages" }, links),
      h("div.account", {},
        state.summary.chat_page !== "off" && chat,
        button("Keys", showKeys, { tone: "quiet.wide-only" }),
        h("bdi.who", {}, state.summary.operator),
        button("Sign out", signOut, { tone: "quiet" }))),
    offline,
    main);
}

async function route() {
  const [, wanted, part] = location.hash.split("/");
  const name = Object.hasOwn(PAGES, wanted) ? wanted : "inbox";
  if (current?.name !== name) {
    const first = !current;
    current = { name, page: PAGES[name][1](state) };
    fill(main, current.page.node);
    if (!first) main.focus();
    for (const link of links) link.ariaCurrent = link.hash === `#/${name}` ? "page" : null;
  }
  showCounts();
  await current.page.show(part).catch((error) => toast(error.message, "bad"));
}

function showCounts() {
  const { open_tickets: open, review, now } = state.summary;
  fill(counts.inbox, open ? open.toLocaleString() : null);
  const waiting = review.lessons + review.checks;
  fill(counts.review, waiting ? waiting.toLocaleString() : null);
  document.title = `${open ? `(${open}) ` : ""}${PAGES[current.name][0]} · Console`;
  tick(now);
}

async function poll() {
  state.summary = await api("summary");
  if (!current) {
    fill(root, frame());
    addEventListener("hashchange", route);
    addEventListener("keydown", onKey);
    await route();
  } else if (state.summary.revision !== state.shown) {
    await current.page.refresh();
  }
  state.shown = state.summary.revision;
  showCounts();
  fill(offline);
}

for (;;) {
  if (!token.get()) await signIn(root, "Answer customers, and decide what the assistant learns.");
  try {
    await poll();
  } catch (error) {
    if (error.status === 401) {
      token.clear();
      location.reload();
      break;
    }
    if (!current) fill(root, offline);
    if (offline.textContent !== error.message) fill(offline, error.message);
  }
  await pause(POLL_MILLISECONDS);
}
