// Shows an answer in the form that everyone would get, and asks before it is taught.

import { api, latestOnly } from "./api.js";
import { act, badge, dialog, field, fill, h } from "./dom.js";
import { withGaps } from "./marks.js";

const checkbox = (properties, ...label) =>
  h("label.check", {}, h("input", { type: "checkbox", ...properties }), h("span", {}, label));

/** Nobody is ticked at first: a question that only looks alike must not get this by accident. */
function othersList(others) {
  const usable = (node) => [...node.querySelectorAll("input[value]:enabled")];
  const onchange = ({ target }) => usable(node).forEach((box) => (box.checked = target.checked));
  const node = h("fieldset.stack.tight", {},
    h("legend", {}, "Also send it to"),
    others.length > 1 && checkbox({ onchange }, h("strong", {}, "All of these")),
    others.map(({ id, question, skipped }) =>
      checkbox({ value: id, disabled: Boolean(skipped) },
        h("bdi", {}, question), " ", skipped && badge(skipped))));
  return { node, chosen: () => usable(node).filter((box) => box.checked).map((box) => +box.value) };
}

/** Resolves to the server's reply. With `question`, the operator may reword it. */
export async function confirmAnswer(options) {
  const { title, confirm, previewPath, submitPath, reply, question, similar = [] } = options;
  const load = latestOnly();
  const vouched = new Set();
  const asked = question !== undefined && h("input", {
    value: question, required: true, autofocus: !question, maxlength: 1000, dir: "auto",
    placeholder: "Write the question that this answers",
  });
  const answer = h("p.quote", { dir: "auto" });
  // The wording of the question has no bearing on the reusable form, but there has to be one.
  const previewed = { ...reply, also: similar, ...(question === "" && { question: "question" }) };
  let form = await api(previewPath, previewed);
  const drawAnswer = () => fill(answer, withGaps(form.reusable));

  const vouch = (value, ...label) => checkbox({
    async onchange({ target }) {
      vouched[target.checked ? "add" : "delete"](value);
      await act(async () => {
        form = (await load(previewPath, { ...previewed, public: [...vouched] })) ?? form;
        drawAnswer();
      })();
    },
  }, label);

  const gaps = Object.values(form.values);
  const others = form.also?.length > 0 && othersList(form.also);
  drawAnswer();
  const content = [
    asked
      ? field("When someone asks", asked)
      : form.question && field("When someone asks", h("p.quote", { dir: "auto" }, form.question)),
    h("div.field", {}, h("span", {}, "The assistant answers"), answer),
    gaps.length > 0 && h("fieldset.stack.tight", {},
      h("legend", {}, "Each gap is filled with what that customer has said"),
      gaps.map((value) => vouch(value, "Always say “", h("bdi", {}, value), "”"))),
    form.held.length > 0 && h("fieldset.stack.tight.warning", {},
      h("legend", {}, "This may be personal"),
      h("p", {}, "Go back and take it out, or confirm that anyone may see it."),
      form.held.map((value) => vouch(value, "“", h("bdi", {}, value), "” is public"))),
    others && others.node,
  ];

  async function submit() {
    const checked = await api(previewPath, { ...previewed, public: [...vouched] });
    if (checked.held.length) throw new Error(`Not taught: “${checked.held[0]}” may be personal.`);
    return api(submitPath, {
      ...reply,
      public: [...vouched],
      ...(others && { also: others.chosen() }),
      ...(asked && asked.value !== question && { question: asked.value }),
    });
  }

  return dialog({ title, content, confirm, submit });
}
