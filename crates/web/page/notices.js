// Short messages over the board, and the progress of long work.

import { byId, find, make, setText } from "./dom.js";
import { short, withCommas } from "./numbers.js";
import { on, Stopped } from "./session.js";

const NOTICE_MS = 7000;

/** Work that ends sooner than this shows no progress. */
const QUICK_MS = 300;

/**
 * Shows a message in place of the last. An error stays until it is dismissed.
 * @param {string} text
 * @param {{ isError?: boolean, offer?: [string, () => unknown] }} options
 */
export function notify(text, { isError = false, offer } = {}) {
  const notice = make("div", {
    className: `float message ${isError ? "error" : ""}`,
    role: isError ? "alert" : "status",
  });
  const button = (/** @type {string} */ label, /** @type {() => unknown} */ act) => {
    const onclick = () => {
      notice.remove();
      attempt(act);
    };
    return make("button", { type: "button", onclick }, label);
  };
  notice.append(
    make("span", {}, text),
    ...(offer ? [button(...offer)] : []),
    button("OK", () => {}),
  );
  byId("notices").replaceChildren(notice);
  if (!isError) setTimeout(() => notice.remove(), NOTICE_MS);
}

export function dismiss() {
  byId("notices").replaceChildren();
}

/**
 * Does something, and shows why if it fails. That replaces the last error.
 * @param {() => unknown} act
 */
export async function attempt(act) {
  byId("notices").querySelector(".error")?.remove();
  try {
    await act();
  } catch (error) {
    if (!(error instanceof Stopped)) notify(messageOf(error), { isError: true });
  }
}

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : `${error}`);

/** @type {Set<{ label: string, began: number, detail: string, share?: number }>} */
const tasks = new Set();

function showProgress() {
  const [task] = tasks;
  const elapsed = task ? performance.now() - task.began : 0;
  byId("busy").hidden = elapsed < QUICK_MS;
  if (!task) return;
  setText("busy-text", `${task.label}… ${task.detail || `${Math.floor(elapsed / 1000)} s`}`);
  const bar = find("busy-bar", HTMLProgressElement);
  if (task.share === undefined) bar.removeAttribute("value");
  else bar.value = task.share;
}

export const isBusy = () => tasks.size > 0;

/**
 * Shows the progress of a task, whose `detail` and `share` may be set, until its `end` is called.
 * @param {string} label
 */
export function beginTask(label) {
  const timer = setInterval(showProgress, QUICK_MS / 2);
  const task = {
    label,
    began: performance.now(),
    detail: "",
    share: /** @type {number | undefined} */ (undefined),
    end() {
      clearInterval(timer);
      tasks.delete(task);
      showProgress();
    },
  };
  tasks.add(task);
  return task;
}

/**
 * Shows progress and a button to stop, if the work takes long.
 * @template T
 * @param {string} label
 * @param {Promise<T>} work
 */
export const long = (label, work) => work.finally(beginTask(label).end);

on("failure", ({ message }) => notify(message, { isError: true }));
on("progress", ({ done, unit }) => {
  const [task] = tasks;
  if (task) task.detail = unit === "bytes" ? `${short(Number(done))}B` : `generation ${withCommas(done)}`;
});
