import { describe, expect, test } from "vitest";
import { VirtualClock } from "../../src/core/virtual-clock.ts";
import { startSink } from "../stand-ins/sink.ts";
import { oneRoute, runService, writeConfiguration } from "../support/service.ts";
import { databases } from "../support/stores.ts";

/**
 * Reloads and calls `read` until the expectation holds. Five seconds pass between reloads, which is less than the
 * interval of any background task.
 */
function whileReloading(service, clock, read) {
  const step = async () => {
    await service.reload("test");
    clock.advance(5_000);
    return read();
  };
  return expect.poll(step, { interval: 1 });
}

describe.each(databases)("with a reload every few seconds on $name", ({ place }) => {
  test("retention still removes what is due", async () => {
    const clock = new VirtualClock();
    const configuration = { ...oneRoute(await startSink()), retention: { payloads: "1d" } };
    const service = await runService(configuration, { ...place(), clock });
    await service.send("in", {});
    await service.idle();

    clock.jump(2 * 86_400_000);
    await whileReloading(service, clock, () => service.api("/events/1/body")).toMatchObject({ status: 410 });
  });

  test("a reprocessing rule still runs", async () => {
    const clock = new VirtualClock();
    const route = { reprocess: { every: "1m", reasons: "rejected" } };
    const service = await runService(oneRoute(await startSink(() => 400), route), { ...place(), clock });
    await service.send("in", {});
    await service.idle();

    const actions = async () => (await service.list("/audit")).map(({ action }) => action);
    await whileReloading(service, clock, actions).toContain("reprocess");
  });

  test("the jobs of a removed route are still dead-lettered", async () => {
    const clock = new VirtualClock();
    const { sources, routes } = oneRoute(await startSink(), { delay: "1d" });
    const service = await runService({ sources, routes }, { ...place(), clock });
    await service.send("in", {});

    writeConfiguration(service.folder, { sources, routes: { other: { ...routes.out, new: true } } });
    await whileReloading(service, clock, service.jobs).toMatchObject([{ reason: "route-removed" }]);
  });
});
