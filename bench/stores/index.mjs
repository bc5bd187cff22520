import { mkdir } from "node:fs/promises";
import { findPostgres, startPostgres } from "../../test/support/postgres-server.mjs";
import { withFolder } from "../folder.mjs";
import { postgresStore } from "./postgres.mjs";
import { sqliteStore } from "./sqlite.mjs";

const NO_POSTGRES = { name: "PostgreSQL", skipped: "its server programs (initdb, postgres) are not installed" };
const NOT_CHOSEN = { name: "PostgreSQL", skipped: "--store is sqlite" };

/**
 * Gives `use` the stores: `sqlite` and `postgres`; `chosen`, for the measures that take one; and `compared`, for those
 * that take several. A store that cannot be had has only its `name` and why it is `skipped`. Any other has:
 * - `filled(contents)`, which gives a template: a store that is filled once and never served from;
 * - `withCopy(template, use)`, which lends the location of a copy, or of an empty store if there is no template.
 */
export function withStores({ store: choice, keep }, use) {
  return withFolder(async (scratch) => {
    if (keep) await mkdir(keep, { recursive: true });
    const server = choice !== "sqlite" && findPostgres() ? await startPostgres() : undefined;
    const sqlite = sqliteStore(keep ?? scratch);
    const postgres = server ? postgresStore(server, keep) : choice === "sqlite" ? NOT_CHOSEN : NO_POSTGRES;
    const chosen = choice === "postgres" ? postgres : sqlite;
    try {
      return await use({ sqlite, postgres, chosen, compared: choice ? [chosen] : [sqlite, postgres] });
    } finally {
      await server?.remove();
    }
  });
}
