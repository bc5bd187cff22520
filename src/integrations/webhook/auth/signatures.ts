// HMAC signatures, and the form that each known sender gives them.
import { type BinaryToTextEncoding, createHash, createHmac } from "node:crypto";
import type { Problem } from "../../../core/problem.ts";
import { writeDuration } from "../../../core/settings.ts";
import { isSameSecret, missingCredential, type SecretList, unauthorized, type WebhookAuth } from "./auth.ts";
import type { HmacAuthSettings } from "./settings.ts";

/** What a sender may sign in addition to the body. */
interface SignedFields {
  id?: string | undefined;
  /** Unix seconds, as written. */
  timestamp?: string | undefined;
}

/** How one sender makes an HMAC and where it puts it. */
interface SignatureScheme {
  algorithm: string;
  encoding: BinaryToTextEncoding;
  /** Derives the HMAC's key from the secret. By default, the key is the secret's text. */
  key?(secret: string): Buffer;
  /** The text that is signed ahead of the body. */
  preamble?(signed: SignedFields): string;
  /** Throws a problem if a header is missing. */
  read(headers: Record<string, string>): SignedFields & { signatures: string[] };
  write(signature: string, signed: { id: string; timestamp: string }): Record<string, string>;
}

interface SignatureSettings {
  secrets: SecretList;
  /** In milliseconds. Set for the schemes that sign a time. */
  tolerance?: number | undefined;
}

export function signatureAuth(scheme: SignatureScheme, { secrets, tolerance }: SignatureSettings): WebhookAuth {
  function signatureOf(body: Buffer, signed: SignedFields, secret: string): string {
    // Node reads headers as Latin-1, so that encoding gives back the bytes that the sender signed.
    return createHmac(scheme.algorithm, scheme.key?.(secret) ?? secret)
      .update(scheme.preamble?.(signed) ?? "", "latin1")
      .update(body)
      .digest(scheme.encoding);
  }

  function matches(given: string, expected: string): boolean {
    return isSameSecret(scheme.encoding === "hex" ? given.toLowerCase() : given, expected);
  }

  return {
    verify({ headers, body }, now) {
      const { signatures, ...signed } = scheme.read(headers);
      const isAuthentic = secrets.some((secret) => {
        const expected = signatureOf(body, signed, secret);
        return signatures.some((given) => matches(given, expected));
      });
      if (!isAuthentic) throw mismatch(scheme, signatures);
      if (tolerance !== undefined) checkAge(signed, now, tolerance);
    },

    sign({ body, id, now }) {
      const signed = { id, timestamp: String(Math.floor(now / 1000)) };
      return { headers: scheme.write(signatureOf(body, signed, secrets[0]), signed), queries: {} };
    },
  };
}

/**
 * Svix's scheme is the same, with `svix-` for `webhook-` in its headers' names. Both are read, whichever is written.
 */
export function standardWebhooks(prefix: "webhook" | "svix"): SignatureScheme {
  return {
    algorithm: "sha256",
    encoding: "base64",
    key: (secret) => Buffer.from(secret.replace(/^whsec_/, ""), "base64"),
    preamble: ({ id, timestamp }) => `${id}.${timestamp}.`,
    read(headers) {
      const header = (name: string) =>
        headers[`webhook-${name}`] || headers[`svix-${name}`] || requiredHeader(headers, `${prefix}-${name}`);
      return {
        signatures: valuesWithPrefix("v1,", header("signature").split(" ")),
        id: header("id"),
        timestamp: header("timestamp"),
      };
    },
    write: (signature, { id, timestamp }) => ({
      [`${prefix}-id`]: id,
      [`${prefix}-timestamp`]: timestamp,
      [`${prefix}-signature`]: `v1,${signature}`,
    }),
  };
}

export const github: SignatureScheme = {
  algorithm: "sha256",
  encoding: "hex",
  read: (headers) => ({ signatures: valuesWithPrefix("sha256=", [requiredHeader(headers, "x-hub-signature-256")]) }),
  write: (signature, { id }) => ({ "x-hub-signature-256": `sha256=${signature}`, "x-github-delivery": id }),
};

export const stripe: SignatureScheme = {
  algorithm: "sha256",
  encoding: "hex",
  preamble: ({ timestamp }) => `${timestamp}.`,
  read(headers) {
    const entries = requiredHeader(headers, "stripe-signature").split(",");
    return { signatures: valuesWithPrefix("v1=", entries), timestamp: valuesWithPrefix("t=", entries)[0] };
  },
  write: (signature, { timestamp }) => ({ "stripe-signature": `t=${timestamp},v1=${signature}` }),
};

export const shopify: SignatureScheme = {
  algorithm: "sha256",
  encoding: "base64",
  read: (headers) => ({
    signatures: [headers["shopify-hmac-sha256"] || requiredHeader(headers, "x-shopify-hmac-sha256")],
  }),
  write: (signature, { id }) => ({ "x-shopify-hmac-sha256": signature, "x-shopify-event-id": id }),
};

export const slack: SignatureScheme = {
  algorithm: "sha256",
  encoding: "hex",
  preamble: ({ timestamp }) => `v0:${timestamp}:`,
  read: (headers) => ({
    signatures: valuesWithPrefix("v0=", [requiredHeader(headers, "x-slack-signature")]),
    timestamp: requiredHeader(headers, "x-slack-request-timestamp"),
  }),
  write: (signature, { timestamp }) => ({
    "x-slack-signature": `v0=${signature}`,
    "x-slack-request-timestamp": timestamp,
  }),
};

export function hmac({
  algorithm,
  encoding,
  header,
  prefix,
  timestamp: timestampSetting,
}: HmacAuthSettings): SignatureScheme {
  return {
    algorithm,
    encoding,
    preamble: ({ timestamp }) => (timestampSetting ? `${timestamp}.` : ""),
    read: (headers) => ({
      signatures: valuesWithPrefix(prefix, [requiredHeader(headers, header)]),
      timestamp: timestampSetting && requiredHeader(headers, timestampSetting.header),
    }),
    write: (signature, { timestamp }) => ({
      [header]: prefix + signature,
      ...(timestampSetting && { [timestampSetting.header]: timestamp }),
    }),
  };
}

/**
 * The problem for a signature that matches no secret. If its length is wrong, no secret could match, so the message
 * blames its format.
 */
function mismatch({ algorithm, encoding }: SignatureScheme, signatures: string[]): Problem {
  const { length } = createHash(algorithm).digest(encoding);
  if (signatures.some((given) => given.length === length)) {
    return unauthorized(
      "signature-mismatch",
      "The signature does not match the request under any of the source's secrets.",
      "Check that both sides have the same secret, and that nothing between them changes the body.",
    );
  }
  return unauthorized(
    "signature-mismatch",
    `The signature is not written as the source expects: its prefix, if it has one, then ${length} characters of ${encoding}.`,
    "Check that the source's auth type is the sender's, and for hmac also its prefix, encoding and algorithm.",
  );
}

function checkAge({ timestamp }: SignedFields, now: number, toleranceMs: number): void {
  if (Math.abs(Math.floor(now / 1000) - Number(timestamp)) * 1000 <= toleranceMs) return;
  throw unauthorized(
    "signature-expired",
    `The signature is right, but its timestamp is not within ${writeDuration(toleranceMs)} of our time.`,
    "Sign each attempt afresh, with the time in Unix seconds, and check both clocks.",
  );
}

function requiredHeader(headers: Record<string, string>, name: string): string {
  const value = headers[name];
  if (!value) throw missingCredential(`${name} header`);
  return value;
}

/**
 * The entries that begin with the prefix, without it. Other entries belong to signature versions that are not checked.
 */
function valuesWithPrefix(prefix: string, entries: string[]): string[] {
  return entries
    .map((entry) => entry.trim())
    .filter((entry) => entry.startsWith(prefix))
    .map((entry) => entry.slice(prefix.length));
}
