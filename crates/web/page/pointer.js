// The mouse, the wheel, a pen and fingers on the board.

import { canvas, marks } from "./board.js";
import { camera } from "./camera.js";
import { beginStroke, currentTool, place, pointAt, select, selectTo } from "./editor.js";
import { attempt } from "./notices.js";
import { tell } from "./session.js";

/** @typedef {{ x: number, y: number }} Pixel */

/** A pointer that moves less than this many CSS pixels has clicked. */
const CLICK_DISTANCE = 5;

/** The logarithm of the zoom for a pixel of scrolling. A touchpad's pinch comes as scrolling with Ctrl. */
const [WHEEL_RATE, PINCH_RATE] = [0.0035, 0.012];
const LINE_PIXELS = 33;

/** The pointers that are down. @type {Map<number, Pixel>} */
const pointers = new Map();

/**
 * A finger's use of a tool is `undecided` until it moves or lifts, since a second finger may come to pinch.
 * @type {"none" | "undecided" | "pan" | "stroke" | "select" | "carry"}
 */
let gesture = "none";
let [start, hasMoved] = [{ x: 0, y: 0 }, false];

/** @param {MouseEvent} event */
function pixelOf({ clientX, clientY }) {
  const box = canvas.getBoundingClientRect();
  return {
    x: Math.floor(((clientX - box.left) * canvas.width) / box.width),
    y: Math.floor(((clientY - box.top) * canvas.height) / box.height),
  };
}

function beginTool() {
  const [cell, tool] = [camera.cellAt(start), currentTool()];
  if (marks.held) gesture = "carry";
  else if (tool === "move") gesture = "pan";
  else if (tool === "select") gesture = "select";
  else gesture = beginStroke(cell) ? "stroke" : "none";
  if (gesture === "select") {
    camera.follow(false);
    selectTo(cell, cell);
  }
  pointAt(cell);
}

/** The middle of the pointers, and the distance between the first two. */
function grip() {
  const [a, b = a] = pointers.values();
  return { x: (a.x + b.x) >> 1, y: (a.y + b.y) >> 1, span: Math.hypot(a.x - b.x, a.y - b.y) };
}

canvas.onpointerdown = (event) => {
  canvas.setPointerCapture(event.pointerId);
  pointers.set(event.pointerId, pixelOf(event));
  [start, hasMoved] = [pixelOf(event), pointers.size > 1];
  if (pointers.size > 1 || event.button !== 0) gesture = "pan";
  else if (event.pointerType === "touch") gesture = "undecided";
  else beginTool();
};

canvas.onpointermove = (event) => {
  const pixel = pixelOf(event);
  if (!pointers.has(event.pointerId)) return pointAt(camera.cellAt(pixel));
  const before = grip();
  pointers.set(event.pointerId, pixel);
  hasMoved ||= Math.hypot(pixel.x - start.x, pixel.y - start.y) > CLICK_DISTANCE * camera.ratio;
  if (gesture === "undecided" && hasMoved) beginTool();
  if (gesture === "pan") {
    const after = grip();
    camera.pan(before.x - after.x, before.y - after.y);
    if (before.span > 0 && after.span > 0) camera.zoomBy(after.span / before.span, after);
  } else if (gesture !== "undecided") {
    const [cell, last] = [camera.cellAt(pixel), marks.cursor];
    if (cell.x === last?.x && cell.y === last.y) return;
    pointAt(cell);
    if (gesture === "stroke") tell({ drawTo: cell });
    if (gesture === "select") selectTo(cell);
  }
};

canvas.onpointerup = (event) => {
  if (gesture === "undecided") beginTool();
  if (gesture === "select" && !hasMoved) select(null);
  // A finger hides what it carries, so it places with the button.
  if (gesture === "carry" && event.pointerType !== "touch") attempt(place);
  release(event);
};

/** @param {PointerEvent} event */
function release({ pointerId }) {
  pointers.delete(pointerId);
  if (pointers.size === 0) gesture = "none";
}

canvas.onpointercancel = release;
canvas.onpointerleave = () => pointAt(marks.held ? marks.cursor : null);
canvas.oncontextmenu = (event) => event.preventDefault();
canvas.ondblclick = (event) => currentTool() === "move" && camera.zoomBy(2, pixelOf(event));

canvas.addEventListener(
  "wheel",
  (event) => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : LINE_PIXELS);
    const factor = Math.exp(-pixels * (event.ctrlKey ? PINCH_RATE : WHEEL_RATE));
    camera.zoomBy(Math.min(Math.max(factor, 0.5), 2), pixelOf(event));
  },
  { passive: false },
);
