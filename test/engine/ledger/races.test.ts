import { describe, expect, test } from "vitest";
import { VirtualClock } from "../../../src/core/virtual-clock.ts";
import { databases } from "../../support/stores.ts";
import { answer, MINUTE, runLedger } from "./set-up.ts";

const OWNERS = Array.from({ length: 100 }, (_, index) => `run-${index}`);

describe.each(databases)("races on $name", ({ place }) => {
  /** SQLite has one node, which then stands for both. */
  async function twoNodes() {
    const options = { ...place(), clock: new VirtualClock() };
    const first = await runLedger(options);
    return [first, options.databaseUrl ? await runLedger(options) : first];
  }

  const claimByAll = (nodes) => Promise.all(OWNERS.map((owner, index) => nodes[index % 2].claim(owner)));

  async function onlyWinner(nodes) {
    const statuses = (await claimByAll(nodes)).map(({ status }) => status);
    expect(statuses.toSorted()).toEqual(["claimed", ...Array(99).fill("in-progress")]);
    return OWNERS[statuses.indexOf("claimed")];
  }

  test("a hundred claims over two nodes give one winner, and all get its result once it completes", async () => {
    const nodes = await twoNodes();
    const winner = await onlyWinner(nodes);
    await nodes[1].complete(winner, { result: { winner } });
    expect(await claimByAll(nodes)).toEqual(Array(100).fill(answer("done", { winner })));
  });

  test("a key that was freed has one winner again", async () => {
    const nodes = await twoNodes();
    for (let round = 0; round < 3; round++) await nodes[0].fail(await onlyWinner(nodes));
    expect(await nodes[1].history()).toHaveLength(6);
  });

  test("when an owner extends while an operator frees its key, one of them is refused", async () => {
    const [first, second] = await twoNodes();
    const keys = Array.from({ length: 30 }, (_, index) => `lead-${index}`);
    for (const key of keys) await first.claim("a", { key });
    first.clock.advance(15 * MINUTE);
    for (const key of keys) {
      const answers = await Promise.all([first.extend("a", { key }), second.settle("failed", { key })]);
      expect(answers.filter(({ status }) => status === 409)).toHaveLength(1);
    }
  });
});
