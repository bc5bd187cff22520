// The commands `reload` and `erase`.
import type { Command } from "commander";
import { count } from "../core/text.ts";
import { apiPost, type ClientOptions, requestJson } from "./client.ts";
import { examples, previewOption, withServiceOptions } from "./options.ts";
import { EXIT, print, printJson, printNote } from "./output.ts";
import { table } from "./table.ts";

interface EraseOptions extends ClientOptions {
  source?: string;
  reason: string;
  dryRun?: boolean;
  preview?: string;
}

export function addUpkeep(program: Command): void {
  withServiceOptions(program.command("reload"))
    .description("have a running node read its configuration again")
    .addHelpText("after", examples("reload", "reload --url http://node-2:8080"))
    .action(reload);

  withServiceOptions(program.command("erase <subject>"))
    .description("erase the payloads of one subject")
    .requiredOption("--reason <text>", "why, for the audit log")
    .option("--source <name>", "only its events from this source")
    .option("--dry-run", "say what would be erased, and do nothing")
    .addOption(previewOption())
    .addHelpText("after", examples('erase contact-17 --reason "Request 2026-031" --dry-run'))
    .action(erase);
}

async function reload(options: ClientOptions): Promise<void> {
  const { reloaded } = await import("../api/endpoints/upkeep.ts");
  const result = await requestJson(reloaded, apiPost(options, "/configuration/reload"));
  if (options.json) return printJson(result);
  print("The configuration is reloaded on this node.");
  if (result.needRestart.length > 0) print(`Not in force until a restart: ${result.needRestart.join(", ")}.`);
}

async function erase(subject: string, options: EraseOptions): Promise<void> {
  const { erasureReport } = await import("../api/endpoints/upkeep.ts");
  const { source, reason, dryRun, preview: previewId } = options;
  const call = apiPost(options, "/erase", { subject, source, reason, dryRun, previewId });
  const report = await requestJson(erasureReport, call);
  if (report.left.payloads + report.left.snapshots > 0 && !dryRun) process.exitCode = EXIT.failed;
  if (options.json) return printJson(report);

  const { erased, left, notes } = report;
  const files = erased.snapshots > 0 ? ` with ${count(erased.snapshots, "snapshot")}` : "";
  const what = `${count(erased.payloads, "payload")}${files}, ${count(erased.results, "result")}`;
  print(`${dryRun ? "Would erase" : "Erased"} ${what} and the last values on ${count(erased.lastValues, "route")}.`);
  if (left.jobs.length > 0) {
    print(`${dryRun ? "Would leave" : "Left"} ${count(left.payloads, "payload")}, for these jobs:`);
    print(table(left.jobs, { job: ({ id }) => id, route: ({ route }) => route, state: ({ state }) => state }));
  }
  for (const note of notes) print(note);
  if (dryRun) printNote(`To erase no more than this, add --preview ${report.previewId}.`);
}
