// Connects the page to its session: the server's, or on the static site a Worker's.

/** @import { Library } from "./types.js" */

import "./keys.js";
import "./pointer.js";
import { canvas, showBoard } from "./board.js";
import { copyText } from "./clipboard.js";
import { byId, find, setText } from "./dom.js";
import { offerFormats, save } from "./files.js";
import { offerRules } from "./forms.js";
import { offerPatterns } from "./library.js";
import { makeLink, openLink } from "./link.js";
import { attempt, long } from "./notices.js";
import { onSubmit, openDialog } from "./panels.js";
import { ask, begin } from "./session.js";
import { connect as toServer } from "./socket.js";
import { connect as toWorker } from "./standalone.js";
import { current } from "./status.js";
import { keepBoard } from "./store.js";

const isStandalone = find("host", HTMLMetaElement).content === "worker";

onSubmit("save", (_, kind) => {
  attempt(() => (kind === "link" ? copyText(makeLink(current.status?.rule ?? ""), "Copied the link.") : save(kind)));
});

await begin(isStandalone ? toWorker : toServer, (title, text) => {
  setText("gone-title", title);
  setText("gone-text", text);
  openDialog("gone");
});
const library = /** @type {Library} */ ((await long("Waiting for the run", ask("library"))).value);
if (isStandalone) {
  byId("save-link").hidden = false;
  await keepBoard(openLink);
  addEventListener("hashchange", openLink);
}
for (const use of [showBoard, offerPatterns, offerRules, offerFormats]) use(library);
canvas.focus({ focusVisible: false });
