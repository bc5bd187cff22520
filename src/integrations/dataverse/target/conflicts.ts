// Dataverse answers 412 both when the work is done already and when it clashes with another's. The row tells which.
import { ERROR_CODES } from "../../../wdl/connectors/dataverse-errors.ts";
import type { Verdict } from "../../http/reply.ts";
import type { DataverseTargetSettings } from "./settings.ts";

const MOST_NAMED = 20;

export interface Refusal {
  mode: DataverseTargetSettings["mode"];
  code: string | undefined;
  /** The columns in which the row at the write's address differs from the write. Undefined if there is no such row. */
  differing: string[] | undefined;
}

export function classifyRefusal({ mode, code, differing }: Refusal): Verdict {
  if (differing?.length === 0) {
    return { kind: "done", detail: "The values were already there, so nothing was written." };
  }
  if (mode === "create" && differing) {
    const detail = `Conflict: the row exists, with other values in ${named(differing)}. Nothing was written.`;
    return { kind: "permanent", detail };
  }
  if (code === ERROR_CODES.versionMismatch) {
    return { kind: "permanent", detail: "Conflict: the row has changed since that version. Nothing was written." };
  }
  if (code !== ERROR_CODES.duplicateKey && code !== ERROR_CODES.duplicateRow) {
    return { kind: "permanent", detail: "Dataverse answered 412 Precondition Failed. Nothing was written." };
  }
  // Two upserts that both find no row both create it, and the loser's next attempt is an update.
  return mode === "upsert" && differing
    ? {
        kind: "transient",
        detail: "Another write made the row at the same moment, or another row has one of its keys.",
      }
    : { kind: "permanent", detail: "Conflict: another row has the same values in a key. Nothing was written." };
}

/** A row's keys can come from a payload, so only what has the form of a column's name is shown. */
function named(columns: string[]): string {
  const shown = columns.filter((column) => /^\w{1,128}$/.test(column)).slice(0, MOST_NAMED);
  const more = columns.length - shown.length;
  return [...shown, ...(more > 0 ? [`${more} more`] : [])].join(", ");
}
