import { Problem } from "../../core/problem.ts";

const MB = 2 ** 20;

/** Of one JSON or XML file, unpacked. */
export const MAX_DOCUMENT_BYTES = 64 * MB;
export const MAX_ZIP_BYTES = 512 * MB;
/** These two count for a zip together with the zips in it. Entries that are never read take no bytes. */
export const MAX_ZIP_ENTRIES = 50_000;
export const MAX_UNPACKED_BYTES = 128 * MB;
export const MAX_ZIP_DEPTH = 3;

/** Five times what the services allow. A set of its actions takes a bit for each, and each action has a few sets. */
const MAX_ACTIONS = 2_500;

export function requireFewActions(count: number): void {
  if (count <= MAX_ACTIONS) return;
  throw new Problem({
    code: "too-large",
    problem: `A flow in it has more than ${MAX_ACTIONS.toLocaleString("en-US")} actions.`,
    mend: "Move some of them to child flows. Power Automate and Logic Apps allow 500.",
  });
}

export function requireAtMost(limit: number, bytes: number, what: string): void {
  if (bytes <= limit) return;
  throw new Problem({
    code: "too-large",
    problem: `${what} is larger than the limit of ${limit / MB} MB.`,
    mend: "Export fewer flows at a time.",
  });
}
