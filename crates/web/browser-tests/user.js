// What a user does to the page, and what they see on it.

import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { bitlife, launch } from "../tools/hosts.js";

/** Only a hang takes this long. */
const DEADLINE_MS = 90_000;

export const DESKTOP = { viewport: { width: 1000, height: 640 } };
export const PHONE = { viewport: { width: 360, height: 640 }, deviceScaleFactor: 3, hasTouch: true, isMobile: true };
export const GLIDER = "x = 3, y = 3\nbo$2bo$3o!\n";

const [browser, folder] = [await launch(), mkdtempSync(join(tmpdir(), "bitlife-"))];
after(() => browser.close().then(() => rmSync(folder, { recursive: true })));

export function file(name, content) {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

/** Runs the command line among the test's files. */
export const command = (line) => bitlife(line.split(" "), folder);

export function summary(line) {
  const { stdout, stderr, status } = command(`${line} --json`);
  assert.equal(status, 0, stderr);
  return JSON.parse(stdout);
}

/** The live cells after a command, as sorted "x y". */
export function cellsOf(line) {
  const { stdout, stderr, status } = command(`${line} -o - --format life106`);
  assert.equal(status, 0, stderr);
  return stdout
    .split("\n")
    .filter((line) => /^-?\d/.test(line))
    .sort();
}

/** Repeats a check until it passes. */
export async function eventually(check) {
  for (const end = Date.now() + DEADLINE_MS; ; await sleep(25)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > end) throw error;
    }
  }
}

/** Opens a host's page. The test fails if the page throws, logs an error or asks another host for anything. */
export async function visit(test, host, screen = DESKTOP, suffix = "") {
  const permissions = ["clipboard-read", "clipboard-write"];
  const [context, faults] = [await browser.newContext({ colorScheme: "dark", permissions, ...screen }), []];
  context.setDefaultTimeout(DEADLINE_MS);
  context.on("weberror", (error) => faults.push(`${error.error()}`));
  context.on(
    "console",
    (it) => it.type() === "error" && !/WebSocket|ERR_FILE/.test(it.text()) && faults.push(it.text()),
  );
  context.on(
    "request",
    (it) => it.url().startsWith(host.address) || it.url().startsWith("blob:") || faults.push(it.url()),
  );
  test.after(async () => {
    await Promise.all([context.close(), host.close()]);
    assert.deepEqual(faults, []);
  });
  return User.at(context, host.address + suffix);
}

export class User {
  static async at(context, address) {
    const user = Object.assign(new User(), { page: await context.newPage() });
    await user.page.goto(address);
    await user.sees("#rule", /\//);
    return user;
  }

  click = (name) => this.page.getByRole("button", { name, exact: true }).first().click();
  text = (selector) => this.page.locator(selector).first().innerText();
  number = async (selector) => Number((await this.text(selector)).replaceAll(",", ""));

  async press(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  sees(selector, expected) {
    const check = expected instanceof RegExp ? assert.match : assert.equal;
    return eventually(async () => check(await this.text(selector), expected));
  }

  async submit(dialog, fields, button) {
    for (const [name, value] of Object.entries(fields)) {
      const field = this.page.locator(`#${dialog} [name=${name}]`);
      await (["topology", "format", "theme"].includes(name) ? field.selectOption(value) : field.fill(value));
    }
    if (button) await this.page.locator(`#${dialog}`).getByRole("button", { name: button, exact: true }).click();
  }

  async pause() {
    if (await this.page.getByRole("button", { name: "Pause" }).count()) await this.click("Pause");
    await this.sees("#rate", "paused");
  }

  async goTo(generation) {
    await this.page.click("[data-action=goTo]");
    await this.submit("go", { generation: `${generation}` }, "Go");
    const shown = () => this.page.locator("#generation").evaluate((it) => it.title || it.textContent);
    await eventually(async () => assert.equal(await shown(), BigInt(generation).toLocaleString("en")));
    await this.sees("#rate", "paused");
  }

  /** Opens a pattern, paused at its first generation. */
  async open(text, name = "pasted text") {
    await this.pause();
    await this.click("Open");
    await this.submit("open", { text }, "Open");
    await this.sees("#name", name);
  }

  /** Returns the name of the file. */
  async save(kind) {
    await this.click("Save");
    const [download] = await Promise.all([
      this.page.waitForEvent("download"),
      this.page.click(`#save [value=${kind}]`),
    ]);
    await download.saveAs(join(folder, download.suggestedFilename()));
    return download.suggestedFilename();
  }

  /** The place of a cell's middle on the screen. */
  pointOf(x, y) {
    return this.page.evaluate(
      async ([x, y]) => {
        const [{ camera }, box] = [
          await import("./camera.js"),
          document.getElementById("board").getBoundingClientRect(),
        ];
        const corner = camera.pixelOf({ x: BigInt(x), y: BigInt(y) });
        return [
          box.x + (corner.x + camera.pixels / 2) / camera.ratio,
          box.y + (corner.y + camera.pixels / 2) / camera.ratio,
        ];
      },
      [x, y],
    );
  }

  async drag(from, to) {
    const [start, end] = [await this.pointOf(...from), await this.pointOf(...to)];
    await this.page.mouse.move(...start);
    await this.page.mouse.down();
    await this.page.mouse.move(...end, { steps: 3 });
    await this.page.mouse.up();
  }

  /** Waits until the canvas's pixels show these cells, and no other. */
  seesCells(expected) {
    const shown = async () => {
      const { camera } = await import("./camera.js");
      const { data, width, height } = document
        .getElementById("board")
        .getContext("2d")
        .getImageData(0, 0, camera.width, camera.height);
      const [cells, isDark] = [new Set(), document.documentElement.dataset.theme === "dark"];
      const first = camera.pixelOf(camera.cellAt({ x: 0, y: 0 }));
      const start = (corner) => (corner + (camera.pixels >> 1) + camera.pixels) % camera.pixels;
      for (let y = start(first.y); y < height; y += camera.pixels) {
        for (let x = start(first.x); x < width; x += camera.pixels) {
          const [green, cell] = [data[4 * (y * width + x) + 1], camera.cellAt({ x, y })];
          if (isDark ? green > 200 : green < 70) cells.add(`${cell.x} ${cell.y}`);
        }
      }
      return [...cells].sort();
    };
    return eventually(async () => assert.deepEqual(await this.page.evaluate(shown), expected.toSorted()));
  }
}
