import type { Command } from "commander";
import type { AuditEntry } from "../../api/schemas/replies.ts";
import { type PagingOptions, printPage, withPaging } from "../browse.ts";
import { examples } from "../options.ts";
import type { TableColumns } from "../table.ts";

const COLUMNS: TableColumns<AuditEntry> = {
  id: (entry) => entry.id,
  at: (entry) => entry.at,
  actor: (entry) => entry.actor,
  action: (entry) => entry.action,
  count: (entry) => entry.count,
  skipped: (entry) => entry.skipped,
  selection: (entry) => JSON.stringify(entry.selection),
  reason: (entry) => entry.reason,
};

export function addAudit(program: Command): void {
  withPaging(program.command("audit"))
    .description("list what operators have decided and done, and why")
    .addHelpText("after", examples("audit --newest", "audit --json"))
    .action(listAudit);
}

async function listAudit(options: PagingOptions): Promise<void> {
  const { auditEntry } = await import("../../api/schemas/replies.ts");
  const listing = { path: "/audit", item: auditEntry, columns: COLUMNS, none: "Nothing has been decided yet." };
  return printPage(listing, {}, options);
}
