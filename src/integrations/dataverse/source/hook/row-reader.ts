import type { Concern } from "../../../../core/concern.ts";
import { Problem } from "../../../../core/problem.ts";
import type { SourceContext } from "../../../../core/source.ts";
import { DataverseClient } from "../../client/client.ts";
import { columnsToRead } from "../feed.ts";
import type { ReadBackSettings } from "../settings.ts";
import type { Reading } from "./events.ts";

/** Dataverse waits 60 s for an answer, and does not repeat a message that got none. */
const PATIENCE_MS = 5_000;

const TOO_SLOW = new Problem({
  code: "service-unreachable",
  problem: "Dataverse is slow, or has asked to be left alone.",
  mend: "If it lasts, check the environment's limits on requests.",
});

/** Reads a message's row while Dataverse waits for the answer. */
export class RowReader {
  readonly #settings: ReadBackSettings;
  readonly #context: SourceContext;
  readonly #client: DataverseClient;
  #concern: Concern | undefined;

  constructor(settings: ReadBackSettings, context: SourceContext) {
    this.#settings = settings;
    this.#context = context;
    // A hook is never closed: each read ends by itself, and an idle connection keeps no process alive.
    const { signal } = new AbortController();
    this.#client = new DataverseClient(settings, { ...context, signal, timeoutMs: PATIENCE_MS });
  }

  concerns(): Concern[] {
    return this.#concern ? [this.#concern] : [];
  }

  /** A failure is a reading too: Dataverse repeats a message once at most, so what there is must be stored. */
  async read(tableName: string, id: string): Promise<Reading> {
    const { reconcile } = this.#settings;
    const patience = new AbortController();
    const cancel = this.#context.clock.after(PATIENCE_MS, () => patience.abort(TOO_SLOW));
    try {
      const table = await this.#client.table(tableName, patience.signal);
      const columns = reconcile?.table === tableName ? columnsToRead(reconcile) : undefined;
      const row = await this.#client.row(table, id, columns, patience.signal);
      this.#concern = undefined;
      return row ? { kind: "row", row } : { kind: "gone", why: "Its row has since been deleted." };
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      this.#raise(`It could not read the row of its last message. ${error.message}`);
      return { kind: "failed", why: `Its row could not be read. ${error.message}` };
    } finally {
      cancel();
    }
  }

  #raise(text: string): void {
    const { name: source, clock, log } = this.#context;
    if (this.#concern?.text !== text) log.warn({ source, detail: text }, "source degraded");
    const since = this.#concern?.since ?? clock.now();
    this.#concern = { kind: "source", id: "row", source, text, since, needsAction: true };
  }
}
