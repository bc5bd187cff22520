import { spawn } from "node:child_process";
import { once } from "node:events";
import { json } from "node:stream/consumers";
import { CLI } from "../systems/onceflow.mjs";
import { interruption } from "../waiting.mjs";

/** Makes the command report its own CPU time and memory as it exits, on a separate pipe. */
const TELL_USAGE = `data:text/javascript,
import { writeSync } from "node:fs";
process.on("exit", () => writeSync(3, JSON.stringify(process.resourceUsage())));`;

/** Times one command that prints JSON, from the start of its process to the end. */
export async function runCommand(...words) {
  const args = ["--import", TELL_USAGE, CLI, ...words];
  const startedAt = performance.now();
  const child = spawn(process.execPath, args, { stdio: ["ignore", "pipe", "ignore", "pipe"], signal: interruption });
  const [printed, usage] = await Promise.all([json(child.stdout), json(child.stdio[3]), once(child, "exit")]);
  return {
    printed,
    seconds: (performance.now() - startedAt) / 1e3,
    cpuSeconds: (usage.userCPUTime + usage.systemCPUTime) / 1e6,
    peakMb: (usage.maxRSS * 1_024) / 1e6,
  };
}
