// Finding and making elements. Text always goes in as text.

import { withCommas } from "./numbers.js";

/** Whether the window is wider than a phone's. */
export const hasRoom = matchMedia("(width >= 640px)");

/**
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} kind
 * @returns {T}
 */
export function find(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`the page lacks #${id}`);
  return found;
}

/** @param {string} id */
export const byId = (id) => find(id, HTMLElement);

/** @param {string} action */
export const buttonOf = (action) =>
  /** @type {HTMLButtonElement} */ (document.querySelector(`[data-action=${action}]`));

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Partial<HTMLElementTagNameMap[K]>} properties
 * @param {(Node | string)[]} children
 */
export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/**
 * Leaves the element alone if it has that text, which saves a layout.
 * @param {string} id
 * @param {string} text
 */
export function setText(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

/**
 * Shows a count. One that is too long for its place gets an exponent, and is whole in its title.
 * @param {string} id
 * @param {bigint} count
 */
export function setCount(id, count) {
  const isLong = count >= (hasRoom.matches ? 10n ** 12n : 10n ** 8n);
  setText(id, isLong ? Number(count).toExponential(3).replace("+", "") : withCommas(count));
  if (isLong || byId(id).title) byId(id).title = isLong ? withCommas(count) : "";
}

/**
 * @param {string} action
 * @param {boolean} pressed
 */
export function setPressed(action, pressed) {
  const button = buttonOf(action);
  if (button.ariaPressed !== `${pressed}`) button.ariaPressed = `${pressed}`;
}

/**
 * A list of labelled values, without those that are missing.
 * @param {[string, string | null | undefined][]} rows
 */
export const facts = (rows) =>
  rows.flatMap(([label, value]) => (value ? [make("dt", {}, label), make("dd", {}, value)] : []));

/**
 * A small picture of an object.
 * @param {number[][]} cells
 */
export function thumbnail(cells) {
  const [svg, path] = ["svg", "path"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  const { left, top, width, height } = boundsOf(cells);
  const side = Math.max(width, height, 7);
  svg.setAttribute("viewBox", `${left - (side - width) / 2} ${top - (side - height) / 2} ${side} ${side}`);
  svg.setAttribute("class", "thumbnail");
  svg.ariaHidden = "true";
  path.setAttribute("d", cells.map(([x, y]) => `M${x} ${y}h.9v.9h-.9z`).join(""));
  svg.append(path);
  return svg;
}

/** @param {number[][]} cells */
export function boundsOf(cells) {
  const [xs, ys] = [0, 1].map((axis) => (cells.length > 0 ? cells.map((cell) => cell[axis]) : [0]));
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  return { left, top, width: Math.max(...xs) - left + 1, height: Math.max(...ys) - top + 1 };
}
