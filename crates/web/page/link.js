// The static page's links: `#pattern=…&rule=…`. The pattern is RLE, a name or an apgcode.

import { attempt, long } from "./notices.js";
import { ask, tell } from "./session.js";

const MAX_LINK_LENGTH = 100_000;

/** Opens the link in the address, and returns whether there is one. */
export async function openLink() {
  const link = new URLSearchParams(location.hash.slice(1));
  const [pattern, rule] = [link.get("pattern"), link.get("rule") ?? undefined];
  if (!pattern && !rule) return false;
  await attempt(async () => {
    if (pattern)
      await long("Opening the link", ask({ open: { rule, label: "the link" } }, new TextEncoder().encode(pattern)));
    else if (rule) await ask({ rule });
    if (pattern) tell("play");
  });
  return true;
}

/**
 * An address of this page that opens the board as it is now.
 * @param {string} rule
 */
export async function makeLink(rule) {
  const { payload } = await long("Making the link", ask({ copy: null }));
  // These characters mean nothing in a fragment, and are shorter as they are.
  const escaped = (/** @type {string} */ text) =>
    encodeURIComponent(text).replace(/%(24|2F|3A|2C)/g, decodeURIComponent);
  const pattern = new TextDecoder().decode(payload);
  const link = `${new URL("#", location.href)}pattern=${escaped(pattern)}&rule=${escaped(rule)}`;
  if (link.length > MAX_LINK_LENGTH)
    throw new Error("This pattern is too large for a link of 100,000 characters. Save it as a file.");
  return link;
}
