import { hash } from "node:crypto";
import type { Outcome } from "../../../../core/job.ts";
import type { ProbeResult } from "../../../../core/probe.ts";
import { Problem } from "../../../../core/problem.ts";
import { writeDuration } from "../../../../core/settings.ts";
import type { Delivery, Target, TargetContext } from "../../../../core/target.ts";
import { write } from "./collisions.ts";
import { contentOf } from "./content.ts";
import type { Destination, Writing } from "./destination.ts";
import { nameOf } from "./names.ts";
import type { FileTargetSettings } from "./settings.ts";

/**
 * Writes each job's file to a destination. A repeat that finds its file there does nothing, but whoever takes files
 * away may have had that one already. So it is not idempotent unless the user says so.
 */
export class FileTarget implements Target {
  readonly idempotent: boolean;
  readonly #destination: Destination;
  readonly #settings: FileTargetSettings;
  readonly #context: TargetContext;
  /** Each ends one attempt, with a clause that says why. */
  readonly #underWay = new Set<(why: string) => void>();

  constructor(destination: Destination, settings: FileTargetSettings, context: TargetContext) {
    this.idempotent = settings.idempotent;
    this.#destination = destination;
    this.#settings = settings;
    this.#context = context;
  }

  async open(): Promise<void> {
    await this.#destination.open?.();
  }

  probe(signal: AbortSignal): Promise<ProbeResult[]> {
    return this.#destination.probe(signal);
  }

  /** A call to a share that hangs cannot be aborted, so an attempt that is cut short is not waited for. */
  deliver(delivery: Delivery): Promise<Outcome> {
    return new Promise((resolve) => {
      const controller = new AbortController();
      const { signal } = controller;
      let mayHaveAppeared = false;
      const publishing: Writing["publishing"] = async (step) => {
        signal.throwIfAborted();
        const before = mayHaveAppeared;
        mayHaveAppeared = true;
        return step().catch((error) => {
          if (this.#isRefusal(error)) mayHaveAppeared = before;
          throw error;
        });
      };
      const end = (outcome: Outcome) => {
        cancelTimeout();
        this.#underWay.delete(cutShort);
        resolve(outcome);
      };
      const cutShort = (why: string) => {
        controller.abort();
        end(
          mayHaveAppeared
            ? { kind: "unknown", detail: `The file may or may not have been written, because ${why}.` }
            : { kind: "transient", detail: `The file was not written, because ${why}.`, trouble: "unreachable" },
        );
      };
      const cancelTimeout = this.#context.clock.after(delivery.timeoutMs, () =>
        cutShort(`the timeout of ${writeDuration(delivery.timeoutMs)} ran out`),
      );
      this.#underWay.add(cutShort);
      this.#write(delivery, { signal, publishing }).then(end, (error) => {
        if (!signal.aborted) end(asFarAsItGot(this.#outcomeOf(error), mayHaveAppeared));
      });
    });
  }

  async close(): Promise<void> {
    for (const cutShort of this.#underWay) cutShort("Onceflow was stopping");
  }

  async #write(delivery: Delivery, attempt: Pick<Writing, "signal" | "publishing">): Promise<Outcome> {
    const { route, clock, snapshots } = this.#context;
    const content = contentOf(delivery.trigger, snapshots);
    const name = nameOf(this.#settings.name, delivery, clock);
    const token = hash("sha256", JSON.stringify([route, delivery.idempotencyKey, content.hash])).slice(0, 32);
    const writing = { content, token, ...attempt };
    try {
      return await write(this.#destination, name, this.#settings.ifExists, writing);
    } finally {
      await this.#destination.finish?.(name, writing);
    }
  }

  #isRefusal(error: unknown): boolean {
    const outcome = this.#destination.outcomeOf(error);
    return outcome !== undefined && outcome.kind !== "unknown";
  }

  #outcomeOf(error: unknown): Outcome {
    const { route, log } = this.#context;
    const outcome = this.#destination.outcomeOf(error);
    if (outcome) return outcome;
    if (error instanceof Problem) {
      const detail = error.message;
      return error.code === "snapshots-unusable"
        ? { kind: "transient", detail, trouble: "unreachable" }
        : { kind: "invalid", detail };
    }
    log.error({ route, err: error }, "file not written");
    return { kind: "unknown", detail: "Writing failed in a way that Onceflow did not foresee. See the log." };
  }
}

/** Whether a failed attempt is in doubt depends on how far it got, whichever request failed. */
function asFarAsItGot(failure: Outcome, mayHaveAppeared: boolean): Outcome {
  if (mayHaveAppeared) {
    return { kind: "unknown", status: failure.status, detail: `The file may have been written. ${failure.detail}` };
  }
  return failure.kind === "unknown" ? { ...failure, kind: "transient", trouble: "unreachable" } : failure;
}
