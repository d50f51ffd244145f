// The named patterns, with pictures.

/** @import { Library } from "./types.js" */

import { camera } from "./camera.js";
import { byId, find, hasRoom, make, thumbnail } from "./dom.js";
import { hold } from "./editor.js";
import { openBytes } from "./files.js";
import { attempt } from "./notices.js";
import { showPanel } from "./panels.js";
import { next, tell } from "./session.js";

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
    // On a phone the panel covers half of the board.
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
    // A number must match whole, and a word by any part.
    const words = search.value
      .toLowerCase()
      .split(/\s+/)
      .map((word) => (/^\d+$/.test(word) ? ` ${word} ` : word));
    ordered.forEach(({ name, behaviour }, index) => {
      const text = ` ${name} ${behaviour.replaceAll(",", "")} `.toLowerCase();
      cards[index].hidden = !words.every((word) => text.includes(word));
    });
    byId("library-none").hidden = cards.some((card) => !card.hidden);
  };
}
