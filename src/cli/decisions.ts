// The decisions on jobs (reprocess, discard, confirm and withdraw), and the audit log that lists them.
import type { Command } from "commander";
import type { ApiAuditEntry, ApiDecisionReport } from "../api/schemas/responses.ts";
import { type DecisionAction, scopeOfDecision } from "../core/job.ts";
import { count, printable } from "../core/text.ts";
import {
  type JobFilterOptions,
  jobFilter,
  type PagingOptions,
  printPage,
  withJobFilters,
  withPaging,
} from "./browse.ts";
import { apiPost, type ClientOptions, checkRequest, requestJson } from "./client.ts";
import { readInput } from "./files.ts";
import { examples, parseId, previewOption, wholeNumber, withServiceOptions } from "./options.ts";
import { EXIT, print, printJson, printNote } from "./output.ts";
import type { TableColumns } from "./table.ts";

interface DecisionOptions extends ClientOptions, JobFilterOptions {
  reason?: string;
  limit?: number;
  dryRun?: boolean;
  preview?: string;
  yes?: boolean;
  pace?: number;
  force?: boolean;
  blockKey?: boolean;
  body?: string;
}

const PAST_TENSE: Record<DecisionAction, string> = {
  reprocess: "Reprocessed",
  discard: "Discarded",
  confirm: "Confirmed",
  withdraw: "Withdrew",
};

const AUDIT_COLUMNS: TableColumns<ApiAuditEntry> = {
  id: (entry) => entry.id,
  at: (entry) => entry.at,
  actor: (entry) => entry.actor,
  action: (entry) => entry.action,
  count: (entry) => entry.count,
  skipped: (entry) => entry.skipped,
  selection: (entry) => JSON.stringify(entry.selection),
  reason: (entry) => entry.reason,
};

export function addDecision(parent: Command, action: DecisionAction): Command {
  const { noun } = scopeOfDecision(action);
  const command = withJobFilters(parent.command(action))
    .option("--all", `every ${noun}, where no id or filter is given`)
    .option("--limit <count>", "only this many, the oldest", wholeNumber(1, Number.MAX_SAFE_INTEGER));
  return withServiceOptions(command)
    .argument("[ids...]", "the jobs' numbers", (id, ids: number[] = []) => [...ids, parseId(id)])
    .option("--reason <text>", "why, for the audit log; required unless --dry-run")
    .option("--dry-run", "say what would be done, and do nothing")
    .addOption(previewOption())
    .option("-y, --yes", "on a terminal, do not ask before taking what a filter selects")
    .action(async (ids, options) => {
      if (!options.reason && !options.dryRun) command.error("error: say why with --reason, for the audit log");
      if (selectsAll(ids, options) && !options.all)
        command.error(`error: give ids or a filter, or --all to take every ${noun}`);
      await decide(action, ids, options);
    });
}

export function addAudit(program: Command): void {
  withPaging(program.command("audit"))
    .description("list what operators have decided and done, and why")
    .addHelpText("after", examples("audit --newest", "audit --json"))
    .action(listAudit);
}

function selectsAll(ids: number[], filters: JobFilterOptions): boolean {
  return ids.length === 0 && Object.values(jobFilter(filters)).every((value) => value === undefined);
}

async function decide(action: DecisionAction, ids: number[], options: DecisionOptions): Promise<void> {
  const { reason = "Dry run", limit, dryRun, pace, force, blockKey } = options;
  const filter = { ...jobFilter(options), ids: ids.length > 0 ? ids : undefined };
  const request = { filter, reason, limit, dryRun, pace, force, previewId: options.preview };
  const { decisionReport } = await import("../api/schemas/responses.ts");
  const { reprocess } = await import("../api/schemas/requests.ts");
  await checkRequest(reprocess, request);
  const bodyBase64 = options.body === undefined ? undefined : (await readInput(options.body)).toString("base64");
  const { path, noun } = scopeOfDecision(action);
  const send = (changes: object = {}) =>
    requestJson(decisionReport, apiPost(options, path, { ...request, bodyBase64, blockKey, ...changes }));

  const isSelectionKnown = ids.length > 0 || request.previewId !== undefined;
  const canAsk = process.stdin.isTTY && process.stdout.isTTY;
  if (!isSelectionKnown && !dryRun && !options.yes && !options.json && canAsk) {
    const preview = await send({ dryRun: true });
    print(describe(`Would ${action}`, noun, preview, 0));
    if (preview.count === 0 || !(await confirm("Go ahead?"))) {
      if (preview.count + preview.skipped > 0) process.exitCode = EXIT.failed;
      return;
    }
    request.previewId = preview.previewId ?? undefined;
  }
  const report = await send();

  const named = Math.min(new Set(ids).size, limit ?? ids.length);
  const unmatched = Math.max(0, named - report.count - report.skipped);
  if (options.json) printJson(report);
  else print(describe(dryRun ? `Would ${action}` : PAST_TENSE[action], noun, report, unmatched));
  if (dryRun && !options.json && report.count > 0) printNote(`To take only these, add --preview ${report.previewId}.`);
  if (report.skipped > 0 || unmatched > 0) process.exitCode = EXIT.failed;
}

function describe(verb: string, noun: string, report: ApiDecisionReport, unmatched: number): string {
  if (report.count + report.skipped + report.unseen + unmatched === 0) return `No ${noun}s match.`;
  const lines = [
    `${verb} ${count(report.count, noun)}.`,
    ...report.skippedBecause.map((skipped) => `Skipped ${skipped.count}: ${printable(skipped.cause)}`),
  ];
  if (unmatched > 0) lines.push(`${count(unmatched, "id")} matched no ${noun}.`);
  if (report.unseen > 0) lines.push(`Left ${count(report.unseen, noun)} that the dry run did not show.`);
  if (report.skippedBecause.some(({ cause }) => cause.includes("select by the reason outcome-unknown"))) {
    lines.push(
      'If an unknown call did its work, use "dead-letters confirm". If not, add --with-reason outcome-unknown.',
    );
  }
  return lines.join("\n");
}

/** Anything but a yes is a no, and so is the end of the input. */
async function confirm(question: string): Promise<boolean> {
  const { createInterface } = await import("node:readline/promises");
  const terminal = createInterface({ input: process.stdin, output: process.stdout, prompt: `${question} [y/N] ` });
  terminal.prompt();
  try {
    for await (const answer of terminal) return /^y(es)?$/i.test(answer.trim());
    return false;
  } finally {
    terminal.close();
  }
}

async function listAudit(options: PagingOptions): Promise<void> {
  const { auditEntry } = await import("../api/schemas/responses.ts");
  const listing = { path: "/audit", item: auditEntry, columns: AUDIT_COLUMNS, none: "Nothing has been decided yet." };
  return printPage(listing, {}, options);
}
