// The bars: the board's name and rule, the speed, and the figures of the run.

/** @import { Messages } from "./types.js" */

import { addSample, clearCurve } from "./curve.js";
import { buttonOf, byId, facts, find, make, setCount, setPressed, setText } from "./dom.js";
import { beginTask, notify } from "./notices.js";
import { short, withCommas } from "./numbers.js";
import { on, tell } from "./session.js";

const MOST_POWER = 60;

/** While it plays, the figures change at most this often. */
const FIGURES_MS = 120;

/** @type {Record<string, string>} */
const ENGINES = { dense: "Dense", sparse: "Sparse", hashlife: "HashLife" };

/** The latest from the session. */
export const current = {
  /** @type {Messages["status"] | undefined} */
  status: undefined,
  /** @type {Messages["board"] | undefined} */
  board: undefined,
};

const slider = find("speed", HTMLInputElement);

/** The speed as a power of two, which stays while it runs at the most. */
let power = 5;
let [isMax, isPlaying, shown] = [false, false, 0];
/** @type {(ReturnType<typeof beginTask> & { first?: bigint }) | undefined} */
let journey;

export function playOrPause() {
  isPlaying = !isPlaying;
  tell(isPlaying ? "play" : "pause");
  showControls();
}

/** @param {number} doublings */
export const changeSpeed = (doublings) => setSpeed(Math.min(Math.max(power + doublings, 0), MOST_POWER), false);
export const toggleMax = () => setSpeed(power, !isMax);

/**
 * @param {number} newPower
 * @param {boolean} max
 */
function setSpeed(newPower, max) {
  [power, isMax] = [newPower, max];
  tell({ speed: isMax ? null : power });
  showControls();
}

function showControls() {
  setText("speed-text", isMax ? "max" : `${short(2 ** power)}/s`);
  slider.value = isMax ? slider.max : `${power}`;
  slider.ariaValueText = isMax ? "the most" : `${short(2 ** power)} generations a second`;
  setPressed("max", isMax);
  byId("play").ariaLabel = isPlaying ? "Pause" : "Play";
  find("play-icon", SVGUseElement).setAttribute("href", isPlaying ? "#icon-pause" : "#icon-play");
}

/** @param {Messages["status"]} status */
function gridText({ grid: { topology, width, height } }) {
  const side = (/** @type {string | null} */ cells) => (cells ? withCommas(cells) : "∞");
  return topology === "infinite" ? "infinite plane" : `${side(width)} × ${side(height)} ${topology}`;
}

/** @param {Messages["status"]} status */
function showFigures(status) {
  const { engine, threads, rate, playing, counted, rule } = status;
  setCount("population", BigInt(counted.population));
  setText("engine", `${ENGINES[engine] ?? engine} engine${threads > 1 ? `, ${threads} threads` : ""}`);
  setText("rate", status.goal ? "going…" : !playing ? "paused" : rate > 0 ? `${short(rate)} gen/s` : "playing");
  setText("rule", `${rule.split(":")[0]} · ${gridText(status)}`);
}

/** @param {Messages["status"]} status */
function showJourney({ goal, counted }) {
  if (journey && journey.label !== `Going to ${withCommas(goal ?? 0)}`) journey = void journey.end();
  if (!goal) return;
  journey ??= beginTask(`Going to ${withCommas(goal)}`);
  journey.first ??= BigInt(counted.generation);
  journey.share = Number(BigInt(counted.generation) - journey.first) / Number(BigInt(goal) - journey.first) || 0;
  journey.detail = `${Math.floor(100 * journey.share)}%`;
}

export function showAbout() {
  const { status, board } = current;
  if (!status || !board) return;
  const rows = facts([
    ["Name", board.name],
    ["Generation", withCommas(status.counted.generation)],
    ["Population", withCommas(status.counted.population)],
    ["Rule", status.rule],
    ["Grid", gridText(status)],
    ["Engine", `${ENGINES[status.engine] ?? status.engine}, on ${status.backend}`],
  ]);
  const lines = [...board.warnings, ...board.comments].join("\n");
  byId("about-text").replaceChildren(make("dl", {}, ...rows), make("p", {}, lines));
}

slider.oninput = () => setSpeed(slider.valueAsNumber, false);

on("board", (board) => {
  current.board = board;
  setText("name", board.name || "Untitled");
  document.title = board.name ? `${board.name} – bitlife` : "bitlife";
  if (board.warnings.length > 0) notify(board.warnings[0]);
  clearCurve();
});

on("status", (status) => {
  const before = current.status;
  current.status = status;
  if (status.playing !== isPlaying || status.power !== before?.power || status.playing !== before.playing) {
    [isPlaying, isMax, power] = [status.playing, status.power === null, status.power ?? power];
    showControls();
  }
  buttonOf("undo").disabled = !status.canUndo;
  buttonOf("redo").disabled = !status.canRedo;
  addSample(Number(status.counted.generation), Number(status.counted.population));
  showJourney(status);
  const isRapid = status.playing && before?.playing && status.rule === before.rule && status.rate * FIGURES_MS > 1000;
  if (isRapid && performance.now() - shown < FIGURES_MS) return;
  shown = performance.now();
  showFigures(status);
});
