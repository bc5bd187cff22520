import { type Sql, StoreRecords } from "./backend.ts";

/** Named numbers that only ever grow, such as the time of a source's last event. */
export class MarkRecords extends StoreRecords {
  async all(): Promise<Map<string, number>> {
    const rows = await this.sql.selectFrom("marks").selectAll().execute();
    return new Map(rows.map(({ name, value }) => [name, value]));
  }

  /** Sets each of these marks to the present time, unless it has been set before. */
  async start(marks: string[]): Promise<void> {
    if (marks.length === 0) return;
    await this.backend.transact((sql, now) =>
      sql
        .insertInto("marks")
        // Sorted, so that all nodes lock the rows in the same order and cannot deadlock.
        .values(marks.toSorted().map((name) => ({ name, value: now })))
        .onConflict((conflict) => conflict.doNothing())
        .execute(),
    );
  }

  /** Says whether the mark rose. If several nodes raise it to the same value, only one of them gets true. */
  raise(name: string, value: number): Promise<boolean> {
    return this.backend.transact((sql) => raiseMark(sql, name, value));
  }
}

export const lastEventMark = (source: string): string => `last-event/${source}`;
export const lastSuccessMark = (route: string): string => `last-success/${route}`;
/** When a consumer last asked for the jobs of a pull route. */
export const lastVisitMark = (route: string): string => `last-visit/${route}`;

export async function readMark(sql: Sql, name: string): Promise<number | undefined> {
  return (await sql.selectFrom("marks").select("value").where("name", "=", name).executeTakeFirst())?.value;
}

/** Sets the mark unless it is that high already, and says whether it rose. */
export async function raiseMark(sql: Sql, name: string, value: number): Promise<boolean> {
  const raised = await sql
    .insertInto("marks")
    .values({ name, value })
    .onConflict((conflict) => conflict.column("name").doUpdateSet({ value }).where("marks.value", "<", value))
    .returning("name")
    .executeTakeFirst();
  return raised !== undefined;
}
