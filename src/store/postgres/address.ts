import { isLoopbackHost } from "../../core/loopback.ts";
import { Problem } from "../../core/problem.ts";

const SCHEMA_NAME = /^(?!pg_)[a-z_][a-z\d_]{0,62}$/;
/**
 * The URL's allowed parameters. If others were ignored, a misspelt `schema` would open another installation's data, and
 * a misspelt `sslmode` would weaken TLS.
 */
const PARAMETERS = "schema sslmode sslrootcert sslcert sslkey host port user password application_name options".split(
  " ",
);

const SSL_MODES = ["disable", "prefer", "require", "verify-ca", "verify-full"];
const SSL_FILES = ["sslrootcert", "sslcert", "sslkey"];

export interface DatabaseAddress {
  /** For the driver. It may hold a password. */
  connectionString: string;
  schema: string;
  /** Names the schema and the server in messages, without the password. */
  description: string;
}

/**
 * Reads `postgres://user:password@host:port/database?schema=name&sslmode=…`. No error message quotes the URL, which may
 * hold a password.
 */
export function readAddress(text: string, env = process.env): DatabaseAddress {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  // A password with a bare # or / can still parse, with a part of it taken for the port or the database.
  if (!url || !/^postgres(ql)?:$/.test(url.protocol) || /@/.test(url.pathname + url.hash + url.search.split("=")[0])) {
    throw badUrl(
      "The database URL cannot be read.",
      "Write postgres://user:password@host:5432/database, and percent-encode any of / ? # @ % in the password.",
    );
  }
  const schema = url.searchParams.get("schema") ?? "onceflow";
  if (!SCHEMA_NAME.test(schema)) {
    throw badUrl(
      "The schema in the database URL is not a plain name.",
      "Use lower-case letters, digits and underscores, and do not start it with pg_.",
    );
  }
  checkParameters(url.searchParams);
  url.searchParams.delete("schema");
  url.searchParams.set("sslmode", sslModeOf(url, env));
  // Makes sslmode mean what it means to psql and in every provider's instructions.
  url.searchParams.set("uselibpqcompat", "true");
  return { connectionString: url.href, schema, description: `the schema ${schema} of ${url.host}${url.pathname}` };
}

function checkParameters(parameters: URLSearchParams): void {
  if ([...parameters.keys()].some((name) => !PARAMETERS.includes(name))) {
    throw badUrl("The database URL has a parameter that is not known.", `Use only these: ${PARAMETERS.join(", ")}.`);
  }
  const mode = parameters.getAll("sslmode").at(-1) ?? "disable";
  if (!SSL_MODES.includes(mode))
    throw badUrl("The sslmode is not known.", `Use one of these: ${SSL_MODES.join(", ")}.`);
  if (mode === "verify-ca" && !parameters.has("sslrootcert")) {
    throw badUrl("The sslmode verify-ca has no authority to verify against.", "Add sslrootcert=FILE.");
  }
}

function badUrl(problem: string, fix: string): Problem {
  return new Problem({ code: "database-url", problem, mend: fix });
}

/** The connection's `sslmode`. By default, a connection that leaves this machine verifies its server. */
function sslModeOf(url: URL, env: NodeJS.ProcessEnv): string {
  // The driver takes the last of a repeated parameter, and prefers `host=` to the URL's own host. This must do the
  // same.
  const parameters = Object.fromEntries(url.searchParams);
  const host = parameters.host || url.hostname || env.PGHOST || "localhost";
  // A Unix socket has no TLS, and psql too ignores the mode there.
  if (/^(\/|%2f)/i.test(host)) return "disable";
  if (parameters.sslmode !== undefined) return parameters.sslmode;

  // PGSSLMODE is read as the pg driver reads it, which is stricter than psql.
  const { PGSSLMODE: variable = "" } = env;
  if (variable === "disable") return "disable";
  if (variable === "no-verify") return "require";
  const asksForTls = SSL_MODES.includes(variable) || SSL_FILES.some((name) => parameters[name]);
  return asksForTls || !isLoopbackHost(host) ? "verify-full" : "disable";
}
