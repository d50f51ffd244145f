// Numbers and rectangles, between people, the page and the session.

/** @import { AreaText, Cell, PointText, Rect } from "./types.js" */

const COMMAS = new Intl.NumberFormat("en");
const THREE_DIGITS = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });
const PREFIXES = ["", "k", "M", "G", "T", "P", "E"];
const LARGEST = 2n ** 64n - 1n;

/** @param {number | bigint | string} count */
export const withCommas = (count) => COMMAS.format(BigInt(count));

/**
 * Such as `1.05M`.
 * @param {number} value
 */
export function short(value) {
  const power = Math.min(Math.max(Math.floor(Math.log10(value * 1.0005) / 3), 0), PREFIXES.length - 1);
  return THREE_DIGITS.format(value / 1000 ** power) + PREFIXES[power];
}

/** @param {{ width: number | bigint, height: number | bigint }} size */
export const sizeText = ({ width, height }) => `${withCommas(width)} × ${withCommas(height)}`;

/**
 * Reads `1000`, `1,000`, `1e3` or `2^10`.
 * @param {string} text
 * @param {string} what
 */
export function parseCount(text, what) {
  const plain = text.trim().replace(/^\d{1,3}([ ,_]\d{3})+$/, (digits) => digits.replace(/\D/g, ""));
  const [, whole, fraction = "", exponent = "0"] = /^(\d{1,30})(?:\.(\d{1,30})(?=e))?(?:e(\d\d?))?$/i.exec(plain) ?? [];
  const [, base, power] = /^(\d{1,30})\^(\d\d?)$/.exec(plain) ?? [];
  const zeros = Number(exponent) - fraction.length;
  const count = base
    ? BigInt(base) ** BigInt(power)
    : whole && zeros >= 0
      ? BigInt(whole + fraction + "0".repeat(zeros))
      : null;
  if (count === null) throw new Error(`${what} must be a whole number, such as 1000 or 1e6`);
  if (count > LARGEST) throw new Error(`${what} can be at most ${withCommas(LARGEST)}`);
  return count;
}

/**
 * @param {PointText} point
 * @returns {Cell}
 */
export const cellOf = ({ x, y }) => ({ x: BigInt(x), y: BigInt(y) });

/**
 * @param {AreaText} area
 * @returns {Rect}
 */
export const rectOf = (area) => ({ ...cellOf(area), width: BigInt(area.width), height: BigInt(area.height) });

/**
 * @param {bigint} value
 * @param {bigint} least
 * @param {bigint} most
 */
const clamp = (value, least, most) => (value < least ? least : value > most ? most : value);

/**
 * The nearest cell of a rectangle.
 * @param {Cell} cell
 * @param {Rect} rect
 * @returns {Cell}
 */
export const nearest = (cell, { x, y, width, height }) => ({
  x: clamp(cell.x, x, x + width - 1n),
  y: clamp(cell.y, y, y + height - 1n),
});

/**
 * The rectangle with these two corners.
 * @param {Cell} a
 * @param {Cell} b
 * @returns {Rect}
 */
export function spanning(a, b) {
  const [x, y] = [a.x < b.x ? a.x : b.x, a.y < b.y ? a.y : b.y];
  return { x, y, width: a.x + b.x - 2n * x + 1n, height: a.y + b.y - 2n * y + 1n };
}
