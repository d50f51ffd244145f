// The Worker that runs the session as WebAssembly. `standalone.js` explains its two signals.

import init, { Standalone } from "./bitlife.js";

/** Reading a signal takes a millisecond or so, and short work is not worth that. */
const POLL_MS = 100;

class Signal {
  address = "";
  isRaised = false;
  polled = 0;

  /** @param {string} address */
  watch(address) {
    this.isRaised &&= address === this.address;
    this.address = address;
    this.polled = performance.now();
  }

  read() {
    if (!this.isRaised && this.address && performance.now() - this.polled > POLL_MS) {
      const request = new XMLHttpRequest();
      request.open("GET", this.address, false);
      try {
        request.send();
      } catch {
        this.isRaised = true;
      }
      this.polled = performance.now();
    }
    return this.isRaised;
  }
}

function run() {
  const [input, stop] = [new Signal(), new Signal()];
  const session = new Standalone({
    send(message) {
      // The message is a view of WebAssembly's memory.
      const copy = message.slice();
      postMessage(copy, { transfer: [copy.buffer] });
    },
    hasInput: () => input.read(),
    isStopped: () => stop.read(),
  });

  // A timer waits for at least 4 ms, so work that is due goes through a channel. That lets the page's messages in first.
  const channel = new MessageChannel();
  let [timer, isQueued] = [0, false];
  const queue = () => {
    clearTimeout(timer);
    if (!isQueued) channel.port1.postMessage(null);
    isQueued = true;
  };
  channel.port2.onmessage = () => {
    isQueued = false;
    input.watch(input.address);
    const idle = session.advance();
    if (idle === 0) queue();
    else timer = setTimeout(queue, Math.min(Math.ceil(idle), 60_000));
  };
  addEventListener("message", ({ data }) => {
    input.watch(data.input);
    stop.watch(data.stop);
    session.handle(data.message);
    queue();
  });
  postMessage("ready");
}

init().then(run).catch(reportError);
