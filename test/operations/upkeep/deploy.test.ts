import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { startSink } from "../../stand-ins/sink.ts";
import { temporaryFolder } from "../../support/folder.ts";
import { spawnService } from "../../support/process.ts";
import { oneRoute, writeConfiguration } from "../../support/service.ts";
import { onceflow } from "./support.ts";

test("the systemd unit's commands start, reload and stop the service", async () => {
  const folder = temporaryFolder();
  const unit = readFileSync("examples/deploy/onceflow.service", "utf8")
    .replaceAll(/\/(etc|var\/lib)\/onceflow/g, folder)
    .replace("--port 8080", "--port 0");
  const read = (pattern) => pattern.exec(unit)[1];
  const [before, after] = [await startSink(), await startSink()];
  const args = read(/^ExecStart=onceflow serve (.*)/m).split(" ");
  const service = await spawnService(oneRoute(before), { folder, args });

  writeConfiguration(folder, oneRoute(after));
  expect(await onceflow(read(/^ExecReload=onceflow (.*)/m).split(" "))).toMatchObject({ status: 0 });
  service.child.kill(`SIG${read(/^ExecReload=kill -(\w+)/m)}`);
  await expect.poll(() => service.list("/audit")).toContainEqual(expect.objectContaining({ action: "reload" }));
  await service.send("in", {});
  await service.idle();
  expect([before.calls.length, after.calls.length]).toEqual([0, 1]);
  expect(await service.kill("SIGTERM")).toBe(0);
});
