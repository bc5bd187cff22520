// Recognises secrets by their shape, such as signed URLs and API tokens.
import { literalText, nodesOf } from "./definitions/templates.ts";
import type { Expression } from "./expressions/parser.ts";

/** The first group of each pattern is the secret itself. */
const SHAPES: [pattern: RegExp, kind: string][] = [
  [/[?&](?:amp;)?sig=([\w%+/-]{20,})/gi, "a signed URL"],
  [/[?&](?:code|api[_-]?key|key|access_token|token)=([\w%+/=.-]{20,})/gi, "a URL with a key"],
  [/\b(?:AccountKey|SharedAccessKey)=([\w+/=]{20,})/gi, "a connection string with its key"],
  [/\b(?:client_secret|password|pwd)=([^\s&;'"]{8,})/gi, "a password or client secret"],
  [/"(?:client_?secret|password|api_?key)"\s*:\s*"([^\s"]{8,})"/gi, "a password or client secret"],
  [/\b(?:Bearer|Basic) ((?=[a-z]{0,99}\d|[a-z]{1,99}=)[\w+/=.~-]{16,})/gi, "an authorization header"],
  [/:\/\/[^\s/:@]{1,99}:([^\s/@{]{6,99})@(?!\{)/g, "a URL with a password"],
  [/-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----\s*([\w+/]{20,})/g, "a private key"],
  [/\b(eyJ[\w-]{10,999}\.eyJ[\w-]{10,})/g, "an access token"],
  [/\b((?:gh[pos]_|github_pat_|xox[bpa]-|sk_live_|sk-proj-)[\w-]{20,})/g, "an API token"],
  [/(?:hooks\.slack\.com\/services|\/IncomingWebhook)\/([\w/-]{24,})/g, "a webhook URL"],
];

const MIN_SECRET_LENGTH = 8;
const SECRET_LABEL =
  /(?:password|passwd|pwd|secret|(?:api|access|subscription|functions?|account)[-_ ]?key|token|pfx|authorization|authentication)$/i;
const NOT_A_CREDENTIAL = /(?:skip|page|continuation|next|delta|lock|sync)[-_ $]?token$/i;
const PLACEHOLDER =
  /^[<[{(#$%@]\S*[>\]})#%]$|^@|@\{|^__|^https?:|your|enter|insert|replace|change.?me|placeholder|example|sample|dummy|redacted|sanitized|todo|here$|xxxx|\*\*\*|\.\.\.|0{8}/i;

/**
 * The kind of secret that the text holds, in words that reveal none of the secret. `label` is the name of the property
 * or parameter whose value the text is.
 */
export function secretIn(text: string, label: string): { kind: string; isSure: boolean } | undefined {
  if (text.length < MIN_SECRET_LENGTH) return undefined;
  const present = SHAPES.filter(([pattern]) => text.search(pattern) >= 0);
  const shape = present.find(([pattern]) =>
    [...text.matchAll(pattern)].some(([, secret = ""]) => looksGenuine(secret)),
  );
  if (shape) return { kind: shape[1], isSure: true };
  if (!SECRET_LABEL.test(label) || NOT_A_CREDENTIAL.test(label) || /\s/.test(text) || !looksGenuine(text))
    return undefined;
  return { kind: "a password, key or token", isSure: /\d/.test(text) && /[a-z]/i.test(text) };
}

/** Whether quoting the expression might reveal a secret. Errs on the side of caution. */
export function mayHoldSecret(expression: Expression): boolean {
  const texts = nodesOf(expression).flatMap((node) => literalText(node) ?? []);
  const isAboutSecrets = /headers|queries|secret|password|token|key|signature/i.test(expression.source);
  return isAboutSecrets || texts.some((text) => secretIn(text, "") || /^(?=.*\d)[^\s/]{16,}$/.test(text));
}

function looksGenuine(secret: string): boolean {
  const isOnlyAName = /^[a-z_-]*(?:secret|password|key|token)[a-z_-]*$/i.test(secret);
  return !isOnlyAName && !PLACEHOLDER.test(secret);
}
