import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";
import { ADMIN_TOKEN, clientOf } from "./client.ts";
import { temporaryFolder } from "./folder.ts";
import { writeConfiguration } from "./service.ts";

export const CLI = fileURLToPath(new URL("../../dist/cli/main.js", import.meta.url));

/**
 * Runs the built `onceflow serve` as a process until the test ends, and resolves once it listens. If it exits first,
 * rejects with what it printed. Pass `folder` again to restart on the same data.
 */
export async function spawnService(configuration, { folder = temporaryFolder(), port = 0, args = [], env = {} } = {}) {
  const place = ["--config", writeConfiguration(folder, configuration), "--data", join(folder, "data")];
  const child = spawn(process.execPath, [CLI, "serve", ...place, "--port", String(port), ...args], {
    env: { ...process.env, ONCEFLOW_ADMIN_TOKEN: ADMIN_TOKEN, ...env },
  });
  const exited = once(child, "close").then(([code, signal]) => code ?? signal);
  const kill = (signal = "SIGKILL") => {
    child.kill(signal);
    return exited;
  };
  onTestFinished(() => kill());

  const output = { logs: [], stderr: "" };
  child.stderr.on("data", (text) => {
    output.stderr += text;
  });
  const url = await new Promise((resolve, reject) => {
    createInterface({ input: child.stdout }).on("line", (line) => {
      // A kill can cut the last line short.
      if (!line.endsWith("}")) return;
      const entry = JSON.parse(line);
      output.logs.push(entry);
      if (entry.msg === "listening") resolve(entry.url);
    });
    void exited.then((code) => reject(new Error(`Exited with ${code}: ${output.stderr}`)));
  });
  return { ...clientOf(url), child, exited, kill, folder, output };
}
