import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { caseScope, compileJsonTemplate, compileTemplate } from "../../../src/wdl/expressions/index.ts";
import { MINUTE, runLedger } from "./set-up.ts";

/** Our expressions cannot see a run or its actions, so a test hands those in as parameters. */
const guide = readFileSync("docs/guides/loops.md", "utf8")
  .split(/^## /m)
  .find((section) => section.startsWith("Send an e-mail once"))
  .replaceAll("workflow()", "parameters('workflow')")
  .replace(/\b(?:body|outputs)\('(\w+)'\)/g, "parameters('$1')");
const [claim, complete, fail] = Array.from(
  guide.matchAll(/`https:[^`]*?(\/api\/[^`]+)`.*?```json\n(.*?)```/gs),
  ([, path, body]) => ({ path, body: compileJsonTemplate(JSON.parse(body)) }),
);
const [mayGoAhead, wasRefused] = Array.from(guide.matchAll(/```text\n(.*?)```/gs), ([, expression]) =>
  compileTemplate(`@${expression.trim()}`),
);

/** The guide's flow, with a token of the scope that the guide names. */
async function buildFlow() {
  const { service, clock } = await runLedger();
  const [, name, scope] = /onceflow tokens create (\S+) --scope (\S+)/.exec(guide);
  const { token } = (await service.api("/tokens", { name, scopes: [scope] })).body;
  const sent = [];

  async function run(runId, mailStatus = 200) {
    const parameters = { workflow: { run: { name: runId } }, Send: { statusCode: mailStatus } };
    const context = caseScope({ triggerOutputs: { body: { ID: 9 } }, parameters }, clock);
    const post = ({ path, body }) =>
      service.call("POST", path, body.evaluate(context), { authorization: `Bearer ${token}` });
    async function postAndRetry(action) {
      await post(action);
      const { status, body } = await post(action);
      expect(status).toBe(200);
      return body;
    }

    parameters.Claim = await postAndRetry(claim);
    if (!mayGoAhead.evaluate(context)) return;
    if (mailStatus === 200 || mailStatus === 504) sent.push(runId);
    if (mailStatus === 200) await postAndRetry(complete);
    else if (wasRefused.evaluate(context)) await postAndRetry(fail);
  }
  return { service, clock, sent, run };
}

test("runs that overlap, and one that is resubmitted, send one e-mail", async () => {
  const { service, sent, run } = await buildFlow();
  await Promise.all(["first", "second", "third"].map((runId) => run(runId)));
  await run("resubmitted");
  expect(sent).toHaveLength(1);
  expect(await service.list("/ledger")).toMatchObject([{ key: "9", status: "done", owner: sent[0] }]);
});

test("an e-mail that was refused is sent by the next run", async () => {
  const { sent, run } = await buildFlow();
  await run("first", 429);
  await run("second");
  expect(sent).toEqual(["second"]);
});

test("an e-mail that timed out is not sent again, and is listed for a person", async () => {
  const { service, clock, sent, run } = await buildFlow();
  await run("first", 504);
  clock.advance(15 * MINUTE);
  await run("second");
  expect(sent).toEqual(["first"]);
  expect(await service.list("/ledger", { status: "outcome-unknown" })).toMatchObject([{ owner: "first" }]);
});
