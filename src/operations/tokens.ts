import type { AuditedAction } from "../core/audit.ts";
import { digest, randomSecret } from "../core/crypto.ts";
import { Problem } from "../core/problem.ts";
import { isLastAdmin, type TokenScope } from "../core/token.ts";
import type { AccessStore, NewToken, TokenRecord } from "../store/access.ts";

const ADMIN_NAME = "admin";
/** The audit log's actor for reprocessing rules, which is why no token may have this name. */
const RULE_ACTOR = "rule";

type Author = Pick<AuditedAction, "actor" | "reason">;

const newTokenSecret = (): string => `of_${randomSecret()}`;
const adminToken = (secret: string): NewToken => ({ name: ADMIN_NAME, hash: digest(secret), scopes: ["admin"] });

/**
 * Makes sure that there is an admin token. A `given` token replaces the stored one, which is how a lost or revoked
 * token is reset. Otherwise, if none is stored, this generates a token and returns it. Only the token's hash is stored,
 * so the token is committed only once `handOver` has passed it to the operator.
 */
export async function ensureAdminToken(
  access: AccessStore,
  given: string | undefined,
  handOver?: (secret: string) => Promise<void>,
): Promise<string | undefined> {
  if (given === undefined) {
    const secret = newTokenSecret();
    const isAdded = await access.tokens.add(adminToken(secret), { beforeCommit: async () => handOver?.(secret) });
    return isAdded ? secret : undefined;
  }
  const known = await findToken(access, given);
  if (known && known.name !== ADMIN_NAME) throw notTheAdminToken(known.name);
  await access.tokens.replace(adminToken(given));
  return undefined;
}

/** Returns the token's secret. Only its hash is stored, so it cannot be read again. */
export async function createToken(
  access: AccessStore,
  name: string,
  scopes: TokenScope[],
  author: Author,
): Promise<string> {
  if (name === RULE_ACTOR) throw nameReserved();
  const secret = newTokenSecret();
  const audit: AuditedAction = {
    ...author,
    action: "create-token",
    selection: { token: name, scopes: scopes.join(" ") },
  };
  if (!(await access.tokens.add({ name, hash: digest(secret), scopes }, { audit }))) throw nameTaken(name);
  return secret;
}

/** Refuses to revoke the last admin token, unless `force` is set. */
export function revokeToken(access: AccessStore, name: string, author: Author, force: boolean) {
  return access.tokens.revoke(name, { ...author, action: "revoke-token", selection: { token: name } }, (tokens) => {
    if (!force && isLastAdmin(name, tokens)) throw lastAdminToken();
  });
}

/** Also finds a revoked token. Tokens are stored and compared as hashes, so timing tells a guesser nothing. */
export function findToken(access: AccessStore, secret: string): Promise<TokenRecord | undefined> {
  return access.tokens.withHash(digest(secret));
}

function nameTaken(name: string): Problem {
  return new Problem({
    code: "name-taken",
    status: 409,
    problem: `There is a token named "${name}" already.`,
    mend: "Choose another name. A revoked token keeps its own, so that the audit log stays unambiguous.",
  });
}

function lastAdminToken(): Problem {
  return new Problem({
    code: "last-admin-token",
    status: 409,
    problem: "This is the last token with the scope admin, so no token could make another. Nothing was changed.",
    mend: "Make another admin token first. To revoke it all the same, add force (--force).",
  });
}

function nameReserved(): Problem {
  return new Problem({
    code: "name-taken",
    status: 409,
    problem: `In the audit log, "${RULE_ACTOR}" stands for a reprocessing rule.`,
    mend: "Choose another name.",
  });
}

function notTheAdminToken(name: string): Problem {
  return new Problem({
    code: "token-in-use",
    problem: `ONCEFLOW_ADMIN_TOKEN holds the token named "${name}", which cannot also be the one named "${ADMIN_NAME}".`,
    mend: "Set it to a new value, or unset it. Commands read their token from ONCEFLOW_TOKEN.",
  });
}
