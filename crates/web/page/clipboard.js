// Copying and pasting, as RLE.

import { marks } from "./board.js";
import { find } from "./dom.js";
import { clear, currentTool, hold, selected } from "./editor.js";
import { openBytes, openFile } from "./files.js";
import { attempt, long, notify } from "./notices.js";
import { closeDialogs, openDialog } from "./panels.js";
import { ask, next, tell } from "./session.js";

/** The last text that this page has copied. */
let own = "";

/**
 * Puts text on the clipboard. Where the browser forbids that, it shows the text instead.
 * @param {Promise<string>} text
 * @param {string} done what to say then
 */
export async function copyText(text, done) {
  try {
    // Safari allows a write only during the click, so it gets the promise.
    const blob = text.then((it) => new Blob([it], { type: "text/plain" }));
    blob.catch(() => {});
    await navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })]);
    notify(done);
  } catch {
    const field = find("text-content", HTMLTextAreaElement);
    field.value = await text;
    openDialog("text");
    field.select();
  }
}

/** Copies the selection, or else the whole board. */
export async function copy() {
  const text = long("Copying", ask({ copy: marks.selection })).then(({ payload }) => new TextDecoder().decode(payload));
  await copyText(text, `Copied the ${marks.selection ? "selection" : "whole board"} as RLE.`);
  own = await text;
}

export async function cut() {
  const area = selected();
  tell("pause");
  await copy();
  await clear(area);
}

/** Pastes for a button, which the browser may not allow to read the clipboard. */
export async function paste() {
  const text = (await navigator.clipboard?.readText().catch(() => "")) || own;
  if (text) await hold({}, new TextEncoder().encode(text));
  else openDialog("open");
}

/**
 * Text from elsewhere opens as a board, unless the user is editing this one.
 * @param {string} text
 */
async function pasteText(text) {
  const bytes = new TextEncoder().encode(text);
  const isOwn = text.replaceAll("\r", "") === own;
  if (isOwn || currentTool() !== "move" || marks.selection) return hold({}, bytes);
  await openBytes({}, bytes);
  const add = async () => {
    await Promise.all([next("board"), ask("undo")]);
    await hold({}, bytes);
  };
  notify("Opened what you pasted.", { offer: ["Add it to the last board instead", add] });
}

document.addEventListener("paste", (event) => {
  const [file, text] = [event.clipboardData?.files[0], event.clipboardData?.getData("text/plain")];
  const isTyping = event.target instanceof HTMLInputElement || event.target instanceof HTMLTextAreaElement;
  if (!file && (isTyping || !text)) return;
  event.preventDefault();
  closeDialogs();
  attempt(() => (file ? openFile(file) : pasteText(text ?? "")));
});
