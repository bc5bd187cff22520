import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { VirtualClock } from "../../../src/core/virtual-clock.ts";
import { spawnService } from "../../support/process.ts";
import { runService } from "../../support/service.ts";
import { COMPLETED, dead, isRunning, runHandler, withHandler } from "./handler.ts";

test("a handler gets the event with its bytes and digits, and its value is the reply", async () => {
  const { send, notes, job } = await runHandler(
    `if (body.large) return "x".repeat(2 ** 20);
     if (body.cycle) return (body.cycle = body);
     note({ ...event, ...context, body: typeof body.id, bytes: Buffer.from(event.bytes.buffer).toString() });
     return body;`,
    { source: { reply: { route: "out" } } },
  );
  const text = '{ "eventId": "e-1", "id": 9223372036854775807, "__proto__": [1.50, -9007199254740993] }';
  const reply = await send("in", text, { "x-tenant": "north" });

  expect(reply).toMatchObject({ status: 200, headers: { "content-type": expect.stringContaining("json") } });
  expect(reply.text).toBe('{"eventId":"e-1","id":9223372036854775807,"__proto__":[1.5,-9007199254740993]}');
  expect(notes()).toMatchObject([
    { source: "in", eventId: "e-1", route: "out", jobId: 1, attempt: 1, body: "bigint", bytes: text },
  ]);
  expect(notes()[0].headers["x-tenant"]).toBe("north");

  expect((await send("in", { large: true })).body).toMatchObject(COMPLETED);
  expect((await send("in", { cycle: true })).body).toMatchObject(COMPLETED);
  expect((await job(2)).history[0].detail).toContain("1MB");
  expect((await job(3)).history[0].detail).toContain("not JSON");
});

test("each way of ending has its outcome, and an error's message is kept but not logged", async () => {
  const { run, logs } = await runHandler(`
    if (body.how === "throw") throw new Error(body.secret, { cause: new TypeError("deeper") });
    if (body.how === "text") throw body.secret;
    if (body.how === "later") throw new RetryLater(body.secret);
    if (body.how === "reject") throw new Rejection(body.secret);
    if (body.how === "doubt") throw new OutcomeUnknown(body.secret);
    if (body.how === "exit") process.exit(3);
    if (body.how === "float") void Promise.reject(new Error(body.secret));`);
  const end = async (how) => {
    const { state, reason, attempts, history } = await run({ how, secret: "IBAN-123" });
    return [reason ?? state, attempts, `${history[0].detail} ${history[0].excerpt}`];
  };
  const saying = (pattern) => expect.stringMatching(pattern);

  expect(await end("throw")).toEqual(["outcome-unknown", 1, saying(/IBAN-123.*handler.ts:7.*TypeError: deeper/s)]);
  expect(await end("text")).toEqual(["outcome-unknown", 1, saying("IBAN-123")]);
  expect(await end("later")).toEqual(["attempts-exhausted", 2, saying("IBAN-123")]);
  expect(await end("reject")).toEqual(["rejected", 1, saying("IBAN-123")]);
  expect(await end("doubt")).toEqual(["outcome-unknown", 1, saying("IBAN-123")]);
  expect(await end("exit")).toEqual(["outcome-unknown", 1, saying("exit code 3")]);
  expect(await end("float")).toEqual(["outcome-unknown", 1, saying(/uncaught error.*IBAN-123/)]);
  expect(await end("return")).toEqual(["completed", 1, saying("returned")]);
  expect(JSON.stringify(logs)).not.toContain("IBAN");
});

test("an error that Onceflow throws at a handler names the handler's line, not Onceflow's", async () => {
  const { run } = await runHandler('await once("k", "no function");');
  const { history } = await run({});
  expect(history[0].excerpt).toMatch(/takes a function.*handler\.ts:\d+/s);
});

test.each([
  ["is missing", undefined, /other\.ts is not a file/],
  ["has a syntax error", "\nexport default (: => 1;", /cannot be loaded.*other\.ts:2:\d+/s],
  ["has no default export", "export const handle = () => {};", /no function as its default export/],
  ["throws", '\n\nthrow new Error("Set ERP_URL.");', /Set ERP_URL.*other\.ts:3/s],
  ["exits", "process.exit(4);", /exit code 4/],
])("a module that %s stops the start", async (_, code, message) => {
  const { folder, configuration } = withHandler("", { route: { target: { path: "other.ts" } } });
  if (code) writeFileSync(join(folder, "other.ts"), code);
  const error = await runService(configuration, { folder }).catch((error) => error);
  expect(error.message).toMatch(/routes\.out\.target\.path: /);
  expect(error.message).toMatch(message);
});

test("a job whose process cannot load the module is retried, not put in doubt", async () => {
  const { run, folder } = await runHandler("process.exit();");
  await run({});
  rmSync(join(folder, "handler.ts"));
  expect(await run({})).toMatchObject({ ...dead("attempts-exhausted"), detail: expect.stringContaining("is gone") });
});

test("a timeout aborts the signal, then kills the process, and only then is the job run again", async () => {
  const clock = new VirtualClock();
  const { send, notes, jobs } = await runHandler(
    `note(process.pid);
     if (attempt > 1) return;
     await new Promise((resolve) => signal.addEventListener("abort", resolve));
     note(signal.reason.message);
     until("never");`,
    { clock, route: { timeout: "1s", target: { idempotent: true } } },
  );
  await send("in", {});
  await expect.poll(notes).toHaveLength(1);
  clock.advance(1_000);
  await expect.poll(notes).toContain("The handler did not end within 1s.");
  expect(await jobs()).toMatchObject([{ state: "processing", attempts: 1 }]);

  clock.advance(1_000);
  await expect.poll(jobs).toMatchObject([{ state: "queued" }]);
  expect(isRunning(notes()[0])).toBe(false);
  clock.advance(1);
  await expect.poll(jobs).toMatchObject([{ ...COMPLETED, attempts: 2 }]);
});

test("a stop leaves a running job in doubt, even if its handler returns on the signal", async () => {
  const { send, notes, stop, configuration, folder } = await runHandler(
    `note(process.pid); await new Promise((resolve) => signal.addEventListener("abort", resolve));`,
  );
  await send("in", {});
  await expect.poll(notes).toHaveLength(1);
  await stop();
  expect(isRunning(notes()[0])).toBe(false);
  const { jobs } = await runService(configuration, { folder });
  expect(await jobs()).toMatchObject([{ ...dead("outcome-unknown"), detail: expect.stringContaining("was stopped") }]);
});

test("jobs that do not have to wait long share one process", async () => {
  const { send, notes, idle } = await runHandler("note(process.pid);", { clock: new VirtualClock() });
  await Promise.all(Array.from({ length: 200 }, () => send("in", {})));
  await idle();
  expect(notes()).toHaveLength(200);
  expect(new Set(notes()).size).toBe(1);
});

test("a crash takes no other job with it, and spare processes retire", async () => {
  const clock = new VirtualClock();
  const { send, notes, jobs, allow, run, idle } = await runHandler(
    `if (body.crash) process.exit(1); note(process.pid); if (body.block) until("go");`,
    { clock },
  );
  await send("in", { block: true });
  await send("in", { crash: true });
  await send("in", {});
  await expect
    .poll(() => clock.advance(50) ?? jobs())
    .toMatchObject([{ state: "processing" }, dead("outcome-unknown"), COMPLETED]);
  allow("go");
  await idle();

  const pids = notes();
  expect(pids.filter(isRunning)).toHaveLength(2);
  clock.advance(60_000);
  await expect.poll(() => pids.filter(isRunning).length).toBeLessThan(2);
  expect(await run({})).toMatchObject(COMPLETED);
});

test("the service outlives a handler out of memory, keeps its log and secrets, and drains on a signal", async () => {
  const { folder, configuration, notes, allow } = withHandler(`
    if (body.hog) for (const all = []; ; ) all.push(new Array(1e6).fill(1));
    console.log("{not JSON}");
    note({ pid: process.pid, names: Object.keys(process.env).filter((name) => name.startsWith("ONCEFLOW_")) });
    until("go");`);
  const env = { NODE_OPTIONS: "--max-old-space-size=96", ONCEFLOW_TOKEN: "another", ONCEFLOW_OTHER: "kept" };
  const service = await spawnService(configuration, { folder, env });
  await service.send("in", { hog: true });
  await expect.poll(service.jobs).toMatchObject([dead("outcome-unknown")]);
  await service.send("in", {});
  await expect.poll(notes).toMatchObject([{ names: ["ONCEFLOW_OTHER"] }]);

  for (const signal of ["SIGINT", "SIGTERM"]) process.kill(notes()[0].pid, signal);
  const exited = service.kill("SIGTERM");
  const messages = () => service.output.logs.map(({ msg }) => msg);
  await expect.poll(messages).toContain("stopping");
  allow("go");
  expect(await exited).toBe(0);
  expect(messages()).toContain("job completed");
  expect(service.output.stderr).toContain("{not JSON}");
});

test("a busy handler, and the program that it started, die with a service that is killed", async () => {
  const { folder, configuration, notes } = withHandler(`
    const { spawn } = await import("node:child_process");
    note([process.pid, spawn(process.execPath, ["-e", "setTimeout(() => {}, 60_000)"]).pid]);
    until("never");`);
  const service = await spawnService(configuration, { folder, env: { TMPDIR: folder } });
  await service.send("in", {});
  await expect.poll(notes).toHaveLength(1);
  expect(notes()[0].filter(isRunning)).toHaveLength(2);
  await service.kill("SIGKILL");
  await expect.poll(() => notes()[0].filter(isRunning)).toEqual([]);
});
