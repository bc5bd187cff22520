import type { Holder } from "../../store/access/index.ts";
import type { OidcSettings } from "./settings.ts";

const MAX_NAME_LENGTH = 120;

export interface Person extends Holder {
  /** Unlike the names, it never changes and is never given to anybody else. */
  id: string;
}

/**
 * The actor reads `Ann Lee <ann@example.com>`. People can often choose their own display name, so it never stands
 * alone: no token and no part of Onceflow has angle brackets in its name, and a display name cannot bring its own.
 */
export function personOf(claims: Record<string, unknown>, { roles, rolesClaim }: OidcSettings): Person {
  const id = plain(claims.oid) || plain(claims.sub);
  const account = plain(claims.preferred_username) || id;
  const name = plain(claims.name) || account;
  const claimed = [claims[rolesClaim]].flat();
  const held = Object.keys(roles).filter((role) => claimed.includes(role));
  return { id, name, actor: `${name} <${account}>`, tokenHash: null, roles: held };
}

function plain(claim: unknown): string {
  if (typeof claim !== "string") return "";
  const words = claim.replace(/[<>\s\p{Cc}\p{Bidi_Control}]+/gu, " ");
  return words.slice(0, MAX_NAME_LENGTH).trim().toWellFormed();
}
