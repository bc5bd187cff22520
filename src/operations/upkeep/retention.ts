// Retention: how long each kind of record is kept, and the sweep that removes older records.
import { z } from "zod";
import { DAY_MS, MINUTE_MS } from "../../core/clock.ts";
import { MIN_ID_WINDOW_MS } from "../../core/identity.ts";
import { duration, readDuration } from "../../core/settings.ts";
import type { RetentionPeriod } from "../../store/upkeep/index.ts";
import { BackgroundState, type TaskContext } from "../periodic-task.ts";

const NOT_A_PERIOD =
  "This is not a retention period. Write a duration from 1m to 3650d, such as 30d, or the word forever.";

export const SWEEP_EVERY_MS = 60_000;
/** A sweep ends before its node's hold on the duty lapses, and keeps the store busy for at most a third of the time. */
export const MAX_SWEEP_MS = SWEEP_EVERY_MS / 2;
const SUBJECTS_MARK = "retention/subjects";

/** Parses to milliseconds, or to null for `forever`. */
const retentionPeriod = z.string({ error: NOT_A_PERIOD }).transform((text, context) => {
  if (text.trim() === "forever") return null;
  const ms = readDuration(text.trim()) ?? 0;
  if (ms < MINUTE_MS || !duration.safeParse(text).success) context.addIssue({ code: "custom", message: NOT_A_PERIOD });
  return ms;
});

export const retentionSettings = z
  .strictObject({
    payloads: retentionPeriod
      .prefault("30d")
      .describe("Bodies, headers, queries, corrections, replies and snapshots, from the end of an event's last job."),
    history: retentionPeriod
      .prefault("90d")
      .describe("Events, verdicts, jobs and attempts, from the end of an event's last job. Payloads last no longer."),
    audit: retentionPeriod.prefault("400d").describe("Entries of the audit log."),
    effects: retentionPeriod
      .prefault("forever")
      .describe("Finished effects in the ledger. One that is forgotten can be claimed, and so take place, again."),
    subjects: retentionPeriod
      .prefault("forever")
      .describe(
        "A subject's version and last values, from its last job. Once they are forgotten, its next event fires.",
      ),
  })
  .prefault({})
  .describe("How long things are kept: a duration, or forever. Unresolved jobs and open effects are always kept.");
type RetentionSettings = z.output<typeof retentionSettings>;

export interface RetentionSweeperOptions extends TaskContext<"monitoring" | "upkeep" | "now"> {
  retention: RetentionSettings;
  /** By the source's name: for how many milliseconds the source recognises a repeated event id. */
  sources: Record<string, { dedupe?: number | undefined }>;
}

/** Removes one batch of old records, and says whether there may be more. */
type SweepStep = () => Promise<boolean>;

/** Removes the records that are older than their retention period. */
export class RetentionSweeper {
  readonly #options: RetentionSweeperOptions;
  readonly #backgroundState: BackgroundState;

  constructor(options: RetentionSweeperOptions) {
    this.#options = options;
    this.#backgroundState = options.backgroundState ?? new BackgroundState();
  }

  /** Runs the steps in rotation, one batch each, so that a step with much to remove keeps no other step waiting. */
  async sweep(stopping?: AbortSignal): Promise<void> {
    const { store, clock } = this.#options;
    const endsAt = clock.elapsed() + MAX_SWEEP_MS;
    const steps = this.#steps(await store.now());
    for (let step = steps.shift(); step && !stopping?.aborted && clock.elapsed() < endsAt; step = steps.shift()) {
      if (await step()) steps.push(step);
    }
  }

  #steps(now: number): SweepStep[] {
    const { store, retention, sources } = this.#options;
    const olderThan = (keepMs: number | null, clear: (period: RetentionPeriod) => Promise<boolean>): SweepStep[] =>
      keepMs === null ? [] : [() => clear({ now, cutoff: now - keepMs })];
    const { payloads, history } = retention;
    // An event is kept for as long as its source recognises its id (`dedupe`). A source that is not configured here may
    // exist on another node or come back, so it gets the longest `dedupe` of any source.
    const windows = new Map(Object.entries(sources).map(([name, { dedupe = MIN_ID_WINDOW_MS }]) => [name, dedupe]));
    const longestDedupe = Math.max(0, ...windows.values());
    const dedupeOf = (source: string) => windows.get(source) ?? longestDedupe;
    return [
      ...olderThan(shorter(payloads, history), (period) => store.upkeep.retention.payloads(period)),
      ...olderThan(history, (period) => store.upkeep.retention.history(period, dedupeOf)),
      () => store.upkeep.retention.keys(now),
      ...olderThan(retention.audit, (period) => store.upkeep.retention.audit(period)),
      ...olderThan(retention.effects, (period) => store.upkeep.retention.effects(period)),
      ...olderThan(retention.subjects, (period) => this.#scanSubjects(period)),
    ];
  }

  /**
   * Scans one batch of subjects. A full scan reads them all, so starts only once a day or once per retention period.
   */
  async #scanSubjects(period: RetentionPeriod): Promise<boolean> {
    const { store } = this.#options;
    if (!this.#backgroundState.subjectCursor) {
      const lastScanAt = (await store.monitoring.marks.all()).get(SUBJECTS_MARK) ?? 0;
      if (lastScanAt > Math.max(period.cutoff, period.now - DAY_MS)) return false;
    }
    this.#backgroundState.subjectCursor = await store.upkeep.retention.subjects(
      period,
      this.#backgroundState.subjectCursor,
    );
    if (!this.#backgroundState.subjectCursor) await store.monitoring.marks.raise(SUBJECTS_MARK, period.now);
    return this.#backgroundState.subjectCursor !== undefined;
  }
}

function shorter(a: number | null, b: number | null): number | null {
  return a === null || b === null ? (a ?? b) : Math.min(a, b);
}
