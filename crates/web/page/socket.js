// The way to the session of `bitlife view --web`.

/** @import { Connect } from "./types.js" */

/** As in `src/server/socket.rs`. */
const MAX_FILE_BYTES = 256 * 2 ** 20;
const RETRY_MS = 2000;

const open = () => new WebSocket(new URL("socket", location.href.replace(/^http/, "ws")));

/** Reloads the page once the server answers again, as it does when a tunnel is back. */
function retry() {
  const socket = open();
  socket.onopen = () => location.reload();
  socket.onclose = () => setTimeout(retry, RETRY_MS);
}

/** @type {Connect} */
export const connect = (receive, gone) =>
  new Promise((resolve) => {
    const socket = open();
    socket.binaryType = "arraybuffer";
    socket.onmessage = (event) => receive(new Uint8Array(event.data));
    socket.onclose = () => {
      gone(
        "The server has gone",
        "bitlife has ended, the connection is lost, or 16 other pages have it. This page keeps trying. " +
          "If bitlife was started again, open the new address that it has printed.",
      );
      setTimeout(retry, RETRY_MS);
    };
    socket.onopen = () =>
      resolve({
        maxFileBytes: MAX_FILE_BYTES,
        send(message) {
          if (socket.readyState === WebSocket.OPEN) socket.send(message);
        },
      });
  });
