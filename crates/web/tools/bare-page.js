// A page in a Chromium that reports nothing. Playwright has a copy of every socket message sent to it, which
// takes a quarter of a core.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { CHROMIUM, CHROMIUM_FLAGS } from "./hosts.js";

/** @param {string} address */
export async function barePage(address) {
  const profile = mkdtempSync(join(tmpdir(), "bitlife-"));
  const flags = ["--headless", "--no-sandbox", "--remote-debugging-pipe", `--user-data-dir=${profile}`];
  const child = spawn(CHROMIUM, [...CHROMIUM_FLAGS, ...flags], {
    stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"],
  });
  const [input, output] = /** @type {import("node:stream").Duplex[]} */ (child.stdio.slice(3));
  let [lastId, unread] = [0, ""];
  output.setEncoding("utf8").on("data", (text) => {
    const messages = (unread + text).split("\0");
    unread = messages.pop() ?? "";
    for (const message of messages.map((it) => JSON.parse(it))) output.emit(`reply ${message.id}`, message);
  });

  /** @type {(method: string, params: object, sessionId?: string) => Promise<any>} */
  const call = async (method, params, sessionId) => {
    lastId += 1;
    input.write(`${JSON.stringify({ id: lastId, method, params, sessionId })}\0`);
    const [{ result, error }] = await once(output, `reply ${lastId}`);
    if (error ?? result.exceptionDetails) throw new Error(JSON.stringify(error ?? result));
    return result;
  };
  const { targetId } = await call("Target.createTarget", { url: "about:blank" });
  const { sessionId } = await call("Target.attachToTarget", { targetId, flatten: true });
  const screen = { width: 1920, height: 1080, deviceScaleFactor: 1, mobile: false };
  await call("Emulation.setDeviceMetricsOverride", screen, sessionId);
  await call("Page.navigate", { url: address }, sessionId);

  return {
    /**
     * Runs a function in the page. Its argument and its result travel as JSON.
     * @template A, R
     * @param {(argument: A) => Promise<R>} task
     * @param {A} argument
     * @returns {Promise<R>}
     */
    async evaluate(task, argument) {
      const expression = `(${task})(${JSON.stringify(argument)})`;
      const { result } = await call(
        "Runtime.evaluate",
        { expression, awaitPromise: true, returnByValue: true },
        sessionId,
      );
      return result.value;
    },
    async close() {
      call("Browser.close", {});
      await once(child, "close");
      rmSync(profile, { recursive: true, maxRetries: 9 });
    },
  };
}
