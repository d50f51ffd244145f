// What is on the board: one object's identity, or a census of all.

/** @import { Census, Identity, PointText } from "./types.js" */

import { dropTrails, marks } from "./board.js";
import { camera } from "./camera.js";
import { boundsOf, byId, facts, make, thumbnail } from "./dom.js";
import { select } from "./editor.js";
import { long } from "./notices.js";
import { cellOf, sizeText, withCommas } from "./numbers.js";
import { showPanel } from "./panels.js";
import { ask, on, tell } from "./session.js";

/** An example is shown with cells of at most this many CSS pixels. */
const EXAMPLE_CELL = 14;

/** @type {Record<string, string>} */
const ADVICE = {
  constellation: "These are several objects. Select one, or count them.",
  unstable: "It changes before it settles. Run it until it is stable to count what it leaves.",
  unknown: "It was still changing or growing after 100,000 generations.",
};

const result = byId("objects-result");
const introduction = [...result.children];

/** @param {Node[]} nodes */
function show(...nodes) {
  result.replaceChildren(...nodes);
  showPanel("objects");
  result.scrollTop = 0;
}

/** @param {number | null} count */
const known = (count) => (count === null ? null : withCommas(count));

export async function identify() {
  const part = marks.selection;
  const it = /** @type {Identity} */ ((await long("Identifying", ask({ identify: part }))).value);
  const [least, most] = [known(it.min_population), known(it.max_population)];
  const rows = facts([
    ["Kind", it.kind],
    ["Name", it.name],
    ["Apgcode", it.apgcode],
    ["Period", known(it.period)],
    ["Speed", it.speed],
    ["Population", least === most ? least : `${least} to ${most}`],
    ["Bounding box", it.bounding_box && sizeText(it.bounding_box)],
    ["Heat", it.heat?.toFixed(1)],
    ["Lifespan", known(it.lifespan)],
  ]);
  const title = make("h3", {}, part ? "The selection" : "The whole pattern");
  show(title, make("dl", {}, ...rows), make("p", { className: "hint" }, ADVICE[it.kind] ?? ""));
}

/** @param {"now" | "stable"} when */
export async function census(when) {
  const reply = await long(when === "now" ? "Counting" : "Running until stable", ask({ census: when }));
  if (when === "stable") dropTrails();
  const { generation, fate, total, kinds, objects, unclassified: rest } = /** @type {Census} */ (reply.value);
  const summary = facts([
    ["Generation", withCommas(generation)],
    ["Stable from", known(fate.lifespan)],
    ["Never stable", fate.endless && `it has a ${fate.endless.cause} of period ${fate.endless.period}`],
    ["Objects", `${withCommas(total)} of ${withCommas(kinds)} ${kinds === 1 ? "kind" : "kinds"}`],
    ["Not listed", kinds > objects.length ? `the ${withCommas(kinds - objects.length)} rarest kinds` : null],
  ]);
  const rows = objects.map((it) =>
    row(generation, { ...it, title: it.name ?? it.apgcode, detail: it.name ? it.apgcode : "" }),
  );
  if (rest.example) {
    const detail = `${withCommas(rest.cells)} cells, such as those that are still changing`;
    rows.push(row(generation, { title: "unclassified", detail, count: rest.count, cells: [], places: [rest.example] }));
  }
  show(make("dl", {}, ...summary), make("ul", {}, ...rows));
}

/**
 * Each click leads to the next of its places, in the generation that was counted.
 * @param {string} generation
 * @param {{ title: string, detail: string, count: number, cells: number[][], places: PointText[] }} object
 */
function row(generation, { title, detail, count, cells, places }) {
  let clicks = 0;
  const onclick = () => {
    const [{ x, y }, { width, height }] = [cellOf(places[clicks++ % places.length]), boundsOf(cells)];
    // It may lie either way round.
    const side = Math.max(width, height);
    tell({ goTo: BigInt(generation) });
    const zoom = Math.min(EXAMPLE_CELL * camera.ratio, Math.min(camera.width, camera.height) / (2 * side));
    camera.show({ x: x + BigInt(side >> 1), y: y + BigInt(side >> 1) }, zoom);
    select({ x: x - 1n, y: y - 1n, width: BigInt(side + 2), height: BigInt(side + 2) });
  };
  const names = make("div", {}, make("b", {}, title), make("small", {}, detail));
  return make(
    "li",
    {},
    make("button", { className: "object", title: "Show one", onclick }, thumbnail(cells), names, withCommas(count)),
  );
}

on("board", () => result.replaceChildren(...introduction));
