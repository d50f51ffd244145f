// What the static site's `bitlife.js` exports. It is generated from `site/src/lib.rs`.

export default function init(): Promise<unknown>;

export class Standalone {
  constructor(page: { send(message: Uint8Array): void; hasInput(): boolean; isStopped(): boolean });
  handle(message: Uint8Array): void;
  /** Returns the milliseconds until it has more to do. */
  advance(): number;
}
