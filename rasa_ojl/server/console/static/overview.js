import { api, latestOnly } from "./api.js";
import { act, badge, button, dialog, h, redraw, select, toast } from "./dom.js";
import { plot } from "./plot.js";
import { count, KINDS, percent, when } from "./wording.js";

const REFRESH_MILLISECONDS = 5000;
const VERSIONS_SHOWN = 12;
const PERIODS = [["7", "Last 7 days"], ["30", "Last 30 days"], ["90", "Last 90 days"], ["365", "Last year"]];
const MODELS = { slots: "Concepts", intents: "Intents", responses: "Answers" };
const STATUSES = {
  serving: ["In use", "good"],
  retired: ["Earlier"],
  rejected: ["Failed its test", "bad"],
  rolled_back: ["Rolled back", "warn"],
  purged: ["Held a withdrawn lesson"],
  damaged: ["Damaged", "bad"],
};
const SCORES = { held_out_f1: "Test F1", base_f1: "Original F1", accuracy: "Accuracy", lessons: "Lessons" };

const sum = (numbers) => numbers.reduce((total, each) => total + each, 0);
const tile = (title, figure, note) =>
  h("div.card.tile", {}, h("p.muted", {}, title), h("p.figure", {}, figure), h("p.muted.small", {}, note));

function tiles(status, days) {
  const [answered, deferred] = ["answered", "deferred"].map((name) => sum(days.map((day) => day[name])));
  const asked = answered + deferred;
  const { error, low, high, checks } = status.checked_error;
  const inUse = status.lessons.shared ?? {};
  return [
    tile("Answered alone", asked ? percent(answered / asked) : "–", `of ${count(asked, "question")}`),
    tile("Checked error", checks ? percent(error) : "–",
      checks ? `${percent(low)} to ${percent(high)}, from ${count(checks, "check")}` : "No checks yet"),
    tile("Corrections", sum(days.map((day) => day.corrections)).toLocaleString(),
      `in ${count(sum(days.map((day) => day.turns)), "message")}`),
    tile("Lessons in use", sum(Object.values(inUse)).toLocaleString(),
      `including ${count(inUse.answer ?? 0, "answer")}`),
  ];
}

function plots(days) {
  return [
    plot({
      title: "Answered alone", about: "Share of questions that needed no person",
      days, value: (day) => day.alone, format: percent, least: 1,
    }),
    plot({
      title: "Checked error", about: "Wrong answers in the week before, with 95% range",
      days, value: (day) => day.error, band: (day) => [day.low, day.high], format: percent, least: 0.1,
    }),
    plot({
      title: "Corrections", about: "Times that a customer corrected the assistant",
      days, value: (day) => day.corrections, format: String, least: 4, bars: true,
    }),
  ];
}

function modelCard(name, model, reload) {
  async function serve({ number }) {
    const content = h("p", {},
      `Every server changes to version ${number} of the ${MODELS[name].toLowerCase()} model. `,
      "No lesson is lost: to make the assistant forget one, withdraw it under Knowledge.");
    const submit = () => api("rollback", { model: name, number });
    if (!(await dialog({ title: `Use version ${number}?`, content, confirm: "Use it", submit }))) return;
    toast(`Version ${number} is in use.`);
    await reload();
  }

  function row(version) {
    const { number, status, scores, usable } = version;
    const named = Object.entries(SCORES).filter(([key]) => key in scores);
    const label = number < model.version ? "Roll back" : "Use again";
    return h("li.version", {},
      h("strong", {}, `Version ${number}`),
      h("span", {}, badge(...(STATUSES[status] ?? [status]))),
      h("span.facts", {},
        number === 0 && h("span", {}, "As first trained"),
        named.map(([key, title]) => h("span", {}, `${title} ${scores[key].toLocaleString()}`)),
        scores.faults?.map((fault) => h("span", {}, fault)),
        h("span", {}, when(version.created_at))),
      usable && status !== "serving"
        && button(label, () => serve(version), { "aria-label": `${label}: ${MODELS[name]}, version ${number}` }));
  }

  const progress = Object.entries(model.new_lessons)
    .map(([kind, n]) => `${n.toLocaleString()} of ${count(model.thresholds[kind], KINDS[kind].toLowerCase())}`);
  const shown = model.versions.toReversed().filter((each, i) => i < VERSIONS_SHOWN || each.usable);
  return h("section.card.stack.tight", {},
    h("div.spread", {}, h("h3", {}, MODELS[name]),
      h("p.muted.small", {}, `Towards the next version: ${progress.join(", ")}`)),
    h("ul.versions", {}, shown.map(row)));
}

export function overviewPage() {
  const period = select(PERIODS, "30", { "aria-label": "Period", onchange: act(reload) });
  const [figures, models] = [h("div.stack"), h("div.stack")];
  const node = h("div.page.broad.stack", {},
    h("div.spread", {}, h("h1", {}, "Overview"), period), figures, models);
  const load = latestOnly();
  let timer = null;

  async function reload() {
    const [status, days] = await Promise.all([api("status"), load(`trends?days=${period.value}`)]);
    if (!days) return;
    if (!figures.querySelector("details[open]") || days.length !== figures.dayCount) {
      figures.dayCount = days.length;
      redraw(figures, [days, status.checked_error, status.lessons], () =>
        [h("div.tiles", {}, tiles(status, days)), h("div.plots", {}, plots(days))]);
    }
    redraw(models, [status.models, status.learner_running], () => [
      h("div.heading", {}, h("h2", {}, "Models"),
        status.learner_running ? badge("Learner running", "good") : badge("No learner is running", "warn")),
      Object.entries(status.models).map(([name, model]) => modelCard(name, model, reload)),
    ]);
  }

  return {
    node,
    show: reload,
    // A busy assistant changes the store all the time, and these figures are in no hurry.
    async refresh() {
      timer ??= setTimeout(act(async () => {
        timer = null;
        if (node.isConnected) await reload();
      }), REFRESH_MILLISECONDS);
    },
  };
}
