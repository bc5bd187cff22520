import { missingCredential } from "./auth.ts";
import type { HmacSettings } from "./settings.ts";
import type { SignatureScheme } from "./signature.ts";

/** Svix differs only in the names of its headers, and its senders can use either family. */
export function standardWebhooks(family: "webhook" | "svix"): SignatureScheme {
  return {
    algorithm: "sha256",
    encoding: "base64",
    key: (secret) => Buffer.from(secret.replace(/^whsec_/, ""), "base64"),
    preamble: ({ id, timestamp }) => `${id}.${timestamp}.`,
    read(headers) {
      const header = (name: string) =>
        headers[`webhook-${name}`] || headers[`svix-${name}`] || requiredHeader(headers, `${family}-${name}`);
      return {
        signatures: valuesWithPrefix("v1,", header("signature").split(" ")),
        id: header("id"),
        timestamp: header("timestamp"),
      };
    },
    write: (signature, { id, timestamp }) => ({
      [`${family}-id`]: id,
      [`${family}-timestamp`]: timestamp,
      [`${family}-signature`]: `v1,${signature}`,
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

export function hmac({ algorithm, encoding, header, prefix, timestamp: timed }: HmacSettings): SignatureScheme {
  return {
    algorithm,
    encoding,
    preamble: ({ timestamp }) => (timed ? `${timestamp}.` : ""),
    read: (headers) => ({
      signatures: valuesWithPrefix(prefix, [requiredHeader(headers, header)]),
      timestamp: timed && requiredHeader(headers, timed.header),
    }),
    write: (signature, { timestamp }) => ({
      [header]: prefix + signature,
      ...(timed && { [timed.header]: timestamp }),
    }),
  };
}

function requiredHeader(headers: Record<string, string>, name: string): string {
  const value = headers[name];
  if (!value) throw missingCredential(`${name} header`);
  return value;
}

/** What follows the tag in the entries that have it. The others belong to versions that we do not check. */
function valuesWithPrefix(tag: string, entries: string[]): string[] {
  return entries
    .map((entry) => entry.trim())
    .filter((entry) => entry.startsWith(tag))
    .map((entry) => entry.slice(tag.length));
}
