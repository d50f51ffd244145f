// Opening files, and saving them. Both go through the browser.

/** @import { Bytes, FileOptions, Library, Saved } from "./types.js" */

import { hasLines } from "./board.js";
import { byId, find, make } from "./dom.js";
import { hold } from "./editor.js";
import { attempt, dismiss, long, messageOf, notify } from "./notices.js";
import { parseCount } from "./numbers.js";
import { closeDialogs, onSubmit, openDialog } from "./panels.js";
import { ask, maxFileBytes, Stopped } from "./session.js";
import { settings } from "./settings.js";
import { current } from "./status.js";

const form = find("open-form", HTMLFormElement);

/** The browser needs a download's address only until the download has begun. */
const DOWNLOAD_MS = 60_000;

/** @param {{ size: number, name?: string }} file */
function checkSize({ size, name = "the text" }) {
  if (size > maxFileBytes()) {
    throw new Error(
      `${name}: it is over the limit of ${maxFileBytes() / 2 ** 20} MiB; name it to \`bitlife view --web\` instead`,
    );
  }
}

/** @param {File} file */
async function bytesOf(file) {
  checkSize(file);
  return new Uint8Array(await file.arrayBuffer());
}

/**
 * @param {FileOptions} options
 * @param {Bytes} bytes
 */
export async function openBytes(options, bytes) {
  checkSize({ size: bytes.length });
  dismiss();
  await long("Opening", ask({ open: options }, bytes));
}

/**
 * A file that fails waits in the dialog, whose options may help.
 * @param {File} file
 */
export async function openFile(file) {
  try {
    await openBytes({ name: file.name }, await bytesOf(file));
  } catch (error) {
    if (error instanceof Stopped) return;
    const chosen = new DataTransfer();
    chosen.items.add(file);
    form.reset();
    form.file.files = chosen.files;
    openDialog("open", messageOf(error));
  }
}

onSubmit("open", async (_, button) => {
  const [file, text, alive] = [form.file.files[0], form.text.value, form.alive.value.trim()];
  if (!file && !text.trim()) throw new Error("Choose a file, or type a pattern.");
  const hasSize = form.width.value || form.height.value;
  const options = {
    name: file?.name,
    format: form.format.value || undefined,
    alive: alive || undefined,
    size: hasSize
      ? [parseCount(form.width.value, "The width"), parseCount(form.height.value, "The height")]
      : undefined,
  };
  await (button === "add" ? hold : openBytes)(options, file ? await bytesOf(file) : new TextEncoder().encode(text));
  form.reset();
});
form.text.oninput = () => {
  form.file.value = "";
};

/** @param {string} format `png`, or the name of a format */
export async function save(format) {
  const extension = format === "snapshot" ? "blife" : format;
  const picture = {
    theme: settings.theme,
    lines: hasLines() ? /** @type {const} */ ("shown") : /** @type {const} */ ("hidden"),
  };
  const { value, payload } = await long("Saving", ask(format === "png" ? { savePicture: picture } : { save: format }));
  const { generation, warnings } = /** @type {Saved} */ (value);
  const stem = current.board?.name
    .replace(/(\.\w{2,5})?(\.gz)?$/, "")
    .replace(/[^\p{L}\p{N}_-]+/gu, "-")
    .slice(0, 60);
  const link = make("a", {
    href: URL.createObjectURL(new Blob([payload])),
    download: `${stem || "board"}-${generation}.${extension}`,
  });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), DOWNLOAD_MS);
  notify([`Saved ${link.download}`, ...warnings].join("; "));
}

/** @param {Library} library */
export function offerFormats({ formats }) {
  byId("open-formats").append(...formats.map((format) => new Option(format)));
}

document.addEventListener("dragover", (event) => {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  byId("stage").classList.add("dropping");
});
document.addEventListener("dragleave", () => byId("stage").classList.remove("dropping"));
document.addEventListener("drop", (event) => {
  const file = event.dataTransfer?.files[0];
  byId("stage").classList.remove("dropping");
  if (!file) return;
  event.preventDefault();
  closeDialogs();
  attempt(() => openFile(file));
});
