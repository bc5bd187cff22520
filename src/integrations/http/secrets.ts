// Finds the secrets in a call, and hides them if the reply echoes them.
import { unescape as percentDecode } from "node:querystring";
import type { HttpRequest } from "../../clients/http/client.ts";

const CREDENTIAL_NAME = /auth|cookie|credential|key|passw|secret|sig(?:nature|\b)|token/i;
/**
 * A header or parameter whose name suggests no credential may still hold one, so its value is hidden if it is this
 * long. Hiding shorter values, such as the 1 of `api-version=1`, would leave a reply unreadable.
 */
const MIN_SUSPECTED_SECRET_LENGTH = 8;
export const NO_SECRETS: SecretsToHide = () => [];
const EXCERPT_LENGTH = 1_000;
/** Removed from excerpts: PostgreSQL cannot store NUL, and the others could control the reader's terminal. */
const CONTROL_CHARACTERS = /[^\P{Cc}\t\n]/gu;
const TRAILING_HIGH_SURROGATE = /[\ud800-\udbff]$/;

/** Lists the values to hide in a reply. It is lazy, because making the list is slow and most replies have no body. */
export type SecretsToHide = () => string[];

/** The start of a reply's body, with secrets hidden, so that it can be stored and shown. */
export function excerptOf(body: Buffer, secrets: SecretsToHide): string | undefined {
  if (body.length === 0) return undefined;

  // Hide before cutting, or a secret that lies across the cut would be kept in part.
  let text = body.toString().replace(CONTROL_CHARACTERS, "");
  for (const secret of secrets()) text = text.replaceAll(secret, "***");
  return text.slice(0, EXCERPT_LENGTH).replace(TRAILING_HIGH_SURROGATE, "");
}

/** Whether a header or a query parameter holds a credential, going by its name. */
export function isCredentialName(name: string): boolean {
  return CREDENTIAL_NAME.test(name);
}

/** The parameters of a URL's query, still encoded. */
export function parametersOf(url: string): [name: string, value: string][] {
  const query = /\?(.*)/.exec(url)?.[1] ?? "";
  return Array.from(query.matchAll(/([^&=]+)=?([^&]*)/g), ([, name = "", value = ""]) => [name, value]);
}

/** The possibly secret values of a call's path, query and headers, in each encoding that an echo may have. */
export function secretsOf(path: string, headers: Record<string, string>): string[] {
  const secrets = valuesOf(path, headers).filter(
    ([name, { length }]) => length >= (isCredentialName(name) ? 1 : MIN_SUSPECTED_SECRET_LENGTH),
  );
  return joinSecrets(...secrets.map(([, value]) => encodingsOf(value)));
}

/**
 * The secrets that are surely credentials. It leaves out short values, and those of headers and parameters with
 * ordinary names, since a harmless reply may well repeat them.
 */
export function credentialsAmong(
  secrets: string[],
  { path, headers }: Pick<HttpRequest, "path" | "headers">,
): string[] {
  const suspected = valuesOf(path, headers).filter(([name]) => !isCredentialName(name));
  const encodings = new Set(suspected.flatMap(([, value]) => encodingsOf(value)));
  return secrets.filter((secret) => secret.length >= MIN_SUSPECTED_SECRET_LENGTH && !encodings.has(secret));
}

/**
 * Merges lists of secrets, longest first. If a secret contains a shorter one, hiding the shorter first would leave the
 * rest visible.
 */
export function joinSecrets(...lists: string[][]): string[] {
  return [...new Set(lists.flat())].sort((a, b) => b.length - a.length);
}

export function encodingsOf(value: string): string[] {
  return [value, percentDecode(value), encodeURIComponent(value)].flatMap((text) => {
    const inJson = JSON.stringify(text).slice(1, -1);
    return [text, inJson, inJson.replaceAll("/", "\\/"), inJson.replaceAll("+", "\\u002B")];
  });
}

function valuesOf(path: string, headers: Record<string, string>): [name: string, value: string][] {
  return [
    ["path", path.replace(/\?.*/, "")],
    ...parametersOf(path),
    ...Object.entries(headers),
    ["token", headers.authorization?.replace(/^\S+ +/, "") ?? ""],
  ];
}
