import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { readJson } from "../../../../src/core/json-reader.ts";
import { VirtualClock } from "../../../../src/core/virtual-clock.ts";
import { findingsOf } from "../../../../src/flows/check/rule.ts";
import { RULES } from "../../../../src/flows/check/rules/index.ts";
import { gatherFacts } from "../../../../src/flows/drill/systems/facts.ts";
import { SimulatedSystems } from "../../../../src/flows/drill/systems/systems.ts";
import { importFlows } from "../../../../src/wdl/import/index.ts";
import { runFlow } from "../../../../src/wdl/interpreter/index.ts";
import { reply, START } from "../../../wdl/interpreter/worlds.ts";

const TIMEOUT = { kind: "no-reply", message: "Timed out." };

async function example(version, name) {
  const { flows } = await importFlows([`examples/flows/${version}/${name}.json`]);
  return flows[0];
}

function gravestOf(flow) {
  return findingsOf(flow, [flow], RULES).flatMap(({ rule, severity }) => (severity === "note" ? [] : rule));
}

/**
 * Runs one event several times, in waves of simultaneous runs. `outside` answers the first calls to the ERP or to
 * Outlook.
 */
async function runs(name, waves, { outside = [], losesReplyOf } = {}) {
  const flow = await example("guarded", name);
  const triggerOutputs = { headers: {}, body: readJson(readFileSync(`examples/flows/events/${name}.json`, "utf8")) };
  const time = new VirtualClock(START);
  const systems = new SimulatedSystems(gatherFacts([flow]), () => time.now());
  systems.seed(flow, triggerOutputs);
  let sent = 0;
  const world = {
    ...{ seed: "seed", now: () => time.now(), sleepUntil: (until, signal) => time.sleepUntil(until, signal) },
    async call(call) {
      await time.sleepUntil(time.now() + 50);
      const answer = (await systems.answer(call))?.reply ?? outside[sent++] ?? reply();
      return call.step.name === losesReplyOf && call.number === 1 ? TIMEOUT : answer;
    },
  };
  const ends = [];
  for (const [wave, length] of waves.entries()) {
    const started = Array.from({ length }, (_, run) =>
      runFlow(flow, { id: `${wave}-${run}`, triggerOutputs }, world, []),
    );
    ends.push(...(await time.drive(Promise.all(started))).map(({ status, error }) => error?.code ?? status));
  }
  return { sent, ends: ends.join(" ") };
}

describe.each([
  { name: "invoice", guard: "Reserve", faults: ["list-then-create", "retried-post"] },
  { name: "write-back", guard: "Claim", faults: ["self-trigger", "unguarded-effect"] },
  { name: "inbox", guard: "Claim", faults: ["file-read-by-name", "unguarded-effect"] },
])("the $name example", ({ name, guard, faults }) => {
  test("has faults that check finds, unless it is guarded", async () => {
    expect(gravestOf(await example("naive", name))).toEqual(expect.arrayContaining(faults));
    expect(gravestOf(await example("guarded", name))).toEqual([]);
  });

  test("raises no alarm for a race or a repeat", async () => {
    expect(await runs(name, [2, 1])).toEqual({ sent: 1, ends: "Succeeded Succeeded Succeeded" });
  });

  test("knows its own claim when the reply to it was lost", async () => {
    expect(await runs(name, [1], { losesReplyOf: guard })).toEqual({ sent: 1, ends: "Succeeded" });
  });

  test("frees a refused effect for the next run", async () => {
    expect(await runs(name, [1, 1], { outside: [reply(400)] })).toEqual({ sent: 2, ends: "Refused Succeeded" });
  });

  test("leaves an effect in doubt to a person", async () => {
    expect(await runs(name, [1, 1], { outside: [TIMEOUT] })).toEqual({ sent: 1, ends: "InDoubt InDoubt" });
  });
});
