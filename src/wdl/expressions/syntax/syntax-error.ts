import { ExpressionError } from "../error.ts";
import { quote } from "./quote.ts";

export const CURLY_QUOTE = /[‘’‚‛“”„]/;

/** Habits from other languages, known by the text at which the parser stopped. */
const COMMON_MISTAKES: [pattern: RegExp, mend: string][] = [
  [/^["`]/, "Put strings in single quotes."],
  [/^@/, "Write @ only once, before the whole expression. A name with @ in it goes in brackets: ['a@b']."],
  [/^(?:[=!<>&|+*/-]|(?:and|or|eq|ne)\s)/i, "There are no operators: use functions such as equals(), and() and add()."],
];

/** Explains why the expression that begins at `start` cannot go on at `position`. */
export function syntaxError(template: string, start: number, position: number, expected: string): ExpressionError {
  const rest = template.slice(position);
  const quoted = quote(template, position, position + 1);
  const found = quoted === rest.charAt(0) ? describeFirst(rest) : `text from ${quoted}`;
  const problem = `Expected ${expected}, but found ${found}.`;
  const mend = curlyQuoteFix(template, start, position) ?? COMMON_MISTAKES.find(([pattern]) => pattern.test(rest))?.[1];
  return new ExpressionError(position, { code: "syntax", problem, mend: mend ?? generalFix(start, position) });
}

function describeFirst(text: string): string {
  const code = text.codePointAt(0);
  if (code === undefined) return "the end of the text";
  if (CURLY_QUOTE.test(text.charAt(0))) return "a curly quote";
  if (text.startsWith('"')) return "a double quote";
  const isPrintableAscii = /^[!-~]/.test(text);
  return isPrintableAscii ? `"${text[0]}"` : `the character U+${code.toString(16).toUpperCase().padStart(4, "0")}`;
}

/** A curly quote that should have closed a string shows its effect only later, so earlier ones are suspects too. */
function curlyQuoteFix(template: string, start: number, position: number): string | undefined {
  const offset = template.slice(start, position + 1).search(CURLY_QUOTE);
  if (offset === -1) return undefined;
  return (
    `The curly quote at character ${start + offset + 1} cannot open or close a string. ` +
    "Word and blogs put those in: retype the quotes as straight ones (')."
  );
}

function generalFix(start: number, position: number): string {
  const mayBePlainText = position === start;
  return mayBePlainText
    ? "Write a call such as triggerBody() there, or double the @ to have it as plain text."
    : "Check the quotes, commas and brackets up to there.";
}
