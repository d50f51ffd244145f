// Everything that a button or a key can do, by the name in a button's `data-action`.

/** @import { AreaText } from "./types.js" */

import { canvas, marks } from "./board.js";
import { camera } from "./camera.js";
import { copy, cut, paste } from "./clipboard.js";
import { beginStroke, cancel, choose, clear, currentTool, heldSource, lift, place, select, turn } from "./editor.js";
import { openBytes } from "./files.js";
import { askForRule, askForSoup } from "./forms.js";
import { attempt, dismiss, isBusy, long } from "./notices.js";
import { rectOf } from "./numbers.js";
import { census, identify } from "./objects.js";
import { closeDialogs, openDialog, showPanel, togglePanel } from "./panels.js";
import { ask, tell } from "./session.js";
import { changeSpeed, playOrPause, showAbout, toggleMax } from "./status.js";

export const actions = {
  play: playOrPause,
  step: () => tell("step"),
  stepBack: () => tell("stepBack"),
  restart: () => long("Restarting", ask("restart")),
  faster: () => changeSpeed(1),
  slower: () => changeSpeed(-1),
  max: toggleMax,
  goTo: () => openDialog("go"),
  stop: () => tell("stop"),

  zoomIn: () => camera.zoomBy(2),
  zoomOut: () => camera.zoomBy(0.5),
  fit: () => camera.fit("cells"),
  fitBoard: () => camera.fit("board"),
  follow: () => camera.follow(!camera.following),

  move: () => choose("move"),
  draw: () => choose("draw"),
  erase: () => choose("erase"),
  select: () => choose("select"),
  async selectAll() {
    const { value } = await ask("liveArea");
    select(rectOf(/** @type {AreaText} */ (value)));
  },
  copy,
  cut,
  lift,
  paste,
  clear: () => clear(),
  turn: () => turn("rot90"),
  mirror: () => turn("flip-x"),
  flip: () => turn("flip-y"),
  undo: () => tell("undo"),
  redo: () => tell("redo"),
  /** Places the held pattern, or uses the pen on the cursor's cell. */
  apply() {
    if (marks.held) return place();
    return ["draw", "erase"].includes(currentTool()) && beginStroke(marks.cursor ?? camera.at);
  },
  openHeld() {
    const source = heldSource();
    return source && openBytes(source.options, source.bytes);
  },
  cancel,
  /** Ends the first that there is of the long work, the held pattern, the selection and the panel. */
  escape() {
    dismiss();
    if (isBusy()) tell("stop");
    else if (!cancel()) showPanel(null);
  },

  library: () => togglePanel("library"),
  objects: () => togglePanel("objects"),
  identify,
  census: () => census("now"),
  settledCensus: () => census("stable"),
  soup: askForSoup,
  rule: askForRule,
  open: () => openDialog("open"),
  save: () => openDialog("save"),
  view: () => openDialog("view"),
  help: () => openDialog("help"),
  about() {
    showAbout();
    openDialog("about");
  },
  close: () => (document.querySelector("dialog[open]") ? closeDialogs() : showPanel(null)),
};

document.addEventListener("click", (event) => {
  const button = event.target instanceof Element ? event.target.closest("button") : null;
  // After a click with a pointer, Space should play, and not press that button again.
  if (button && event.detail > 0 && document.activeElement === button && !button.closest("dialog")) {
    canvas.focus({ focusVisible: false });
  }
  if (button?.dataset.action) attempt(actions[/** @type {keyof typeof actions} */ (button.dataset.action)]);
});
