// The tool in use, the selection, and the pattern that is about to be placed.

/** @import { AreaText, Bytes, Cell, FileOptions, Held, Orientation, Rect, Tool } from "./types.js" */

import { canvas, markPalette, marks, redraw } from "./board.js";
import { camera } from "./camera.js";
import { buttonOf, byId, setPressed, setText } from "./dom.js";
import { long, notify } from "./notices.js";
import { nearest, rectOf, sizeText, spanning } from "./numbers.js";
import { Picture } from "./picture.js";
import { ask, on, tell } from "./session.js";
import { current } from "./status.js";

/** In CSS pixels: the smallest cell that can be drawn, and the one that is zoomed to for drawing. */
const [LEAST_DRAWN_CELL, DRAWN_CELL] = [3, 12];

/** @type {Tool} */
let tool = "move";
/** The fixed corner of the selection. @type {Cell | null} */
let anchor = null;
/** What the held pattern was read from, or else lifted from. @type {{ options: FileOptions, bytes: Bytes } | null} */
let source = null;
/** @type {Rect | null} */
let lifted = null;

export const currentTool = () => tool;
export const heldSource = () => source;

function show() {
  for (const other of ["move", "draw", "erase", "select"]) setPressed(other, other === tool);
  canvas.dataset.tool = marks.held ? "place" : tool;
  marks.showsCursor = tool !== "move";
  byId("held").hidden = !marks.held;
  buttonOf("openHeld").hidden = !source;
  byId("selection").hidden = !marks.selection || Boolean(marks.held);
  if (marks.selection) setText("selection-size", sizeText(marks.selection));
  redraw();
}

/** @param {Tool} chosen */
export function choose(chosen) {
  [tool, marks.held] = [chosen, null];
  if (tool === "draw" || tool === "erase") marks.selection = null;
  show();
}

/** @param {Rect | null} rect */
export function select(rect) {
  marks.selection = rect;
  show();
}

/**
 * Selects from the anchor to a cell.
 * @param {Cell} cell
 * @param {Cell | null} from a new anchor
 */
export function selectTo(cell, from = anchor) {
  anchor = from ?? cell;
  select(spanning(nearest(anchor, camera.extent), nearest(cell, camera.extent)));
}

/** Drops the held pattern, or else the selection. Returns whether there was one. */
export function cancel() {
  const had = Boolean(marks.held ?? marks.selection);
  if (marks.held) marks.held = null;
  else marks.selection = null;
  show();
  return had;
}

/**
 * Moves the cursor, and with it any held pattern.
 * @param {Cell | null} cell
 */
export function pointAt(cell) {
  marks.cursor = cell;
  if (marks.held && cell) marks.held.at = around(cell, marks.held.picture.area);
  redraw();
}

/**
 * The top left cell of a rectangle with its middle at a cell.
 * @param {Cell} cell
 * @param {Rect} rect
 */
const around = ({ x, y }, { width, height }) => ({ x: x - width / 2n, y: y - height / 2n });

/**
 * Begins a stroke. If the cells are too small for that, it zooms in on them, and returns false.
 * @param {Cell} at
 */
export function beginStroke(at) {
  if (camera.zoom < LEAST_DRAWN_CELL * Math.min(camera.ratio, 2) - 0.5) {
    camera.zoomBy((DRAWN_CELL * camera.ratio) / camera.zoom, camera.pixelOf(at));
    notify("Now the cells are large enough to draw.");
    return false;
  }
  camera.follow(false);
  tell({ beginStroke: { at, pen: tool === "erase" ? "erase" : "toggle" } });
  return true;
}

/**
 * Takes up a pattern, which follows the pointer until it is placed.
 * @param {FileOptions} options
 * @param {Bytes} bytes
 * @param {Cell} middle
 */
export async function hold(options, bytes, middle = marks.cursor ?? camera.at) {
  const reply = await long("Reading", ask({ hold: options }, bytes));
  [source, lifted] = [{ options, bytes }, null];
  camera.follow(false);
  showHeld(reply, middle);
  canvas.focus();
}

/** Takes up the selection's cells, to be placed elsewhere. */
export async function lift() {
  const area = selected();
  const reply = await long("Lifting", ask({ lift: area }));
  [source, lifted] = [null, area];
  camera.follow(false);
  showHeld(reply, { x: area.x + area.width / 2n, y: area.y + area.height / 2n });
}

/**
 * @param {{ value: unknown, payload: Bytes }} reply
 * @param {Cell} middle
 */
function showHeld({ value, payload }, middle) {
  const [{ blocks, rule }, picture] = [/** @type {Held} */ (value), new Picture()];
  picture.read(blocks, payload, "drop");
  picture.paint(markPalette());
  marks.held = { picture, at: around(middle, picture.area) };
  marks.cursor = middle;
  const isForeign = rule !== current.status?.rule.split(":")[0];
  setText("held-size", sizeText(picture.area) + (isForeign ? `, made for ${rule}` : ""));
  show();
}

export async function place() {
  if (!marks.held) return;
  await long("Placing", ask({ place: { at: marks.held.at, from: lifted } }));
  marks.held = null;
  select(null);
}

/**
 * Turns the held pattern, or else the selection.
 * @param {Orientation} how
 */
export async function turn(how) {
  if (marks.held) {
    const [{ x, y }, { width, height }] = [marks.held.at, marks.held.picture.area];
    showHeld(await long("Turning", ask({ turnHeld: how })), { x: x + width / 2n, y: y + height / 2n });
  } else {
    const { value } = await long("Turning", ask({ turn: { area: selected(), how } }));
    select(rectOf(/** @type {AreaText} */ (value)));
  }
}

export function selected() {
  if (!marks.selection) throw new Error("Select some cells first.");
  return marks.selection;
}

export const clear = (area = selected()) => long("Deleting", ask({ clear: area }));

on("board", () => {
  [marks.held, marks.cursor] = [null, null];
  select(null);
});
