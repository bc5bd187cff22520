import { setTimeout as pause } from "node:timers/promises";
import { onTestFinished } from "vitest";

const SENDERS = 8;
const RESEND_AFTER_MS = 20;

/** Senders of one stream, `e-1`, `e-2` and so on. `replies` holds all that they were told. */
export function createSenders() {
  const replies = [];
  let made = 0;
  let turn = 0;
  let isOver = false;
  onTestFinished(() => {
    isOver = true;
  });

  /** Most events go once, since a repeat would hide a loss. Some race with a twin, and some come again much later. */
  function* stream(count) {
    for (let left = count; left > 0; left--) {
      const number = ++made;
      yield `e-${number}`;
      if (number % 5 === 0) yield `e-${number}`;
      if (number % 10 === 0) yield `e-${number / 2}`;
    }
  }

  async function sendUntilAcknowledged(eventId, nodes) {
    while (!isOver) {
      const reply = await nodes[turn++ % nodes.length]?.send("in", { eventId }).catch(() => undefined);
      if (reply) {
        const { status, headers, body } = reply;
        replies.push({ eventId, status, retryAfter: headers["retry-after"], duplicate: body?.duplicate });
        if (status === 202) return;
      }
      await pause(RESEND_AFTER_MS);
    }
  }

  /** Sends the next `count` events to `nodes` in turn, until all are acknowledged. The list may change meanwhile. */
  async function send(count, nodes) {
    const eventIds = stream(count);
    const sender = async () => {
      for (const eventId of eventIds) await sendUntilAcknowledged(eventId, nodes);
    };
    await Promise.all(Array.from({ length: SENDERS }, sender));
  }

  return { replies, send };
}
