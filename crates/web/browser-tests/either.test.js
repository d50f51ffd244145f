// What only one kind of page does.

import assert from "node:assert/strict";
import { test } from "node:test";
import { served, standalone } from "../tools/hosts.js";
import { cellsOf, DESKTOP, eventually, User, visit } from "./user.js";

test("a served run takes view's options, is shared by tabs, keeps its memory limit, and says when it has gone", async (t) => {
  const host = await served("--pattern", "acorn", "--rule", "B38/S23", "--paused", "--max-memory", "8M");
  const first = await visit(t, host);
  await first.sees("#rate", "paused");
  await first.goTo(12);
  const second = await User.at(first.page.context(), host.address);
  await second.click("Step");
  for (const user of [second, first]) await user.seesCells(cellsOf("run --pattern acorn --rule B38/S23 -g 13"));

  await second.click("New");
  await second.submit("soup", { width: "20000", height: "20000", topology: "torus" }, "Random soup");
  await second.sees("#soup .error", /memory/);
  await host.close();
  await second.sees("#gone-title", "The server has gone");
});

test("a link to the static page holds the pattern and the rule", async (t) => {
  const user = await visit(t, await standalone(), DESKTOP, "#pattern=b2o$2o$bo!&rule=B2-a/S12:T30,20");
  await user.sees("#rule", "B2-a/S12 · 30 × 20 torus");
  await user.goTo(6);
  await user.page.click("#name");
  await user.sees("#about-text", /on simd128/);
  await user.press("Escape");
  await user.click("Save");
  await user.page.click("#save-link");
  await user.sees("#notices", /Copied the link/);

  const other = await visit(
    t,
    await standalone(),
    DESKTOP,
    new URL(await user.page.evaluate(() => navigator.clipboard.readText())).hash,
  );
  await other.goTo(40);
  await other.seesCells(cellsOf("run --pattern r-pentomino --rule B2-a/S12:T30,20 -g 40"));
  await other.page.evaluate(() => location.assign("#pattern=3o!&rule=B9"));
  await eventually(async () => assert.match(await other.text("#notices"), /at most 8 neighbours/));
});
