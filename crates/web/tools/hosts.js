// Starts the browser, and the two things that can be behind the page.

import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

const ROOT = join(import.meta.dirname, "../../..");
const BITLIFE = process.env.BITLIFE ?? join(ROOT, "target/release/bitlife");
const SITE = process.env.BITLIFE_SITE ?? join(ROOT, "target/site");

/** @type {Record<string, string>} */
const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

export const CHROMIUM = process.env.CHROMIUM ?? "/usr/bin/chromium";
export const CHROMIUM_FLAGS = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

export const launch = () => chromium.launch({ executablePath: CHROMIUM, args: CHROMIUM_FLAGS });

/**
 * Runs the command line to its end.
 * @param {string[]} args
 * @param {string} [cwd]
 */
export const bitlife = (args, cwd) => spawnSync(BITLIFE, args, { encoding: "utf8", maxBuffer: 2 ** 30, cwd });

/**
 * `bitlife view --web`.
 * @param {string[]} args
 */
export async function served(...args) {
  const child = spawn(BITLIFE, ["view", "--web", "--port", "0", "--no-open", ...args], {
    stdio: ["ignore", "pipe", "ignore"],
  });
  for await (const address of createInterface(child.stdout)) {
    return { address, close: () => child.kill() && once(child, "exit") };
  }
  throw new Error(`${BITLIFE} printed no address`);
}

/** A plain web server, with the site in a folder of it. */
export async function standalone() {
  const server = createServer(async ({ url = "" }, response) => {
    const name = url.replace(/^\/life\//, "") || "index.html";
    const content = await readFile(join(SITE, name)).catch(() => null);
    response.writeHead(content ? 200 : 404, { "content-type": TYPES[extname(name)] ?? "text/plain" }).end(content);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  return { address: `http://127.0.0.1:${port}/life/`, close: () => server.close().closeAllConnections() };
}
