import { sql as raw } from "kysely";
import { HOUR_MS, MINUTE_MS } from "../../core/clock.ts";
import { type Sql, StoreRecords } from "../backend.ts";
import { lastEventMark, lastSuccessMark, raiseMark } from "../marks.ts";
import { type RowOf, SCHEMA } from "../schema/index.ts";

/**
 * Tallies are kept for each minute and for each hour. `step` is that length of time, and `keepMs` is how long its rows
 * are kept.
 */
const STEPS = [
  { step: MINUTE_MS, keepMs: 25 * HOUR_MS },
  { step: HOUR_MS, keepMs: 31 * 24 * HOUR_MS },
];

export const NO_SOURCE_TALLY = emptyTally("source_tallies");
export const NO_ROUTE_TALLY = emptyTally("route_tallies");

type TallyTable = "source_tallies" | "route_tallies";
/** The counters of one row. `schema/monitoring.ts` says what each counts. */
type Counters<Table extends TallyTable> = Omit<RowOf<Table>, "step" | "at" | "name">;
export type SourceTally = Counters<"source_tallies">;
export type RouteTally = Counters<"route_tallies">;

export interface Tallies<Key> {
  sources: Map<Key, SourceTally>;
  routes: Map<Key, RouteTally>;
}

/**
 * The minutes or hours that end after `since` and begin before `until`. `step` is a minute or an hour, in milliseconds.
 */
interface TallyPeriod {
  step: number;
  since: number;
  until?: number | undefined;
}

/** Counts of events and attempts in each minute and hour, summed over all nodes, for charts and alerts. */
export class TallyRecords extends StoreRecords {
  /** Adds to the present minute and hour. */
  add({ sources, routes }: Tallies<string>): Promise<void> {
    return this.backend.transact(async (sql, now) => {
      // Sorted, so that all nodes lock the rows in the same order and cannot deadlock.
      for (const [name, tally] of sorted(sources)) {
        await addTally(sql, now, "source_tallies", name, tally);
        if (tally.accepted > 0) await raiseMark(sql, lastEventMark(name), now);
      }
      for (const [name, tally] of sorted(routes)) {
        await addTally(sql, now, "route_tallies", name, tally);
        if (tally.completed > 0) await raiseMark(sql, lastSuccessMark(name), now);
      }
    });
  }

  /** The period's totals, by the name of each source and route. */
  async totals(period: TallyPeriod): Promise<Tallies<string>> {
    return {
      sources: await this.#read("source_tallies", NO_SOURCE_TALLY, "name", period),
      routes: await this.#read("route_tallies", NO_ROUTE_TALLY, "name", period),
    };
  }

  /**
   * The totals of each minute or hour, by the time at which it begins. They cover the sources and routes in `names`, or
   * else all.
   */
  async series(period: TallyPeriod, names: { sources?: string[]; routes?: string[] }): Promise<Tallies<number>> {
    return {
      sources: await this.#read("source_tallies", NO_SOURCE_TALLY, "at", period, names.sources),
      routes: await this.#read("route_tallies", NO_ROUTE_TALLY, "at", period, names.routes),
    };
  }

  forgetOld(): Promise<void> {
    return this.backend.transact(async (sql, now) => {
      for (const table of ["source_tallies", "route_tallies"] as const) {
        for (const { step, keepMs } of STEPS) {
          await sql
            .deleteFrom(table)
            .where("step", "=", step)
            .where("at", "<", now - keepMs)
            .execute();
        }
      }
    });
  }

  async #read<Tally extends object, By extends "name" | "at">(
    table: TallyTable,
    none: Tally,
    by: By,
    period: TallyPeriod,
    names?: string[],
  ) {
    const { step, since, until = Number.MAX_SAFE_INTEGER } = period;
    // The backlogs of several routes at one time are summed. Of one route's backlogs over time, the highest is taken.
    const total = (column: string) => (isHighest(column) && !(by === "at" && column === "max_backlog") ? "max" : "sum");
    const columns = Object.keys(none).map((column) =>
      raw.raw(`cast(${total(column)}(${column}) as bigint) as ${column}`),
    );
    const { rows } = await raw<Tally & { key: RowOf<TallyTable>[By] }>`
      select ${raw.ref(by)} as key, ${raw.join(columns)} from (${this.sql
        .selectFrom(table)
        .selectAll()
        .where("step", "=", step)
        .where("at", ">", since - step)
        .where("at", "<", until)
        .where((row) => (names ? row.or(names.map((name) => row("name", "=", name))) : row.and([])))}) as slots
      group by 1`.execute(this.sql);
    return new Map(rows.map(({ key, ...tally }) => [key, tally as Tally]));
  }
}

function emptyTally<Table extends TallyTable>(table: Table): Counters<Table> {
  const { columns, key } = SCHEMA[table];
  const counters = Object.keys(columns).filter((column) => !key.includes(column));
  return Object.fromEntries(counters.map((column) => [column, 0])) as Counters<Table>;
}

/** Whether the column holds the highest value seen, and not a sum. */
function isHighest(column: string): boolean {
  return column.startsWith("max_");
}

function sorted<Tally>(tallies: Map<string, Tally>): [string, Tally][] {
  return [...tallies].sort(([a], [b]) => (a < b ? -1 : 1));
}

async function addTally(sql: Sql, now: number, table: TallyTable, name: string, tally: SourceTally | RouteTally) {
  const merged = Object.keys(tally).map((column) => {
    const [stored, added] = [raw.ref(`${table}.${column}`), raw.ref(`excluded.${column}`)];
    return [
      column,
      isHighest(column)
        ? raw`case when ${stored} > ${added} then ${stored} else ${added} end`
        : raw`${stored} + ${added}`,
    ];
  });
  await sql
    .insertInto(table)
    .values(STEPS.map(({ step }) => ({ ...tally, step, at: now - (now % step), name })))
    .onConflict((conflict) => conflict.columns(["step", "at", "name"]).doUpdateSet(Object.fromEntries(merged)))
    .execute();
}
