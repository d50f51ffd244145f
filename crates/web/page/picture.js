// Turns the session's rows of blocks into pixels, one for each block. `src/protocol/picture.rs` has the format.

/** @import { Blocks, Bytes, Rect } from "./types.js" */

import { rectOf } from "./numbers.js";

/** A live cell's age. It falls by one in each picture after the cell has died. */
const ALIVE = 12;

/** The shade whose colour a trail has, and how strong it starts. */
const [TRAIL_SHADE, TRAIL_OPACITY] = [52, 0.42];

/** @param {number[]} color red, green, blue, and any opacity from 0 to 255 */
const packed = ([red, green, blue, alpha = 255]) => new Uint32Array(Uint8Array.of(red, green, blue, alpha).buffer)[0];

/**
 * The pixels for shades, and for the ages of cells.
 * @param {number[][]} colors of the 256 shades
 */
export function paletteOf(colors) {
  const faded = (/** @type {number} */ share) =>
    colors[0].map((part, i) => part + (colors[TRAIL_SHADE][i] - part) * share);
  const age = (/** @type {number} */ age) =>
    age === ALIVE ? colors[255] : faded(TRAIL_OPACITY * (age / ALIVE) ** 1.5);
  return {
    shades: Uint32Array.from(colors, packed),
    ages: Uint32Array.from({ length: ALIVE + 1 }, (_, i) => packed(age(i))),
  };
}

/**
 * A palette in which all life has one colour, and the rest is clear.
 * @param {number[]} color
 */
export const tint = (color) => paletteOf([[0, 0, 0, 0], ...Array(255).fill([...color, 255])]);

export class Picture {
  canvas = document.createElement("canvas");
  /** @type {Rect} */
  area = { x: 0n, y: 0n, width: 0n, height: 0n };
  side = 1n;
  columns = 0;
  rows = 0;
  /** A shade or an age for each block. */
  #levels = new Uint8Array();
  /** @type {ImageData | undefined} */
  #image;

  /**
   * @param {Blocks} blocks
   * @param {Bytes} payload
   * @param {"fade" | "keep" | "drop"} trails what becomes of the earlier picture's cells
   */
  read(blocks, payload, trails) {
    const [area, side] = [rectOf(blocks.area), BigInt(blocks.side)];
    const [columns, rows] = [area.width, area.height].map((cells) => Number((cells + side - 1n) / side));
    const hasTrails = trails !== "drop" && side === 1n && this.side === 1n;
    const isSame = area.x === this.area.x && area.y === this.area.y && columns === this.columns && rows === this.rows;
    if (!isSame) this.#levels = hasTrails ? this.#moved(area, columns, rows) : new Uint8Array(columns * rows);
    if (hasTrails) age(this.#levels, trails === "fade");
    else this.#levels.fill(0);
    Object.assign(this, { area, side, columns, rows });

    const view = new DataView(payload.buffer, payload.byteOffset);
    for (let [at, row] = [0, 0]; at < payload.length; row += columns) {
      const [skipped, length] = [view.getUint16(at, true), view.getUint16(at + 2, true)];
      const bytes = payload.subarray(at + 4, at + 4 + length);
      if (side > 1n) this.#levels.set(bytes, row + skipped);
      else markAlive(this.#levels, row + 8 * skipped, bytes);
      at += 4 + length;
    }
  }

  /**
   * The levels of another area, as far as this picture has them.
   * @param {Rect} area
   * @param {number} columns
   * @param {number} rows
   */
  #moved(area, columns, rows) {
    const levels = new Uint8Array(columns * rows);
    const [left, top] = [Number(this.area.x - area.x), Number(this.area.y - area.y)];
    const [first, end] = [Math.max(left, 0), Math.min(left + this.columns, columns)];
    for (let y = Math.max(top, 0); first < end && y < Math.min(top + this.rows, rows); y++) {
      const start = (y - top) * this.columns - left;
      levels.set(this.#levels.subarray(start + first, start + end), y * columns + first);
    }
    return levels;
  }

  /** @param {ReturnType<typeof paletteOf>} palette */
  paint(palette) {
    if (this.#levels.length === 0) return;
    if (this.#image?.width !== this.columns || this.#image.height !== this.rows) {
      this.#image = new ImageData(this.columns, this.rows);
      Object.assign(this.canvas, { width: this.columns, height: this.rows });
    }
    lookUp(new Uint32Array(this.#image.data.buffer), this.#levels, this.side > 1n ? palette.shades : palette.ages);
    this.canvas.getContext("2d")?.putImageData(this.#image, 0, 0);
  }
}

const FADED = Uint8Array.from({ length: ALIVE + 1 }, (_, age) => Math.max(age - 1, 0));
const KEPT = Uint8Array.from({ length: ALIVE + 1 }, (_, age) => age % ALIVE);

/**
 * @param {Uint8Array} ages
 * @param {boolean} fades or else only the live cells go, as for an edit
 */
function age(ages, fades) {
  const next = fades ? FADED : KEPT;
  for (let i = 0; i < ages.length; i++) ages[i] = next[ages[i]];
}

/**
 * @param {Uint8Array} ages
 * @param {number} first
 * @param {Uint8Array} bits
 */
function markAlive(ages, first, bits) {
  for (let i = 0; i < bits.length; i++) {
    for (let byte = bits[i]; byte !== 0; byte &= byte - 1) ages[first + 8 * i + 31 - Math.clz32(byte & -byte)] = ALIVE;
  }
}

/**
 * @param {Uint32Array} pixels
 * @param {Uint8Array} levels
 * @param {Uint32Array} colors
 */
function lookUp(pixels, levels, colors) {
  for (let i = 0; i < levels.length; i++) pixels[i] = colors[levels[i]];
}
