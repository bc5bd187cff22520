import { expect, test } from "vitest";
import { onceflow } from "../../cli/run.ts";
import { startSink } from "../../stand-ins/sink.ts";
import { temporaryFolder } from "../../support/folder.ts";
import { oneRoute, runService, writeConfiguration } from "../../support/service.ts";
import { OPEN } from "./run.ts";

test("it runs beside a service, which notices nothing", async () => {
  const sink = await startSink();
  const service = await runService(oneRoute(sink));
  writeConfiguration(service.folder, { ...oneRoute(sink), publicUrl: service.url });
  const { code, stdout } = await onceflow(["doctor", "--data", "data", "--strict"], { cwd: service.folder });
  expect(stdout).toContain(`target out (http)\n  ok       ${sink.url} takes connections.\n  untried  Whether`);
  expect(stdout).toMatch(/0 failed, 0 warnings, 3 ok, 2 untried.\n$/);
  expect([code, sink.calls, await service.list("/events")]).toEqual([0, [], []]);
});

test("one that hangs fails at the time limit, and names, --strict and mistakes decide the exit code", async () => {
  const [cwd, hung] = [temporaryFolder(), await startSink(() => {})];
  const auth = { type: "jwt", keySet: hung.url, issuer: "a", audience: "b", claims: { appid: "c" } };
  writeConfiguration(cwd, { sources: { slow: { ...OPEN, auth }, inbox: { type: "folder", path: "." } }, routes: {} });
  const doctor = (words) => onceflow(["doctor", ...words.split(" ")], { cwd });
  const [slow, warned, strict, misspelt, unread] = await Promise.all(
    ["slow inbox --timeout 2500ms --json", "alerts", "alerts --strict", "inbx", "--config no.yaml --json"].map(doctor),
  );
  expect([slow, warned, strict, misspelt, unread].map(({ code }) => code)).toEqual([1, 0, 1, 2, 1]);
  expect(JSON.parse(slow.stdout)).toMatchObject({
    passed: false,
    checks: [
      { name: "slow", results: [{ status: "failed", text: expect.stringContaining("no answer in") }] },
      { kind: "source", name: "inbox", type: "folder", results: [{ status: "ok" }] },
    ],
  });
  expect(slow.stderr).toContain("of 2. Waiting for source slow (webhook)");
  expect(misspelt.stderr).toContain("inbox");
  expect(JSON.parse(unread.stdout)).toMatchObject({ passed: false, checks: [{ name: "configuration" }] });
});
