// A list beside the item that is open. A narrow screen shows one of them at a time.

import { button, fill, h } from "./dom.js";

export function split(page, title, head, list) {
  const pane = h("div.pane");
  const node = h("div.split", {},
    h("section.side", { "aria-label": title }, h("header.stack", {}, head), list),
    h("section.detail", { "aria-label": "Open item" },
      h("h1.back", {}, h("a", { href: `#/${page}` }, `← ${title}`)), pane));
  let opened = null;
  const highlight = () => {
    for (const row of list.querySelectorAll("a[data-item]")) {
      row.ariaCurrent = row.hash === `#/${page}/${opened}` ? "true" : null;
    }
  };
  return {
    node,
    highlight,
    open(id, content) {
      opened = id;
      node.classList.toggle("opened", Boolean(id));
      fill(pane, content);
      highlight();
    },
  };
}

export function pager(offset, size, more, go) {
  return (offset > 0 || more) && h("div.actions.pager", {},
    button("Previous", () => go(Math.max(0, offset - size)), { disabled: !offset }),
    h("span.muted", {}, `Page ${offset / size + 1}`),
    button("Next", () => go(offset + size), { disabled: !more }));
}
