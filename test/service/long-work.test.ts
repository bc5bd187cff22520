import { subscribe, unsubscribe } from "node:diagnostics_channel";
import { expect, onTestFinished, test } from "vitest";
import { TestClock } from "../support/clock.ts";
import { runService } from "../support/service.ts";
import { startSink } from "../support/sink.ts";

/** Each look at it takes a millisecond, so work is as long as it has steps. It notes the most looks in one turn. */
class SteppingClock extends TestClock {
  mostInOneTurn = 0;
  #looks = 0;
  #inThisTurn = 0;

  elapsed() {
    if (this.#inThisTurn === 0) setImmediate(() => (this.#inThisTurn = 0));
    this.mostInOneTurn = Math.max(this.mostInOneTurn, ++this.#inThisTurn);
    return super.elapsed() + ++this.#looks;
  }

  get looks() {
    return this.#looks;
  }
}

async function withRoutes(count, route) {
  const sink = await startSink();
  const clock = new SteppingClock();
  const target = { type: "http", url: sink.url };
  const routes = Array.from({ length: count }, (_, index) => [`out-${index}`, { source: "in", target, ...route }]);
  const service = await runService(
    {
      sources: { in: { type: "webhook", auth: { type: "none" }, splitOn: "@triggerBody()" } },
      routes: Object.fromEntries(routes),
    },
    { clock },
  );
  /** Resolves once the batch is being prepared. */
  async function begin(items) {
    const before = clock.looks;
    const answer = service.send("in", items);
    await expect.poll(() => clock.looks, { interval: 1 }).toBeGreaterThan(before + 2 * items.length);
    return { answer };
  }
  const accepted = () => service.logs.filter(({ msg }) => msg === "event accepted").map(({ eventId }) => eventId);
  return { service, sink, clock, begin, accepted };
}

const batchOf = (length) => Array.from({ length }, (_, index) => ({ eventId: `e${index}`, entityId: `s${index}` }));
const NEVER = "@equals(1, 2)";

test("a large batch to many routes is judged and logged over many turns of the event loop", async () => {
  const { service, clock } = await withRoutes(20, { when: NEVER });
  const { status, body } = await service.send("in", batchOf(500));

  expect([status, body.items.length]).toEqual([202, 500]);
  expect(service.logs.filter(({ msg }) => msg === "event filtered")).toHaveLength(10_000);
  expect(clock.looks).toBeGreaterThan(10_000);
  expect(clock.mostInOneTurn).toBeLessThan(200);
});

test("another sender of the same source is neither refused nor held up by a batch that outweighs its memory", async () => {
  const { service, begin, accepted } = await withRoutes(100, { when: NEVER, ordered: true });
  const { answer } = await begin(batchOf(1_000));

  expect((await service.send("in", [{ eventId: "other", entityId: "other" }])).status).toBe(202);
  expect((await answer).status).toBe(202);
  expect(accepted()[0]).toBe("other");
});

test("on an ordered route, an event does not pass an earlier batch that has its subject", async () => {
  const { service, begin } = await withRoutes(100, { when: NEVER, ordered: true });
  const { answer } = await begin(batchOf(500));
  await Promise.all([answer, service.send("in", [{ eventId: "later", entityId: "s499" }])]);

  const { body } = await service.api("/events?order=desc&limit=2");
  expect(body.items.map(({ eventId }) => eventId)).toEqual(["later", "e499"]);
});

test("the calls that one commit starts are made over many turns of the event loop", async () => {
  const { service, sink } = await withRoutes(60, {});
  let turn = 0;
  const turnsOfCalls = new Set();
  const note = () => turnsOfCalls.add(turn);
  let ticking = setImmediate(function tick() {
    turn++;
    ticking = setImmediate(tick);
  });
  subscribe("undici:request:create", note);
  onTestFinished(() => {
    clearImmediate(ticking);
    unsubscribe("undici:request:create", note);
  });

  await service.send("in", batchOf(1));
  await expect.poll(() => sink.calls.length).toBe(60);
  expect(turnsOfCalls.size).toBeGreaterThan(6);
});
