// Draws the board: the latest picture from where the camera is, and over it the grid and the tools' marks.

/** @import { Cell, Library, Rect } from "./types.js" */
/** @typedef {{ x: number, y: number, width: number, height: number }} Box in pixels */

import { camera } from "./camera.js";
import { find, setCount, setPressed, setText } from "./dom.js";
import { rectOf, withCommas } from "./numbers.js";
import { Picture, paletteOf, tint } from "./picture.js";
import { on, tell } from "./session.js";
import { onSettings, settings } from "./settings.js";

/** Grid lines need cells of this many CSS pixels, and trails of this many of the screen's. */
const [LINED_CELL, TRAILED_CELL] = [7, 2];

/** While it is paused, a longer jump than this leaves no trail. */
const MOST_TRAILED_STEPS = 4n;

/** As in `src/session/tab.rs`. */
const MOST_SIDE = 8192;

const COLORS = {
  dark: { outside: "#05070a", edge: "#3a424d", line: "#ffffff14", tenth: "#ffffff26", mark: [255, 170, 60] },
  light: { outside: "#e4e7ec", edge: "#aab2bf", line: "#1b203018", tenth: "#1b203033", mark: [214, 92, 0] },
};

export const canvas = find("board", HTMLCanvasElement);
const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { alpha: false }));
const picture = new Picture();

/** What the tools show. Call `redraw` after a change. */
export const marks = {
  /** The cell under the pointer, or the keyboard's. @type {Cell | null} */
  cursor: null,
  showsCursor: false,
  /** @type {Rect | null} */
  selection: null,
  /** The pattern that is about to be placed, and where. @type {{ picture: Picture, at: Cell } | null} */
  held: null,
};

/** @type {Library["palettes"]} */
let palettes;
/** @type {ReturnType<typeof paletteOf>} */
let palette;
let [generation, isPlaying, hasJumped] = [0n, false, true];
let [isQueued, isUnpainted, unanswered] = [false, false, 0];

export const shownGeneration = () => generation;
export const markPalette = () => tint(COLORS[settings.theme].mark);
export const hasLines = () => settings.lines && camera.zoom >= LINED_CELL * camera.ratio;

/** The next picture leaves no trail of this one. */
export function dropTrails() {
  hasJumped = true;
}

export function redraw() {
  if (!isQueued) requestAnimationFrame(draw);
  isQueued = true;
}

function draw() {
  isQueued = false;
  // The session makes the next pictures meanwhile. A hidden page draws none, and so gets none.
  for (; unanswered > 0; unanswered--) tell("next");
  if (isUnpainted) picture.paint(palette);
  isUnpainted = false;

  const [colors, board] = [COLORS[settings.theme], onScreen(camera.extent)];
  const all = { x: 0, y: 0, width: camera.width, height: camera.height };
  // Without a graphics card, each fill of the window takes a millisecond from the run.
  if (!covers(board, all)) {
    fill(colors.outside, all);
    Object.assign(context, { strokeStyle: colors.edge, lineWidth: 1 });
    context.strokeRect(board.x - 0.5, board.y - 0.5, board.width + 1, board.height + 1);
  }
  context.save();
  context.beginPath();
  context.rect(board.x, board.y, board.width, board.height);
  context.clip();
  if (!covers(onScreen(picture.area), covers(board, all) ? all : board))
    fill(`rgb(${palettes[settings.theme][0]})`, board);
  drawPicture(picture, picture.area);
  if (hasLines()) drawLines(colors);
  context.restore();
  drawMarks(`${colors.mark}`);

  const { x, y } = marks.cursor ?? camera.at;
  const scale = camera.cells > 1n ? `${withCommas(camera.cells)} cells a pixel` : `${camera.pixels} px a cell`;
  setText("place", `x ${withCommas(x)} · y ${withCommas(y)} · ${scale}`);
  setCount("generation", generation);
  setPressed("follow", camera.following);
}

/**
 * A rectangle in whole pixels, cut off just outside the window.
 * @param {Rect} rect
 */
function onScreen({ x, y, width, height }) {
  const [start, end] = [camera.pixelOf({ x, y }), camera.pixelOf({ x: x + width, y: y + height })];
  const cut = (/** @type {number} */ at, /** @type {number} */ side) =>
    Math.min(Math.max(Math.round(at), -20), side + 20);
  const [left, top] = [cut(start.x, camera.width), cut(start.y, camera.height)];
  return { x: left, y: top, width: cut(end.x, camera.width) - left, height: cut(end.y, camera.height) - top };
}

/**
 * @param {Box} outer
 * @param {Box} inner
 */
const covers = (outer, { x, y, width, height }) =>
  outer.x <= x && outer.y <= y && outer.x + outer.width >= x + width && outer.y + outer.height >= y + height;

/**
 * @param {string} color
 * @param {Box} box
 */
function fill(color, { x, y, width, height }) {
  context.fillStyle = color;
  context.fillRect(x, y, width, height);
}

/**
 * @param {Picture} picture
 * @param {Cell} corner
 */
function drawPicture({ canvas, columns, rows, side }, corner) {
  if (columns * rows === 0) return;
  const [{ x, y }, block] = [camera.pixelOf(corner), Number(side) * camera.zoom];
  context.imageSmoothingEnabled = Math.abs(block - Math.round(block)) > 1e-9;
  context.drawImage(canvas, Math.round(x), Math.round(y), columns * block, rows * block);
}

/** @param {{ line: string, tenth: string }} colors */
function drawLines({ line, tenth }) {
  const [first, width] = [camera.cellAt({ x: 0, y: 0 }), Math.max(Math.floor(camera.ratio / 1.5), 1)];
  const corner = camera.pixelOf(first);
  for (let [x, column] = [corner.x, first.x]; x < camera.width; x += camera.pixels, column++) {
    fill(column % 10n === 0n ? tenth : line, { x, y: 0, width, height: camera.height });
  }
  for (let [y, row] = [corner.y, first.y]; y < camera.height; y += camera.pixels, row++) {
    fill(row % 10n === 0n ? tenth : line, { x: 0, y, width: camera.width, height: width });
  }
}

/** @param {string} color red, green and blue */
function drawMarks(color) {
  const frame = (/** @type {Rect} */ rect, /** @type {number} */ opacity) => {
    const [box, line] = [onScreen(rect), Math.max(Math.round(camera.ratio), 1)];
    fill(`rgb(${color},${opacity})`, box);
    Object.assign(context, { strokeStyle: `rgb(${color})`, lineWidth: line });
    context.strokeRect(box.x - line / 2, box.y - line / 2, box.width + line, box.height + line);
  };
  const { selection, held, cursor, showsCursor } = marks;
  if (selection) frame(selection, 0.14);
  if (held) {
    frame({ ...held.picture.area, ...held.at }, 0.08);
    drawPicture(held.picture, held.at);
  } else if (cursor && showsCursor && camera.pixels > 2) frame({ ...cursor, width: 1n, height: 1n }, 0.25);
}

/** @param {ResizeObserverEntry[]} entries */
function resize([{ contentRect, devicePixelContentBoxSize }]) {
  const ratio = Math.min(devicePixelRatio, MOST_SIDE / Math.max(contentRect.width, contentRect.height));
  // Only the browser knows how it has rounded the canvas to the screen's pixels.
  const exact = devicePixelContentBoxSize?.[0];
  const side = (/** @type {number} */ css, /** @type {number | undefined} */ pixels) =>
    Math.max(pixels !== undefined && Math.abs(pixels - css * ratio) <= 1 ? pixels : Math.round(css * ratio), 1);
  Object.assign(canvas, {
    width: side(contentRect.width, exact?.inlineSize),
    height: side(contentRect.height, exact?.blockSize),
  });
  camera.resize(canvas.width, canvas.height, ratio);
  draw();
}

/** @param {Library} library */
export function showBoard(library) {
  palettes = library.palettes;
  const repaint = () => {
    [palette, isUnpainted] = [paletteOf(palettes[settings.theme]), true];
    redraw();
  };
  repaint();
  onSettings(repaint);
  camera.onchange = redraw;
  new ResizeObserver(resize).observe(canvas);

  on("board", dropTrails);
  on("status", ({ grid, playing }) => {
    isPlaying = playing;
    const extent = rectOf(grid.extent);
    if (extent.width !== camera.extent.width || extent.height !== camera.extent.height) redraw();
    camera.extent = extent;
  });
  on("picture", (header, payload) => {
    const before = generation;
    generation = BigInt(header.generation);
    camera.adopt(header.camera);
    const follows = !hasJumped && generation >= before && (isPlaying || generation <= before + MOST_TRAILED_STEPS);
    const hasTrails = settings.trails && follows && header.camera.pixels >= TRAILED_CELL;
    picture.read(header.blocks, payload, !hasTrails ? "drop" : generation > before ? "fade" : "keep");
    [hasJumped, isUnpainted, unanswered] = [false, true, unanswered + 1];
    redraw();
  });
}
