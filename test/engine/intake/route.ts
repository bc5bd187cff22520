import { expect } from "vitest";
import { VirtualClock } from "../../../src/core/virtual-clock.ts";
import { startSink } from "../../stand-ins/sink.ts";
import { oneRoute, runService } from "../../support/service.ts";

export const BY_ACTOR = { actor: "@triggerBody()?['by']" };

/** The service with one route, a new store and a clock that stands still. Its source accepts the same bytes twice. */
export async function runRoute(database, route, source) {
  const clock = new VirtualClock();
  const sink = await startSink();
  const service = await runService(oneRoute(sink, route, { repeats: true, ...source }), { ...database.place(), clock });

  /** What became of an event: `job`, `repeat`, the reason of its dead letter, or the verdict that stopped it. */
  async function resultOf(seq) {
    const { duplicateOf, jobs, verdicts } = (await service.api(`/events/${seq}`)).body;
    if (duplicateOf !== null) return "repeat";
    return verdicts[0]?.verdict ?? jobs[0].reason ?? "job";
  }

  /** Sends the events in turn, about subject 7 unless they say otherwise, and gives what became of each. */
  async function resultsOf(...events) {
    for (const event of events) {
      const body = typeof event === "string" ? `{"entityId": 7, ${event}}` : { entityId: 7, ...event };
      expect((await service.send("in", body)).status).toBe(202);
    }
    const sent = (await service.list("/events")).slice(-events.length);
    return Promise.all(sent.map(({ seq }) => resultOf(seq)));
  }

  /** Lets time pass until the target has had this many calls. */
  function untilCalls(count) {
    const tick = () => {
      if (sink.calls.length < count) clock.advance(250);
      return sink.calls.length;
    };
    return expect.poll(tick, { interval: 10 }).toBe(count);
  }

  const delivered = (column) => sink.calls.map((call) => JSON.parse(call.text)[column]);
  return { service, sink, clock, resultsOf, untilCalls, delivered };
}
