// Single-key shortcuts. Each presses the control that names it in `aria-keyshortcuts`.

import { dialog, h } from "./dom.js";

const OFF = "ojl-keys-off";
const PAGES = { i: "inbox", r: "review", k: "knowledge", o: "overview" };
const HELP = [
  ["g, then i, r, k or o", "Go to Inbox, Review, Knowledge or Overview"],
  ["j / k", "Next or previous item"],
  ["1 to 5", "Choose a suggestion"],
  ["r", "Write a reply"],
  ["Ctrl + Enter", "Send"],
  ["Ctrl + Shift + Enter", "Send and teach"],
  ["c / h", "Claim a ticket, or hand it back"],
  ["a / e / x", "Approve, edit or reject"],
  ["/", "Search the knowledge"],
  ["Esc", "Leave a text box or a dialog"],
];

let going = false;

export function showKeys() {
  const onchange = ({ target }) => localStorage.setItem(OFF, target.checked ? "" : "yes");
  const row = ([keys, effect]) => [h("dt", {}, h("kbd", {}, keys)), h("dd", {}, effect)];
  const toggle = h("input", { type: "checkbox", checked: !localStorage.getItem(OFF), onchange });
  const content = [h("dl.keys", {}, HELP.map(row)), h("label.check", {}, toggle, "Use single keys")];
  return dialog({ title: "Keyboard", content });
}

function step(by) {
  const items = [...document.querySelectorAll("main [data-item]")];
  const current = document.activeElement.closest("[data-item]")
    ?? items.find((each) => each.hasAttribute("aria-current"));
  const next = items[current ? items.indexOf(current) + by : 0];
  next?.focus();
  if (next?.href) next.click();
}

function press(key) {
  // Where every card has the same keys, they act on the card that has the focus.
  const card = document.activeElement.closest("article[data-item]");
  const named = (card ?? document).querySelectorAll(`[aria-keyshortcuts="${CSS.escape(key)}"]`);
  const usable = (each) => each.checkVisibility() && (card || !each.closest("article[data-item]"));
  const control = [...named].find(usable);
  if (control?.matches("input, textarea")) control.focus();
  else control?.click();
  return Boolean(control);
}

export function onKey(event) {
  if (document.querySelector("dialog[open]") || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target.matches("input, textarea, select")) {
    if (event.key === "Escape") event.target.blur();
    return;
  }
  if (localStorage.getItem(OFF)) return;
  const page = going && PAGES[event.key];
  going = event.key === "g";
  if (page) location.hash = `#/${page}`;
  else if (event.key === "j" || event.key === "k") step(event.key === "j" ? 1 : -1);
  else if (event.key === "?") showKeys();
  else if (event.repeat || !press(event.key)) return;
  event.preventDefault();
}
