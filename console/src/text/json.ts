// JSON is handled as text throughout. Parsed, a 64-bit number would lose its last digits.

/** A JSON token: a string, which may be cut short; a punctuation mark; or a number or word. */
const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"?|[{}[\],:]|[^\s"{}[\],:]+/gs;
const DEEPEST_INDENT = 16;

const opens = (token: string | undefined) => token === "{" || token === "[";
const closes = (token: string | undefined) => token === "}" || token === "]";

function tokensOf(json: string): string[] {
  return json.match(TOKEN) ?? [];
}

/** The parser's message if the text is not JSON. The parsed value is thrown away. */
export function jsonError(text: string): string | undefined {
  try {
    JSON.parse(text);
    return undefined;
  } catch (error) {
    return (error as SyntaxError).message;
  }
}

export function compact(json: string): string {
  return tokensOf(json).join("");
}

/** Changes only the space between tokens. It also takes JSON whose end is cut off. */
export function indent(json: string): string {
  let depth = 0;
  const newLine = () => `\n${"  ".repeat(Math.max(0, Math.min(depth, DEEPEST_INDENT)))}`;
  const pieces = tokensOf(json).map((token, index, tokens) => {
    if (opens(token)) {
      depth++;
      return closes(tokens[index + 1]) ? token : token + newLine();
    }
    if (closes(token)) {
      depth--;
      return opens(tokens[index - 1]) ? token : newLine() + token;
    }
    if (token === ",") return token + newLine();
    return token === ":" ? ": " : token;
  });
  return pieces.join("");
}

/** The text of one member of the outermost object. */
export function memberText(json: string, name: string): string | undefined {
  const tokens = tokensOf(json);
  let depth = 0;
  let start: number | undefined;
  for (const [index, token] of tokens.entries()) {
    if (depth === 1 && start !== undefined && (token === "," || token === "}")) {
      return tokens.slice(start, index).join("");
    }
    if (depth === 1 && token === ":" && tokens[index - 1] === JSON.stringify(name)) start = index + 1;
    if (opens(token)) depth++;
    if (closes(token)) depth--;
  }
  return undefined;
}

/** Divides JSON into pieces to colour. Together they are the whole text. */
export function piecesOf(json: string): { at: number; text: string; kind: "name" | "string" | "literal" | "mark" }[] {
  const pieces = json.matchAll(/("[^"\\]*(?:\\.[^"\\]*)*"?)(:?)|([^\s"{}[\],:]+)|[\s{}[\],:]+/gs);
  return Array.from(pieces, ({ 0: text, 1: string, 2: colon, 3: literal, index: at }) => {
    if (string) return { at, text, kind: colon ? "name" : "string" };
    return { at, text, kind: literal ? "literal" : "mark" };
  });
}
