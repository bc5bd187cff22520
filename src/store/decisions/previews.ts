import { randomUUID } from "node:crypto";
import type { AuditAction } from "../../core/audit.ts";
import { digest } from "../../core/crypto.ts";
import { Problem } from "../../core/problem.ts";
import { type Sql, StoreRecords } from "../backend.ts";

const KEPT_MS = 3_600_000;
const KEPT_PER_ACTOR = 100;
const NO_ITEMS = "[]";

/** What a dry run and the decision that follows it have in common. */
export interface DecisionProposal {
  actor: string;
  action: AuditAction;
  /** Equal selections must be equal as JSON. */
  selection: object;
  limit?: number | undefined;
  previewId?: string | undefined;
  dryRun?: boolean | undefined;
}

export interface DecisionPreview<Item> {
  id: string;
  seen: Item[];
  /** Whether the dry run had a limit, and so may have left out some matches. */
  isLimited: boolean;
}

/**
 * Stores what each dry run selected, so that the decision which follows takes nothing else, on whichever node it is
 * made.
 */
export class Previews extends StoreRecords {
  /**
   * Stores a preview, and gives its id. Also deletes old previews: nothing else makes the table grow, so no timer is
   * needed.
   */
  add<Item>(proposal: DecisionProposal, seen: Item[]): Promise<string> {
    const row = { ...columnsOf(proposal), id: randomUUID(), max_items: proposal.limit, seen: JSON.stringify(seen) };
    return this.backend.transact(async (sql, now) => {
      // Earlier previews that were empty are marked as used. A decision takes the oldest unused preview, so a script
      // that repeats a dry run until it finds something would otherwise decide on nothing.
      if (seen.length > 0) await markUsed(sql, now, unused(sql, now, proposal).where("seen", "=", NO_ITEMS));
      await sql
        .insertInto("previews")
        .values({ ...row, created_at: now })
        .execute();
      const own = sql.selectFrom("previews").select("seq").where("actor", "=", proposal.actor);
      const newestSurplus = own.orderBy("seq", "desc").limit(1).offset(KEPT_PER_ACTOR);
      await sql
        .deleteFrom("previews")
        .where((old) => old("created_at", "<=", now - KEPT_MS).or("seq", "in", own.where("seq", "<=", newestSurplus)))
        .execute();
      return row.id;
    });
  }

  /**
   * The preview that a decision names, or else its actor's oldest unused one of the same selection. The oldest, because
   * people who share a token are one actor, and a newer preview may hold jobs that one of them never saw. A dry run
   * uses an earlier preview only if it names one.
   */
  async find<Item>(proposal: DecisionProposal): Promise<DecisionPreview<Item> | undefined> {
    const { previewId, dryRun } = proposal;
    if (dryRun && previewId === undefined) return undefined;
    return this.backend.transact(async (sql, now) => {
      const candidates =
        previewId === undefined ? unused(sql, now, proposal) : recent(sql, now).where("id", "=", previewId);
      const row = await candidates.select(["action", "selection", "max_items", "seen"]).limit(1).executeTakeFirst();
      if (!row && previewId !== undefined) throw unknownPreview();
      if (!row) return undefined;
      const { action, selection } = columnsOf(proposal);
      if (row.action !== action || row.selection !== selection) throw otherPreview();
      return { id: row.id, seen: JSON.parse(row.seen), isLimited: row.max_items !== null };
    });
  }

  /**
   * Marks the decision's preview as used. Call it only after the decision is carried out, so that a failed request
   * which is sent again has the same preview.
   */
  consume(proposal: DecisionProposal): Promise<void> {
    const { previewId } = proposal;
    return this.backend.transact(async (sql, now) => {
      if (previewId !== undefined) return void (await markUsed(sql, now, recent(sql, now).where("id", "=", previewId)));
      // Concurrent decisions all find the same oldest preview. The loop makes each of them use up a different one.
      const oldest = unused(sql, now, proposal).limit(1);
      while (await oldest.executeTakeFirst()) if (await markUsed(sql, now, oldest)) return;
    });
  }
}

function columnsOf({ actor, action, selection }: DecisionProposal) {
  return { actor, action, selection: digest(JSON.stringify(selection)) };
}

function recent(sql: Sql, now: number) {
  return sql
    .selectFrom("previews")
    .select("id")
    .where("created_at", ">", now - KEPT_MS)
    .orderBy("seq");
}

/**
 * The actor's unused previews of this selection, oldest first. A preview with a limit counts only if the proposal has a
 * limit that is no higher.
 */
function unused(sql: Sql, now: number, proposal: DecisionProposal) {
  return recent(sql, now)
    .where((row) => row.and(columnsOf(proposal)))
    .where("used_at", "is", null)
    .where((row) => row("max_items", "is", null).or("max_items", ">=", proposal.limit ?? null));
}

/** Says whether any of the previews was still unused. */
async function markUsed(sql: Sql, now: number, ids: ReturnType<typeof recent>): Promise<boolean> {
  const mark = sql.updateTable("previews").set({ used_at: now }).where("id", "in", ids).where("used_at", "is", null);
  return (await mark.returning("id").executeTakeFirst()) !== undefined;
}

function unknownPreview(): Problem {
  return new Problem({
    code: "preview-unknown",
    status: 409,
    problem: "This preview is unknown, or has expired: one is kept for an hour. Nothing was changed.",
    mend: "Look at a new preview, and decide on that.",
  });
}

function otherPreview(): Problem {
  return new Problem({
    code: "preview-differs",
    status: 409,
    problem: "This preview was made for another action or selection. Nothing was changed.",
    mend: "Send the same action and selection as in the dry run, or make a new one.",
  });
}
