import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect, onTestFinished, test } from "vitest";
import { startSink } from "../stand-ins/sink.ts";
import { ADMIN_TOKEN } from "../support/client.ts";
import { CLI } from "../support/process.ts";
import { oneRoute, runService } from "../support/service.ts";
import { onceflow } from "./run.ts";

const saying = (text) => expect.stringContaining(text);

async function withDeadLetter() {
  const sink = await startSink(() => 400);
  const service = await runService(oneRoute(sink, { key: "@triggerBody()['entityId']" }));
  const env = { ONCEFLOW_URL: service.url, ONCEFLOW_TOKEN: ADMIN_TOKEN };
  async function arrive(entityId) {
    await service.send("in", { entityId });
    await service.idle();
  }
  await arrive("seen");
  return { sink, service, env, arrive, run: (line) => onceflow(line.split(" "), { env }) };
}

test("a decision takes what its dry run showed, and says what it left and who came first", async () => {
  const { run, arrive } = await withDeadLetter();
  const [preview] = /--preview [\w-]+/.exec((await run("dead-letters discard --all --dry-run")).stderr);
  await arrive("late");

  expect(await run("dead-letters discard --all --reason Junk")).toMatchObject({
    code: 0,
    stdout: "Discarded 1 dead letter.\nLeft 1 dead letter that the dry run did not show.\n",
  });
  expect(await run(`dead-letters discard --all --reason Junk ${preview}`)).toMatchObject({
    code: 1,
    stdout: saying("Skipped 1: It was discarded by admin"),
  });
});

test.runIf(process.platform === "linux")("on a terminal, a yes takes only what the question counted", async () => {
  const { service, env, arrive } = await withDeadLetter();
  const command = `"${process.execPath}" "${CLI}" dead-letters discard --all --reason Junk`;
  const terminal = spawn("script", ["-qec", command, "/dev/null"], { env: { ...env, PATH: process.env.PATH } });
  onTestFinished(() => void terminal.kill());
  let screen = "";
  terminal.stdout.on("data", (text) => {
    screen += text;
  });
  await expect.poll(() => screen).toMatch(/Would discard 1 dead letter.*Go ahead\?/s);

  await arrive("late");
  terminal.stdin.write("y\n");
  await once(terminal, "close");
  expect(await service.list("/dead-letters")).toMatchObject([{ subject: "late" }]);
});

test("--block-key makes a later event with the key a duplicate", async () => {
  const { sink, run, arrive } = await withDeadLetter();
  expect(await run("dead-letters discard 1 --block-key --reason Never")).toMatchObject({ code: 0 });
  await arrive("seen");
  expect(sink.calls).toHaveLength(1);
});
