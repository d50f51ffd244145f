// Which cells the window shows.
//
// The page moves its camera at once, redraws the last picture from there, and asks the session for a new
// one. The session moves the camera only to fit and to follow. Pixels here are the screen's, not CSS's.

/** @import { Cell, Messages, Move, Rect } from "./types.js" */

import { cellOf, nearest } from "./numbers.js";
import { tell } from "./session.js";

/** The closest zoom, in CSS pixels to a cell, and the furthest, in cells to a pixel. */
const MOST_PIXELS = 64;
const MOST_CELLS = 2 ** 60;

/** No board can be zoomed out to fewer pixels than this. */
const LEAST_BOARD_PIXELS = 64;

/** With this many moves unanswered, further ones wait and are merged. */
const MOST_UNANSWERED = 3;

class Camera {
  /** The cell whose top left corner is near the middle. @type {Cell} */
  at = { x: 0n, y: 0n };
  /** How many pixels into that cell the middle is. */
  inset = { x: 0, y: 0 };
  /** The scale: pixels to a cell, and cells to a pixel. One of them is 1. */
  pixels = 1;
  cells = 1n;
  width = 1;
  height = 1;
  /** The screen's pixels in one of CSS. */
  ratio = 1;
  following = false;
  /** The board's cells. @type {Rect} */
  extent = { x: -(2n ** 62n), y: -(2n ** 62n), width: 2n ** 63n, height: 2n ** 63n };
  onchange = () => {};

  /** The zoom that the wheel has asked for, of which the scale is the nearest whole ratio. */
  #wanted = 1;
  #serial = 0;
  #answered = 0;
  #isUnsent = false;

  /** Pixels to a cell. */
  get zoom() {
    return this.pixels / Number(this.cells);
  }

  get scaleText() {
    return this.cells > 1n ? `1/${this.cells}` : `${this.pixels}`;
  }

  /**
   * The pixel of a cell's top left corner.
   * @param {Cell} cell
   */
  pixelOf({ x, y }) {
    return {
      x: (this.width >> 1) - this.inset.x + Number(x - this.at.x) * this.zoom,
      y: (this.height >> 1) - this.inset.y + Number(y - this.at.y) * this.zoom,
    };
  }

  /**
   * @param {{ x: number, y: number }} pixel
   * @returns {Cell}
   */
  cellAt({ x, y }) {
    const cells = (/** @type {number} */ pixels) => BigInt(Math.floor(pixels / this.pixels)) * this.cells;
    return {
      x: this.at.x + cells(x - (this.width >> 1) + this.inset.x),
      y: this.at.y + cells(y - (this.height >> 1) + this.inset.y),
    };
  }

  /**
   * @param {number} width
   * @param {number} height
   * @param {number} ratio
   */
  resize(width, height, ratio) {
    Object.assign(this, { width, height, ratio });
    this.#send({ resize: { width, height, ratio } });
  }

  /**
   * Moves the view right and down.
   * @param {number} right
   * @param {number} down
   */
  pan(right, down) {
    if (this.following) this.follow(false);
    const [x, y] = [this.inset.x + Math.round(right), this.inset.y + Math.round(down)];
    const [columns, rows] = [Math.floor(x / this.pixels), Math.floor(y / this.pixels)];
    this.inset = { x: x - columns * this.pixels, y: y - rows * this.pixels };
    this.#look({ x: this.at.x + BigInt(columns) * this.cells, y: this.at.y + BigInt(rows) * this.cells });
  }

  /**
   * Zooms, and keeps what is at a pixel in its place.
   * @param {number} factor
   */
  zoomBy(factor, pixel = { x: this.width >> 1, y: this.height >> 1 }) {
    const before = this.zoom;
    this.#setZoom(this.#wanted * factor);
    if (this.zoom === before) return;
    const shift = (/** @type {number} */ from, /** @type {number} */ inset) =>
      (from + inset) / before - from / this.zoom;
    const [x, y] = [
      shift(pixel.x - (this.width >> 1), this.inset.x),
      shift(pixel.y - (this.height >> 1), this.inset.y),
    ];
    const [columns, rows] = [Math.floor(x), Math.floor(y)];
    this.inset = { x: Math.floor((x - columns) * this.pixels), y: Math.floor((y - rows) * this.pixels) };
    this.#look({ x: this.at.x + BigInt(columns), y: this.at.y + BigInt(rows) });
  }

  /**
   * Puts a cell in the middle.
   * @param {Cell} cell
   * @param {number} zoom
   */
  show(cell, zoom) {
    this.follow(false);
    this.#setZoom(zoom);
    this.inset = { x: 0, y: 0 };
    this.#look(cell);
  }

  /** @param {"cells" | "board"} what */
  fit(what) {
    this.#isUnsent = false;
    this.#serial += 1;
    tell({ fit: { serial: this.#serial, what } });
  }

  /** @param {boolean} following */
  follow(following) {
    this.following = following;
    this.#send(following ? "follow" : "stay");
    this.onchange();
  }

  /**
   * Takes over the session's camera, unless the user has moved this one since.
   * @param {Messages["picture"]["camera"]} theirs
   */
  adopt(theirs) {
    this.#answered = theirs.serial;
    if (this.#isUnsent) this.#look(this.at);
    if (theirs.serial !== this.#serial || this.#isUnsent) return;
    const [at, cells] = [cellOf(theirs.at), BigInt(theirs.cells)];
    this.following = theirs.following;
    if (at.x === this.at.x && at.y === this.at.y && cells === this.cells && theirs.pixels === this.pixels) return;
    Object.assign(this, { at, cells, pixels: theirs.pixels, inset: { x: 0, y: 0 } });
    this.#wanted = this.zoom;
  }

  /** @param {number} zoom */
  #setZoom(zoom) {
    const side = Math.max(Number(this.extent.width), Number(this.extent.height));
    const least = Math.min(Math.max(LEAST_BOARD_PIXELS / side, 1 / MOST_CELLS), 1);
    this.#wanted = Math.min(Math.max(zoom, least), MOST_PIXELS * Math.min(this.ratio, 4));
    // Between 1 and 2, the middle is √2.
    const whole = (/** @type {number} */ ratio) => Math.max(Math.round(ratio + 0.09), 1);
    [this.pixels, this.cells] = [whole(this.#wanted), BigInt(whole(1 / this.#wanted))];
  }

  /** @param {Cell} cell */
  #look(cell) {
    this.at = nearest(cell, this.extent);
    if (this.at.x !== cell.x) this.inset.x = 0;
    if (this.at.y !== cell.y) this.inset.y = 0;
    this.#isUnsent = this.#serial - this.#answered >= MOST_UNANSWERED;
    if (!this.#isUnsent) this.#send({ look: { at: this.at, scale: this.scaleText } });
    this.onchange();
  }

  /** @param {Move} to */
  #send(to) {
    this.#serial += 1;
    tell({ move: { serial: this.#serial, to } });
  }
}

export const camera = new Camera();
