import { execFile } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { startSink } from "../stand-ins/sink.ts";
import { temporaryFolder } from "../support/folder.ts";

const page = readFileSync("docs/reference/handlers.md", "utf8");
const [configuration, post, program] = Array.from(page.matchAll(/^```\w+\n(.*?)^```/gms), ([, block]) => block);

/**
 * A user's project that has the package installed. With `only`, the package has just those files, and no dependencies.
 */
function project(files, only) {
  const folder = temporaryFolder();
  const installed = join(folder, "node_modules", "onceflow");
  mkdirSync(join(folder, "node_modules"));
  if (only) for (const file of ["package.json", ...only]) cpSync(file, join(installed, file));
  else symlinkSync(resolve("."), installed, "junction");
  for (const [name, text] of Object.entries({ "package.json": '{"type":"module"}', ...files })) {
    writeFileSync(join(folder, name), text);
  }
  return folder;
}

function node(cwd, args, env) {
  const running = promisify(execFile)(process.execPath, args, { cwd, env: { ...process.env, ...env } });
  onTestFinished(() => running.child.kill("SIGKILL") && running.then(undefined, () => {}));
  return running;
}

test("the manual's program and handler run as written, and post an invoice once", async () => {
  const erp = await startSink(() => ({ status: 200, body: "V-1" }));
  const folder = project({ "onceflow.yaml": configuration, "post.ts": post, "main.js": program });
  const running = node(folder, ["main.js"], { ERP_URL: erp.url });
  await expect.poll(() => erp.calls).toHaveLength(1);
  running.child.kill("SIGTERM");

  expect((await running).stdout).toContain('"msg":"job completed"');
  expect(erp.calls).toMatchObject([{ url: "/vouchers", text: '{"id":9007199254740993,"total":120}' }]);
});

test("the manual's handler does not post again after a 504", async () => {
  const erp = await startSink(() => 504);
  const folder = project({ "onceflow.yaml": configuration, "post.ts": post, "main.js": program });
  let log = "";
  node(folder, ["main.js"], { ERP_URL: erp.url }).child.stdout.on("data", (text) => {
    log += text;
  });

  await expect.poll(() => log).toContain('"reason":"outcome-unknown"');
  expect(erp.calls).toHaveLength(1);
});

test("a program gets receipts, refusals and the log, and ends by itself after a stop", async () => {
  const folder = project({
    "onceflow.yaml": configuration.replace("post.ts", "post.js"),
    "post.js": 'import { Rejection } from "onceflow"; export default () => { throw new Rejection(); };',
    "main.js": `
      import { start } from "onceflow";
      const refusal = (promise) => promise.catch(({ code, message }) => code + ": " + message);
      let warn;
      const warned = new Promise((resolve) => (warn = resolve));
      const seen = { misspelt: await refusal(start({ databse: "x", grace: "soon" })) };
      const { url, newAdminToken, send, stop } = await start({ port: 0, log: { info() {}, warn, error() {} } });
      seen.receipts = [await send("billing", { eventId: "a" }), await send("billing", { eventId: "a" })];
      seen.reason = (await warned).reason;
      seen.status = (await fetch(url + "/api/v1/jobs", { headers: { authorization: "Bearer " + newAdminToken } })).status;
      seen.source = await refusal(send("other", {}));
      seen.bare = await refusal(send("billing", { total: 1 }));
      seen.large = await refusal(send("billing", { body: "x".repeat(2 ** 24) }));
      seen.circle = await refusal(send("billing", { body: globalThis }));
      await stop();
      seen.late = await refusal(send("billing", {}));
      console.log(JSON.stringify(seen));`,
  });
  const { stdout } = await node(folder, ["main.js"], { ONCEFLOW_ADMIN_TOKEN: "" });
  expect(JSON.parse(stdout)).toEqual({
    misspelt: expect.stringMatching(/^bad-argument: .*grace: Write a duration.*"databse"/),
    receipts: [false, true].map((duplicate) => ({ eventId: "a", correlationId: expect.any(String), duplicate })),
    reason: "rejected",
    status: 200,
    source: expect.stringMatching(/^unknown-source: .*billing/),
    bare: expect.stringMatching(/^bad-argument: .*"total"/),
    large: expect.stringMatching(/^bad-argument: .*16MB/),
    circle: expect.stringMatching(/^bad-argument: .*contain itself/),
    late: expect.stringMatching(/^stopped/),
  });
});

test("the overview tells why a program's events are refused, and holds nothing that it sent", async () => {
  const contract = { schema: { required: ["total"] }, onInvalid: "refuse" };
  const folder = project({
    "onceflow.yaml": JSON.stringify({
      sources: { billing: { type: "api", contract } },
      routes: { erp: { source: "billing", target: { type: "pull" } } },
    }),
    "main.js": `
      import { setTimeout } from "node:timers/promises";
      import { start } from "onceflow";
      const { url, send, stop } = await start({ port: 0, adminToken: "token-for-tests", log: { info() {}, warn() {}, error() {} } });
      const codes = [];
      for (const call of [["billing", { body: { note: "programs-text" } }], ["billing", { "programs-text": 1 }], ["programs-text", {}]]) {
        await send(...call).catch(({ code }) => codes.push(code));
      }
      let refusals = [];
      while (refusals.length < codes.length) {
        await setTimeout(100);
        const answer = await fetch(url + "/api/v1/overview", { headers: { authorization: "Bearer token-for-tests" } });
        refusals = (await answer.json()).concerns.filter(({ kind }) => kind === "refusals");
      }
      await stop();
      console.log(JSON.stringify({ codes, texts: refusals.map(({ text }) => text).sort() }));`,
  });
  const { stdout } = await node(folder, ["main.js"]);
  expect(JSON.parse(stdout)).toEqual({
    codes: ["contract-broken", "bad-argument", "unknown-source"],
    texts: [/^The API .*no source of the type api/, /^billing .*malformed/, /^billing .*contract/].map((text) =>
      expect.stringMatching(text),
    ),
  });
  expect(stdout).not.toContain("programs-text");
});

test("importing the package loads none of the service, and gives four names", async () => {
  const files = { "main.cjs": 'console.log(Object.keys(require("onceflow")).join());' };
  const { stdout } = await node(project(files, ["dist/runtime/index.js", "dist/core/handler.js"]), ["main.cjs"]);
  expect(stdout).toBe("OutcomeUnknown,Rejection,RetryLater,start\n");
});

test("the samples pass a strict type check against the two public declarations alone", async () => {
  const compilerOptions = {
    ...{ strict: true, exactOptionalPropertyTypes: true, noEmit: true, module: "nodenext", target: "es2022" },
    ...{ types: ["node"], typeRoots: [resolve("node_modules/@types")] },
  };
  const misuse = `
    import { type Handler, start } from "onceflow";
    // @ts-expect-error
    await start({ port: "80" });
    await start({ log: console });
    export const handler: Handler = async ({ body }, { once }) => {
      // @ts-expect-error
      body.id;
      // @ts-expect-error
      await once("a date would come back as text", () => new Date());
      await once(1n, async () => {});
      return (await once("k", async () => ({ ids: [1] }))).ids.length;
    };`;
  const files = { "post.ts": post, "main.ts": program, "misuse.ts": misuse };
  const folder = project({ ...files, "tsconfig.json": JSON.stringify({ compilerOptions }) }, [
    "dist/runtime/index.d.ts",
    "dist/core/handler.d.ts",
  ]);
  const { stdout, code } = await node(folder, [resolve("node_modules/typescript/bin/tsc")]).catch((error) => error);
  expect({ stdout, code }).toEqual({ stdout: "", code: undefined });
});
