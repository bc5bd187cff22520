import { Payload } from "../../../dist/core/payload.js";
import { bringWork } from "./client.mjs";

/** Sends each event until it is acknowledged, and some of them again: at the same moment, later, or with another. */
export function startSenders(world) {
  const { clock, random, scenario } = world;
  const bursts = random.several(1, 3, () => random.between(1, scenario.faultyMs / 2));
  for (const event of scenario.events) {
    const at = random.pick(bursts) + random.between(0, random.pick([20, 20, 1_000]));
    clock.after(at, () => send(world, [event]));
    if (random.chance(0.2)) clock.after(at, () => send(world, [event]));
    if (random.chance(0.2)) {
      clock.after(at + random.between(1, 5_000), () => send(world, [event, random.pick(scenario.events)]));
    }
  }
}

function send(world, events) {
  const { clock, history, random, scenario } = world;
  const stamped = events.map((event) =>
    scenario.repeats === "other content" ? { ...event, stamp: random.between(1, 3) } : event,
  );
  history.note("sender", `sends ${events.map((event) => event.eventId).join(" and ")}`);
  return bringWork(world, "sender", async ({ intake }) => {
    const receipts = await intake.accept(stamped.map(toIncoming));
    for (const [index, receipt] of receipts.entries()) {
      const told = receipt.duplicate ? "a duplicate" : "stored";
      history.acknowledgements.push({ at: clock.elapsed(), event: events[index], receipt });
      history.count(`sender: is told "${told}"`);
      history.note("sender", `is told that ${events[index].eventId} is ${told}`);
    }
  });
}

function toIncoming(event) {
  const payload = new Payload(Buffer.from(JSON.stringify(event)), "application/json");
  return { payload, headers: {}, queries: {}, fields: {} };
}
