import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { runScene } from "../../e2e/flow-calls/fixture.ts";

const guide = readFileSync("docs/guides/pull.md", "utf8");
const [, configuration] = /^```yaml\n(.*?)^```/ms.exec(guide);
const [send, receive, settle] = Array.from(guide.matchAll(/```json\n(.*?)```/gs), ([, request]) => request);
const [, scopes] = /--scope (\S+)/.exec(guide);
const filled = (request, value) => request.replace(/@\{.*?\}/, value);

test("the guide's flows, with the guide's token, process each file once although their runs overlap", async () => {
  const { api, jobs, clock } = await runScene(configuration);
  const { token } = (await api("/tokens", { name: "scans", scopes: scopes.split(",") })).body;
  const post = async (path, request) => (await api(path, request, { authorization: `Bearer ${token}` })).body;
  const processed = [];
  async function scheduledRun(failsOn) {
    for (const { body, lockToken } of (await post("/pull/receive", receive)).items) {
      if (body.fileId !== failsOn) processed.push(body.fileId);
      await post(body.fileId === failsOn ? "/pull/abandon" : "/pull/complete", filled(settle, lockToken));
    }
  }

  for (const fileId of ["1", "2", "2", "3", "4"]) await post("/send", filled(send, fileId));
  await Promise.all([scheduledRun("3"), scheduledRun("3"), scheduledRun("3")]);
  clock.advance(3_600_000);
  await scheduledRun();

  expect(processed.sort()).toEqual(["1", "2", "3", "4"]);
  expect(await jobs({ state: "completed" })).toHaveLength(4);
});
