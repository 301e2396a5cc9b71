import { latestOnly, pause } from "./api.js";
import { checkCard, lessonCard, overlapCard } from "./cards.js";
import { empty, fill, h, redraw, toast } from "./dom.js";
import { pager } from "./split.js";

const PAGE = 30;
const TABS = {
  lessons: {
    title: "Corrections",
    about: "Their authors have these already. Approve one, and everyone has it. "
      + "A sentence brings its phrases and its pattern along.",
    none: "No corrections are waiting",
    card: lessonCard,
  },
  checks: {
    title: "Answers to check",
    about: "A random sample of what the assistant answered alone. It measures how often it is wrong.",
    none: "No answers to check",
    card: checkCard,
  },
  shared_by_vote: {
    title: "Shared by vote",
    about: "Enough customers agreed on these, so everyone has them. You have the last word.",
    none: "Nothing has been shared by vote",
    card: lessonCard,
  },
  conflicts: {
    title: "Conflicts",
    about: "The same words were taught with different meanings.",
    none: "No conflicts",
    card: overlapCard,
  },
  duplicates: {
    title: "Near-duplicates",
    about: "Answers that say nearly the same make the assistant hesitate between them.",
    none: "No near-duplicates",
    card: overlapCard,
  },
};

export function reviewPage(state) {
  const tabs = h("nav.tabs", { "aria-label": "Lists" });
  const [about, list, foot] = [h("p.muted"), h("div.stack"), h("div")];
  const node = h("div.page.stack", {}, h("h1", {}, "Review"), tabs, about, list, foot);
  const load = latestOnly();
  let cards = new Map();
  let tab = "lessons";
  let offset = 0;

  function drawTabs() {
    const counts = state.summary.review;
    redraw(tabs, [tab, counts], () => Object.entries(TABS).map(([name, { title }]) =>
      h("a", { href: `#/review/${name}`, "aria-current": name === tab && "page" },
        title, counts[name] > 0 && h("span.count", {}, counts[name].toLocaleString()))));
  }

  /** Cards that are still wanted stay as they are, with whatever has been typed into them. */
  function drawCards(items) {
    const keyOf = (item) => String(item.id ?? item.map((side) => side.ids));
    const wanted = new Map(items.map((item) => [keyOf(item), item]));
    for (const [key, card] of cards) {
      if (wanted.has(key)) continue;
      card.remove();
      cards.delete(key);
    }
    for (const [key, item] of wanted) {
      if (cards.has(key)) continue;
      cards.set(key, TABS[tab].card(item, (message) => done(key, message)));
      list.append(cards.get(key));
    }
  }

  async function loadCards() {
    const queued = tab in state.summary.review;
    const found = await load(queued ? `review?limit=${PAGE}&offset=${offset}` : "overlaps");
    if (!found) return;
    const items = found[tab];
    if (!items.length && offset) return turnTo(0);
    // A sentence's card stands for the phrases and the pattern that came with it.
    const parts = new Set(items.flatMap((item) => item.parts ?? []).map((part) => part.id));
    drawCards(items.filter((item) => tab !== "lessons" || !parts.has(item.id)));
    if (found.complete === false) {
      fill(foot, h("p.muted", {}, "Still looking through the lessons…"));
      pause(50).then(() => node.isConnected && loadCards()).catch(() => {});
    } else if (items.length) {
      const more = queued && offset + PAGE < state.summary.review[tab];
      fill(foot, pager(offset, PAGE, more, turnTo));
    } else {
      fill(foot, empty(TABS[tab].none, "New ones appear here by themselves."));
    }
  }

  async function done(key, message) {
    const place = [...list.children].indexOf(cards.get(key));
    toast(message);
    await loadCards();
    (list.children[place] ?? list.lastChild)?.focus();
  }

  async function turnTo(next) {
    offset = next;
    cards = new Map();
    fill(list);
    fill(foot);
    await loadCards();
  }

  return {
    node,
    async show(part) {
      tab = Object.hasOwn(TABS, part) ? part : "lessons";
      drawTabs();
      fill(about, TABS[tab].about);
      await turnTo(0);
    },
    // Cards never move under someone who is about to press a button.
    async refresh() {
      drawTabs();
      if (!cards.size) await loadCards();
    },
  };
}
