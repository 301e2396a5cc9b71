import { request, token } from "./api.js";
import { act, field, fill, h } from "./dom.js";

/** Shows the form in `root`, and resolves once it has been given a token that works. */
export function signIn(root, reason) {
  return new Promise((resolve) => {
    const input = h("input", { type: "password", required: true, autocomplete: "current-password" });
    const problem = h("p.problem", { role: "alert" });
    const onsubmit = act(async () => {
      const typed = input.value.trim();
      try {
        // A header cannot carry other characters, and no token has them.
        await request("api/summary", /^[ -~]+$/.test(typed) && typed);
      } catch (error) {
        const wrong = "That token is not valid. Check that you copied all of it.";
        return fill(problem, error.status === 401 ? wrong : error.message);
      }
      token.set(typed);
      resolve();
    });
    fill(root, h("main.signin", {},
      h("form.card.stack", { onsubmit },
        h("img", { src: "/ojl/static/icon.svg", alt: "", width: 40, height: 40 }),
        h("h1", {}, "Sign in"),
        h("p.muted", {}, reason),
        field("Your token", input),
        problem,
        h("button.primary", {}, "Sign in"),
        h("p.muted.small", {},
          "Whoever runs the assistant can make you one with ",
          h("code", {}, "rasa ojl operators --add NAME"),
          ". The first token is in ", h("code", {}, ".ojl/token"), "."))));
    input.focus();
  });
}
