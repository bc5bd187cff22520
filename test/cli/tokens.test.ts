import { expect, test } from "vitest";
import { startSink } from "../stand-ins/sink.ts";
import { ADMIN_TOKEN } from "../support/client.ts";
import { oneRoute, runService } from "../support/service.ts";
import { onceflow } from "./run.ts";

const saying = (text) => expect.stringContaining(text);

test("a token is printed alone, works within its scopes, and stops when it is revoked", async () => {
  const { url } = await runService(oneRoute(await startSink()));
  const run = (line, token = ADMIN_TOKEN) =>
    onceflow(line.split(" "), { env: { ONCEFLOW_URL: url, ONCEFLOW_TOKEN: token } });

  const token = (await run("tokens create ann --scope read,ledger")).stdout.trim();
  expect(await run("jobs", token)).toMatchObject({ code: 0 });
  expect(await run("tokens", token)).toMatchObject({ code: 1, stderr: saying("needs the scope admin") });

  await run("tokens revoke ann");
  expect(await run("jobs", token)).toMatchObject({ code: 1, stderr: saying("was revoked") });
  expect((await run("tokens list")).stdout).toMatch(/^ann +read,ledger +\S+Z +\S+Z$/m);

  expect(await run("tokens revoke admin")).toMatchObject({ code: 1, stderr: saying("--force") });
  expect(await run("tokens revoke admin --force")).toMatchObject({ code: 0 });
});

test("an unknown scope is a mistake in the command line", async () => {
  expect(await onceflow(["tokens", "create", "ann", "--scope", "write"])).toMatchObject({
    code: 2,
    stderr: saying("read, operate, ledger, consume, send, admin"),
  });
});
