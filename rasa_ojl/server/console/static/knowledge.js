import { latestOnly } from "./api.js";
import { lessonDetail } from "./detail.js";
import { act, badge, debounce, empty, h, redraw, select } from "./dom.js";
import { lessonText } from "./lesson.js";
import { pager, split } from "./split.js";
import { approver, KINDS } from "./wording.js";

const PAGE = 50;
const STATUSES = [["shared", "In use"], ["pending", "Waiting"], ["withdrawn", "Withdrawn"]];

export function knowledgePage() {
  const load = latestOnly();
  let offset = 0;
  const search = () => turnTo(0);
  const words = h("input", {
    type: "search", maxlength: 200, placeholder: "Search", "aria-label": "Search",
    "aria-keyshortcuts": "/", oninput: debounce(search),
  });
  const kinds = Object.entries(KINDS).filter(([name]) => name !== "proposal");
  const kind = select([["", "All kinds"], ...kinds], "", { "aria-label": "Kind", onchange: act(search) });
  const status = select(STATUSES, "shared", { "aria-label": "Status", onchange: act(search) });
  const list = h("div.list");
  const head = [h("h1", {}, "Knowledge"), words, h("div.filters", {}, kind, status)];
  const layout = split("knowledge", "Knowledge", head, list);

  const row = (lesson) => h("a.row", { href: `#/knowledge/${lesson.id}`, "data-item": true },
    h("span.title", { dir: "auto" }, lessonText(lesson)),
    h("span.meta", {},
      badge(KINDS[lesson.kind]),
      lesson.status === "shared" && h("bdi.clip", {}, `by ${approver(lesson.approved_by)}`),
      lesson.expires_at && badge("Expires", "warn")));

  async function loadList() {
    const filters = { q: words.value, kind: kind.value, status: status.value, limit: PAGE, offset };
    const found = await load(`lessons?${new URLSearchParams(filters)}`);
    if (!found) return;
    const filtered = Boolean(words.value || kind.value || status.value !== "shared");
    const none = filtered
      ? empty("Nothing matches", "Try fewer words, or another kind.")
      : empty("Nothing learned yet", "Taught answers and approved corrections appear here.");
    redraw(list, [found, offset, filtered], () =>
      [found.lessons.length ? found.lessons.map(row) : none, pager(offset, PAGE, found.more, turnTo)]);
    layout.highlight();
  }

  async function turnTo(next) {
    offset = next;
    await loadList();
    list.scrollTo(0, 0);
  }

  return {
    node: layout.node,
    // A search reads every lesson, so it is not repeated each time that a customer writes.
    refresh: async () => words.value || loadList(),
    async show(part) {
      const id = Number(part) || null;
      const detail = id && lessonDetail(id, loadList);
      const hint = "See where it came from, and change or withdraw it.";
      layout.open(id, detail ? detail.node : empty("Choose a lesson", hint));
      await Promise.all([list.firstChild ? null : loadList(), detail?.refresh()]);
    },
  };
}
