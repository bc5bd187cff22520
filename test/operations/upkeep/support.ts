import { execFile } from "node:child_process";
import { ADMIN_TOKEN } from "../../support/client.ts";
import { CLI } from "../../support/process.ts";

export const DAY = 86_400_000;

/** Runs the built command without blocking a service that runs in this process. */
export function onceflow(args, service) {
  const env = { ...process.env, ONCEFLOW_TOKEN: ADMIN_TOKEN, ONCEFLOW_URL: service?.url };
  return new Promise((resolve) => {
    execFile(process.execPath, [CLI, ...args], { env }, (error, stdout, stderr) =>
      resolve({ status: error?.code ?? 0, stdout, stderr }),
    );
  });
}

/** The command-line flags that select one of the test `databases`. */
export const flagsOf = ({ dataFolder, databaseUrl }) =>
  databaseUrl ? ["--database", databaseUrl] : ["--data", dataFolder];
