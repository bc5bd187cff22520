import { z } from "zod";
import { Problem } from "../../core/problem.ts";

export interface HttpUrl {
  /** Normalised, so that two origins can be compared. */
  origin: string;
  /** The path and the query, exactly as written. */
  path: string;
}

/** The longest URL that a flow's trigger accepts. */
const MAX_URL_LENGTH = 16_384;
const ORIGIN_AND_PATH = /^(https?:\/\/[^/?\\]+)([/?].*)?$/i;

/**
 * Unlike `new URL`, leaves the path and the query alone: a signature may cover their exact spelling.
 * Throws a problem, `invalid-url`, that does not quote the text.
 */
export function readUrl(text: string): HttpUrl {
  if (text.length > MAX_URL_LENGTH) {
    throw invalidUrl(`The URL is longer than ${MAX_URL_LENGTH} characters.`, "Send long values in the body.");
  }
  if (/[^!-~]/.test(text)) {
    throw invalidUrl(
      "The URL holds a space, a line break or a character outside ASCII.",
      "Remove it or percent-encode it, as %20 for a space.",
    );
  }
  if (text.includes("#")) {
    throw invalidUrl("The URL has a fragment, which is never sent.", "Remove it, or write the # as %23.");
  }

  const [, origin = "", path = ""] = ORIGIN_AND_PATH.exec(text) ?? [];
  if (origin.includes("@")) {
    throw invalidUrl(
      "The URL holds a user name or a password.",
      "Remove them. A target can send them in an Authorization header.",
    );
  }
  if (!URL.canParse(origin)) {
    throw invalidUrl(
      "The URL does not start with http:// or https:// and a valid host.",
      "Write it whole, as in https://example.com/orders.",
    );
  }
  return { origin: new URL(origin).origin, path: path.startsWith("/") ? path : `/${path}` };
}

export function invalidUrl(problem: string, fix: string): Problem {
  return new Problem({ code: "invalid-url", status: 400, problem, mend: fix });
}

/** Every UTF-8 byte of the text as `%XX`. Unlike `encodeURIComponent`, it does not throw on half a surrogate pair. */
export function percentEncode(text: string): string {
  return Buffer.from(text).toString("hex").toUpperCase().replace(/../g, "%$&");
}

/** Like `encodeURIComponent`, but half a surrogate pair becomes U+FFFD instead of throwing. */
export function encodeComponent(text: string): string {
  return encodeURIComponent(Buffer.from(text).toString());
}

/** The schema of a setting that holds a URL, read as `readUrl` reads it. */
export const urlSetting = z.string().transform((text, context) => {
  try {
    return readUrl(text);
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    context.issues.push({ code: "custom", message: error.message, input: undefined });
    return z.NEVER;
  }
});
