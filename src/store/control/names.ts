import type { Engine, Sql } from "../engine.ts";
import { scanEvents } from "../history/events.ts";
import { lastEventMark } from "../monitoring/marks.ts";

export type NameKind = "source" | "route";

/** What is remembered of a source or route, also after it has left the configuration. */
export interface NameRecord {
  kind: NameKind;
  name: string;
  /** While it is `moving`, a part of its history still has this name. */
  standing: "configured" | "removed" | "moving" | "renamed";
  /** Once this is set, no event or job is stored under the old name. */
  renamedTo: string | null;
  /** The name that it first had. Idempotency keys and scopes in the ledger are made from that. */
  origin: string;
  /** Two that share one of these may be the same under two names. Null if nothing is known of it. */
  traits: string[] | null;
  mask: string[] | null;
  /** The mask is not written in the configuration, but was kept from before a removal or a renaming. */
  isMaskKept: boolean;
}

/** Where a route's memory lies. Each has an index that begins with the route. */
const ROUTE_STATE_TABLES = ["jobs", "job_keys", "subjects", "subscribers"] as const;

/** The sources and routes that configurations have had. */
export class NameRecords {
  readonly #engine: Engine;

  constructor(engine: Engine) {
    this.#engine = engine;
  }

  async all(): Promise<NameRecord[]> {
    const rows = await this.#engine.sql.selectFrom("names").selectAll().execute();
    return rows.map(({ content, renamed_to, ...row }) => ({ ...JSON.parse(content), ...row, renamedTo: renamed_to }));
  }

  async save(records: NameRecord[]): Promise<void> {
    if (records.length > 0) await this.#engine.changeQueue([], (sql) => saveNames(sql, records));
  }

  /** Whether anything is stored under the name that a renaming would have to carry over. */
  async hasMemory(kind: NameKind, name: string): Promise<boolean> {
    const { sql } = this.#engine;
    const has = async (table: "notes" | (typeof ROUTE_STATE_TABLES)[number]) =>
      (await sql.selectFrom(table).select(kind).where(kind, "=", name).limit(1).executeTakeFirst()) !== undefined;
    if (kind === "source") {
      return (await has("notes")) || (await scanEvents(this.#engine, name, { limit: 0, order: "desc" })).length > 0;
    }
    for (const table of ROUTE_STATE_TABLES) if (await has(table)) return true;
    return false;
  }

  /** The names that have left traces, for a store of format 1, which has no records of them. */
  async inUse(): Promise<Pick<NameRecord, "kind" | "name">[]> {
    const { sql } = this.#engine;
    const prefix = lastEventMark("");
    const marks = await sql.selectFrom("marks").select("name").where("name", "like", `${prefix}%`).execute();
    const routes = await sql.selectFrom("job_counts").select("route").distinct().where("count", ">", 0).execute();
    return [
      ...marks.map(({ name }) => ({ kind: "source" as const, name: name.slice(prefix.length) })),
      ...routes.map(({ route }) => ({ kind: "route" as const, name: route })),
    ];
  }
}

export async function saveNames(sql: Sql, records: NameRecord[]): Promise<void> {
  const rows = records.map(({ kind, name, standing, renamedTo, ...rest }) => ({
    kind,
    name,
    standing,
    renamed_to: renamedTo,
    content: JSON.stringify(rest),
  }));
  await sql
    .insertInto("names")
    // Nodes lock the same rows in the same order.
    .values(rows.toSorted((a, b) => (a.kind + a.name < b.kind + b.name ? -1 : 1)))
    .onConflict((conflict) =>
      conflict.columns(["kind", "name"]).doUpdateSet(({ ref }) => ({
        standing: ref("excluded.standing"),
        renamed_to: ref("excluded.renamed_to"),
        content: ref("excluded.content"),
      })),
    )
    .execute();
}
