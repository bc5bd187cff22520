// Templates are quoted in errors, in the gates' explanations and in the log. But `${NAME}` in the configuration fills
// an environment variable into a template, and its value may be a secret. So every quotation is made here, and shows
// `${NAME}` in place of the value.

/** A piece of a template: as the author wrote it, and with any `${NAME}` filled in. */
export interface TemplatePiece {
  written: string;
  filled: string;
}

interface Substitution {
  start: number;
  end: number;
  reference: string;
}

/**
 * Where variables were filled into each template, by the template's trimmed, filled-in text. The map is global because
 * a setting's schema passes only a string to the compiler, and the secret must stay hidden wherever that is compiled.
 */
const SUBSTITUTIONS = new Map<string, Substitution[]>();

const MAX_EXCERPT_LENGTH = 120;

/** Registers the pieces of a template, so that later quotations of the template show the pieces as written. */
export function quoteAsWritten(pieces: TemplatePiece[]): void {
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

/**
 * A part of a template that is safe to show. If the part overlaps a filled-in value, the whole `${NAME}` is shown for
 * it.
 */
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

/** Shortens a quotation to fit a one-line message. */
export function excerpt(quoted: string): string {
  const line = quoted.replace(/\s+/g, " ");
  if (line.length <= MAX_EXCERPT_LENGTH) return line;
  return `${line.slice(0, MAX_EXCERPT_LENGTH / 2)}…${line.slice(-MAX_EXCERPT_LENGTH / 2)}`;
}

function indentOf(text: string): number {
  return text.length - text.trimStart().length;
}
