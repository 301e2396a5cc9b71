// A small chart of one figure by day, with the same figures in a table for those who want them.

import { h, svg } from "./dom.js";

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [360, 170, 40, 354, 10, 146];

const dayName = ({ day }) =>
  new Date(day).toLocaleDateString([], { day: "numeric", month: "short", timeZone: "UTC" });

/** A round number at or above `value` whose half is round too. */
function ceiling(value, least) {
  const unit = 10 ** Math.floor(Math.log10(Math.max(value, least)));
  return [1, 2, 4, 6, 8, 10].map((n) => n * unit).find((n) => n >= Math.max(value, least) - 1e-9);
}

/** `value(day)` is null where nothing was measured. `band(day)` is a range to shade. */
export function plot({ title, about, days, value, format, least, band, bars }) {
  const known = days.filter((day) => value(day) !== null);
  const figure = (...content) => h("figure.card.plot", {},
    h("figcaption", {}, h("h2", {}, title), h("p.muted.small", {}, about)), content);
  if (!known.length || (bars && !known.some(value))) {
    return figure(h("p.muted.no-data", {}, "Nothing to show for this period."));
  }
  const top = ceiling(Math.max(...known.map((day) => (band ? band(day)[1] : value(day)))), least);
  const step = (RIGHT - LEFT) / days.length;
  const x = (day) => LEFT + step * (days.indexOf(day) + 0.5);
  const y = (number) => BOTTOM - ((BOTTOM - TOP) * number) / top;
  const points = (some, of) => some.map((day) => `${x(day)},${y(of(day))}`).join(" ");
  const range = (day) => (band ? ` (${band(day).map(format).join(" to ")})` : "");
  const text = (day) => format(value(day)) + range(day);
  const tip = (day) => svg("title", {}, `${dayName(day)}: ${text(day)}`);

  const grid = [0, top / 2, top].map((level) => [
    svg("line", { class: "grid", x1: LEFT, x2: RIGHT, y1: y(level), y2: y(level) }),
    svg("text", { x: LEFT - 6, y: y(level) + 4, "text-anchor": "end" }, format(level)),
  ]);
  const dates = [[days[0], LEFT, "start"], [days.at(-1), RIGHT, "end"]].map(([day, at, anchor]) =>
    svg("text", { x: at, y: HEIGHT - 6, "text-anchor": anchor }, dayName(day)));
  const bar = (day) => svg("rect", {
    x: x(day) - step * 0.35, width: step * 0.7, y: y(value(day)), height: BOTTOM - y(value(day)),
  }, tip(day));
  const outline = band && [points(known, (d) => band(d)[1]), points(known.toReversed(), (d) => band(d)[0])];
  const line = () => [
    band && svg("polygon", { class: known.length > 1 ? "band" : "band lone", points: outline.join(" ") }),
    svg("polyline", { points: points(known, value) }),
    known.map((day) => svg("circle", { cx: x(day), cy: y(value(day)), r: Math.min(2.5, step / 3) }, tip(day))),
  ];
  const label = `${title}: ${text(known.at(-1))} on ${dayName(known.at(-1))}`;
  const row = (day) => h("tr", {}, h("th", { scope: "row" }, dayName(day)), h("td", {}, text(day)));
  return figure(
    svg("svg", { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": label },
      grid, dates, bars ? known.map(bar) : line()),
    h("details.small", {}, h("summary", {}, "Figures"), h("table", {}, known.toReversed().map(row))));
}
