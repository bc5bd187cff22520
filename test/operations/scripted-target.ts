import { expect } from "vitest";
import { runScene } from "../e2e/flow-calls/fixture.ts";
import { startSink } from "../stand-ins/sink.ts";
import { oneRoute } from "../support/service.ts";

/** A service whose target answers with the `status` in each body, quotes the body, and names its `run`. */
export async function withScriptedTarget(place, route = {}, source = {}) {
  const sink = await startSink(({ text }) => {
    const { status = 200, run } = text.startsWith("{") ? JSON.parse(text) : {};
    return { status, headers: run && { "x-ms-workflow-run-id": run }, body: text };
  });
  const configuration = oneRoute(sink, route, source);
  const fixture = await runScene(configuration, place);
  return {
    ...fixture,
    sink,
    configuration,
    /** Sends each body in turn, and waits until no job is left to do. */
    async play(...bodies) {
      for (const body of bodies) expect(await fixture.send("in", body)).toMatchObject({ status: 202 });
      await fixture.idle();
    },
    async get(path) {
      const { status, text, body } = await fixture.api(path);
      expect(status, text).toBe(200);
      return body;
    },
  };
}
