// The soak's three sources: a webhook, a polled API and a folder. Every event is JSON with a unique `name`, which is
// also the name of its file.
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { fieldsOf } from "../load/events.mjs";
import { pause } from "../waiting.mjs";

const REPEAT_EVERY = 10;
const RESEND_AFTER_MS = 1_000;
const FILE_BYTES = 20_000;
/** Enough items that no item changes twice within an outage: a poll would see only the second change. */
const ITEMS = 100;

/** Sends each event until it is acknowledged, and every tenth twice at once. */
export function webhooks(port) {
  async function send(body) {
    const request = { method: "POST", headers: { "content-type": "application/json" }, body };
    for (;;) {
      const response = await fetch(`http://127.0.0.1:${port}/hooks/orders`, request).catch(() => undefined);
      const answer = await response?.text().catch(() => "");
      if (response?.status === 202) return;
      if (response && response.status !== 503) throw new Error(`A webhook got ${response.status}: ${answer}`);
      await pause(RESEND_AFTER_MS);
    }
  }

  function make(name, number) {
    const body = JSON.stringify({ name, ...fieldsOf(number) });
    return Promise.all([send(body), number % REPEAT_EVERY === 0 && send(body)]);
  }
  return { kind: "webhook", perSecond: 5, make };
}

export function files(inbox) {
  const make = (name) => writeFile(join(inbox, name), JSON.stringify({ name }).padEnd(FILE_BYTES));
  return { kind: "file", perSecond: 0.5, make };
}

/** `answer` is the API that lists the items. Now and then it fails. */
export function polledItems() {
  const items = [];

  function make(name, number) {
    items[number % ITEMS] = { name, id: number % ITEMS, version: number };
  }

  function answer(_request, response) {
    if (Math.random() < 0.05) response.writeHead(500).end();
    else response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(items));
  }
  return { kind: "item", perSecond: 0.5, make, answer };
}

/** Makes the feed's events at its pace, whatever has become of the earlier ones. Resolves with their names. */
export async function feedFor(ms, { kind, perSecond, make }, onFault) {
  const names = Array.from({ length: Math.ceil((ms / 1_000) * perSecond) }, (_, number) => `${kind}-${number}`);
  const startedAt = performance.now();
  const made = [];
  for (const [number, name] of names.entries()) {
    await pause(Math.max(0, startedAt + (number * 1_000) / perSecond - performance.now()));
    made.push(Promise.resolve(make(name, number)).catch(onFault));
  }
  await Promise.all(made);
  return names;
}
