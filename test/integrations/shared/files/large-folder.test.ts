import { expect, test } from "vitest";
import { anInbox } from "./inbox.ts";

/** More files than a scan queues at a time. */
const FILES = 1_500;

test("more files than there is room to follow are each delivered once, with no wait for the next listing", async () => {
  const inbox = await anInbox({ every: "24h" });
  inbox.sh(`for n in $(seq ${FILES}); do echo "[$n]" > $n.json; done`);
  const done = async () => inbox.clock.advance(500) ?? (await inbox.counts()).done;
  await expect.poll(done, { timeout: 100_000 }).toBe(FILES);
  expect(new Set(inbox.changes()).size).toBe(FILES);
  expect(inbox.changes()).toHaveLength(FILES);
}, 120_000);
