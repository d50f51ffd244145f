#!/usr/bin/env node
// Cargo's runner for tests on wasm32-unknown-unknown. That target has no arguments and no output. So all the
// tests run, and a failure is a trap, whose stack names the test.

import { readFileSync } from "node:fs";

Error.stackTraceLimit = 100;
const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]));
const main = /** @type {(count: number, words: number) => number} */ (instance.exports.main);
process.exitCode = main(0, 0);
console.log(`the tests have ended with status ${process.exitCode} after ${Math.round(process.uptime())} s`);
