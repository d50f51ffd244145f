// Opening and closing the dialogs and the side panels, and submitting their forms.

import { byId, find } from "./dom.js";
import { messageOf } from "./notices.js";
import { Stopped } from "./session.js";

/** @param {string} id */
export function openDialog(id, error = "") {
  closeDialogs();
  const dialog = find(id, HTMLDialogElement);
  dialog.querySelector(".error")?.replaceChildren(...(error ? [error] : []));
  dialog.showModal();
  if (document.activeElement instanceof HTMLInputElement) document.activeElement.select();
}

export function closeDialogs() {
  for (const dialog of document.querySelectorAll("dialog")) if (dialog.id !== "gone") dialog.close();
}

/** @param {string | null} id the one to show, if any */
export function showPanel(id) {
  for (const panel of document.querySelectorAll("aside")) panel.hidden = panel.id !== id;
  byId(id ? `${id}-title` : "board").focus();
}

/** @param {string} id */
export const togglePanel = (id) => showPanel(byId(id).hidden ? id : null);

/**
 * The dialog closes during the work, which can then be stopped. A failure brings it back with the cause.
 * @param {string} id of a dialog with a form
 * @param {(form: HTMLFormElement, button: string) => unknown} submit
 */
export function onSubmit(id, submit) {
  const dialog = find(id, HTMLDialogElement);
  dialog.onsubmit = async (event) => {
    event.preventDefault();
    dialog.close();
    byId("board").focus();
    try {
      const button = event.submitter instanceof HTMLButtonElement ? event.submitter.value : "";
      await submit(/** @type {HTMLFormElement} */ (event.target), button);
    } catch (error) {
      if (!(error instanceof Stopped)) openDialog(id, messageOf(error));
    }
  };
}

// A press on the backdrop is one on the dialog, outside its box.
for (const dialog of document.querySelectorAll("dialog")) {
  dialog.onmousedown = ({ target, clientX: x, clientY: y }) => {
    const box = dialog.getBoundingClientRect();
    if (target === dialog && (x < box.left || x > box.right || y < box.top || y > box.bottom)) closeDialogs();
  };
}
