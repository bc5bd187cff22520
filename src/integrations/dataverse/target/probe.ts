import { Allowances } from "../../../core/allowance.ts";
import type { Clock } from "../../../core/clock.ts";
import { type Probe, resultOf, untried } from "../../../core/probe.ts";
import { Problem } from "../../../core/problem.ts";
import { type AlternateKey, DataverseClient } from "../client/client.ts";
import { lookupName } from "../client/rows.ts";
import type { DataverseTargetSettings } from "./settings.ts";

export function probeOf(settings: DataverseTargetSettings, clock: Clock): Probe {
  return async (signal) => {
    const client = new DataverseClient(settings, { allowances: new Allowances(clock), clock, signal });
    const result = await resultOf(async () => {
      const table = await client.table(settings.table);
      await client.tryReading(table, [table.idColumn]);
      if (settings.key) checkKey(Object.keys(settings.key), await client.keys(table));
      return `The app can read the table ${table.name}${settings.key ? ", and the key is active" : ""}.`;
    });
    if (result.status !== "ok") return [result];
    return [result, untried("Whether the app may create and write rows.")];
  };
}

function checkKey(names: string[], keys: AlternateKey[]): void {
  const isNamed = (column: string) => names.includes(column) || names.includes(lookupName(column));
  const key = keys.find(({ columns }) => columns.length === names.length && columns.every(isNamed));
  if (key?.isActive) return;
  throw new Problem({
    code: "key-unusable",
    problem: `The table has no ${key ? "active " : ""}alternate key on ${names.join(", ")}.`,
    mend: "In Power Apps, add it under the table's Keys if it is not there, and wait until its status is Active.",
  });
}
