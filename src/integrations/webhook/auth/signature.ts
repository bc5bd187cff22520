import { type BinaryToTextEncoding, createHash, createHmac } from "node:crypto";
import type { Problem } from "../../../core/problem.ts";
import { writeDuration } from "../../../core/settings.ts";
import { isSameSecret, type SecretList, unauthorized, type WebhookAuth } from "./auth.ts";

/** What a sender may sign beside the body. */
export interface SignedFields {
  id?: string | undefined;
  /** Unix seconds, as written. */
  timestamp?: string | undefined;
}

/** How one sender makes an HMAC and where it puts it. */
export interface SignatureScheme {
  algorithm: string;
  encoding: BinaryToTextEncoding;
  /** The key, where it is not the secret's own text. */
  key?(secret: string): Buffer;
  /** The text that is signed ahead of the body. */
  preamble?(stamp: SignedFields): string;
  /** Throws a problem if a header is missing. */
  read(headers: Record<string, string>): SignedFields & { signatures: string[] };
  write(signature: string, stamp: { id: string; timestamp: string }): Record<string, string>;
}

interface SignatureSettings {
  secrets: SecretList;
  /** In milliseconds. Set for the schemes that sign a time. */
  tolerance?: number | undefined;
}

export function signatureAuth(scheme: SignatureScheme, { secrets, tolerance }: SignatureSettings): WebhookAuth {
  function signatureOf(body: Buffer, stamp: SignedFields, secret: string): string {
    // Node reads headers as Latin-1, so that encoding gives back the bytes that the sender signed.
    return createHmac(scheme.algorithm, scheme.key?.(secret) ?? secret)
      .update(scheme.preamble?.(stamp) ?? "", "latin1")
      .update(body)
      .digest(scheme.encoding);
  }

  function matches(given: string, expected: string): boolean {
    return isSameSecret(scheme.encoding === "hex" ? given.toLowerCase() : given, expected);
  }

  return {
    verify({ headers, body }, now) {
      const { signatures, ...stamp } = scheme.read(headers);
      const isAuthentic = secrets.some((secret) => {
        const expected = signatureOf(body, stamp, secret);
        return signatures.some((given) => matches(given, expected));
      });
      if (!isAuthentic) throw mismatch(scheme, signatures);
      if (tolerance !== undefined) checkAge(stamp, now, tolerance);
    },

    sign({ body, id, now }) {
      const stamp = { id, timestamp: String(Math.floor(now / 1000)) };
      return { headers: scheme.write(signatureOf(body, stamp, secrets[0]), stamp), queries: {} };
    },
  };
}

/** A signature of the wrong length would fit no secret, so the secret is not the thing to check. */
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
