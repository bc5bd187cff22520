import { isJsonObject, type Json, type JsonObject, writeJson } from "../../../core/json.ts";
import { remembered } from "../../../core/remembered.ts";
import type { Flow } from "../../../wdl/definitions/model.ts";
import { isSettled } from "../../../wdl/definitions/settled.ts";
import { objectAt, textAt, valueAt } from "../../../wdl/definitions/values.ts";
import type { Call } from "../../../wdl/interpreter/index.ts";
import { madeUpReply } from "../../mock/index.ts";
import { asSent, rowRequestOf, type Served } from "./calls.ts";
import { factsOf, type SystemFacts, siteNamed, siteOf, type TableFacts } from "./facts.ts";
import { fileOperationOf } from "./file-calls.ts";
import { pathInIdentifier } from "./file-paths.ts";
import { DrillLedger } from "./ledger.ts";
import type { WritingAccount } from "./rows.ts";
import { SimulatedSite } from "./site.ts";
import { SimulatedTable } from "./table.ts";

const plannedRequestOf = remembered(rowRequestOf);

/**
 * The tables, lists, libraries and ledger of one play. Make the survey once, and new systems from it for each play.
 * Nothing here waits for anything but promises, so virtual time stands still during a call.
 */
export class SimulatedSystems {
  readonly #survey: SystemFacts;
  readonly #writer: WritingAccount;
  readonly #ledger: DrillLedger;
  readonly #tables = new Map<TableFacts, Map<string, SimulatedTable>>();
  readonly #sites = new Map<string, SimulatedSite>();
  readonly #seeded = new Set<string>();

  constructor(survey: SystemFacts, now: () => number) {
    this.#survey = survey;
    this.#writer = { account: survey.account, now };
    this.#ledger = new DrillLedger(now);
  }

  /** Undefined for a call to any other system. */
  async answer(call: Call): Promise<Served | undefined> {
    if (call.kind !== "connector" && call.kind !== "http") return undefined;
    const siteAt = (parameter: string) => this.#siteFor(siteOf(call.step, call.flow, parameter));
    return fileOperationOf(call.step)?.(call, siteAt) ?? this.#answerFromTable(call) ?? this.#ledger.answer(call);
  }

  /**
   * Puts in the row or file that an event of the flow's trigger is about. The same event again changes nothing, as
   * a repeated delivery does not undo what the flows have written since.
   */
  seed(flow: Flow, outputs: JsonObject): void {
    const fileId = textAt(outputs, "headers", "x-ms-file-id") ?? null;
    const body = valueAt(outputs, "body") ?? null;
    const event = writeJson([flow.name, fileId, body]);
    if (this.#seeded.has(event)) return;
    this.#seeded.add(event);
    const facts = this.#survey.tables.find(({ watchers }) => watchers.some((watcher) => watcher.flow === flow));
    if (facts) this.#seedRows(facts, body);
    const watcher = this.#survey.folderWatchers.find((one) => one.flow === flow);
    if (watcher && fileId) this.#siteFor(watcher.site).put(pathInIdentifier(fileId), { content: body });
  }

  /** Whether the ledger holds a claim that was neither completed nor failed, which it lists for a person. */
  hasOpenClaims(): Promise<boolean> {
    return this.#ledger.hasOpenClaims();
  }

  close(): Promise<void> {
    return this.#ledger.close();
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
    const known = this.#sites.get(name);
    if (known) return known;
    const { tables, folderWatchers } = this.#survey;
    const libraries = tables.filter(({ table, watchers }) => watchers.length > 0 && siteNamed(table.dataset) === name);
    const site = new SimulatedSite(
      folderWatchers.filter((one) => one.site === name),
      libraries.map((facts) => this.#tableFor(facts).rows),
    );
    this.#sites.set(name, site);
    return site;
  }

  #answerFromTable(call: Call): Served | undefined {
    const planned = plannedRequestOf(call.step, call.flow);
    const facts = planned && factsOf(this.#survey, planned.table);
    const sent = facts && rowRequestOf(asSent(call), call.flow);
    if (!facts || !sent) return undefined;
    // An action whose table is an expression may reach several. A trigger's expression stands for one.
    const { dataset, name } = facts.table;
    const isOne = facts.watchers.length > 0 || isSettled(dataset + name);
    const table = this.#tableFor(facts, isOne ? "" : `${sent.table.dataset} ${sent.table.name}`.toLowerCase());
    return table.answer({ ...sent, name: call.step.name, madeUp: () => objectAt(madeUpReply(call).body) });
  }

  #tableFor(facts: TableFacts, name = ""): SimulatedTable {
    const byName = this.#tables.get(facts) ?? new Map<string, SimulatedTable>();
    const table = byName.get(name) ?? new SimulatedTable(facts, this.#writer);
    this.#tables.set(facts, byName.set(name, table));
    return table;
  }
}
