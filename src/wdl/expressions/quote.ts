// Templates are quoted in verdicts, errors and the log, and what a `${NAME}` filled into one may be a secret.
// Every quotation is made here, and shows the reference in place of its value.

/** A stretch of a text: as its author wrote it, and as it is compiled. */
export interface Piece {
  written: string;
  filled: string;
}

interface Substitution {
  start: number;
  end: number;
  reference: string;
}

/**
 * By the whole filled text, trimmed as settings trim it. It is kept for the process, as a schema can hand a template
 * nothing but a string, and a secret stays one wherever that string is compiled.
 */
const SUBSTITUTIONS = new Map<string, Substitution[]>();

const MAX_EXCERPT_LENGTH = 120;

/** From now on, a template made of these pieces is quoted as they were written. */
export function quoteAsWritten(pieces: Piece[]): void {
  const text = pieces.map(({ filled }) => filled).join("");
  const substitutions: Substitution[] = [];
  let start = -indentOf(text);
  for (const { written, filled } of pieces) {
    const end = start + filled.length;
    if (filled !== written) substitutions.push({ start, end, reference: written });
    start = end;
  }
  SUBSTITUTIONS.set(text.trim(), substitutions);
}

/** A stretch of a template, fit to be shown. A reference stands for its whole value, and for any part of it. */
export function quote(template: string, start = 0, end = template.length): string {
  const indent = indentOf(template);
  let quoted = "";
  let at = start;
  for (const substitution of SUBSTITUTIONS.get(template.trim()) ?? []) {
    const [from, to] = [substitution.start + indent, substitution.end + indent];
    if (to <= start || from >= end) continue;
    quoted += template.slice(at, Math.max(at, from)) + substitution.reference;
    at = to;
  }
  return quoted + template.slice(at, end);
}

/** A quotation made fit for a one-line message. */
export function excerpt(quoted: string): string {
  const line = quoted.replace(/\s+/g, " ");
  if (line.length <= MAX_EXCERPT_LENGTH) return line;
  return `${line.slice(0, MAX_EXCERPT_LENGTH / 2)}…${line.slice(-MAX_EXCERPT_LENGTH / 2)}`;
}

function indentOf(text: string): number {
  return text.length - text.trimStart().length;
}
