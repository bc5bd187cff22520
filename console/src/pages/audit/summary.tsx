import { scopeOfDecision } from "../../../../src/core/job.ts";
import type { ApiAuditEntry } from "../../api/types.ts";
import { Text } from "../../components/text.tsx";
import { counted, titled } from "../../text/format.ts";
import { countedFor, WORDS } from "../dead-letters/decisions.tsx";

const MAX_IDS_SHOWN = 5;

export function isDecision(action: ApiAuditEntry["action"]): action is keyof typeof WORDS {
  return action in WORDS;
}

export function summaryOf({ action, count, repeatOf }: ApiAuditEntry): string {
  if (repeatOf !== null) return `Repeated request to ${action}`;
  if (isDecision(action)) return `${countedFor(action, count)} ${WORDS[action].done}`;
  return action === "erase" ? `${counted(count, "payload")} erased` : titled(action);
}

/** What an audited action was done to, such as a route or a set of jobs. */
export function Selection({ entry: { action, selection } }: { entry: ApiAuditEntry }) {
  const parts = Object.entries(selection).map(([name, value]) => `${name} ${shown(name, value)}`);
  return <Text>{parts.join(" · ") || (isDecision(action) ? `all ${scopeOfDecision(action).noun}s` : null)}</Text>;
}

function shown(name: string, value: unknown): string {
  if (Array.isArray(value)) {
    const more = value.length - MAX_IDS_SHOWN;
    return value.slice(0, MAX_IDS_SHOWN).join(", ") + (more > 0 ? ` and ${more} more` : "");
  }
  const isTime = typeof value === "number" && (name === "since" || name === "until");
  return isTime ? new Date(value).toISOString() : String(value);
}
