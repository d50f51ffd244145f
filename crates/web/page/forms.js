// The dialogs for a new board, the rule and a generation.

/** @import { Library } from "./types.js" */

import { shownGeneration } from "./board.js";
import { find } from "./dom.js";
import { choose } from "./editor.js";
import { long } from "./notices.js";
import { parseCount } from "./numbers.js";
import { onSubmit, openDialog } from "./panels.js";
import { ask, tell } from "./session.js";
import { current } from "./status.js";

/** The side that is offered for a soup on the infinite plane. */
const SOUP_SIDE = "256";

const [soupForm, ruleForm] = [find("soup-form", HTMLFormElement), find("rule-form", HTMLFormElement)];
const ruleNames = find("rule-names", HTMLSelectElement);

export function askForSoup() {
  const [grid, soup] = [current.status?.grid, current.board?.soup];
  soupForm.width.value = grid?.width ?? (soupForm.width.value || SOUP_SIDE);
  soupForm.height.value = grid?.height ?? (soupForm.height.value || SOUP_SIDE);
  soupForm.density.value = Number((100 * (soup?.density ?? 0.5)).toFixed(4));
  soupForm.seed.value = soup ? BigInt.asUintN(64, BigInt(soup.seed) + 1n) : 0;
  soupForm.topology.value = grid?.topology;
  openDialog("soup");
}

onSubmit("soup", async (form, button) => {
  const [width, height] = [parseCount(form.width.value, "The width"), parseCount(form.height.value, "The height")];
  const board = { width, height, topology: form.topology.value };
  if (width * height === 0n) throw new Error("The width and the height must be at least 1");
  if (button === "empty") {
    await ask({ empty: board });
    return choose("draw");
  }
  // Dividing would turn 0.7% into 0.006999…, which is another soup than the command line's.
  const [density, seed] = [
    Number(`${form.density.valueAsNumber.toFixed(15)}e-2`),
    parseCount(form.seed.value, "The seed"),
  ];
  await long("Making the soup", ask({ soup: { ...board, density, seed } }));
  tell("play");
});

export function askForRule() {
  ruleForm.rule.value = current.status?.rule.split(":")[0];
  ruleNames.value = ruleForm.rule.value;
  openDialog("rules");
}

/** @param {Library} library */
export function offerRules({ rules }) {
  ruleNames.append(...rules.map(({ name, rule }) => new Option(`${name} (${rule})`, rule)));
}

ruleNames.onchange = () => {
  ruleForm.rule.value = ruleNames.value || ruleForm.rule.value;
};
onSubmit("rules", (form) => long("Changing the rule", ask({ rule: form.rule.value })));

onSubmit("go", (form) => {
  const [, sign, count] = /^\s*([+-]?)(.*)$/.exec(form.generation.value) ?? [];
  const [now, typed] = [shownGeneration(), parseCount(count, "The generation")];
  const goal = sign === "+" ? now + typed : sign === "-" ? now - typed : typed;
  if (goal < 0n) throw new Error("No generation comes before 0");
  return long("Going back", ask({ goTo: parseCount(`${goal}`, "The generation") }));
});
