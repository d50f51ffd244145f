// The named patterns, with pictures.

/** @import { Library } from "./types.js" */

import { camera } from "./camera.js";
import { byId, find, make, thumbnail } from "./dom.js";
import { hold } from "./editor.js";
import { openBytes } from "./files.js";
import { attempt } from "./notices.js";
import { showPanel } from "./panels.js";
import { next, tell } from "./session.js";

/** On a narrower window the panel covers half of the board. */
const hasRoom = matchMedia("(width >= 640px)");

/** @param {Library["patterns"][number]} pattern */
function card({ name, behaviour, cells }) {
  const bytes = new TextEncoder().encode(name);
  const open = async () => {
    await Promise.all([next("board"), openBytes({}, bytes)]);
    // Following a gun's stream would leave the gun a speck.
    if (behaviour.includes("gun")) camera.follow(false);
    tell("play");
  };
  const onclick = (/** @type {() => Promise<void>} */ act) => () => {
    if (!hasRoom.matches) showPanel(null);
    attempt(act);
  };
  const label = `Add ${name} to this board`;
  return make(
    "li",
    {},
    make(
      "button",
      { className: "card", onclick: onclick(open) },
      thumbnail(cells),
      make("b", {}, name),
      make("small", {}, behaviour),
    ),
    make("button", { className: "add", ariaLabel: label, title: label, onclick: onclick(() => hold({}, bytes)) }, "+"),
  );
}

/** @param {Library} library */
export function offerPatterns({ patterns }) {
  // The session lists them from the still lifes to the liveliest.
  const ordered = patterns.toReversed();
  const [cards, search] = [ordered.map(card), find("library-search", HTMLInputElement)];
  byId("library-list").append(...cards);
  search.oninput = () => {
    const words = search.value.toLowerCase().split(/\s+/);
    ordered.forEach(({ name, behaviour }, index) => {
      cards[index].hidden = !words.every((word) => `${name} ${behaviour}`.toLowerCase().includes(word));
    });
  };
}
