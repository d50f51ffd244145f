// The way to a session in a Worker.
//
// A busy Worker gets no messages, and shared memory needs headers that not every web host can send. So
// each message carries two blob addresses, which the Worker can try to read while it works. Revoking one
// tells it that input is waiting, and revoking the other that the user wants it to stop.

/** @import { Connect } from "./types.js" */

const MAX_FILE_BYTES = 256 * 2 ** 20;

const SIGNAL = new Blob([]);

/** @param {string} address */
function renew(address) {
  URL.revokeObjectURL(address);
  return URL.createObjectURL(SIGNAL);
}

/** @type {Connect} */
export const connect = (receive, gone) =>
  new Promise((resolve) => {
    const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    let [input, stop] = [renew(""), renew("")];
    worker.onerror = (event) =>
      gone(
        "The engine has stopped",
        `${event.message ?? "It could not be loaded"}. Reload the page to go on from the last board that was kept.`,
      );
    // Its first message says that it is ready.
    worker.onmessage = () => {
      worker.onmessage = (event) => receive(event.data);
      resolve({
        maxFileBytes: MAX_FILE_BYTES,
        send(message, command) {
          if (command !== "next") input = renew(input);
          if (command === "stop") stop = renew(stop);
          worker.postMessage({ message, input, stop }, [message.buffer]);
        },
      });
    };
  });
