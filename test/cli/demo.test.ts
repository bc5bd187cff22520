import { exec, spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { startSink } from "../stand-ins/sink.ts";
import { temporaryFolder } from "../support/folder.ts";

const DEMO = fileURLToPath(new URL("../../examples/demo/start.mjs", import.meta.url));

test("the demo moves off a taken port, tells what happened, prints commands that work, and cleans up", async () => {
  const squatter = await startSink();
  const scratch = temporaryFolder();
  const demo = spawn(process.execPath, [DEMO], { env: { PORT: new URL(squatter.url).port, TMPDIR: scratch } });
  onTestFinished(() => demo.kill("SIGKILL"));
  let output = "";
  for (const stream of [demo.stdout, demo.stderr]) stream.on("data", (text) => (output += text));
  await expect.poll(() => output).toContain("Ctrl+C");

  expect(output.match(/^evt-.*/gm).map((row) => row.split(/ {2,}/)[2])).toEqual([
    "completed on attempt 1: run-1",
    expect.stringMatching(/^duplicate/),
    expect.stringMatching(/^duplicate/),
    expect.stringMatching(/^filtered/),
    "completed on attempt 2: run-2",
    "dead-lettered on attempt 3: attempts-exhausted",
  ]);

  const answers = [];
  for (const command of output.match(/^ {2}node .*/gm)) {
    answers.push((await promisify(exec)(command, { cwd: scratch })).stdout);
  }
  expect(answers).toEqual([
    expect.stringContaining("The ledger is locked."),
    "Reprocessed 1 dead letter.\n",
    expect.stringContaining("evt-6 was accepted"),
    expect.stringMatching(/completed.*evt-5/),
  ]);

  demo.kill("SIGINT");
  expect(await once(demo, "exit")).toEqual([0, null]);
  expect(readdirSync(scratch)).toEqual([]);
  expect(squatter.calls).toEqual([]);
});
