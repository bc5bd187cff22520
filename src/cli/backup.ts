// The commands `backup`, `restore` and `mark-restored`.
import { existsSync } from "node:fs";
import { type FileHandle, open, rename, rm, writeFile } from "node:fs/promises";
import type { Command } from "commander";
import type { SnapshotStorage } from "../core/file.ts";
import { Problem } from "../core/problem.ts";
import { count } from "../core/text.ts";
import { apiGet, type ClientOptions } from "./client.ts";
import { fileError, fileExists } from "./files.ts";
import { configOption, databaseOption, dataOption, examples, withServiceOptions } from "./options.ts";
import { EXIT, print, printJson, printMigration, printNote } from "./output.ts";

interface StoreOptions {
  data: string;
  database?: string;
}

interface RestoreArguments extends StoreOptions {
  config: string;
  snapshots: boolean;
}

const NEXT_STEPS =
  'Every route starts paused, since work done after the backup would run again. Check each target, then use "onceflow routes resume".';

type BackupOptions = ClientOptions & { reason?: string; snapshots?: boolean };

export function addBackup(program: Command): void {
  withServiceOptions(program.command("backup <file>"))
    .description("save all data of the running service to a new file")
    .option("--reason <text>", "why, for the audit log")
    .option("--no-snapshots", "leave out the snapshots of files, whose storage is backed up by other means")
    .addHelpText("after", examples("backup monday.backup"))
    .action(backUp);

  withStore(program.command("restore <file>"))
    .description("put a backup into an empty data folder or database, with every route paused")
    .addOption(configOption())
    .option("--no-snapshots", "leave the storage of snapshots as it is")
    .addHelpText("after", examples("restore monday.backup --data /var/lib/onceflow"))
    .action(restore);

  withStore(program.command("mark-restored"))
    .description("pause every route of data that was restored by other means, before the first start")
    .addHelpText("after", examples("mark-restored --database postgres://onceflow@db.example.com/ops"))
    .action(markRestored);
}

/**
 * `--data` conflicts with `--database`, so that a trial restore into a scratch folder cannot reach the live database
 * that ONCEFLOW_DATABASE_URL may name.
 */
function withStore(command: Command): Command {
  return command.addOption(dataOption().conflicts("database")).addOption(databaseOption());
}

/** Downloads to a temporary name and renames the file once it is checked, so nobody relies on half a backup. */
export async function backUp(file: string, options: BackupOptions): Promise<void> {
  if (existsSync(file)) throw fileExists(file);
  const { checkSeal } = await import("../store/backup/seal.ts");
  const partial = `${file}.${process.pid}.partial`;
  const handle = await open(partial, "wx", 0o600).catch(async (error) => {
    throw await fileError(file, "written", error);
  });
  try {
    const bytes = await download(handle, options).finally(() => handle.close());
    const { snapshots, lost, leftOut } = await checkSeal(partial);
    await rename(partial, file);
    if (options.json) printJson({ file, bytes, snapshots, lost, leftOut });
    else print(`Wrote and checked ${file}, ${(bytes / 2 ** 20).toFixed(1)}MB. It holds payloads: keep it safe.`);
    if (snapshots > 0) printNote(`It holds the snapshots of ${count(snapshots, "file")}.`);
    if (leftOut > 0) printNote(`It leaves out the snapshots of ${count(leftOut, "file")}: back their storage up now.`);
    if (lost > 0) {
      printNote(`It lacks the snapshots of ${count(lost, "file")}, which are missing or damaged in their storage.`);
      process.exitCode = EXIT.failed;
    }
  } finally {
    await rm(partial, { force: true });
  }
}

/** Returns the number of bytes written. The download has no time limit, since a backup can be of any size. */
async function download(handle: FileHandle, options: BackupOptions): Promise<number> {
  const { request } = await import("undici");
  const { networkErrorCause } = await import("../clients/http/result.ts");
  const { url, path, headers } = apiGet(options, "/backup");
  const { reason, snapshots = true } = options;
  const query = { snapshots, ...(reason !== undefined && { reason }) };
  try {
    const { statusCode, body } = await request(url + path, { query, headers, headersTimeout: 0, bodyTimeout: 0 });
    if (statusCode !== 200) throw await refusal(statusCode, await body.json().catch(() => undefined));
    await writeFile(handle, body);
    await handle.sync();
    return (await handle.stat()).size;
  } catch (error) {
    if (error instanceof Problem || !(error instanceof Error)) throw error;
    throw new Problem({
      code: "backup-failed",
      problem: `No backup was saved from ${url}: ${networkErrorCause(error)}.`,
      mend: "Check that the service runs there and can read its snapshots, and that this disk has room, then try again.",
    });
  }
}

async function refusal(status: number, answer: unknown): Promise<Problem> {
  const { problem } = await import("../api/schemas/responses.ts");
  const { code = "unexpected-answer", detail = "Check --url or ONCEFLOW_URL." } = problem.safeParse(answer).data ?? {};
  return new Problem({ code, problem: `The service answered ${status}.`, mend: detail });
}

async function restore(file: string, options: RestoreArguments): Promise<void> {
  const storage = options.snapshots ? () => storageOf(options) : undefined;
  const backups = await import("../store/backup/restore.ts");
  const restored = backups.restore(file, { ...storeOf(options), storage });
  const { takenAt, contents } = await restored.catch(async (error) => {
    if (!error.syscall) throw error;

    const isTheBackup = error.path === file || error.syscall === "read";
    throw await (isTheBackup ? fileError(file, "read", error) : fileError(error.path ?? "The copy", "written", error));
  });
  const ofTime = takenAt === undefined ? "" : ` of ${new Date(takenAt).toISOString()}`;
  print(`Checked and restored the backup${ofTime} into ${options.database ? "PostgreSQL" : options.data}.`);
  const { snapshots, lost, leftOut } = contents;
  const [restoredCount, omittedCount] = storage ? [snapshots, leftOut] : [0, snapshots + leftOut];
  if (restoredCount > 0) print(`The snapshots of ${count(restoredCount, "file")} are in their storage.`);
  if (omittedCount > 0)
    print(`The snapshots of ${count(omittedCount, "file")} were left out. Put their storage back before the start.`);
  if (lost > 0) print(`The snapshots of ${count(lost, "file")} were lost before the backup was made.`);
  print(NEXT_STEPS);
}

async function storageOf({ config, data, database }: RestoreArguments): Promise<SnapshotStorage> {
  const { readConfiguration } = await import("../runtime/configuration/load.ts");
  const { snapshotStorage } = await import("../runtime/wiring/snapshots.ts");
  if (!existsSync(config)) throw noStorage(`there is no ${config} to say where they go`);
  const configuration = await readConfiguration(config, process.env);
  if (database && !configuration.snapshots) throw noStorage(`on PostgreSQL, ${config} has to set snapshots`);
  return snapshotStorage(configuration, data);
}

function noStorage(cause: string): Problem {
  return new Problem({
    code: "no-snapshot-storage",
    problem: `The backup holds snapshots of files, and ${cause}. Nothing was changed.`,
    mend: "Name the service's configuration with --config, or leave them out with --no-snapshots.",
  });
}

async function markRestored(options: StoreOptions): Promise<void> {
  const backups = await import("../store/backup/restore.ts");
  const routes = await backups.markRestored(storeOf(options));
  print(`Marked as restored. The data knows of ${count(routes.length, "route")}.\n${NEXT_STEPS}`);
}

function storeOf({ data, database }: StoreOptions) {
  return { dataFolder: data, databaseUrl: database, actor: "command line", reportMigration: printMigration };
}
