import { rm, writeFile } from "node:fs/promises";
import { resolve } from "node:path";
import { type Command, Option } from "commander";
import type { ListenAddress } from "../api/listeners.ts";
import type { Log } from "../core/log.ts";
import { Problem } from "../core/problem.ts";
import { codeOf } from "../core/system-error.ts";
import {
  configOption,
  DEFAULT_PORT,
  databaseOption,
  dataOption,
  durationOf,
  examples,
  wholeNumber,
} from "./options.ts";
import { EXIT, printNote } from "./output.ts";
import { tuneV8 } from "./tune-v8.ts";

interface ServeOptions {
  config: string;
  host: string;
  port: number;
  data: string;
  database?: string;
  grace: string;
}

const FORCE_EXIT_AFTER_MS = 1_000;

export function addServe(program: Command): void {
  program
    .command("serve")
    .description("run the service")
    .addOption(configOption())
    .option("--host <address>", "the address to listen on", "127.0.0.1")
    .addOption(
      new Option("-p, --port <number>", "the port; 0 picks a free one")
        .default(DEFAULT_PORT)
        .argParser(wholeNumber(0, 65_535)),
    )
    .addOption(dataOption())
    .addOption(databaseOption())
    .option("--grace <duration>", "how long a stop waits for the calls under way", "130s")
    .addHelpText(
      "after",
      "\nONCEFLOW_ADMIN_TOKEN sets the first admin token. Without it, one is made:\nshown once on a terminal, or else written to admin-token in the data folder.",
    )
    .addHelpText(
      "after",
      examples(
        "serve",
        "serve --config production.yaml --host 0.0.0.0 --data /var/lib/onceflow",
        "serve --database postgres://onceflow@db.example.com/ops",
      ),
    )
    .action(serve);
}

async function serve(options: ServeOptions, command: Command): Promise<void> {
  const graceMs = await durationOf(command, "--grace", options.grace);
  const [{ loadConfiguration }, { createLog }, { startService }] = await Promise.all([
    import("../runtime/configuration/load.ts"),
    import("../runtime/log.ts"),
    import("../runtime/service.ts"),
  ]);
  const reread = (listening: ListenAddress) => loadConfiguration(options.config, process.env, listening);
  const configuration = await reread(options);

  // Listen for signals before the service starts: jobs resume during the start, and a signal must not cut a call short.
  const stopRequested = firstStopSignal();
  tuneV8();
  const log = createLog();
  const starting = startService({
    configuration,
    reread,
    host: options.host,
    port: options.port,
    dataFolder: options.data,
    databaseUrl: options.database,
    adminToken: process.env.ONCEFLOW_ADMIN_TOKEN || undefined,
    handOverAdminToken: (token) => handOverAdminToken(token, options.data, log),
    graceMs,
    log,
  });
  // A reload that fails has logged why, and leaves the old configuration in force.
  process.on("SIGHUP", () => void starting.then(({ reload }) => reload("SIGHUP")).catch(() => {}));
  const service = await starting;
  if (process.stderr.isTTY) printNote(`The console is at ${service.url}. Press Ctrl+C to stop.`);

  await stopRequested;
  await service.stop();
  // Force the exit: log lines that wait in a pipe which nobody reads would keep the process alive.
  setTimeout(() => process.exit(), FORCE_EXIT_AFTER_MS).unref();
}

/** Resolves on the first SIGTERM or SIGINT. A second one ends the process at once. */
function firstStopSignal(): Promise<void> {
  let isStopping = false;
  return new Promise((resolve) => {
    const onSignal = () => {
      if (isStopping) process.exit(EXIT.failed);
      isStopping = true;
      resolve();
    };
    process.on("SIGTERM", onSignal).on("SIGINT", onSignal);
  });
}

/** Without a terminal the token goes to a file, since the service's output often ends up in a log system. */
async function handOverAdminToken(token: string, dataFolder: string, log: Log): Promise<void> {
  if (process.stderr.isTTY) return printNote(`Your admin token, shown only this once: ${token}`);

  const { makeFolder, syncFolder } = await import("../clients/disk/durable.ts");
  const folder = resolve(dataFolder);
  const file = resolve(folder, "admin-token");
  try {
    await makeFolder(folder, 0o700);
    // Remove any old file first: writing over it would keep its permissions, or follow it if it is a symbolic link.
    await rm(file, { force: true });
    await writeFile(file, `${token}\n`, { flag: "wx", mode: 0o600, flush: true });
    await syncFolder(folder);
  } catch (error) {
    throw new Problem({
      code: "admin-token-unwritten",
      problem: `A new admin token cannot be written to ${file} (${codeOf(error)}), so none was made.`,
      mend: "Set ONCEFLOW_ADMIN_TOKEN, or choose a folder that this user may write to with --data.",
    });
  }
  log.warn({ file }, "a new admin token was written to a file: keep it elsewhere, then delete the file");
}
