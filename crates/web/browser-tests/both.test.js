// What both kinds of page do, with the command line's cells as the answers.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { gzipSync } from "node:zlib";
import { served, standalone } from "../tools/hosts.js";
import { cellsOf, command, eventually, file, GLIDER, PHONE, summary, visit } from "./user.js";

const GLIDER_CELLS = ["1 0", "2 1", "0 2", "1 2", "2 2"];

for (const host of [served, standalone]) {
  describe(host.name, () => {
    test("it opens on a living soup, which plays, steps, goes back and restarts", async (t) => {
      const user = await visit(t, await host());
      await eventually(async () => assert.ok((await user.number("#generation")) > 2));
      await user.click("Max");
      await eventually(async () => assert.ok((await user.number("#generation")) > 300));
      await user.pause();
      const saved = summary(`info ${await user.save("snapshot")}`);
      assert.equal(saved.digest, summary(`run --random 512 -g ${saved.generation}`).digest);
      assert.equal(await user.number("#population"), saved.population);

      await user.click("New");
      await user.submit(
        "soup",
        { width: "70", height: "40", density: "30.7", seed: "9", topology: "klein" },
        "Random soup",
      );
      await user.sees("#rule", /70 × 40 klein/);
      const after = (generations) =>
        cellsOf(`run --random 70x40 --density 0.307 --seed 9 --topology klein -g ${generations}`);
      await user.goTo(50);
      await user.seesCells(after(50));
      await user.press("n", "n");
      await user.click("Step");
      await user.seesCells(after(53));
      await user.click("Step back");
      await user.seesCells(after(52));
      await user.click("Restart");
      await user.seesCells(after(0));
    });

    test("it pans, zooms, fits and follows, also far from the origin", async (t) => {
      const user = await visit(t, await host());
      await user.open("glider", "glider");
      await user.seesCells(GLIDER_CELLS);
      const target = await user.pointOf(9, 5);
      await user.drag([0, 0], [9, 5]);
      assert.deepEqual(await user.pointOf(0, 0), target);
      await user.page.mouse.wheel(0, 400);
      await user.sees("#place", /^x 0 · y 0 · 8 px/);
      await user.press("ArrowLeft", "+");
      await user.sees("#place", /16 px/);
      assert.ok((await user.pointOf(0, 0))[0] > target[0]);

      await user.goTo(10n ** 18n);
      await user.seesCells([]);
      await user.click("Fit");
      await user.seesCells(cellsOf("run --pattern glider -g 1e18"));
      await user.click("Follow");
      await user.goTo(10n ** 18n + 4000n);
      await user.seesCells(cellsOf(`run --pattern glider -g ${10n ** 18n + 4000n}`));
    });

    test("it draws, erases, turns, copies and pastes, and takes each back", async (t) => {
      const [user, states] = [await visit(t, await host()), []];
      const sees = (cells) => states.push(cells) && user.seesCells(cells);
      await user.open("glider", "glider");
      await sees(GLIDER_CELLS);
      await user.click("Draw");
      await user.drag([-6, -4], [-3, -4]);
      await sees([...GLIDER_CELLS, "-6 -4", "-5 -4", "-4 -4", "-3 -4"]);
      await user.click("Erase");
      await user.drag([-9, -4], [-4, -4]);
      await sees([...GLIDER_CELLS, "-3 -4"]);
      await user.click("Select");
      await user.drag([0, 0], [2, 2]);
      await user.click("Mirror");
      await sees(["1 0", "0 1", "0 2", "1 2", "2 2", "-3 -4"]);
      await user.click("Turn");
      const turned = ["2 1", "1 0", "0 0", "0 1", "0 2"];
      await sees([...turned, "-3 -4"]);
      const move = () => user.page.click("[data-action=lift]").then(() => user.page.locator("#held").waitFor());
      await move();
      await user.press("Escape");
      await user.seesCells(states.at(-1));
      await move();
      await user.press("ArrowDown", "Enter");
      await sees(["2 2", "1 1", "0 1", "0 2", "0 3", "-3 -4"]);
      await user.drag([0, 1], [2, 3]);
      await user.press("Control+x");
      await sees(["-3 -4"]);
      const copied = await user.page.evaluate(() => navigator.clipboard.readText());
      assert.match(copied, /^x = 3, y = 3, rule = B3\/S23\n2o\$obo\$o!$/m);

      await user.press("Control+v");
      await user.sees("#held-size", "3 × 3");
      await user.page.mouse.click(...(await user.pointOf(11, 1)));
      await sees([...turned.map((cell) => cell.replace(/^\d/, "1$&")), "-3 -4"]);
      for (const earlier of states.slice(0, -1).reverse())
        await user.press("Control+z").then(() => user.seesCells(earlier));
      for (const later of states.slice(1)) await user.click("Redo").then(() => user.seesCells(later));
    });

    test("files open when chosen, dropped or pasted, and save in every format", async (t) => {
      const user = await visit(t, await host());
      await user.pause();
      command("run --random 50x30 --rule B36/S23 -g 7 -o start.blife -o start.npy -o start.mc");
      const packed = file("start.rle.gz", gzipSync(command("convert start.blife - --format rle").stdout));
      for (const name of ["start.blife", "start.npy", "start.mc", "start.rle.gz"]) {
        await user.click("Open");
        await user.page.setInputFiles("#open [name=file]", packed.replace("start.rle.gz", name));
        await user.submit("open", {}, "Open");
        await user.sees("#name", name);
        await user.seesCells(cellsOf(`run ${name} -g 0`));
      }
      await user.goTo(20);
      for (const kind of ["rle", "mc", "snapshot"]) {
        assert.deepEqual(cellsOf(`run ${await user.save(kind)} -g 5`), cellsOf("run start.blife --to-generation 25"));
      }
      assert.equal(await user.save("png"), "start-20.png");

      const drop = (name, text) =>
        user.page.evaluate(
          ([name, text]) => {
            const dataTransfer = new DataTransfer();
            dataTransfer.items.add(new File([text], name));
            document.dispatchEvent(new DragEvent("drop", { dataTransfer }));
          },
          [name, text],
        );
      file("broken.rle", "x = 3, y = 1\n3o$?!");
      await drop("broken.rle", "x = 3, y = 1\n3o$?!");
      await user.sees("#open .error", command("info broken.rle").stderr.replace("error: ", "").trim());
      await drop("marked.rle", `#N <b>bold</b>\n#C <img src=x>\n${GLIDER}`);
      await user.sees("#name", "<b>bold</b>");
      await user.page.click("#name");
      await user.sees("#about-text p", "<img src=x>");
      await user.press("Escape");

      await user.page.evaluate(() => navigator.clipboard.writeText("x = 3, y = 1, rule = B2/S\r\n3o!"));
      await user.press("Control+v");
      await user.sees("#rule", /^B2\/S /);
      await user.click("Undo");
      await user.sees("#name", "<b>bold</b>");
    });

    test("patterns and rules can be chosen, and objects named and counted", async (t) => {
      const user = await visit(t, await host());
      await user.click("Patterns");
      await user.page.fill("#library-search", "r-pent");
      await user.page.locator(".card:visible").click();
      await user.sees("#name", "r-pentomino");
      await user.click("Objects");
      await user.click("Count when stable");
      await user.sees("#objects-result", /Stable from\s+1,103/);
      const rows = await user.page.locator(".object").allInnerTexts();
      const counts = summary("census --pattern r-pentomino").objects.map((it) => [it.name, it.apgcode, `${it.count}`]);
      assert.deepEqual(
        rows.map((row) => row.split("\n")),
        counts,
      );
      await user.page.locator(".object", { hasText: "glider" }).click();
      await user.press("i");
      await user.sees("#objects-result", /spaceship\s+Name\s+glider/);

      await user.open("r-pentomino", "r-pentomino");
      await user.page.click("#rule");
      await user.submit("rules", { rule: "B3/S29" }, "Use this rule");
      await user.sees("#rules .error", /at most 8 neighbours/);
      await user.page.selectOption("#rule-names", "B36/S23");
      await user.click("Use this rule");
      await user.goTo(5);
      await user.seesCells(cellsOf("run --pattern r-pentomino --rule HighLife -g 5"));
      await user.page.click("#rule");
      await user.submit("rules", { rule: "B2-a/S12" }, "Use this rule");
      await user.click("Restart");
      await user.goTo(9);
      await user.seesCells(cellsOf("run --pattern r-pentomino --rule B2-a/S12 -g 9"));
    });

    test("long work shows progress, and can be stopped", async (t) => {
      const user = await visit(t, await host());
      await user.page.click("#rule");
      await user.submit("rules", { rule: "B34/S34" }, "Use this rule");
      await user.press("g");
      await user.submit("go", { generation: "1e15" }, "Go");
      await user.sees("#busy-text", /^Going to 1,000,000,000,000,000… 0%/);
      await user.click("Stop");
      await user.sees("#rate", "paused");
      await user.click("Objects");
      await user.click("Count when stable");
      await user.sees("#busy-text", /^Running until stable… generation/);
      await user.press("Escape");
      await user.page.locator("#busy").waitFor({ state: "hidden" });
      await user.click("Restart");
      await user.sees("#generation", "0");
    });

    test("the keyboard alone draws, and a reload loses neither that nor the theme", async (t) => {
      const user = await visit(t, await host());
      await user.press("x");
      await user.submit("soup", { topology: "infinite" }, "Empty board");
      await user.sees("#population", "0");
      await user.press("Enter", "ArrowRight", "Enter", "ArrowRight", "Enter", "v", "n");
      await user.seesCells(["1 -1", "1 0", "1 1"]);
      await user.press("Control+z", "Control+y");
      await user.click("Appearance");
      await user.submit("view", { theme: "light" });
      // The static page asks before a reload that would lose something.
      const wouldAsk = () => !dispatchEvent(new Event("beforeunload", { cancelable: true }));
      await eventually(async () => assert.equal(await user.page.evaluate(wouldAsk), false));
      await user.page.reload();
      await user.seesCells(["1 -1", "1 0", "1 1"]);
      await user.click("Restart");
      await user.seesCells(["0 0", "1 0", "2 0"]);
      assert.equal(await user.page.getAttribute("html", "data-theme"), "light");

      const unlabelled = (all) =>
        all.filter((it) => !(it.ariaLabel || it.labels.length || it.textContent)).map((it) => it.outerHTML);
      assert.deepEqual(await user.page.locator("button, input, select, textarea").evaluateAll(unlabelled), []);
    });

    test("on a phone it is sharp, all its controls fit, and fingers pan, pinch and draw", async (t) => {
      const user = await visit(t, await host(), PHONE);
      await user.open("glider", "glider");
      await user.sees("#place", /48 px/);
      assert.equal(await user.page.getAttribute("#board", "width"), "1080");
      for (const control of await user.page.locator("button:visible, input:visible").all()) {
        const { x, y, width, height } = await control.boundingBox();
        assert.ok(x >= 0 && y >= 0 && x + width <= 360 && y + height <= 640, await control.getAttribute("title"));
      }
      await user.click("Draw");
      const screen = await user.page.context().newCDPSession(user.page);
      const touch = (type, ...points) =>
        screen.send("Input.dispatchTouchEvent", { type, touchPoints: points.map(([x, y], id) => ({ x, y, id })) });
      await touch("touchStart", [100, 300], [260, 300]);
      await touch("touchMove", [140, 260], [220, 260]);
      await touch("touchEnd");
      await user.sees("#place", /24 px/);
      await user.page.touchscreen.tap(...(await user.pointOf(-4, 1)));
      await user.seesCells([...GLIDER_CELLS, "-4 1"]);
    });
  });
}
