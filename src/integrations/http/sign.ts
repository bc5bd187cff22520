import { createHmac } from "node:crypto";
import { z } from "zod";
import { encodeKey } from "./headers.ts";

export const SIGNATURE_HEADERS = ["webhook-id", "webhook-timestamp", "webhook-signature"];

const MIN_KEY_BYTES = 24;
const NOT_A_SECRET = `This is not a signing secret. Write whsec_ and then ${MIN_KEY_BYTES} or more random bytes in base64.`;

const signingKey = z
  .string(NOT_A_SECRET)
  .regex(/^(?:whsec_)?[A-Za-z\d+/]+={0,2}$/, NOT_A_SECRET)
  .transform((secret) => Buffer.from(secret.replace(/^whsec_/, ""), "base64"))
  .refine(({ length }) => length >= MIN_KEY_BYTES, NOT_A_SECRET);

export const signSettings = z.strictObject({
  secrets: z
    .array(signingKey, "This needs a list of secrets. Write secrets: [...], even for one.")
    .min(1, "This list is empty. Add the secret that the receiver knows.")
    .describe("Each gives one signature. List the new secret beside the old while you rotate them."),
});

/** Signs a body as a Standard Webhook, whole or piece by piece. */
export class WebhookSigner {
  readonly #id: string;
  readonly #timestamp: string;
  readonly #hmacs: ReturnType<typeof createHmac>[];

  constructor(keys: Buffer[], idempotencyKey: string, now: number) {
    // A dot parts the id from the time in the signed text, so one within the id would let that text be read two ways.
    this.#id = encodeKey(idempotencyKey).replaceAll(".", "%2E");
    this.#timestamp = String(Math.floor(now / 1_000));
    this.#hmacs = keys.map((key) => createHmac("sha256", key).update(`${this.#id}.${this.#timestamp}.`));
  }

  update(bytes: Uint8Array | string): this {
    for (const hmac of this.#hmacs) hmac.update(bytes);
    return this;
  }

  /** Ends it. */
  headers(): Record<string, string> {
    return {
      "webhook-id": this.#id,
      "webhook-timestamp": this.#timestamp,
      "webhook-signature": this.#hmacs.map((hmac) => `v1,${hmac.digest("base64")}`).join(" "),
    };
  }
}
