import { hash, randomBytes } from "node:crypto";

export function digest(content: string | Uint8Array): string {
  return hash("sha256", content, "hex");
}

/** SHA-256 cut to 132 bits, to save space where a digest is stored with every event or row. */
export function shortDigest(content: string | Uint8Array): string {
  return hash("sha256", content, "base64url").slice(0, 22);
}

/** 256 random bits, in a form that is safe in a URL. */
export function randomSecret(): string {
  return randomBytes(32).toString("base64url");
}
