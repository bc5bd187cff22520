import { expect } from "vitest";
import { runScene } from "../e2e/flow-calls/scene.ts";
import { startSink } from "../stand-ins/sink.ts";
import { oneRoute } from "../support/service.ts";

/** A service whose target answers with the `status` in each body, quotes the body, and names its `run`. */
export async function withObedientTarget(place, route = {}, source = {}) {
  const sink = await startSink(({ text }) => {
    const { status = 200, run } = text.startsWith("{") ? JSON.parse(text) : {};
    return { status, headers: run && { "x-ms-workflow-run-id": run }, body: text };
  });
  const configuration = oneRoute(sink, route, source);
  const scene = await runScene(configuration, place);
  return {
    ...scene,
    sink,
    configuration,
    /** Sends each in turn, and waits until no job is left to do. */
    async play(...bodies) {
      for (const body of bodies) expect(await scene.send("in", body)).toMatchObject({ status: 202 });
      await scene.idle();
    },
    async get(path) {
      const { status, text, body } = await scene.api(path);
      expect(status, text).toBe(200);
      return body;
    },
  };
}
