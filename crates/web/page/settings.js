// How the board looks. The browser remembers the choice.

/** @import { Theme } from "./types.js" */

import { find } from "./dom.js";

const prefersDark = matchMedia("(prefers-color-scheme: dark)");
const form = find("view-form", HTMLFormElement);

/** @type {(() => void)[]} */
const listeners = [];

export const settings = { theme: /** @type {Theme} */ ("dark"), lines: true, trails: true };

/** @param {() => void} listener */
export function onSettings(listener) {
  listeners.push(listener);
}

function apply() {
  const choice = form.theme.value;
  settings.theme = choice === "system" ? (prefersDark.matches ? "dark" : "light") : choice;
  [settings.lines, settings.trails] = [form.lines.checked, form.trails.checked];
  document.documentElement.dataset.theme = settings.theme;
  for (const listener of listeners) listener();
}

/**
 * A browser may forbid storage, and then forgets the choice.
 * @template T
 * @param {(storage: Storage) => T} use
 */
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}

const saved = withStorage((storage) => JSON.parse(storage.getItem("bitlife view") ?? "null"));
form.theme.value = ["dark", "light"].includes(saved?.theme) ? saved.theme : "system";
form.lines.checked = saved?.lines ?? settings.lines;
form.trails.checked = saved?.trails ?? settings.trails;
form.onchange = () => {
  apply();
  withStorage((storage) => storage.setItem("bitlife view", JSON.stringify({ ...settings, theme: form.theme.value })));
};
prefersDark.onchange = apply;
apply();
