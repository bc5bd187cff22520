import type { Secrets } from "./secrets.ts";

const EXCERPT_LENGTH = 1_000;
/** PostgreSQL cannot store NUL, and the others could take over the terminal that shows them. */
const CONTROL_CHARACTERS = /[^\P{Cc}\t\n]/gu;
const TRAILING_HIGH_SURROGATE = /[\ud800-\udbff]$/;

/** The start of a reply, fit to be stored and shown. */
export function excerptOf(body: Buffer, secrets: Secrets): string | undefined {
  if (body.length === 0) return undefined;

  // Hide before cutting, or a secret that lies across the cut would be kept in part.
  let text = body.toString().replace(CONTROL_CHARACTERS, "");
  for (const secret of secrets()) text = text.replaceAll(secret, "***");
  return text.slice(0, EXCERPT_LENGTH).replace(TRAILING_HIGH_SURROGATE, "");
}
