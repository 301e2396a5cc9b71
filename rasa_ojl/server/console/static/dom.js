// Builds the page from nodes. A string only ever becomes a text node, never markup.

function build(node, properties, children) {
  for (const [name, value] of Object.entries(properties ?? {})) {
    if (value === false || value == null) continue;
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else node.setAttribute(name, value === true ? "" : value);
  }
  return fill(node, children);
}

/** `h("p.note.wide", {id: "x"}, "text", node)` */
export function h(selector, properties, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = build(document.createElement(tag), properties, children);
  node.classList.add(...classes);
  return node;
}

export function svg(tag, properties, ...children) {
  return build(document.createElementNS("http://www.w3.org/2000/svg", tag), properties, children);
}

export function fill(node, ...children) {
  node.replaceChildren(...children.flat(Infinity).filter((each) => each || each === 0));
  return node;
}

/** Redraws only when `data` has changed, and gives the focus back to what stands in its place. */
export function redraw(node, data, draw) {
  const signature = JSON.stringify(data);
  if (node.drawnFrom === signature) return;
  node.drawnFrom = signature;
  const focusable = () => [...node.querySelectorAll("a, button")];
  const focused = document.activeElement;
  const place = focusable().indexOf(focused);
  fill(node, draw());
  if (place >= 0) {
    const twin = focusable().find((each) => each.href && each.href === focused.href);
    (twin ?? focusable()[place])?.focus({ preventScroll: true });
  }
}

/** Draws a log, leaving unchanged lines alone, so that a screen reader announces only the new. */
export function drawLog(log, lines, draw) {
  lines.forEach((line, index) => {
    const [old, signature] = [log.children[index], JSON.stringify(line)];
    if (old?.drawnFrom === signature) return;
    const node = Object.assign(draw(line), { drawnFrom: signature });
    if (old) old.replaceWith(node);
    else log.append(node);
    log.parentNode.scrollTop = log.parentNode.scrollHeight;
  });
}

export function toast(message, tone = "good") {
  const node = h(`div.toast.${tone}`, {}, message);
  fill(document.getElementById("toasts"), node);
  setTimeout(() => node.remove(), tone === "good" ? 4000 : 10000);
}

/** Wraps a handler so that it cannot run twice at once, and so that its failure is shown. */
export function act(handler) {
  let busy = false;
  return async (event) => {
    if (event?.type === "submit") event.preventDefault();
    if (busy) return;
    busy = true;
    try {
      await handler(event);
    } catch (error) {
      const inDialog = document.querySelector("dialog[open] .problem");
      if (inDialog) fill(inDialog, error.message);
      else toast(error.message, "bad");
    } finally {
      busy = false;
    }
  };
}

export function button(label, handler, { key, tone = "plain", ...properties } = {}) {
  const all = { type: "button", "aria-keyshortcuts": key, onclick: act(handler), ...properties };
  return h(`button.${tone}`, all, label, key && h("kbd", { "aria-hidden": "true" }, key));
}

export const field = (label, control) => h("label.field", {}, h("span", {}, label), control);
export const badge = (text, tone = "plain") => h(`span.badge.${tone}`, {}, text);
export const empty = (title, text) => h("div.empty", {}, h("h2", {}, title), h("p", {}, text));

export function select(options, chosen, properties) {
  const option = ([value, label]) => h("option", { value, selected: value === chosen }, label);
  return h("select", properties, options.map(option));
}

/** Resolves to what `submit` returns, or to undefined if the person backs out. */
export function dialog({ title, content, confirm, tone = "primary", submit = () => true }) {
  return new Promise((resolve) => {
    let result;
    const onsubmit = act(async () => {
      result = await submit();
      node.close();
    });
    const cancel = button(confirm ? "Cancel" : "Close", () => node.close());
    const accept = confirm && h(`button.${tone}`, {}, confirm);
    const node = h("dialog", { "aria-labelledby": "dialog-title" },
      h("form.stack", { onsubmit },
        h("h2", { id: "dialog-title" }, title),
        content,
        h("p.problem", { role: "alert" }),
        h("div.actions.end", {}, cancel, accept)));
    node.addEventListener("close", () => {
      node.remove();
      resolve(result);
    });
    document.body.append(node);
    node.showModal();
    (node.querySelector("[autofocus]") ?? (tone === "primary" && accept ? accept : cancel)).focus();
  });
}

/** Runs `handler` once typing has paused. */
export function debounce(handler, milliseconds = 200) {
  let timer;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(() => handler().catch((error) => toast(error.message, "bad")), milliseconds);
  };
}
