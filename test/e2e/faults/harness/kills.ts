import { setTimeout as pause } from "node:timers/promises";
import fc from "fast-check";

const EVENTS_PER_KILL = 30;

/** A kill falls a few milliseconds after one of a burst's calls has reached its target. `SEED` decides which. */
const moment = fc.record({
  call: fc.noBias(fc.integer({ min: 1, max: EVENTS_PER_KILL })),
  laterMs: fc.noBias(fc.nat(10)),
});

/**
 * Sends one burst for each kill, and in the middle of it kills a node that is at work. Resolves with how many of the
 * kills cut a call short.
 */
export async function killInMidBurst(scene, cluster, kills) {
  let answering = [];
  let onCall;
  scene.answer(async (call) => {
    onCall(call);
    answering.push(call);
    // Answers of several lengths leave the jobs of one node at different stages.
    await pause(5 * (Number(call.eventId.at(-1)) % 5));
    answering = answering.filter((other) => other !== call);
    return 200;
  });

  let midCall = 0;
  for (const { call, laterMs } of fc.sample(moment, kills)) {
    let seen = 0;
    const caller = new Promise((resolve) => {
      onCall = ({ node }) => ++seen === call && resolve(node);
    });
    const sent = scene.send(EVENTS_PER_KILL, cluster.nodes);
    const victim = await caller;
    await pause(laterMs);
    if (answering.some(({ node }) => node === victim)) midCall++;
    await cluster.killAndRestart(victim);
    await sent;
  }
  return midCall;
}
