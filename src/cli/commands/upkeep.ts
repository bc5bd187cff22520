import { existsSync } from "node:fs";
import type { Command } from "commander";
import type { SnapshotStorage } from "../../core/file.ts";
import { Problem } from "../../core/problem.ts";
import { count } from "../../core/words.ts";
import { printMigration } from "../migration.ts";
import { configOption, databaseOption, dataOption, examples } from "../options.ts";
import { print } from "../output.ts";
import { previewOption, withService } from "./service-options.ts";

interface PlaceOptions {
  data: string;
  database?: string;
}

interface RestoreOptions extends PlaceOptions {
  config: string;
  snapshots: boolean;
}

const remote = () => import("../remote/upkeep.ts");
const restoring = () => import("../../store/backup/restore.ts");

const WHAT_NEXT =
  'Every route starts paused, since work done after the backup would run again. Check each target, then use "onceflow routes resume".';

export function addUpkeep(program: Command): void {
  withService(program.command("reload"))
    .description("have a running node read its configuration again")
    .addHelpText("after", examples("reload", "reload --url http://node-2:8080"))
    .action(async (options) => (await remote()).reload(options));

  withService(program.command("erase <subject>"))
    .description("erase the payloads of one subject")
    .requiredOption("--reason <text>", "why, for the audit log")
    .option("--source <name>", "only its events from this source")
    .option("--dry-run", "say what would be erased, and do nothing")
    .addOption(previewOption())
    .addHelpText("after", examples('erase contact-17 --reason "Request 2026-031" --dry-run'))
    .action(async (subject, options) => (await remote()).erase(subject, options));

  withService(program.command("backup <file>"))
    .description("save all data of the running service to a new file")
    .option("--reason <text>", "why, for the audit log")
    .option("--no-snapshots", "leave out the snapshots of files, whose storage is backed up by other means")
    .addHelpText("after", examples("backup monday.backup"))
    .action(async (file, options) => (await import("../remote/backup.ts")).backUp(file, options));

  withPlace(program.command("restore <file>"))
    .description("put a backup into an empty data folder or database, with every route paused")
    .addOption(configOption())
    .option("--no-snapshots", "leave the storage of snapshots as it is")
    .addHelpText("after", examples("restore monday.backup --data /var/lib/onceflow"))
    .action(restore);

  withPlace(program.command("mark-restored"))
    .description("pause every route of data that was restored by other means, before the first start")
    .addHelpText("after", examples("mark-restored --database postgres://onceflow@db.example.com/ops"))
    .action(markRestored);
}

/** A rehearsal in a scratch folder must not reach the live database, which the environment may name. */
function withPlace(command: Command): Command {
  return command
    .addOption(dataOption().conflicts("database"))
    .addOption(databaseOption("PostgreSQL, in place of SQLite in the data folder"));
}

const placeOf = ({ data, database }: PlaceOptions) => ({
  dataFolder: data,
  databaseUrl: database,
  actor: "command line",
  reportMigration: printMigration,
});

async function restore(file: string, options: RestoreOptions): Promise<void> {
  const storage = options.snapshots ? () => storageOf(options) : undefined;
  const restored = (await restoring()).restore(file, { ...placeOf(options), storage });
  const { takenAt, contents } = await restored.catch(async (error) => {
    if (!error.syscall) throw error;
    const { fileProblem } = await import("../../runtime/configuration/file-problem.ts");
    const isTheBackup = error.path === file || error.syscall === "read";
    throw isTheBackup ? fileProblem(file, "read", error) : fileProblem(error.path ?? "The copy", "written", error);
  });
  const age = takenAt === undefined ? "" : ` of ${new Date(takenAt).toISOString()}`;
  print(`Checked and restored the backup${age} into ${options.database ? "PostgreSQL" : options.data}.`);
  const { snapshots, lost, leftOut } = contents;
  const [putBack, absent] = storage ? [snapshots, leftOut] : [0, snapshots + leftOut];
  if (putBack > 0) print(`The snapshots of ${count(putBack, "file")} are in their storage.`);
  if (absent > 0)
    print(`The snapshots of ${count(absent, "file")} were left out. Put their storage back before the start.`);
  if (lost > 0) print(`The snapshots of ${count(lost, "file")} were lost before the backup was made.`);
  print(WHAT_NEXT);
}

async function storageOf({ config, data, database }: RestoreOptions): Promise<SnapshotStorage> {
  const { readConfiguration } = await import("../../runtime/configuration/load.ts");
  const { snapshotStorage } = await import("../../runtime/parts/snapshots.ts");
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

async function markRestored(options: PlaceOptions): Promise<void> {
  const routes = await (await restoring()).markRestored(placeOf(options));
  print(`Marked as restored. The data knows of ${count(routes.length, "route")}.\n${WHAT_NEXT}`);
}
