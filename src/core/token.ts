export const TOKEN_SCOPES = ["read", "operate", "ledger", "consume", "send", "admin"] as const;
export type TokenScope = (typeof TOKEN_SCOPES)[number];

/** The scopes that each scope includes. An operator must see what they decide on, so `operate` includes `read`. */
const GRANTS: Record<TokenScope, readonly TokenScope[]> = {
  read: ["read"],
  operate: ["operate", "read"],
  ledger: ["ledger"],
  consume: ["consume"],
  send: ["send"],
  admin: TOKEN_SCOPES,
};

export function permits(held: TokenScope[], needed: TokenScope): boolean {
  return held.some((scope) => GRANTS[scope].includes(needed));
}

/** Whether revoking the token of this name would leave none that has the scope `admin`. */
export function isLastAdmin(
  name: string,
  tokens: { name: string; scopes: TokenScope[]; revokedAt: unknown }[],
): boolean {
  const admins = tokens.filter(({ scopes, revokedAt }) => revokedAt === null && scopes.includes("admin"));
  return admins.length === 1 && admins[0]?.name === name;
}
