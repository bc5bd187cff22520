import { getOrMake } from "../../core/remembered.ts";
import type { KeyPart, ReadRows, RowLookup } from "../commit/lookups.ts";
import type { TextRow } from "./round-trip.ts";

export type PendingLookups = [RowLookup, KeyPart[][]][];

/** The answers that one commit has loaded, and the questions that it has yet to load. */
export class LoadedRows {
  /** Whether any answer has a row. */
  hasRows = false;
  readonly #answers = new Map<RowLookup, Map<string, unknown[]>>();
  #wanted = new Map<RowLookup, KeyPart[][]>();

  readonly read = ((lookup: RowLookup, ...key: KeyPart[]) => {
    const answers = getOrMake(this.#answers, lookup, () => new Map<string, unknown[]>());
    return getOrMake(answers, key.join("\0"), () => {
      getOrMake(this.#wanted, lookup, () => []).push(key);
      return [];
    });
  }) as ReadRows;

  /** How many questions have not been loaded. */
  get pendingCount(): number {
    return [...this.#wanted.values()].reduce((count, keys) => count + keys.length, 0);
  }

  /** In a fixed order, so that few statements serve all commits. */
  takePending(): PendingLookups {
    const wanted = [...this.#wanted].sort(([a], [b]) => (a.name < b.name ? -1 : 1));
    this.#wanted = new Map();
    return wanted;
  }

  /** `found` has a column for each lookup, as `loadStatement` gives them. */
  add(wanted: PendingLookups, found: TextRow): void {
    for (const [index, [lookup, keys]] of wanted.entries()) {
      const rows: [place: number, row: Record<string, unknown>][] = JSON.parse(found[index] ?? "[]");
      this.hasRows ||= rows.length > 0;
      for (const [place, row] of rows) {
        // JSON has bytes as `\x` and hexadecimal digits.
        if (typeof row.body === "string") row.body = Buffer.from(row.body.slice(2), "hex");
        this.read(lookup, ...(keys[place - 1] ?? [])).push(row);
      }
    }
  }
}
