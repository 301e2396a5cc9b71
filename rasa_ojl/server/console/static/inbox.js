import { latestOnly, pause } from "./api.js";
import { badge, empty, fill, h, redraw } from "./dom.js";
import { pager, split } from "./split.js";
import { ticketView } from "./ticket.js";
import { count, person, waited } from "./wording.js";

const PAGE = 100;

export function inboxPage(state) {
  const list = h("div.list");
  const total = h("span.muted");
  const layout = split("inbox", "Inbox", h("div.heading", {}, h("h1", {}, "Inbox"), total), list);
  const load = latestOnly();
  let groups = [];
  let offset = 0;
  let view = null;

  function standing(ticket) {
    if (ticket.status === "expired") return badge("No longer waiting");
    if (ticket.status === "waiting") return ticket.holds_until && badge("Waiting now", "warn");
    if (ticket.operator !== state.summary.operator) return badge(`With ${ticket.operator}`);
    return badge(ticket.last_speaker === "user" ? "Yours · needs a reply" : "Yours", "accent");
  }

  const row = (ticket) => h("a.row", { href: `#/inbox/${ticket.id}`, "data-item": true },
    h("span.title", { dir: "auto" }, ticket.question),
    h("span.meta", {},
      h("bdi.clip", {}, person(ticket.sender)), standing(ticket), waited(ticket.created_at)));

  const rows = (group) => group.length === 1 ? row(group[0]) : h("div.group", { role: "group" },
    h("p.label", {}, `${group.length} similar questions`), group.map(row));

  async function loadList() {
    const found = await load(`inbox?limit=${PAGE}&offset=${offset}`);
    if (!found) return;
    if (!found.groups.length && offset) return turnTo(0);
    groups = found.groups;
    fill(total, found.total > 0 && count(found.total, "open ticket"));
    const more = offset + PAGE < found.total;
    redraw(list, [groups, offset, more], () => groups.length
      ? [groups.map(rows), pager(offset, PAGE, more, turnTo)]
      : empty("Nobody is waiting", "Questions that the assistant cannot answer appear here."));
    layout.highlight();
    view?.showSimilar();
    // The rest are compared a few at a time. If that fails, the next refresh tries again.
    if (!found.complete) pause(100).then(() => list.isConnected && loadList()).catch(() => {});
  }

  async function turnTo(next) {
    offset = next;
    await loadList();
    list.scrollTo(0, 0);
  }

  function similarTo(id) {
    const group = groups.find((each) => each.some((ticket) => ticket.id === id)) ?? [];
    return group.map((ticket) => ticket.id).filter((other) => other !== id);
  }

  async function next() {
    await loadList();
    const free = groups.flat().find((ticket) => ticket.status === "waiting");
    location.hash = free ? `#/inbox/${free.id}` : "#/inbox";
  }

  const refresh = () => Promise.all([loadList(), view?.refresh()]);
  return {
    node: layout.node,
    refresh,
    async show(part) {
      const id = Number(part) || null;
      view = id && ticketView(id, state.summary.operator, () => similarTo(id), next);
      const hint = "Press j to open the first one, or ? to see every key.";
      layout.open(id, view ? view.node : empty("Choose a ticket", hint));
      await refresh();
    },
  };
}
