// The page's end of the protocol: a line of JSON, and then any bytes.

/** @import { Bytes, Command, Connect, Messages, Transport } from "./types.js" */

const NOTHING = new Uint8Array();

/** The user has stopped the work, so there is nothing to report. */
export class Stopped extends Error {}

/** @type {Transport} */
let transport;
let lastId = 0;

/** @type {Map<number, { resolve(reply: { value: unknown, payload: Bytes }): void, reject(error: Error): void }>} */
const waiting = new Map();

/** @type {Map<string, ((header: never, payload: Bytes) => void)[]>} */
const listeners = new Map();

/** @type {((command: Command) => void)[]} */
const observers = [];

/**
 * @param {Connect} connect
 * @param {(title: string, text: string) => void} gone
 */
export async function begin(connect, gone) {
  transport = await connect(receive, gone);
}

export const maxFileBytes = () => transport.maxFileBytes;

/**
 * @template {keyof Messages} K
 * @param {K} type
 * @param {(header: Messages[K], payload: Bytes) => void} listener
 */
export function on(type, listener) {
  listeners.set(type, [...(listeners.get(type) ?? []), listener]);
}

/**
 * Waits for a message.
 * @param {keyof Messages} type
 * @returns {Promise<void>}
 */
export const next = (type) =>
  new Promise((resolve) => {
    on(type, function once() {
      listeners.set(type, listeners.get(type)?.filter((listener) => listener !== once) ?? []);
      resolve();
    });
  });

/** @param {(command: Command) => void} observer is told of each command that is sent */
export function observe(observer) {
  observers.push(observer);
}

/**
 * Sends a command that needs no reply. A failure comes as a message.
 * @param {Command} command
 */
export function tell(command) {
  send(null, command, NOTHING);
}

/**
 * Sends a command, and waits for its reply.
 * @param {Command} command
 * @param {Bytes} payload
 * @returns {Promise<{ value: unknown, payload: Bytes }>}
 */
export function ask(command, payload = NOTHING) {
  return new Promise((resolve, reject) => {
    lastId += 1;
    waiting.set(lastId, { resolve, reject });
    send(lastId, command, payload);
  });
}

/**
 * @param {number | null} id
 * @param {Command} command
 * @param {Bytes} payload
 */
function send(id, command, payload) {
  const line = JSON.stringify({ id, command }, (_, value) => (typeof value === "bigint" ? `${value}` : value));
  const header = new TextEncoder().encode(`${line}\n`);
  const message = new Uint8Array(header.length + payload.length);
  message.set(header);
  message.set(payload, header.length);
  transport.send(message, command);
  for (const observer of observers) observer(command);
}

/** @param {Bytes} message */
function receive(message) {
  const end = message.indexOf(10);
  const header = JSON.parse(new TextDecoder().decode(message.subarray(0, end)));
  const [payload, asker] = [message.subarray(end + 1), waiting.get(header.id)];
  waiting.delete(header.id);
  if (asker && header.type === "reply") asker.resolve({ value: header.value, payload });
  else if (asker) asker.reject(header.stopped ? new Stopped() : new Error(header.message));
  else for (const listener of listeners.get(header.type) ?? []) listener(/** @type {never} */ (header), payload);
}
