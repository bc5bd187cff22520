import { expect, test } from "vitest";
import { MINUTE, runLedger } from "../engine/ledger/set-up.ts";
import { ADMIN_TOKEN } from "../support/client.ts";
import { onceflow } from "./run.ts";

async function setUp() {
  const ledger = await runLedger();
  const env = { ONCEFLOW_URL: ledger.service.url, ONCEFLOW_TOKEN: ADMIN_TOKEN };
  return { ...ledger, run: (line) => onceflow(line.split(" "), { env }) };
}

test("an effect in doubt is listed, settled with an exact result, and shown", async () => {
  const { claim, clock, run } = await setUp();
  await claim("run-1");
  clock.advance(15 * MINUTE);
  const result = '{"id":3544790567247868102}';

  expect((await run("ledger --status outcome-unknown")).stdout).toMatch(/welcome +lead-9 +outcome-unknown +run-1/);
  expect(await run(`ledger settle welcome lead-9 done --reason Sent --result ${result}`)).toMatchObject({ code: 0 });
  const { stdout } = await run("ledger show welcome lead-9");
  expect(stdout).toContain(result);
  expect(stdout).toMatch(/settled-done +run-1 +admin +Sent/);
  expect((await run("ledger show welcome lead-9 --json")).stdout).toContain(`"result":${result}`);
});

test.each([
  ["failed", 2, "--reason"],
  ["done --reason Sent --result {", 2, "--result: The JSON is malformed"],
  ["failed --reason Cancelled", 1, "has not run out"],
  ["failed --reason Cancelled --owner run-2", 1, "Another owner"],
])("settling a running claim as %s is refused with the cause", async (words, code, cause) => {
  const { claim, run } = await setUp();
  await claim("run-1");
  expect(await run(`ledger settle welcome lead-9 ${words}`)).toMatchObject({
    code,
    stderr: expect.stringContaining(cause),
  });
});
