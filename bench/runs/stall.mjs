import { HOOK, routeTo } from "../cases/parts.mjs";
import { bodyOf } from "../load/events.mjs";
import { pause, until } from "../waiting.mjs";
import { withScenario } from "./scenario.mjs";

const SEND_EVERY_MS = 20;
/** More events than can be sent within a trial's time limit. */
const MAX_EVENTS = 20_000;
/** With this limit, a service whose memory runs away fails its run, and does not bring down the machine. */
const SMALL_HEAP = { NODE_OPTIONS: "--max-old-space-size=1024" };

/**
 * The longest that an unrelated sender waits for an acknowledgement while a case's `provoke(service)` runs. The case's
 * `prepare(service)`, if it has one, is not timed. The run fails unless each of that sender's events is delivered once.
 */
export function runStall(store, stall, scaled) {
  async function setUp(parts) {
    const { sources, routes, ...steps } = await stall.setUp({ ...parts, scaled });
    const configuration = {
      sources: { ...sources, unrelated: HOOK },
      routes: { ...routes, unrelated: { ...routeTo(parts.sink.url), source: "unrelated" } },
    };
    return { configuration, ...steps };
  }

  const scenario = { store, setUp, count: MAX_EVENTS, env: SMALL_HEAP };
  return withScenario(scenario, async ({ start, prepare, provoke, deliveries }) => {
    const service = await start();
    await prepare?.(service);
    await service.send("unrelated", bodyOf(0));

    const waits = [];
    let isOver = false;
    async function keepSending() {
      while (!isOver) {
        const sentAt = performance.now();
        await service.send("unrelated", bodyOf(waits.length + 1));
        waits.push(performance.now() - sentAt);
        await pause(SEND_EVERY_MS);
      }
    }
    const end = () => {
      isOver = true;
    };
    await Promise.all([keepSending(), provoke(service).finally(end)]);

    await until("the unrelated sender's events", () => deliveries.arrived > waits.length);
    const { items } = await service.get("/dead-letters?route=unrelated");
    if (items.length > 0) throw new Error(`A healthy call was dead-lettered as ${items[0].reason}.`);
    return { longestMs: Math.max(...waits) };
  });
}
