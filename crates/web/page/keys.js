// The keyboard.

import { actions } from "./actions.js";
import { marks } from "./board.js";
import { camera } from "./camera.js";
import { byId, make } from "./dom.js";
import { currentTool, pointAt, selectTo } from "./editor.js";
import { attempt } from "./notices.js";
import { nearest } from "./numbers.js";

/** An arrow key pans by the window divided by this. With Ctrl it moves a cursor this many cells. */
const [PANS_PER_WINDOW, LEAP] = [8, 10n];

/**
 * Each row of the help: its keys as shown, what they do, and the action of each key. `^` is Ctrl or ⌘.
 * @type {[string, string, Record<string, keyof typeof actions>][]}
 */
const KEYS = [
  ["Space", "Play or pause", { " ": "play" }],
  ["N ,", "Step, step back", { n: "step", ".": "step", ",": "stepBack", N: "stepBack" }],
  ["R G", "Restart, go to a generation", { r: "restart", g: "goTo" }],
  ["] [ M", "Faster, slower, as fast as it can", { "]": "faster", "[": "slower", m: "max" }],
  ["Arrows", "Pan, or move a tool's cursor; with Shift, select", {}],
  ["+ −", "Zoom in, zoom out", { "+": "zoomIn", "=": "zoomIn", "-": "zoomOut", _: "zoomOut" }],
  ["F B C", "Fit the cells, fit the board, follow", { f: "fit", b: "fitBoard", c: "follow" }],
  ["V D E S", "Move, draw, erase, select", { v: "move", d: "draw", e: "erase", s: "select" }],
  ["Enter", "Draw at the cursor, or place a pattern", { Enter: "apply" }],
  ["Ctrl+A Ctrl+C", "Select all, copy", { "^a": "selectAll", "^c": "copy" }],
  ["Ctrl+X Ctrl+V", "Cut, paste", { "^x": "cut" }],
  ["Delete", "Delete the selection", { Delete: "clear", Backspace: "clear" }],
  ["T H Shift+H", "Turn, mirror, flip", { t: "turn", h: "mirror", H: "flip" }],
  ["Ctrl+Z Ctrl+Y", "Undo, redo", { "^z": "undo", "^Z": "redo", "^y": "redo" }],
  ["P X U", "Patterns, a new board, the rule", { p: "library", x: "soup", u: "rule" }],
  ["O I", "Objects, identify", { o: "objects", i: "identify" }],
  ["Ctrl+O Ctrl+S", "Open, save", { "^o": "open", "^s": "save" }],
  ["Esc", "Stop, cancel or close", { Escape: "escape" }],
  ["?", "These keys", { "?": "help" }],
];

const BINDINGS = new Map(KEYS.flatMap(([, , keys]) => Object.entries(keys)));
const ARROWS = new Map(Object.entries({ ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }));

/**
 * @param {number[]} direction
 * @param {KeyboardEvent} event
 */
function arrow([right, down], { shiftKey, ctrlKey, metaKey }) {
  const pan = () => camera.pan((right * camera.width) / PANS_PER_WINDOW, (down * camera.height) / PANS_PER_WINDOW);
  if (currentTool() === "move" && !marks.held && !shiftKey) return pan();
  const [from, stride] = [marks.cursor ?? camera.at, camera.cells * (ctrlKey || metaKey ? LEAP : 1n)];
  const to = nearest({ x: from.x + BigInt(right) * stride, y: from.y + BigInt(down) * stride }, camera.extent);
  if (shiftKey && !marks.held) selectTo(to, wasSelecting ? undefined : from);
  pointAt(to);
  const { x, y } = camera.pixelOf(to);
  if (x < 0 || y < 0 || x + camera.pixels > camera.width || y + camera.pixels > camera.height)
    camera.show(to, camera.zoom);
}

/** Whether the last key has extended the selection. */
let wasSelecting = false;

/**
 * Whether the focused control, or selected text, has its own use for a key.
 * @param {EventTarget | null} target
 * @param {string} key
 */
function isTaken(target, key) {
  if (document.querySelector("dialog[open]")) return true;
  if (key === "^c") return Boolean(getSelection()?.toString()) || target instanceof HTMLInputElement;
  if (target instanceof HTMLInputElement) return target.type === "range" ? ARROWS.has(key) : key !== "Escape";
  return target instanceof HTMLButtonElement && (key === " " || key === "Enter");
}

document.addEventListener("keydown", (event) => {
  // AltGr, which many keyboards need for the brackets, arrives as Ctrl with Alt.
  const isCommand = (event.ctrlKey || event.metaKey) && !event.altKey;
  const letter = event.key.length > 1 ? event.key : event.shiftKey ? event.key.toUpperCase() : event.key.toLowerCase();
  const [key, direction] = [isCommand ? `^${letter}` : letter, ARROWS.get(event.key)];
  const action = BINDINGS.get(key);
  if (!(action || direction) || isTaken(event.target, key) || (event.altKey && !/^[[\]]$/.test(key))) return;
  event.preventDefault();
  if (direction) arrow(direction, event);
  else if (action) attempt(actions[action]);
  wasSelecting = Boolean(direction) && event.shiftKey;
});

for (const [keys, text] of KEYS) {
  byId("help-list").append(make("dt", {}, ...keys.split(" ").map((key) => make("kbd", {}, key))), make("dd", {}, text));
}
