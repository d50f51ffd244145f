// Keeps the static page's board in the browser, as it is and as it began. Each tab has its own.

/** @import { Bytes, Command } from "./types.js" */
/** @typedef {{ tab: string, time: number, name: string, playing: boolean, first: Bytes, present: Bytes }} Kept */

import { messageOf, notify } from "./notices.js";
import { ask, observe, on, Stopped, tell } from "./session.js";

const MOST_KEPT = 8;

/** The least time from a change to its save. A save takes at most one part in `RUN_PARTS` of a run's time. */
const [EDIT_MS, PLAY_MS, RUN_PARTS] = [150, 3000, 30];

const EDITS = ["beginStroke", "drawTo", "clear", "turn", "rule", "place", "open", "soup", "empty", "undo", "redo"];

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
const result = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

function openDatabase() {
  const request = indexedDB.open(`bitlife ${new URL(".", location.href).pathname}`, 1);
  request.onupgradeneeded = () =>
    request.result.createObjectStore("boards", { keyPath: "tab" }).createIndex("time", "time");
  return result(request);
}

/** @param {IDBDatabase} database */
const boards = (database) => database.transaction("boards", "readwrite").objectStore("boards");

/**
 * Opens this tab's board, or else the latest of another. Returns whether there was one.
 * @param {IDBDatabase} database
 * @param {string | null} tab
 */
async function restore(database, tab) {
  const tabs = await result(boards(database).index("time").getAllKeys());
  const key = tabs.find((it) => it === tab) ?? tabs.at(-1);
  /** @type {Kept | undefined} */
  const kept = key && (await result(boards(database).get(key)));
  if (!kept) return false;
  await ask({ open: { name: kept.name } }, kept.first.length > 0 ? kept.first : kept.present);
  await ask("resume", kept.present);
  tell(kept.playing ? "play" : "pause");
  return true;
}

/**
 * @param {IDBDatabase} database
 * @param {Kept} kept
 */
async function put(database, kept) {
  const store = boards(database);
  await result(store.put(kept));
  for (const old of (await result(store.index("time").getAllKeys())).slice(0, -MOST_KEPT)) store.delete(old);
  await new Promise((resolve, reject) => {
    store.transaction.oncomplete = resolve;
    store.transaction.onabort = () => reject(store.transaction.error);
  });
}

/** @param {unknown} error */
const warn = (error) =>
  notify(`This board cannot be kept for a reload, so save it yourself: ${messageOf(error)}`, { isError: true });

/** @param {Command} command */
const isEdit = (command) => EDITS.includes(typeof command === "string" ? command : Object.keys(command)[0]);

/**
 * Restores the last board, and then calls `openLink`, so that undo leads back from a link to that board.
 * From the user's first edit on, it keeps the board.
 * @param {() => Promise<boolean>} openLink returns whether there was a link
 */
export async function keepBoard(openLink) {
  const database = await openDatabase().catch(warn);
  const isRestored = database && (await restore(database, sessionStorage.getItem("tab")).catch(warn));
  let isWanted = !(await openLink()) && isRestored;
  let [edits, keptEdits, revision, keptRevision, cost, timer, isSaving] = [0, 0, 0, -1, 0, 0, false];
  let [name, playing] = ["", false];
  const tab = sessionStorage.getItem("tab") ?? `${Date.now()} ${Math.random()}`;

  const schedule = () => {
    if (timer || isSaving || !isWanted || (edits === keptEdits && revision === keptRevision)) return;
    timer = setTimeout(
      save,
      edits > keptEdits || !playing ? Math.max(EDIT_MS, cost) : Math.max(PLAY_MS, RUN_PARTS * cost),
    );
  };
  const save = async () => {
    if (!database) return;
    const [began, savedEdits, savedRevision] = [performance.now(), edits, revision];
    [timer, isSaving] = [0, true];
    try {
      const [first, present] = await Promise.all([ask({ keep: "first" }), ask({ keep: "present" })]);
      await put(database, { tab, time: Date.now(), name, playing, first: first.payload, present: present.payload });
      sessionStorage.setItem("tab", tab);
      [keptEdits, keptRevision, cost] = [savedEdits, savedRevision, performance.now() - began];
    } catch (error) {
      // Only another edit is worth another try.
      isWanted = error instanceof Stopped || edits > savedEdits;
      if (!isWanted) warn(error);
    }
    isSaving = false;
    schedule();
  };
  const hurry = () => {
    clearTimeout(timer);
    timer = 0;
    schedule();
  };

  observe((command) => {
    if (!isEdit(command)) return;
    // The link no longer says what is on the board.
    if (location.hash) history.replaceState(null, "", location.pathname + location.search);
    [edits, isWanted] = [edits + 1, true];
    hurry();
  });
  on("board", (board) => {
    name = board.name;
  });
  on("status", (status) => {
    const hasPaused = playing && !status.playing;
    ({ revision, playing } = status);
    if (!hasPaused) return schedule();
    keptRevision = -1;
    hurry();
  });
  addEventListener("beforeunload", (event) => {
    if (edits > keptEdits) event.preventDefault();
  });
}
