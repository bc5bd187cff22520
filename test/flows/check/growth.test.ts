import fc from "fast-check";
import { expect, test } from "vitest";
import { FLOW_SHAPES, RUNNABLE_SHAPES } from "../../../bench/load/flow-shapes.mjs";
import { findingsOf } from "../../../src/flows/check/rule.ts";
import { flowCycle } from "../../../src/flows/check/rules/flow-cycle.ts";
import { RULES } from "../../../src/flows/check/rules/index.ts";
import { runMocked } from "../../../src/flows/mock/mock.ts";
import { rowsOf } from "../../../src/flows/run/reports/tree.ts";
import { begunAfter, endsBefore } from "../../../src/wdl/definitions/order.ts";
import { has } from "../../../src/wdl/definitions/step-sets.ts";
import { recordOf } from "../../../src/wdl/interpreter/index.ts";
import { aFlow } from "../../support/flows.ts";
import { imported } from "../../wdl/import/exports.ts";

const flowsOf = async (json) => (await imported({ "flows.json": JSON.stringify(json) })).flows;

/** Counts how often the work reads a flow or a step. The count stands in for running time, which would be noisy. */
async function looksOf(json, work) {
  const flows = await flowsOf(json);
  let looks = 0;
  for (const owner of [...flows, ...flows.flatMap(({ allActions }) => allActions)]) {
    for (const [key, value] of Object.entries(owner))
      Object.defineProperty(owner, key, { get: () => ++looks && value });
  }
  await work(flows);
  return looks;
}

async function growthOf(make, work) {
  return (await looksOf(make(800), work)) / (await looksOf(make(200), work));
}

test.each(Object.entries(FLOW_SHAPES))("check grows in step with %s", async (_, make) => {
  const check = (flows) => flows.map((flow) => findingsOf(flow, flows, RULES));
  expect(await growthOf(make, check)).toBeLessThan(5);
});

test.each(Object.entries(RUNNABLE_SHAPES))("a mocked run and its report grow in step with %s", async (_, make) => {
  const run = async ([flow]) => rowsOf(recordOf((await runMocked(flow)).result), flow, [flow]);
  expect(await growthOf(make, run)).toBeLessThan(5);
});

test("over a thousand flows that all write to the table that triggers them are not searched for circles", async () => {
  const one = FLOW_SHAPES["many writes to the trigger's row"](1);
  const flows = await flowsOf(Array(1_001).fill(one));
  expect(() => flowCycle.find(flows[0], flows)).toThrow("1,000,000 pairs");
});

test("an action ends before exactly those that a way through runAfter leads to, rings included", () => {
  const links = fc.array(fc.array(fc.nat(7), { maxLength: 3 }), { minLength: 8, maxLength: 8 });
  const property = fc.property(links, (earlier) => {
    const runAfterOf = (indexes) => Object.fromEntries(indexes.map((index) => [`A${index}`, ["Succeeded"]]));
    const entries = earlier.map((indexes, index) => [`A${index}`, { type: "Compose", runAfter: runAfterOf(indexes) }]);
    const { actions } = aFlow({ actions: Object.fromEntries(entries) });
    for (const [index, later] of actions.entries()) {
      const reached = new Set(earlier[index]);
      for (const one of reached) for (const next of earlier[one]) reached.add(next);
      const expected = actions.map((_, other) => reached.has(other));
      expect(actions.map((first) => endsBefore(first, later))).toEqual(expected);
      expect(actions.map((first) => has(begunAfter(first), later))).toEqual(expected);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});
