import { getOrMake, memoised } from "../../../core/collections.ts";
import { isJsonObject, type Json, type JsonObject, writeJson } from "../../../core/json.ts";
import type { Flow } from "../../../wdl/definitions/model.ts";
import { isStatic } from "../../../wdl/definitions/static-text.ts";
import { objectAt, textAt, valueAt } from "../../../wdl/definitions/values.ts";
import type { ActionCall } from "../../../wdl/interpreter/index.ts";
import { madeUpReply } from "../../mock/mock.ts";
import { asSent, rowRequestOf, type SystemResponse } from "./calls.ts";
import { factsOf, type SystemFacts, siteNamed, siteOf, type TableFacts } from "./facts.ts";
import { pathInIdentifier } from "./file-paths.ts";
import { fileOperationOf, SimulatedSite } from "./files.ts";
import { DrillLedger } from "./ledger.ts";
import type { WritingAccount } from "./rows.ts";
import { SimulatedTable } from "./table.ts";

const plannedRequestOf = memoised(rowRequestOf);

/**
 * The tables, lists, libraries and ledger of one play. Each play gets new ones, made from the same `SystemFacts`.
 * Nothing here waits for a timer or for I/O, so virtual time stands still during a call.
 */
export class SimulatedSystems {
  readonly #facts: SystemFacts;
  readonly #writer: WritingAccount;
  readonly #ledger: DrillLedger;
  readonly #tables = new Map<TableFacts, Map<string, SimulatedTable>>();
  readonly #sites = new Map<string, SimulatedSite>();
  readonly #seeded = new Set<string>();

  constructor(facts: SystemFacts, now: () => number) {
    this.#facts = facts;
    this.#writer = { account: facts.account, now };
    this.#ledger = new DrillLedger(now);
  }

  /** Undefined for a call to a system that is not simulated. */
  async answer(call: ActionCall): Promise<SystemResponse | undefined> {
    if (call.kind !== "connector" && call.kind !== "http") return undefined;
    const siteAt = (parameter: string) => this.#siteFor(siteOf(call.step, call.flow, parameter));
    return fileOperationOf(call.step)?.(call, siteAt) ?? this.#answerFromTable(call) ?? this.#ledger.answer(call);
  }

  /**
   * Stores the row or file that an event of the flow's trigger is about. A repeat of the event changes nothing, since a
   * repeated delivery does not undo what the flows have written in between.
   */
  seed(flow: Flow, outputs: JsonObject): void {
    const fileId = textAt(outputs, "headers", "x-ms-file-id") ?? null;
    const body = valueAt(outputs, "body") ?? null;
    const event = writeJson([flow.name, fileId, body]);
    if (this.#seeded.has(event)) return;
    this.#seeded.add(event);
    const facts = this.#facts.tables.find(({ watchers }) => watchers.some((watcher) => watcher.flow === flow));
    if (facts) this.#seedRows(facts, body);
    const watcher = this.#facts.folderWatchers.find((one) => one.flow === flow);
    if (watcher && fileId) this.#siteFor(watcher.site).put(pathInIdentifier(fileId), { content: body });
  }

  /** Whether the ledger holds a claim that was neither completed nor failed. An operator would see such a claim. */
  hasOpenClaims(): boolean {
    return this.#ledger.hasOpenClaims();
  }

  #seedRows(facts: TableFacts, body: Json): void {
    const { rows } = this.#tableFor(facts);
    const batch = valueAt(body, "value");
    for (const { SdkMessage, ...values } of (Array.isArray(batch) ? batch : [body]).filter(isJsonObject)) {
      const row = rows.put(values, "given");
      this.#siteFor(siteNamed(facts.table.dataset)).putItem(rows, row);
      if (SdkMessage === "Delete") rows.delete(row);
    }
  }

  #siteFor(name: string): SimulatedSite {
    return getOrMake(this.#sites, name, () => {
      const { tables, folderWatchers } = this.#facts;
      const libraries = tables.filter(
        ({ table, watchers }) => watchers.length > 0 && siteNamed(table.dataset) === name,
      );
      return new SimulatedSite(
        folderWatchers.filter((one) => one.site === name),
        libraries.map((facts) => this.#tableFor(facts).rows),
      );
    });
  }

  #answerFromTable(call: ActionCall): SystemResponse | undefined {
    const planned = plannedRequestOf(call.step, call.flow);
    const facts = planned && factsOf(this.#facts, planned.table);
    const sent = facts && rowRequestOf(asSent(call), call.flow);
    if (!facts || !sent) return undefined;
    // If an expression computes the table's name or site, each value that it gives is simulated as a separate table. A
    // table that a trigger watches is never split in this way.
    const { dataset, name } = facts.table;
    const isOneTable = facts.watchers.length > 0 || isStatic(dataset + name);
    const table = this.#tableFor(facts, isOneTable ? "" : `${sent.table.dataset} ${sent.table.name}`.toLowerCase());
    return table.answer({ ...sent, actionName: call.step.name, madeUp: () => objectAt(madeUpReply(call).body) });
  }

  #tableFor(facts: TableFacts, name = ""): SimulatedTable {
    const byName = getOrMake(this.#tables, facts, () => new Map<string, SimulatedTable>());
    return getOrMake(byName, name, () => new SimulatedTable(facts, this.#writer));
  }
}
