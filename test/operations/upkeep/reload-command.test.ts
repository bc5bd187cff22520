import { expect, test } from "vitest";
import { startSink } from "../../stand-ins/sink.ts";
import { oneRoute, runService, writeConfiguration } from "../../support/service.ts";
import { onceflow } from "./support.ts";

test("the command puts a good configuration in force, and names the mistake in a bad one", async () => {
  const [before, after] = [await startSink(), await startSink()];
  const service = await runService(oneRoute(before));

  writeConfiguration(service.folder, oneRoute(after, { concurency: 2 }));
  expect(await onceflow(["reload"], service)).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/routes\.out\.concurency.*old configuration stays in force/s),
  });
  await service.send("in", { n: 1 });
  await service.idle();

  writeConfiguration(service.folder, { ...oneRoute(after), server: { trustedProxies: ["127.0.0.1"] } });
  expect(await onceflow(["reload"], service)).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("Not in force until a restart: server."),
  });
  await service.send("in", { n: 2 });
  await service.idle();
  expect([before, after].map(({ calls }) => calls.map(({ text }) => text))).toEqual([['{"n":1}'], ['{"n":2}']]);
});
