#!/usr/bin/env node
// Times both kinds of page in Chromium: `node crates/web/tools/bench.js [frames] [watched] [wasm]`.
// It needs `cargo build --release`, and for `wasm` the static site.

/** @typedef {Awaited<ReturnType<typeof barePage>>} Page */

import { setTimeout as sleep } from "node:timers/promises";
import { barePage } from "./bare-page.js";
import { bitlife, served, standalone } from "./hosts.js";

const ROUNDS = 5;
const [SETTLE_MS, WATCH_MS] = [2000, 4000];

/** @param {number[]} values */
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** @param {number[]} values */
const spread = (values) =>
  `${median(values).toPrecision(3)} (${Math.min(...values).toPrecision(3)} to ${Math.max(...values).toPrecision(3)})`;

/**
 * Opens a host's page, presses some keys, lets it settle, and measures.
 * @template T
 * @param {{ address: string, close(): unknown }} host
 * @param {string} keys
 * @param {(page: Page) => Promise<T>} measure
 */
async function withPage(host, keys, measure) {
  const page = await barePage(host.address);
  await page.evaluate(async (keys) => {
    while (!document.getElementById("rule")?.textContent.includes("/")) await new Promise(requestAnimationFrame);
    for (const key of keys) document.dispatchEvent(new KeyboardEvent("keydown", { key }));
  }, keys);
  await sleep(SETTLE_MS);
  const result = await measure(page);
  await Promise.all([page.close(), host.close()]);
  return result;
}

/**
 * Counts the screen's frames that show a new picture, and the generations in them.
 * @param {Page} page
 */
const watch = (page) =>
  page.evaluate(async (milliseconds) => {
    /** @type {typeof import("../page/board.js")} */
    const { shownGeneration } = await import(new URL("board.js", location.href).href);
    const seen = [];
    for (let [last, began] = [shownGeneration(), performance.now()]; performance.now() - began < milliseconds; ) {
      await new Promise(requestAnimationFrame);
      if (shownGeneration() !== last) seen.push({ time: performance.now(), generation: Number(shownGeneration()) });
      last = shownGeneration();
    }
    const [first, last] = [seen[0], seen[seen.length - 1]];
    const seconds = (last.time - first.time) / 1000;
    return { frames: (seen.length - 1) / seconds, generations: (last.generation - first.generation) / seconds };
  }, WATCH_MS);

/**
 * The milliseconds from an arrow key, or else a drag, to the drawing of the session's picture of the new place.
 * @param {Page} page
 * @param {string | null} key
 */
const latency = (page, key) =>
  page.evaluate(async (key) => {
    /** @type {typeof import("../page/session.js")} */
    const { on } = await import(new URL("session.js", location.href).href);
    /** @type {typeof import("../page/camera.js")} */
    const { camera } = await import(new URL("camera.js", location.href).href);
    const began = performance.now();
    if (key) document.dispatchEvent(new KeyboardEvent("keydown", { key }));
    const sign = camera.at.x > 0n ? 1 : -1;
    for (const [index, type] of key ? [] : ["pointerdown", "pointermove", "pointerup"].entries()) {
      const place = { pointerId: 1, clientX: 900 + sign * 90 * Math.min(index, 1), clientY: 500 };
      document.getElementById("board")?.dispatchEvent(new PointerEvent(type, place));
    }
    const wanted = `${camera.at.x}`;
    await new Promise((resolve) => on("picture", (picture) => picture.camera.at.x === wanted && resolve(null)));
    await new Promise(requestAnimationFrame);
    return performance.now() - began;
  }, key);

/** Each side, and the keys that choose its view and its speed. @type {[number, string][]} */
const VIEWS = [
  [4096, ""],
  [4096, "b"],
  [4096, "m"],
  [4096, "bm"],
  [65536, ""],
  [65536, "m"],
  [65536, "b"],
];

async function frames() {
  for (const [side, keys] of VIEWS) {
    await withPage(await served("--random", `${side}`, "--engine", "dense"), keys, async (page) => {
      const { frames, generations } = await watch(page);
      const waits = [];
      const drags = [];
      for (let i = 0; i < 15; i++) {
        waits.push(await latency(page, i % 2 ? "ArrowLeft" : "ArrowRight"));
        await sleep(100 + 13 * i);
        drags.push(await latency(page, null));
        await sleep(100 + 13 * i);
      }
      const view = `${side}², ${keys.includes("b") ? "whole" : "close"}, ${keys.includes("m") ? "full speed" : "32 a second"}`;
      console.log(
        `${view}: ${frames.toFixed(1)} frames/s, ${generations.toFixed(0)} generations/s, ${spread(waits)} ms from a key, ${spread(drags)} from a drag`,
      );
    });
  }
}

/**
 * The generations a second of `bitlife run`.
 * @param {string[]} args
 */
function native(...args) {
  const { generation, seconds } = JSON.parse(bitlife(["run", ...args, "--json"]).stdout);
  return generation / seconds;
}

async function watched() {
  for (const [side, keys] of VIEWS.filter(([, keys]) => keys.includes("m"))) {
    const args = ["--random", `${side}`, "--engine", "dense"];
    const ratios = [];
    for (let round = 0; round < ROUNDS; round++) {
      const { generations } = await withPage(await served(...args), keys, watch);
      ratios.push(generations / native(...args, "-g", `${32 * Math.ceil(generations / 8)}`));
    }
    console.log(`${side}², ${keys.includes("b") ? "whole" : "close"}, watched: ${spread(ratios)} of \`bitlife run\``);
  }
}

async function wasm() {
  const generations = 1024;
  const ratios = [];
  const speeds = [];
  for (let round = 0; round < ROUNDS; round++) {
    const seconds = await withPage(await standalone(), "", (page) =>
      page.evaluate(async (generations) => {
        /** @type {typeof import("../page/session.js")} */
        const { ask, on } = await import(new URL("session.js", location.href).href);
        await ask("pause");
        await ask({ soup: { width: 4096n, height: 4096n, density: 0.5, seed: 0n, topology: "torus" } });
        await new Promise((resolve) => setTimeout(resolve, 300));
        const began = performance.now();
        await ask({ goTo: BigInt(generations) });
        await new Promise((resolve) => on("picture", (it) => it.generation === `${generations}` && resolve(null)));
        return (performance.now() - began) / 1000;
      }, generations),
    );
    speeds.push(generations / seconds);
    ratios.push(
      speeds[round] / native("--random", "4096", "--backend", "portable", "--threads", "1", "-g", `${generations}`),
    );
  }
  console.log(
    `4096² in WebAssembly: ${spread(speeds)} generations/s, ${spread(ratios)} of the native portable back end`,
  );
}

for (const group of [frames, watched, wasm]) {
  if (process.argv.length === 2 || process.argv.includes(group.name)) await group();
}
